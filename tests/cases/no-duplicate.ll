; kind: no-duplicate
; why: The loop calls a function marked noduplicate on every iteration. Any transform that copies the body makes a second call site.
; try: peel<count=1> loop refuse
; try: unroll<count=2> loop refuse
; try: lcssa loop apply
; try: unroll<full> loop refuse
; try: unroll<count=2;runtime> loop refuse
; try: peel<count=1;last> loop refuse
; try: split<count=1> loop refuse
; try: version<alias> loop refuse
; try: clone<blocks=latch;incoming=double:latch> loop refuse
; try: unswitch loop refuse
; refusal: no-duplicate

@format = private constant [7 x i8] c"%d %d\0A\00"
@ticks = global i32 0

define void @tick(i32 %amount) #0 {
entry:
  %old = load i32, ptr @ticks
  %new = add i32 %old, %amount
  store i32 %new, ptr @ticks
  ret void
}

define i32 @f(i32 %seed, i1 %twice) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %value = phi i32 [ %seed, %entry ], [ %value.next, %latch ]
  br i1 %twice, label %double, label %latch
double:
  %doubled = shl i32 %value, 1
  br label %latch
latch:
  %chosen = phi i32 [ %value, %loop ], [ %doubled, %double ]
  call void @tick(i32 %chosen)
  %value.next = add i32 %chosen, %i
  %i.next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %value.next
}

define i32 @main() {
entry:
  %r0 = call i32 @f(i32 1, i1 true)
  %w0 = load i32, ptr @ticks
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0, i32 %w0)
  %r1 = call i32 @f(i32 1, i1 false)
  %w1 = load i32, ptr @ticks
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1, i32 %w1)
  %r2 = call i32 @f(i32 -6, i1 true)
  %w2 = load i32, ptr @ticks
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2, i32 %w2)
  ret i32 0
}

declare i32 @printf(ptr, ...)

attributes #0 = { noduplicate }
