; A select on poison is harmless and a branch is not, so %flag is frozen.
; try: unswitch depths=1,1 frozen=1 gone=%flag,select
; try: unswitch<force> frozen=0 check=different

define void @f(i1 %flag) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %value = select i1 %flag, i32 %i, i32 9
  call void @a(i32 %value)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @a(i32)
