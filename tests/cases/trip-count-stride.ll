; kind: trip-count-stride
; why: The counter falls from 23 in steps of 5, which do not divide the range. Rounding the trip count down drops the last iteration, and the counter ends at -2, not at the bound.
; try: unroll<count=2> loop apply
; try: peel<count=6> loop either
; try: unroll<full> loop apply
; try: unroll<count=2;runtime> loop apply
; try: unroll<count=8;runtime> loop apply
; try: split<count=200;last> loop too-few-trips

@format = private constant [4 x i8] c"%d\0A\00"
define i32 @f(i32 %factor) {
entry:
  br label %loop
loop:
  %stock = phi i32 [ 23, %entry ], [ %stock.next, %loop ]
  %bill = phi i32 [ 0, %entry ], [ %bill.next, %loop ]
  %carried = mul i32 %bill, %factor
  %bill.next = add i32 %carried, %stock
  %stock.next = sub nsw i32 %stock, 5
  %remains = icmp sgt i32 %stock.next, 0
  br i1 %remains, label %loop, label %done
done:
  %cents = mul i32 %bill.next, 100
  %result = add i32 %cents, %stock.next
  ret i32 %result
}

define i32 @main() {
entry:
  %r0 = call i32 @f(i32 0)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0)
  %r1 = call i32 @f(i32 1)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1)
  %r2 = call i32 @f(i32 10)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2)
  %r3 = call i32 @f(i32 -2)
  %p3 = call i32 (ptr, ...) @printf(ptr @format, i32 %r3)
  ret i32 0
}

declare i32 @printf(ptr, ...)
