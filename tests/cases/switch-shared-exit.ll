; kind: switch-shared-exit
; why: Three cases of an invariant switch go to one exit and two go to one block in the loop, so both phis list the header several times. Each edge that is moved or copied needs exactly one phi entry.
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply
; try: lcssa loop apply
; try: unswitch loop apply

@format = private constant [4 x i8] c"%d\0A\00"
define i32 @f(i32 %mode, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %acc = phi i32 [ 5, %entry ], [ %acc.next, %latch ]
  switch i32 %mode, label %scale [
    i32 1, label %out
    i32 2, label %latch
    i32 4, label %out
    i32 6, label %latch
    i32 9, label %out
  ]
scale:
  %scaled = mul i32 %acc, 3
  br label %latch
latch:
  %picked = phi i32 [ %acc, %loop ], [ %acc, %loop ], [ %scaled, %scale ]
  %acc.next = add i32 %picked, %i
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %out
out:
  %result = phi i32 [ %mode, %loop ], [ %mode, %loop ], [ %mode, %loop ], [ %acc.next, %latch ]
  %tag = mul i32 %i, 1000
  %tagged = add i32 %result, %tag
  ret i32 %tagged
}

define i32 @main() {
entry:
  %r0 = call i32 @f(i32 0, i32 5)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0)
  %r1 = call i32 @f(i32 1, i32 5)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1)
  %r2 = call i32 @f(i32 2, i32 4)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2)
  %r3 = call i32 @f(i32 4, i32 1)
  %p3 = call i32 (ptr, ...) @printf(ptr @format, i32 %r3)
  %r4 = call i32 @f(i32 6, i32 2)
  %p4 = call i32 (ptr, ...) @printf(ptr @format, i32 %r4)
  %r5 = call i32 @f(i32 9, i32 3)
  %p5 = call i32 (ptr, ...) @printf(ptr @format, i32 %r5)
  %r6 = call i32 @f(i32 7, i32 1)
  %p6 = call i32 (ptr, ...) @printf(ptr @format, i32 %r6)
  %r7 = call i32 @f(i32 7, i32 3)
  %p7 = call i32 (ptr, ...) @printf(ptr @format, i32 %r7)
  ret i32 0
}

declare i32 @printf(ptr, ...)
