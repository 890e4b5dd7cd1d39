; kind: convergent-call
; why: All threads meet at one convergent call after a branch on a per-thread flag. Unswitching on the flag, or adding a remainder loop for a per-thread count, splits them across different copies of the call.
; try: unroll<count=2> loop either
; try: lcssa loop apply
; try: unroll<count=4;runtime> loop convergent
; try: peel<count=1;last> loop convergent
; try: split<count=2;last> loop convergent
; try: version<on=captain> loop convergent
; try: version<alias> loop convergent
; try: clone<blocks=meet;incoming=extra:meet> loop convergent
; try: peel<count=1> loop apply
; try: split<count=2> loop apply
; try: unswitch loop convergent

@format = private constant [7 x i8] c"%d %d\0A\00"
@meetings = global i32 0

define void @rendezvous() convergent nounwind {
entry:
  %old = load i32, ptr @meetings
  %new = add i32 %old, 1
  store i32 %new, ptr @meetings
  ret void
}

define i32 @f(i32 %n, i1 %captain) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %meet ]
  %share = phi i32 [ 0, %entry ], [ %share.next, %meet ]
  br i1 %captain, label %extra, label %meet
extra:
  %bonus = mul i32 %i, 10
  br label %meet
meet:
  %gain = phi i32 [ 1, %loop ], [ %bonus, %extra ]
  call void @rendezvous()
  %share.next = add i32 %share, %gain
  %i.next = add nuw i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %share.next
}

define i32 @main() {
entry:
  %r0 = call i32 @f(i32 1, i1 true)
  %w0 = load i32, ptr @meetings
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0, i32 %w0)
  %r1 = call i32 @f(i32 6, i1 true)
  %w1 = load i32, ptr @meetings
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1, i32 %w1)
  %r2 = call i32 @f(i32 7, i1 false)
  %w2 = load i32, ptr @meetings
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2, i32 %w2)
  ret i32 0
}

declare i32 @printf(ptr, ...)
