; licm<promote>

define void @f(ptr noalias %total, ptr %a, i32 noundef %n) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %a.i = load i32, ptr %at
  %old = load i32, ptr %total
  %new = add i32 %old, %a.i
  store i32 %new, ptr %total
  %i.next = add nsw i32 %i, 1
  br label %header
exit:
  ret void
}

; ---------- becomes ----------

define void @f(ptr noalias %total, ptr %a, i32 noundef %n) {
entry:
  br label %header.first1

header.first1:
  %more.first1 = icmp slt i32 0, %n
  br i1 %more.first1, label %body.preheader, label %exit

header:
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %body, label %exit.loopexit

body.preheader:
  %cell = load i32, ptr %total
  br label %body

body:
  %i.body = phi i32 [ %i.next, %header ], [ 0, %body.preheader ]
  %cell.body = phi i32 [ %new, %header ], [ %cell, %body.preheader ]
  %at = getelementptr inbounds i32, ptr %a, i32 %i.body
  %a.i = load i32, ptr %at
  %new = add i32 %cell.body, %a.i
  %i.next = add nsw i32 %i.body, 1
  br label %header

exit.loopexit:
  store i32 %new, ptr %total
  br label %exit

exit:
  ret void
}
