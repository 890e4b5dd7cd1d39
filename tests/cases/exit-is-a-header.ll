; kind: exit-is-a-header
; why: The first loop leaves straight into the second one's header, by two edges, and the second uses the first one's values on every iteration.
; try: loop-simplify loop apply
; try: loop-simplify second apply
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: peel<count=1> second apply
; try: unroll<count=3> loop apply
; try: unroll<count=2> second apply

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %square = mul i32 %i, %i
  %found = icmp eq i32 %i, %k
  br i1 %found, label %second, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %second
second:
  %j = phi i32 [ %i, %loop ], [ %i.next, %latch ], [ %j.next, %second ]
  %carried = phi i32 [ 1, %loop ], [ 2, %latch ], [ %square, %second ]
  %sum = add i32 %carried, %square
  call void @observe(i32 %sum)
  %j.next = sub i32 %j, 1
  %again = icmp sgt i32 %j.next, 0
  br i1 %again, label %second, label %done
done:
  %result = add i32 %sum, %i
  ret i32 %result
}

declare void @observe(i32)
