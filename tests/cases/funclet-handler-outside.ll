; kind: funclet-handler-outside
; why: One handler of a catchswitch in the loop leaves it. That handler names the catchswitch's token, and can belong to only one copy.
; try: peel<count=1> loop either
; try: unroll<count=2> loop either
; try: lcssa loop either
; run: no

define i32 @f(i32 %n, i32 %k) personality ptr @__CxxFrameHandler3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %retry ]
  %i.next = add i32 %i, 1
  invoke i32 @may_throw(i32 %i, i32 %k) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %retry, label %give.up] unwind to caller
retry:
  %again = catchpad within %switch [ptr null, i32 0, ptr null]
  catchret from %again to label %loop
give.up:
  %last = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @observe(i32 %i.next) [ "funclet"(token %last) ]
  catchret from %last to label %done
done:
  ret i32 %i
}

declare void @observe(i32)
declare i32 @may_throw(i32, i32)
declare i32 @__CxxFrameHandler3(...)
