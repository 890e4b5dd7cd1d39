; One version loses its back edge, and the loop inside it becomes a sibling.
; try: unswitch<loop=loop> depths=1,1,2 frozen=1 gone=%once

define void @f(i1 %once) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  call void @a(i32 %j)
  %j.next = add i32 %j, 1
  %again = icmp slt i32 %j.next, 2
  br i1 %again, label %inner, label %test
test:
  br i1 %once, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @a(i32)
