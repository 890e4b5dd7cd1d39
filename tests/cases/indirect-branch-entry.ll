; kind: indirect-branch-entry
; why: The loop is entered by its header's address, so that edge can be neither split nor sent to a peeled copy.
; try: loop-simplify loop either
; try: peel<count=1> loop either
; try: unroll<count=2> loop either
; try: lcssa loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  %skip = icmp eq i32 %k, 3
  %target = select i1 %skip, ptr blockaddress(@f, %skipped), ptr blockaddress(@f, %loop)
  indirectbr ptr %target, [label %loop, label %skipped]
loop:
  %i = phi i32 [ %k, %entry ], [ %i.next, %loop ]
  call void @observe(i32 %i)
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
skipped:
  ret i32 -1
}

declare void @observe(i32)
