; The branch on %flag may never run, so %flag is frozen. With --force it is not.
; try: unswitch depths=1,1 frozen=1 gone=%flag
; try: unswitch<force> frozen=0 check=different

define void @f(i1 %flag, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp sgt i32 %i, %n
  br i1 %hit, label %test, label %latch
test:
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
