; kind: indirect-branch-inside
; why: The loop's indirectbr goes to addresses of its own blocks. A copy would jump back into the original.
; try: peel<count=1> loop refuse
; try: unroll<count=2> loop refuse
; try: loop-simplify loop either
; try: lcssa loop apply
; refusal: indirect-branch

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %k, %entry ], [ %i.next, %loop ]
  call void @observe(i32 %i)
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  %target = select i1 %more, ptr blockaddress(@f, %loop), ptr blockaddress(@f, %done)
  indirectbr ptr %target, [label %loop, label %done]
done:
  ret i32 %i
}

declare void @observe(i32)
