; If %first <= %second, what passes the first test passes the second.
; try: unswitch depths=1,1 frozen=2

define void @f(i32 %first, i32 %second) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %in.first = icmp ult i32 %i, %first
  br i1 %in.first, label %again, label %exit, !prof !0
again:
  %in.second = icmp ult i32 %i, %second
  br i1 %in.second, label %body, label %exit, !prof !0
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

!0 = !{!"branch_weights", i32 100, i32 1}
