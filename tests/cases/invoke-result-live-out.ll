; kind: invoke-result-live-out
; why: The invoke's normal edge leaves the loop with its result, while its unwind edge stays inside. The other exit is dominated by the invoke's block, yet has no such result.
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %retry ]
  %forbidden = call i32 @llvm.smin.i32(i32 %i, i32 %k)
  %got = invoke i32 @may_throw(i32 %i, i32 %forbidden) to label %done unwind label %retry
retry:
  %pad = landingpad { ptr, i32 } catch ptr null
  %thrown = call i32 @catch({ ptr, i32 } %pad)
  %i.next = add i32 %thrown, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %gave.up
done:
  %result = add i32 %got, 1
  ret i32 %result
gave.up:
  ret i32 %thrown
}

declare i32 @may_throw(i32, i32)
declare i32 @catch({ ptr, i32 })
declare i32 @__gxx_personality_v0(...)
declare i32 @llvm.smin.i32(i32, i32)
