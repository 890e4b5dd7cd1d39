; kind: invoke-latch
; why: Invokes enter the loop and close it, and a header phi takes their results. Such a result exists only on the normal edge, not at the end of its block.
; try: loop-simplify loop apply
; try: lcssa loop apply
; try: peel<count=1> loop apply
; try: peel<count=3> loop apply
; try: unroll<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) personality ptr @__gxx_personality_v0 {
entry:
  %first = invoke i32 @may_throw(i32 %n, i32 -1) to label %loop unwind label %caught
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %last = phi i32 [ %first, %entry ], [ %got, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %i.next = add i32 %i, 1
  %got = invoke i32 @may_throw(i32 %i.next, i32 %k) to label %loop unwind label %caught
done:
  ret i32 %last
caught:
  %seen = phi i32 [ 0, %entry ], [ %last, %latch ]
  %pad = landingpad { ptr, i32 } catch ptr null
  %thrown = call i32 @catch({ ptr, i32 } %pad)
  %result = sub i32 %thrown, %seen
  ret i32 %result
}

declare i32 @may_throw(i32, i32)
declare i32 @catch({ ptr, i32 })
declare i32 @__gxx_personality_v0(...)
