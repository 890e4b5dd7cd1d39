; kind: scattered-store
; why: The store's address comes from memory, so no check ahead of the loop can bound it.
; try: version<alias> loop unknown-range

@format = private constant [4 x i8] c"%d\0A\00"
@array = global [4 x i32] [i32 2, i32 0, i32 1, i32 7]

define void @f(ptr %indices, ptr %table, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %indices, i64 %i
  %index = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %table, i32 %index
  store i32 1, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @main() {
entry:
  call void @f(ptr @array, ptr getelementptr (i32, ptr @array, i64 1), i64 3)
  %last = load i32, ptr getelementptr (i32, ptr @array, i64 3)
  call i32 (ptr, ...) @printf(ptr @format, i32 %last)
  ret i32 0
}

declare i32 @printf(ptr, ...)
