; kind: inner-exit-is-outer-latch
; why: The inner loop's exit edge is the outer loop's back edge, and the only way out of both is in the inner loop. Each copy of the inner loop gives the outer one another latch.
; try: loop-simplify inner apply
; try: lcssa inner apply
; try: peel<count=2> inner apply
; try: peel<count=1> loop apply
; try: unroll<count=3> inner apply
; try: unroll<count=2> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  %limit = mul i32 %n, 3
  br label %loop
loop:
  %start = phi i32 [ 0, %entry ], [ %total.next, %step ]
  call void @observe(i32 %start)
  br label %inner
inner:
  %total = phi i32 [ %start, %loop ], [ %total.next, %step ]
  %j = phi i32 [ 0, %loop ], [ %j.next, %step ]
  %full = icmp sge i32 %total, %limit
  br i1 %full, label %done, label %step
step:
  %total.next = add i32 %total, 1
  %j.next = add i32 %j, 1
  %more = icmp slt i32 %j.next, %k
  br i1 %more, label %inner, label %loop
done:
  %result = mul i32 %start, %j
  ret i32 %result
}

declare void @observe(i32)
