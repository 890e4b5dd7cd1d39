; kind: several-latches
; why: Three latches and two entries each bring the header other values, and one latch is the header itself.
; try: loop-simplify loop apply
; try: peel<count=1> loop apply
; try: peel<count=3> loop apply
; try: unroll<count=2> loop apply
; try: unroll<count=5> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  %low = icmp slt i32 %k, 3
  br i1 %low, label %loop, label %side
side:
  %negated = sub i32 0, %k
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ -2, %side ], [ %i.next, %loop ], [ %i.next, %odd ], [ %i.next, %even ]
  %acc = phi i32 [ %k, %entry ], [ %negated, %side ], [ %acc, %loop ], [ %tripled, %odd ], [ %i, %even ]
  call void @observe(i32 %acc)
  %i.next = add i32 %i, 1
  %skip = icmp eq i32 %i, %k
  br i1 %skip, label %loop, label %pick
pick:
  %is.odd = trunc i32 %i to i1
  br i1 %is.odd, label %odd, label %even
odd:
  %tripled = mul i32 %acc, 3
  br label %loop
even:
  %more = icmp slt i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %acc
}

declare void @observe(i32)
