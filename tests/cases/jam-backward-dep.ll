; kind: jam-backward-dep
; why: Each cell is computed from the cell one row up and one column to the right. Running two rows side by side reads that cell before it is written.
; try: unroll-and-jam<count=2> loop reversed-dependence
; try: unroll<count=2> inner apply

@format = private constant [4 x i8] c"%d\0A\00"
@grid = global [8 x [8 x i32]] zeroinitializer

define void @f(i64 %rows) {
entry:
  br label %loop
loop:
  %row = phi i64 [ 1, %entry ], [ %row.next, %row.end ]
  %up = add nsw i64 %row, -1
  br label %inner
inner:
  %col = phi i64 [ 0, %loop ], [ %col.next, %inner ]
  %col.next = add nuw nsw i64 %col, 1
  %from = getelementptr inbounds [8 x [8 x i32]], ptr @grid, i64 0, i64 %up, i64 %col.next
  %to = getelementptr inbounds [8 x [8 x i32]], ptr @grid, i64 0, i64 %row, i64 %col
  %seen = load i32, ptr %from
  %tripled = mul i32 %seen, 3
  %fresh = add i32 %tripled, 1
  store i32 %fresh, ptr %to
  %more.cols = icmp ult i64 %col.next, 7
  br i1 %more.cols, label %inner, label %row.end
row.end:
  %row.next = add nuw nsw i64 %row, 1
  %more.rows = icmp ult i64 %row.next, %rows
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
  call void @scramble(ptr @grid, i64 256)
  call void @f(i64 2)
  %d0 = call i32 @digest(ptr @grid, i64 256)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %d0)
  call void @scramble(ptr @grid, i64 256)
  call void @f(i64 3)
  %d1 = call i32 @digest(ptr @grid, i64 256)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %d1)
  call void @scramble(ptr @grid, i64 256)
  call void @f(i64 5)
  %d2 = call i32 @digest(ptr @grid, i64 256)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %d2)
  call void @scramble(ptr @grid, i64 256)
  call void @f(i64 8)
  %d3 = call i32 @digest(ptr @grid, i64 256)
  %p3 = call i32 (ptr, ...) @printf(ptr @format, i32 %d3)
  ret i32 0
}

declare i32 @printf(ptr, ...)
