; kind: no-duplicate-call-site
; why: The attribute is on the call, not the callee: once spelled out, once in a group. It forbids copying the outer loop as well, but not the loop that follows.
; try: peel<count=1> inner refuse
; try: peel<count=1> loop refuse
; try: unroll<count=2> loop refuse
; try: unroll<count=2> grouped refuse
; try: unroll<count=2> free apply
; refusal: no-duplicate

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  call void @observe(i32 %j) noduplicate
  %j.next = add i32 %j, 1
  %more.j = icmp slt i32 %j.next, %k
  br i1 %more.j, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more.i = icmp slt i32 %i.next, %n
  br i1 %more.i, label %loop, label %grouped
grouped:
  %g = phi i32 [ %i, %latch ], [ %g.next, %grouped ]
  call void @observe(i32 %g) #0
  %g.next = add i32 %g, 1
  %more.g = icmp slt i32 %g.next, 5
  br i1 %more.g, label %grouped, label %free
free:
  %h = phi i32 [ %j, %grouped ], [ %h.next, %free ]
  call void @observe(i32 %h)
  %h.next = add i32 %h, 1
  %more.h = icmp slt i32 %h.next, 5
  br i1 %more.h, label %free, label %done
done:
  ret i32 %h
}

declare void @observe(i32)

attributes #0 = { nounwind noduplicate }
