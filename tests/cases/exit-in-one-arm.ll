; kind: exit-in-one-arm
; why: The only exit is in one arm of a branch, so it neither counts the loop nor can be moved to its bottom.
; try: rotate loop no-top-test
; try: unroll<count=2;runtime> loop unknown-trip-count
; try: split<count=3> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %test, label %latch
test:
  %more = icmp slt i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret i32 %i
}
