; The loop is left at once if %go is false.
; try: unswitch<trivial> depths=1 frozen=1 gone=%go

define void @f(i1 %go, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %below = icmp slt i32 %i, %n
  %both = select i1 %below, i1 %go, i1 false
  br i1 %both, label %body, label %exit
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
