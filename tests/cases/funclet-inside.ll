; kind: funclet-inside
; why: A whole catch funclet lies inside the loop. Its tokens are copied with it, and each copy's bundle and catchret must name its own pad.
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply
; run: no

define i32 @f(i32 %n, i32 %k) personality ptr @__CxxFrameHandler3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  invoke i32 @may_throw(i32 %i, i32 %k) to label %latch unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @observe(i32 %i) [ "funclet"(token %pad) ]
  catchret from %pad to label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

declare void @observe(i32)
declare i32 @may_throw(i32, i32)
declare i32 @__CxxFrameHandler3(...)
