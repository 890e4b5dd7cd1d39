; indvars

define i32 @f(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %i.next, %loop ]
  %same = phi i32 [ 1, %entry ], [ %same.next, %loop ]
  %previous = phi i32 [ 0, %entry ], [ %i, %loop ]
  %is.first = icmp eq i32 %i, 0
  %value = select i1 %is.first, i32 -1, i32 %previous
  %at = getelementptr inbounds i32, ptr %a, i32 %same
  store i32 %value, ptr %at
  %same.next = add nsw i32 %same, 1
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i.next
}

; ---------- becomes ----------

define i32 @f(ptr %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 1, %entry ], [ %i.next, %loop ]
  %previous.now = add nsw i32 %i, -1
  %value = select i1 false, i32 -1, i32 %previous.now
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %value, ptr %at
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, 10
  br i1 %more, label %loop, label %exit

exit:
  ret i32 10
}
