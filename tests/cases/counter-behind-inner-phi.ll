; The counter passes through an inner loop's phi that never changes it.
; try: unroll<full> loop apply

declare void @observe(i32)

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %same, %latch ]
  %next = add i32 %i, 1
  br label %inner
inner:
  %same = phi i32 [ %next, %loop ], [ %same, %inner ]
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  call void @observe(i32 %j)
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, %k
  br i1 %again, label %inner, label %latch
latch:
  %more = icmp slt i32 %same, 1
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}
