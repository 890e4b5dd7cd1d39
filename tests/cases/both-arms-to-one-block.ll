; kind: both-arms-to-one-block
; why: Conditional branches whose two arms agree give duplicate entry, back and exit edges without any switch.
; try: loop-simplify loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  %flag = trunc i32 %k to i1
  br i1 %flag, label %loop, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 0, %entry ], [ %i.next, %latch ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %latch, label %leave
latch:
  call void @observe(i32 %i)
  %i.next = add i32 %i, 1
  br i1 %flag, label %loop, label %loop
leave:
  br i1 %flag, label %done, label %done
done:
  %result = phi i32 [ %i, %leave ], [ %i, %leave ]
  ret i32 %result
}

declare void @observe(i32)
