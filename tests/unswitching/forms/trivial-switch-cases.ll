; Three cases leave, and two of them share an exit with the latch.
; try: unswitch<trivial> depths=1 frozen=0 gone=%mode,switch

define i32 @f(i2 %mode) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i2 %mode, label %body [
    i2 0, label %exit
    i2 1, label %exit
    i2 -1, label %fail
  ]
body:
  call void @a(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %exit
fail:
  ret i32 -1
exit:
  %result = phi i32 [ 7, %loop ], [ 7, %loop ], [ %next, %latch ]
  ret i32 %result
}

declare void @a(i32)
