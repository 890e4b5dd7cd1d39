; kind: shared-landing-pad
; why: Invokes before, in and after the loop unwind to one pad. A dedicated exit needs a landing pad of its own, and the pads' values must meet in a phi.
; try: loop-simplify loop apply
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) personality ptr @__gxx_personality_v0 {
entry:
  invoke i32 @may_throw(i32 0, i32 %k) to label %loop unwind label %caught
loop:
  %i = phi i32 [ 1, %entry ], [ %i.next, %latch ]
  %got = invoke i32 @may_throw(i32 %i, i32 %k) to label %again unwind label %caught
again:
  %half = add i32 %i, 1
  invoke i32 @may_throw(i32 %half, i32 %k) to label %latch unwind label %caught
latch:
  %i.next = add i32 %i, 2
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %after
after:
  invoke i32 @may_throw(i32 7, i32 %k) to label %done unwind label %caught
done:
  ret i32 %got
caught:
  %where = phi i32 [ -1, %entry ], [ %i, %loop ], [ %got, %again ], [ %i.next, %after ]
  %pad = landingpad { ptr, i32 } catch ptr null
  %thrown = call i32 @catch({ ptr, i32 } %pad)
  call void @observe(i32 %thrown)
  ret i32 %where
}

declare void @observe(i32)
declare i32 @may_throw(i32, i32)
declare i32 @catch({ ptr, i32 })
declare i32 @__gxx_personality_v0(...)
