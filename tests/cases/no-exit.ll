; kind: no-exit
; why: The loop has no exit edge at all: it ends only when a call throws.
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply
; try: lcssa loop unchanged
; try: loop-simplify loop unchanged
; run: no

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call i32 @may_throw(i32 %i, i32 %k)
  %i.next = add i32 %i, 1
  br label %loop
}

declare i32 @may_throw(i32, i32)
