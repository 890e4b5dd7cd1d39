; strength-reduce

define void @f(ptr %a, i64 noundef %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %multiple = mul i64 %i, %k
  %at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %multiple, ptr %at
  %i.next = add nsw i64 %i, 1
  %more = icmp slt i64 %i.next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; ---------- becomes ----------

define void @f(ptr %a, i64 noundef %k) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %a_at = phi ptr [ %a, %entry ], [ %a_at.next, %loop ]
  %product = phi i64 [ 0, %entry ], [ %product.next, %loop ]
  store i64 %product, ptr %a_at
  %i.next = add nsw i64 %i, 1
  %more = icmp slt i64 %i.next, 100
  %a_at.next = getelementptr inbounds i64, ptr %a_at, i64 1
  %product.next = add i64 %product, %k
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
