; kind: unswitch-reparent
; why: The invariant exit is the only way from the inner loop back to the outer one. Once it is hoisted, the inner loop lies outside the outer loop, and the outer values it uses become live-outs.
; try: lcssa inner apply
; try: peel<count=1> inner apply
; try: unswitch inner apply

@format = private constant [4 x i8] c"%d\0A\00"
define i32 @f(i1 %skip, i32 %n, i32 %goal) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %round.next, %round.end ]
  %stride = add i32 %round, %n
  br label %inner
inner:
  %height = phi i32 [ %round, %loop ], [ %height.next, %climb ]
  br i1 %skip, label %round.end, label %climb
climb:
  %height.next = add i32 %height, %stride
  %below = icmp slt i32 %height.next, %goal
  br i1 %below, label %inner, label %reached
round.end:
  %round.next = add i32 %round, 1
  %more = icmp slt i32 %round.next, %n
  br i1 %more, label %loop, label %gave.up
reached:
  %report = mul i32 %height.next, %stride
  ret i32 %report
gave.up:
  %penalty = sub i32 0, %stride
  ret i32 %penalty
}

define i32 @main() {
entry:
  %r0 = call i32 @f(i1 true, i32 4, i32 20)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0)
  %r1 = call i32 @f(i1 false, i32 3, i32 20)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1)
  %r2 = call i32 @f(i1 false, i32 7, i32 1)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2)
  %r3 = call i32 @f(i1 true, i32 1, i32 0)
  %p3 = call i32 (ptr, ...) @printf(ptr @format, i32 %r3)
  ret i32 0
}

declare i32 @printf(ptr, ...)
