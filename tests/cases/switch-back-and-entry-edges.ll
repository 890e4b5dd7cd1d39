; kind: switch-back-and-entry-edges
; why: One switch enters the loop by three edges, and another goes back by two and leaves by two. A phi needs one entry for each edge, however many share a block.
; try: loop-simplify loop apply
; try: lcssa loop apply
; try: peel<count=1> loop apply
; try: peel<count=2> loop apply
; try: unroll<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  switch i32 %k, label %loop [
    i32 1, label %loop
    i32 2, label %skipped
    i32 5, label %loop
  ]
loop:
  %i = phi i32 [ %n, %entry ], [ %n, %entry ], [ %i.next, %loop ], [ %n, %entry ], [ %i.next, %loop ]
  %acc = phi i32 [ %k, %entry ], [ %acc.next, %loop ], [ %k, %entry ], [ %acc.next, %loop ], [ %k, %entry ]
  %scaled = mul i32 %acc, 5
  %acc.next = add i32 %scaled, %i
  %i.next = add i32 %i, 1
  switch i32 %i, label %loop [
    i32 2, label %done
    i32 4, label %loop
    i32 9, label %done
  ]
done:
  ret i32 %acc.next
skipped:
  ret i32 -1
}
