; kind: jam-wide-access
; why: The load and the store never start at the same element, but each is four elements wide. The load reaches into what the row above stores one inner step later.
; try: unroll-and-jam<count=2> loop reversed-dependence
; try: unroll<count=2> inner apply

@format = private constant [4 x i8] c"%d\0A\00"
@plane = global [9 x [16 x i32]] zeroinitializer

define void @f(<4 x i32> %bias) {
entry:
  br label %loop
loop:
  %y = phi i64 [ 1, %entry ], [ %y.next, %row.end ]
  %y.prev = add nsw i64 %y, -1
  br label %inner
inner:
  %x = phi i64 [ 0, %loop ], [ %x.next, %inner ]
  %x.skew = add nuw nsw i64 %x, 2
  %from = getelementptr inbounds [9 x [16 x i32]], ptr @plane, i64 0, i64 %y.prev, i64 %x.skew
  %quad = load <4 x i32>, ptr %from, align 4
  %lifted = add <4 x i32> %quad, %bias
  %to = getelementptr inbounds [9 x [16 x i32]], ptr @plane, i64 0, i64 %y, i64 %x
  store <4 x i32> %lifted, ptr %to, align 4
  %x.next = add nuw nsw i64 %x, 4
  %more.x = icmp ult i64 %x.next, 12
  br i1 %more.x, label %inner, label %row.end
row.end:
  %y.next = add nuw nsw i64 %y, 1
  %more.y = icmp ult i64 %y.next, 9
  br i1 %more.y, label %loop, label %done
done:
  ret void
}

define void @scramble(ptr %p, i64 %bytes) {
entry:
  br label %step
step:
  %k = phi i64 [ 0, %entry ], [ %k.next, %step ]
  %state = phi i32 [ 2024, %entry ], [ %state.next, %step ]
  %wide = mul i32 %state, 69069
  %state.next = add i32 %wide, 5
  %top = lshr i32 %state.next, 24
  %byte = trunc i32 %top to i8
  %at = getelementptr inbounds i8, ptr %p, i64 %k
  store i8 %byte, ptr %at
  %k.next = add i64 %k, 1
  %more = icmp ult i64 %k.next, %bytes
  br i1 %more, label %step, label %end
end:
  ret void
}

define i32 @digest(ptr %p, i64 %bytes) {
entry:
  br label %step
step:
  %k = phi i64 [ 0, %entry ], [ %k.next, %step ]
  %h = phi i32 [ 1, %entry ], [ %h.next, %step ]
  %at = getelementptr inbounds i8, ptr %p, i64 %k
  %byte = load i8, ptr %at
  %value = zext i8 %byte to i32
  %scaled = mul i32 %h, 131
  %h.next = add i32 %scaled, %value
  %k.next = add i64 %k, 1
  %more = icmp ult i64 %k.next, %bytes
  br i1 %more, label %step, label %end
end:
  ret i32 %h.next
}

define i32 @main() {
entry:
  call void @scramble(ptr @plane, i64 576)
  call void @f(<4 x i32> zeroinitializer)
  %d0 = call i32 @digest(ptr @plane, i64 576)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %d0)
  call void @scramble(ptr @plane, i64 576)
  call void @f(<4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  %d1 = call i32 @digest(ptr @plane, i64 576)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %d1)
  call void @scramble(ptr @plane, i64 576)
  call void @f(<4 x i32> <i32 -5, i32 0, i32 900, i32 7>)
  %d2 = call i32 @digest(ptr @plane, i64 576)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %d2)
  ret i32 0
}

declare i32 @printf(ptr, ...)
