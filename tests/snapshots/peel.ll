; peel<count=1>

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
  br label %for.cond.peel1

for.cond.peel1:
  %cmp.peel1 = icmp slt i32 0, %n
  br i1 %cmp.peel1, label %for.body.peel1, label %for.end

for.body.peel1:
  %i.i64.peel1 = sext i32 0 to i64
  %a.i.ptr.peel1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.peel1
  %a.i.peel1 = load i32, ptr %a.i.ptr.peel1, align 4
  %s.next.peel1 = add nsw i32 0, %a.i.peel1
  br label %for.inc.peel1

for.inc.peel1:
  %i.next.peel1 = add nsw i32 0, 1
  br label %for.cond

for.cond:
  %s = phi i32 [ %s.next, %for.inc ], [ %s.next.peel1, %for.inc.peel1 ]
  %i = phi i32 [ %i.next, %for.inc ], [ %i.next.peel1, %for.inc.peel1 ]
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
  %s.lcssa = phi i32 [ %s, %for.cond ], [ 0, %for.cond.peel1 ]
  ret i32 %s.lcssa
}
