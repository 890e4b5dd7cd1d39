; kind: unswitch-effect-first
; why: A store comes before the invariant exit in the header. Moving that exit in front of the loop without a copy of the header loses the one store that happens first.
; try: peel<count=1> loop apply
; try: unswitch loop apply
; try: unswitch<trivial> loop side-effect

@format = private constant [7 x i8] c"%d %d\0A\00"
@visits = global i32 0

define i32 @f(i32 %n, i1 %cancel) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %work ]
  %seen = load i32, ptr @visits
  %seen.next = add i32 %seen, 1
  store i32 %seen.next, ptr @visits
  br i1 %cancel, label %cancelled, label %work
work:
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
cancelled:
  ret i32 -1
done:
  ret i32 %i.next
}

define i32 @main() {
entry:
  %r0 = call i32 @f(i32 4, i1 false)
  %w0 = load i32, ptr @visits
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0, i32 %w0)
  %r1 = call i32 @f(i32 4, i1 true)
  %w1 = load i32, ptr @visits
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1, i32 %w1)
  %r2 = call i32 @f(i32 0, i1 true)
  %w2 = load i32, ptr @visits
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2, i32 %w2)
  %r3 = call i32 @f(i32 1, i1 false)
  %w3 = load i32, ptr @visits
  %p3 = call i32 (ptr, ...) @printf(ptr @format, i32 %r3, i32 %w3)
  ret i32 0
}

declare i32 @printf(ptr, ...)
