; kind: nest-three-deep
; why: The innermost loop leaves one, two or three loops at once, and its values are used at each level. Copying an outer loop copies the loops inside it.
; try: loop-simplify inner apply
; try: lcssa inner apply
; try: lcssa loop apply
; try: peel<count=2> inner apply
; try: peel<count=1> middle apply
; try: peel<count=2> loop apply
; try: unroll<count=3> inner apply
; try: unroll<count=2> middle apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %a.next, %latch ]
  br label %middle
middle:
  %b = phi i32 [ %a, %loop ], [ %b.next, %middle.latch ]
  br label %inner
inner:
  %c = phi i32 [ 0, %middle ], [ %c.next, %inner.latch ]
  %product = mul i32 %b, %c
  %mix = add i32 %product, %a
  call void @observe(i32 %mix)
  switch i32 %mix, label %inner.latch [
    i32 7, label %latch
    i32 26, label %done
  ]
inner.latch:
  %c.next = add i32 %c, 1
  %more.c = icmp slt i32 %c.next, %k
  br i1 %more.c, label %inner, label %middle.latch
middle.latch:
  call void @observe(i32 %c.next)
  %b.next = add i32 %b, 1
  %more.b = icmp slt i32 %b.next, %n
  br i1 %more.b, label %middle, label %latch
latch:
  call void @observe(i32 %product)
  %a.next = add i32 %a, 1
  %more.a = icmp slt i32 %a.next, %n
  br i1 %more.a, label %loop, label %done
done:
  %result = xor i32 %mix, %b
  ret i32 %result
}

declare void @observe(i32)
