; kind: funclet-around
; why: The loop lies inside a cleanup funclet. Its token comes from outside, so every copy keeps it.
; try: peel<count=1> loop apply
; try: unroll<count=2> loop apply
; run: no

define i32 @f(i32 %n, i32 %k) personality ptr @__CxxFrameHandler3 {
entry:
  %got = invoke i32 @may_throw(i32 %n, i32 %k) to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  br label %loop
loop:
  %i = phi i32 [ 0, %cleanup ], [ %i.next, %loop ]
  call void @observe(i32 %i) [ "funclet"(token %pad) ]
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %leave
leave:
  cleanupret from %pad unwind to caller
done:
  ret i32 %got
}

declare void @observe(i32)
declare i32 @may_throw(i32, i32)
declare i32 @__CxxFrameHandler3(...)
