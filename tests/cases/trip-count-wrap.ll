; kind: trip-count-wrap
; why: The 8-bit counter wraps past 255, and equal bounds mean 256 iterations, a count that does not fit its own type. A remainder worked out from the wrapped count of 0 is wrong for a factor of 3.
; try: unroll<count=3> loop apply
; try: unroll<count=4;runtime> loop apply
; try: unroll<count=3;runtime> loop apply
; try: unroll<count=300;runtime> loop apply
; try: split<count=256;last> loop apply
; try: unroll<full> loop variable-trip-count

@format = private constant [4 x i8] c"%d\0A\00"
define i32 @f(i8 %first, i8 %stop) {
entry:
  br label %loop
loop:
  %tick = phi i8 [ %first, %entry ], [ %tick.next, %loop ]
  %hash = phi i32 [ 1, %entry ], [ %hash.next, %loop ]
  %wide = zext i8 %tick to i32
  %moved = mul i32 %hash, 33
  %hash.next = add i32 %moved, %wide
  %tick.next = add i8 %tick, 1
  %arrived = icmp eq i8 %tick.next, %stop
  br i1 %arrived, label %done, label %loop
done:
  ret i32 %hash.next
}

define i32 @main() {
entry:
  %r0 = call i32 @f(i8 0, i8 1)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0)
  %r1 = call i32 @f(i8 0, i8 2)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1)
  %r2 = call i32 @f(i8 0, i8 7)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2)
  %r3 = call i32 @f(i8 0, i8 -1)
  %p3 = call i32 (ptr, ...) @printf(ptr @format, i32 %r3)
  %r4 = call i32 @f(i8 0, i8 0)
  %p4 = call i32 (ptr, ...) @printf(ptr @format, i32 %r4)
  %r5 = call i32 @f(i8 77, i8 77)
  %p5 = call i32 (ptr, ...) @printf(ptr @format, i32 %r5)
  %r6 = call i32 @f(i8 -6, i8 5)
  %p6 = call i32 (ptr, ...) @printf(ptr @format, i32 %r6)
  %r7 = call i32 @f(i8 120, i8 -120)
  %p7 = call i32 (ptr, ...) @printf(ptr @format, i32 %r7)
  %r8 = call i32 @f(i8 9, i8 8)
  %p8 = call i32 (ptr, ...) @printf(ptr @format, i32 %r8)
  ret i32 0
}

declare i32 @printf(ptr, ...)
