; One leaf of the `and` is invariant, and decides the branch in the copy.
; try: unswitch depths=1,1 frozen=1 gone=%flag
; try: unswitch<trivial> refused=not-trivial

define void @f(i1 %flag) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  %test = and i1 %odd, %flag
  br i1 %test, label %body, label %other
body:
  call void @a(i32 %i)
  br label %latch
other:
  call void @b(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @a(i32)
declare void @b(i32)
