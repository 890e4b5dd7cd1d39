; Each version keeps one side. The branch was sure to run, so nothing is frozen.
; try: unswitch depths=1,1 frozen=0 gone=%flag
; try: unswitch<trivial> refused=not-trivial

define void @f(i1 %flag) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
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
