; kind: landing-pad-header
; why: A retry loop: its header is a landing pad, so its entry and both its back edges are unwind edges. No plain block may be put on those.
; try: loop-simplify loop apply
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) personality ptr @__gxx_personality_v0 {
entry:
  invoke i32 @may_throw(i32 %k, i32 %k) to label %never unwind label %loop
never:
  ret i32 -1
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ], [ %i.next, %retry ]
  %pad = landingpad { ptr, i32 } catch ptr null
  %thrown = call i32 @catch({ ptr, i32 } %pad)
  %i.next = add i32 %i, 1
  %early = call i32 @llvm.smin.i32(i32 %i, i32 %k)
  invoke i32 @may_throw(i32 %i, i32 %early) to label %retry unwind label %loop
retry:
  %late = call i32 @llvm.smin.i32(i32 %i, i32 %n)
  invoke i32 @may_throw(i32 %i, i32 %late) to label %done unwind label %loop
done:
  %result = add i32 %thrown, %i
  ret i32 %result
}

declare i32 @may_throw(i32, i32)
declare i32 @catch({ ptr, i32 })
declare i32 @__gxx_personality_v0(...)
declare i32 @llvm.smin.i32(i32, i32)
