; unswitch makes four loops. on=q takes only the second condition.
; try: unswitch depths=1,1,1,1 gone=%p,%q
; try: unswitch<on=q> depths=1,1 frozen=1 gone=%q

define void @f(i1 %p, i1 %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %p, label %body, label %middle
body:
  call void @a(i32 %i)
  br label %middle
middle:
  br i1 %q, label %other, label %latch
other:
  call void @b(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @a(i32)
declare void @b(i32)
