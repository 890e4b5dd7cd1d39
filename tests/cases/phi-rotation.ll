; kind: phi-rotation
; why: Two header phis trade values on every iteration. Resolving them one after the other instead of together leaves both with the same value.
; try: peel<count=1> loop apply
; try: peel<count=3> loop apply
; try: unroll<count=2> loop apply
; try: unroll<count=3> loop apply
; try: unroll<count=2;runtime> loop apply
; try: unroll<count=3;runtime> loop apply
; try: peel<count=2;last> loop apply
; try: split<count=2> loop apply

@format = private constant [4 x i8] c"%d\0A\00"
define i32 @f(i32 %x, i32 %y, i32 %n) {
entry:
  br label %loop
loop:
  %front = phi i32 [ %x, %entry ], [ %back, %loop ]
  %back = phi i32 [ %y, %entry ], [ %front, %loop ]
  %log = phi i32 [ 0, %entry ], [ %log.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %shifted = mul i32 %log, 10
  %log.next = add i32 %shifted, %front
  %i.next = add nuw i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %room = mul i32 %log.next, 10
  %result = add i32 %room, %back
  ret i32 %result
}

define i32 @main() {
entry:
  %r0 = call i32 @f(i32 1, i32 2, i32 1)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0)
  %r1 = call i32 @f(i32 1, i32 2, i32 2)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1)
  %r2 = call i32 @f(i32 1, i32 2, i32 3)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2)
  %r3 = call i32 @f(i32 1, i32 2, i32 4)
  %p3 = call i32 (ptr, ...) @printf(ptr @format, i32 %r3)
  %r4 = call i32 @f(i32 1, i32 2, i32 5)
  %p4 = call i32 (ptr, ...) @printf(ptr @format, i32 %r4)
  %r5 = call i32 @f(i32 1, i32 2, i32 6)
  %p5 = call i32 (ptr, ...) @printf(ptr @format, i32 %r5)
  %r6 = call i32 @f(i32 1, i32 2, i32 7)
  %p6 = call i32 (ptr, ...) @printf(ptr @format, i32 %r6)
  %r7 = call i32 @f(i32 1, i32 2, i32 8)
  %p7 = call i32 (ptr, ...) @printf(ptr @format, i32 %r7)
  ret i32 0
}

declare i32 @printf(ptr, ...)
