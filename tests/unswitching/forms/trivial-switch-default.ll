; The default leaves, so the last case that stays becomes the default.
; try: unswitch<trivial> depths=1 frozen=0 exits=1
; try: unswitch depths=1,1 frozen=0 gone=%mode

define void @f(i32 %mode) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i32 %mode, label %exit [
    i32 0, label %body
    i32 1, label %other
  ]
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
