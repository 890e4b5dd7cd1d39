%"class.std::vector" = type { ptr, ptr, ptr }

$int twice<int>(int) = comdat any

@geometry::scale = dso_local global i32 3, align 4

define dso_local noundef i32 @foo(int*, int)(ptr noundef %a, i32 noundef %n) #0 personality ptr @__gxx_personality_v0 !dbg !10 {
entry:
    #dbg_value(ptr %a, !17, !DIExpression(), !21)
  br label %loop, !dbg !22

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %size = call noundef i64 @std::vector<int, std::allocator<int> >::size() const(ptr noundef nonnull align 8 dereferenceable(24) %a) #3
  %out = call ptr @std::ostream::operator<<(int)(ptr @std::cout, i32 %i)
  %heap = call ptr @operator new(unsigned long)(i64 4)
  store ptr getelementptr inbounds (i8, ptr @vtable for Shape, i64 16), ptr %heap, align 8, !tbaa !5
  call void @apply(int (*)(int))(ptr noundef @int twice<int>(int))
  call void @foo(int*, int)::$_0::operator()(int) const(ptr %a, i32 %i)
  %step = load i32, ptr @geometry::scale, align 4
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !30

done:
  ret i32 %next
}

define linkonce_odr dso_local noundef i32 @int twice<int>(int)(i32 noundef %x) comdat {
entry:
  %doubled = shl i32 %x, 1
  ret i32 %doubled
}

declare noundef nonnull ptr @operator new(unsigned long)(i64 noundef) #1
