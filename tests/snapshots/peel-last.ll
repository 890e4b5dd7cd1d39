; peel<count=1;last>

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
  %enough = icmp sgt i32 %n, 1
  %short = sub nsw i32 %n, 1
  %end = select i1 %enough, i32 %short, i32 0
  br label %for.cond

for.cond:
  %s = phi i32 [ 0, %entry ], [ %s.next, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
  %again = icmp slt i32 %i, %end
  br i1 %again, label %for.body, label %for.cond.tail

for.body:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  %a.i = load i32, ptr %a.i.ptr, align 4
  %s.next = add nsw i32 %s, %a.i
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.cond.tail:
  %s.resume = phi i32 [ %s, %for.cond ]
  %i.resume = phi i32 [ %i, %for.cond ]
  br label %for.cond.last1

for.cond.last1:
  %cmp.last1 = icmp slt i32 %i.resume, %n
  br i1 %cmp.last1, label %for.body.last1, label %for.end

for.body.last1:
  %i.i64.last1 = sext i32 %i.resume to i64
  %a.i.ptr.last1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.last1
  %a.i.last1 = load i32, ptr %a.i.ptr.last1, align 4
  %s.next.last1 = add nsw i32 %s.resume, %a.i.last1
  br label %for.inc.last1

for.inc.last1:
  %i.next.last1 = add nsw i32 %i.resume, 1
  br label %for.cond.last2

for.cond.last2:
  br label %for.end

for.end:
  %s.lcssa = phi i32 [ %s.resume, %for.cond.last1 ], [ %s.next.last1, %for.cond.last2 ]
  ret i32 %s.lcssa
}
