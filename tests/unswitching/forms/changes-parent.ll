; The only way back to the outer loop is the invariant exit, so the inner loop moves out.
; try: unswitch<loop=loop> depths=1,1 frozen=0
; try: unswitch<trivial;loop=loop> depths=1,1 frozen=0

define i32 @f(i1 %skip) {
entry:
  br label %outer
outer:
  %j = phi i32 [ 0, %entry ], [ %j.next, %outer.latch ]
  br label %loop
loop:
  %i = phi i32 [ 0, %outer ], [ %next, %latch ]
  br i1 %skip, label %outer.latch, label %body
body:
  call void @a(i32 %j)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %exit
outer.latch:
  %j.next = add i32 %j, 1
  %again = icmp slt i32 %j.next, 3
  br i1 %again, label %outer, label %exit
exit:
  ret i32 %j
}

declare void @a(i32)
