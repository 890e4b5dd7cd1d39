; kind: multi-exit
; why: Three exits join in two stages, and a header value is used below each join without a phi. Closing it takes a phi in every exit and new phis at both joins.
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply
; try: unroll<count=2;runtime> loop apply
; try: peel<count=2;last> loop apply
; try: split<count=2;last> loop apply

@format = private constant [4 x i8] c"%d\0A\00"
define i32 @f(i32 %start, i32 %ceiling, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %level = phi i32 [ %start, %entry ], [ %level.next, %latch ]
  %probe = add i32 %level, %i
  %high = icmp sgt i32 %probe, %ceiling
  br i1 %high, label %too.high, label %test
test:
  %residue = srem i32 %probe, 11
  %even = icmp eq i32 %residue, 0
  br i1 %even, label %divisible, label %latch
latch:
  %level.next = add i32 %probe, 4
  %i.next = add nuw i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %ran.out
too.high:
  br label %early
divisible:
  br label %early
early:
  %weight = phi i32 [ 100, %too.high ], [ -100, %divisible ]
  %marked = mul i32 %probe, %weight
  br label %join
ran.out:
  br label %join
join:
  %base = phi i32 [ %marked, %early ], [ %level.next, %ran.out ]
  %mixed = add i32 %base, %probe
  %result = xor i32 %mixed, %i
  ret i32 %result
}

define i32 @main() {
entry:
  %r0 = call i32 @f(i32 9, i32 5, i32 4)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0)
  %r1 = call i32 @f(i32 1, i32 5, i32 9)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1)
  %r2 = call i32 @f(i32 1, i32 10, i32 9)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2)
  %r3 = call i32 @f(i32 1, i32 15, i32 9)
  %p3 = call i32 (ptr, ...) @printf(ptr @format, i32 %r3)
  %r4 = call i32 @f(i32 22, i32 99, i32 4)
  %p4 = call i32 (ptr, ...) @printf(ptr @format, i32 %r4)
  %r5 = call i32 @f(i32 6, i32 99, i32 4)
  %p5 = call i32 (ptr, ...) @printf(ptr @format, i32 %r5)
  %r6 = call i32 @f(i32 11, i32 99, i32 1)
  %p6 = call i32 (ptr, ...) @printf(ptr @format, i32 %r6)
  %r7 = call i32 @f(i32 4, i32 99, i32 9)
  %p7 = call i32 (ptr, ...) @printf(ptr @format, i32 %r7)
  %r8 = call i32 @f(i32 15, i32 99, i32 9)
  %p8 = call i32 (ptr, ...) @printf(ptr @format, i32 %r8)
  %r9 = call i32 @f(i32 2, i32 999, i32 1)
  %p9 = call i32 (ptr, ...) @printf(ptr @format, i32 %r9)
  %r10 = call i32 @f(i32 2, i32 999, i32 2)
  %p10 = call i32 (ptr, ...) @printf(ptr @format, i32 %r10)
  %r11 = call i32 @f(i32 2, i32 999, i32 3)
  %p11 = call i32 (ptr, ...) @printf(ptr @format, i32 %r11)
  %r12 = call i32 @f(i32 2, i32 999, i32 4)
  %p12 = call i32 (ptr, ...) @printf(ptr @format, i32 %r12)
  ret i32 0
}

declare i32 @printf(ptr, ...)
