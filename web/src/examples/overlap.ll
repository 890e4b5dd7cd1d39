; for (i = 0; i < 64; i++) a[i] = b[i];
define void @copy(ptr noundef %a, ptr noundef %b) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i8, ptr %b, i64 %i
  %x = load i8, ptr %p
  %q = getelementptr i8, ptr %a, i64 %i
  store i8 %x, ptr %q
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 64
  br i1 %more, label %loop, label %done

done:
  ret void
}
