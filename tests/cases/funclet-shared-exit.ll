; kind: funclet-shared-exit
; why: The loop unwinds to a catchswitch that code before it also uses. That exit cannot be made dedicated, and can hold nothing but phis.
; try: loop-simplify loop either
; try: lcssa loop apply
; try: peel<count=1> loop either
; try: unroll<count=2> loop either
; run: no

define i32 @f(i32 %n, i32 %k) personality ptr @__CxxFrameHandler3 {
entry:
  invoke i32 @may_throw(i32 %n, i32 %k) to label %loop unwind label %dispatch
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  invoke i32 @may_throw(i32 %i, i32 %k) to label %latch unwind label %dispatch
latch:
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
dispatch:
  %where = phi i32 [ -1, %entry ], [ %i, %loop ]
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %pad to label %failed
failed:
  ret i32 %where
done:
  ret i32 %i.next
}

declare i32 @may_throw(i32, i32)
declare i32 @__CxxFrameHandler3(...)
