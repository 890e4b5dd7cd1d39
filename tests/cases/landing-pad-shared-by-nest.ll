; kind: landing-pad-shared-by-nest
; why: Both loops of a nest unwind to one pad, which is split once for each of them.
; try: loop-simplify inner apply
; try: peel<count=1> inner apply
; try: peel<count=2> loop apply
; try: unroll<count=2> inner apply
; try: unroll<count=2> loop apply

define i32 @f(i32 %n, i32 %k) personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %twice = shl i32 %i, 1
  invoke i32 @may_throw(i32 %twice, i32 %k) to label %inner unwind label %caught
inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner.latch ]
  invoke i32 @may_throw(i32 %j, i32 %k) to label %inner.latch unwind label %caught
inner.latch:
  %j.next = add i32 %j, 1
  %more.j = icmp sle i32 %j.next, %i
  br i1 %more.j, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more.i = icmp slt i32 %i.next, %n
  br i1 %more.i, label %loop, label %done
done:
  ret i32 %j
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  %thrown = call i32 @catch({ ptr, i32 } %pad)
  %result = sub i32 %thrown, %twice
  ret i32 %result
}

declare i32 @may_throw(i32, i32)
declare i32 @catch({ ptr, i32 })
declare i32 @__gxx_personality_v0(...)
