; kind: jam-uneven-inner
; why: The inner loop runs one step longer on each row. Copies that share one inner exit test get the wrong length unless the extra steps are run separately.
; try: unroll-and-jam<count=2> loop uneven-inner-loop
; try: peel<count=1> inner apply

@format = private constant [4 x i8] c"%d\0A\00"
@sums = global [8 x i32] zeroinitializer

define void @f(i32 %rows) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %row.next, %row.end ]
  %row.next = add nuw nsw i32 %row, 1
  br label %inner
inner:
  %k = phi i32 [ 0, %loop ], [ %k.next, %inner ]
  %sum = phi i32 [ 0, %loop ], [ %sum.next, %inner ]
  %k.next = add nuw nsw i32 %k, 1
  %square = mul i32 %k.next, %k.next
  %sum.next = add i32 %sum, %square
  %more = icmp ult i32 %k.next, %row.next
  br i1 %more, label %inner, label %row.end
row.end:
  %sum.at = getelementptr inbounds i32, ptr @sums, i32 %row
  store i32 %sum.next, ptr %sum.at
  %more.rows = icmp ult i32 %row.next, %rows
  br i1 %more.rows, label %loop, label %done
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
  call void @scramble(ptr @sums, i64 32)
  call void @f(i32 1)
  %d0 = call i32 @digest(ptr @sums, i64 32)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %d0)
  call void @scramble(ptr @sums, i64 32)
  call void @f(i32 2)
  %d1 = call i32 @digest(ptr @sums, i64 32)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %d1)
  call void @scramble(ptr @sums, i64 32)
  call void @f(i32 3)
  %d2 = call i32 @digest(ptr @sums, i64 32)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %d2)
  call void @scramble(ptr @sums, i64 32)
  call void @f(i32 6)
  %d3 = call i32 @digest(ptr @sums, i64 32)
  %p3 = call i32 (ptr, ...) @printf(ptr @format, i32 %d3)
  call void @scramble(ptr @sums, i64 32)
  call void @f(i32 7)
  %d4 = call i32 @digest(ptr @sums, i64 32)
  %p4 = call i32 (ptr, ...) @printf(ptr @format, i32 %d4)
  ret i32 0
}

declare i32 @printf(ptr, ...)
