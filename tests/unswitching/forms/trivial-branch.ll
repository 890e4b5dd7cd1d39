; An invariant exit comes first, so it moves out with no copy.
; try: unswitch<trivial> depths=1 frozen=0 gone=%stop
; try: unswitch depths=1 frozen=0 gone=%stop

define void @f(i1 %stop) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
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
