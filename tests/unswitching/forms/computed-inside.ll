; The condition is invariant but computed in the loop, so it is hoisted first.
; try: unswitch depths=1,1 frozen=0 gone=%flag,%mode

define void @f(i32 %mode) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %bit = and i32 %mode, 1
  %flag = icmp ne i32 %bit, 0
  br i1 %flag, label %body, label %other
body:
  call void @a(i32 %i)
  br label %latch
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
