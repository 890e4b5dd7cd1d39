; %j has wrapped, and is poison, in the three iterations that do not use it. So where its test
; flips cannot be worked out from its first value.
; try: split loop either

declare void @observe(i32)

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i32 %i, label %late [ i32 0, label %latch  i32 1, label %latch  i32 2, label %latch ]
late:
  %j = sub nuw i32 %i, 3
  %low = icmp ult i32 %j, %k
  br i1 %low, label %then, label %latch
then:
  call void @observe(i32 %i)
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret i32 %n
}
