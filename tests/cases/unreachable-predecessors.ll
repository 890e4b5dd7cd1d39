; kind: unreachable-predecessors
; why: Dead code branches to the header, the latch and the exit, and uses the loop's values where no phi could bring them. It also holds a cycle that is no loop.
; try: loop-simplify loop either
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ], [ %dead.value, %dead ]
  %scaled = mul i32 %i, %k
  br label %latch
latch:
  %seen = phi i32 [ %scaled, %loop ], [ %i, %dead ]
  call void @observe(i32 %seen)
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
dead:
  %dead.value = add i32 %dead.value, %i.next
  switch i32 %scaled, label %dead [
    i32 0, label %loop
    i32 1, label %latch
    i32 2, label %done
  ]
done:
  %last = phi i32 [ %seen, %latch ], [ %i, %dead ]
  %result = add i32 %last, %i.next
  ret i32 %result
}

declare void @observe(i32)
