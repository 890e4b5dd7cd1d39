; Refused: nothing moves above a convergent call, and its loop is not copied.
; try: unswitch refused=convergent
; try: unswitch<trivial> refused=convergent

define void @f(i1 %stop) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @meet()
  br i1 %stop, label %exit, label %body
body:
  call void @a(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @a(i32)
declare void @meet() convergent nounwind willreturn memory(none)
