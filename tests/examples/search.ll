; Two ways out. %i is used where they meet, so closing
; SSA takes a phi in each exit and one more at the join.
define i64 @find(ptr %text, i8 %wanted) {
entry:
  br label %scan

scan:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %p = getelementptr i8, ptr %text, i64 %i
  %c = load i8, ptr %p
  %hit = icmp eq i8 %c, %wanted
  br i1 %hit, label %found, label %step

step:
  %next = add i64 %i, 1
  %more = icmp ne i8 %c, 0
  br i1 %more, label %scan, label %missing

found:
  store i8 0, ptr %p
  br label %done

missing:
  br label %done

done:
  ret i64 %i
}
