; Either invariant leaf decides the exit. Each is frozen, and the inner branch stays.
; try: unswitch<trivial> depths=1 frozen=2 gone=%p,%q

define void @f(i1 %p, i1 %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %done = icmp eq i32 %i, %n
  %either = select i1 %done, i1 true, i1 %p
  %stop = or i1 %either, %q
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
