; kind: jam-self-overwrite
; why: The nest has one store, and different iterations write the same cell. Jamming changes which of them writes last, so the store must be tested against itself. LLVM 22 jams this nest and prints other numbers.
; try: unroll-and-jam<count=2> loop reversed-dependence
; try: unroll<count=2> inner apply

@format = private constant [7 x i8] c"%d %d\0A\00"
@cells = global [16 x i32] zeroinitializer

define void @f() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = trunc i64 %i to i32
  br label %inner
inner:
  %j = phi i64 [ 0, %loop ], [ %j.next, %inner ]
  %diagonal = add nuw nsw i64 %i, %j
  %cell = getelementptr inbounds i32, ptr @cells, i64 %diagonal
  store i32 %row, ptr %cell
  %j.next = add nuw nsw i64 %j, 1
  %more.columns = icmp ne i64 %j.next, 4
  br i1 %more.columns, label %inner, label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %more.rows = icmp ne i64 %i.next, 6
  br i1 %more.rows, label %loop, label %done
done:
  ret void
}

define i32 @main() {
entry:
  call void @f()
  %first = load i32, ptr getelementptr (i32, ptr @cells, i64 1)
  %second = load i32, ptr getelementptr (i32, ptr @cells, i64 5)
  %p = call i32 (ptr, ...) @printf(ptr @format, i32 %first, i32 %second)
  ret i32 0
}

declare i32 @printf(ptr, ...)
