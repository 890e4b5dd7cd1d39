; A second `freeze` of the same poison may choose the other value, so %c cannot be tested early.
; try: unswitch loop no-invariant

declare void @observe(i32)

define i32 @f(i32 %n, i32 %k) {
entry:
  %flag = alloca i1
  %odd = trunc i32 %k to i1
  store i1 %odd, ptr %flag
  %address = ptrtoint ptr %flag to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %loaded = load i1, ptr %flag
  %c = freeze i1 %loaded
  br i1 %c, label %latch, label %else
else:
  store i1 true, ptr %flag
  call void @observe(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
