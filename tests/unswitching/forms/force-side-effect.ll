; Not trivial: a call comes first. With --force, that call is lost.
; try: unswitch depths=1 frozen=0 gone=%stop
; try: unswitch<trivial> refused=side-effect
; try: unswitch<trivial;force> depths=1 check=different

define void @f(i1 noundef %stop) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @b(i32 %i)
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
declare void @b(i32)
