; rotate

define i32 @sum(ptr noundef %a, i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %s = phi i32 [ 0, %entry ], [ %s.next, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  %a.i = load i32, ptr %a.i.ptr, align 4
  %s.next = add nsw i32 %s, %a.i
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret i32 %s
}

; ---------- becomes ----------

define i32 @sum(ptr noundef %a, i32 noundef %n) {
entry:
  br label %for.cond.first1

for.cond.first1:
  %cmp.first1 = icmp slt i32 0, %n
  br i1 %cmp.first1, label %for.body.preheader, label %for.end

for.cond:
  %cmp = icmp slt i32 %i.next, %n
  br i1 %cmp, label %for.body, label %for.end.loopexit

for.body.preheader:
  br label %for.body

for.body:
  %i.for.body = phi i32 [ %i.next, %for.cond ], [ 0, %for.body.preheader ]
  %s.for.body = phi i32 [ %s.next, %for.cond ], [ 0, %for.body.preheader ]
  %i.i64 = sext i32 %i.for.body to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  %a.i = load i32, ptr %a.i.ptr, align 4
  %s.next = add nsw i32 %s.for.body, %a.i
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i.for.body, 1
  br label %for.cond

for.end.loopexit:
  %s.lcssa.loopexit = phi i32 [ %s.next, %for.cond ]
  br label %for.end

for.end:
  %s.lcssa = phi i32 [ 0, %for.cond.first1 ], [ %s.lcssa.loopexit, %for.end.loopexit ]
  ret i32 %s.lcssa
}
