; unroll<full>

define i32 @sum(ptr noundef %a) {
entry:
  br label %for.cond

for.cond:
  %s = phi i32 [ 0, %entry ], [ %s.next, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
  %cmp = icmp slt i32 %i, 2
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

define i32 @sum(ptr noundef %a) {
entry:
  br label %for.cond.iter1

for.cond.iter1:
  br label %for.body.iter1

for.body.iter1:
  %i.i64.iter1 = sext i32 0 to i64
  %a.i.ptr.iter1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.iter1
  %a.i.iter1 = load i32, ptr %a.i.ptr.iter1, align 4
  %s.next.iter1 = add nsw i32 0, %a.i.iter1
  br label %for.inc.iter1

for.inc.iter1:
  %i.next.iter1 = add nsw i32 0, 1
  br label %for.cond.iter2

for.cond.iter2:
  br label %for.body.iter2

for.body.iter2:
  %i.i64.iter2 = sext i32 %i.next.iter1 to i64
  %a.i.ptr.iter2 = getelementptr inbounds i32, ptr %a, i64 %i.i64.iter2
  %a.i.iter2 = load i32, ptr %a.i.ptr.iter2, align 4
  %s.next.iter2 = add nsw i32 %s.next.iter1, %a.i.iter2
  br label %for.inc.iter2

for.inc.iter2:
  %i.next.iter2 = add nsw i32 %i.next.iter1, 1
  br label %for.cond

for.cond:
  br label %for.end

for.end:
  %s.lcssa = phi i32 [ %s.next.iter2, %for.cond ]
  ret i32 %s.lcssa
}
