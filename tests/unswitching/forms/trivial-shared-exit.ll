; The latch leaves for the same block, whose phi must tell the two apart.
; try: unswitch<trivial> depths=1 frozen=0 gone=%stop

define i32 @f(i1 %stop, i32 %early) {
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
  %result = phi i32 [ %early, %loop ], [ %next, %latch ]
  ret i32 %result
}

declare void @a(i32)
