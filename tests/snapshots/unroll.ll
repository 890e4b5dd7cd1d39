; unroll<count=2>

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
  br label %for.cond

for.cond:
  %s = phi i32 [ 0, %entry ], [ %s.next.unroll1, %for.inc.unroll1 ]
  %i = phi i32 [ 0, %entry ], [ %i.next.unroll1, %for.inc.unroll1 ]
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
  br label %for.cond.unroll1

for.cond.unroll1:
  %cmp.unroll1 = icmp slt i32 %i.next, %n
  br i1 %cmp.unroll1, label %for.body.unroll1, label %for.end

for.body.unroll1:
  %i.i64.unroll1 = sext i32 %i.next to i64
  %a.i.ptr.unroll1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.unroll1
  %a.i.unroll1 = load i32, ptr %a.i.ptr.unroll1, align 4
  %s.next.unroll1 = add nsw i32 %s.next, %a.i.unroll1
  br label %for.inc.unroll1

for.inc.unroll1:
  %i.next.unroll1 = add nsw i32 %i.next, 1
  br label %for.cond

for.end:
  %s.lcssa = phi i32 [ %s, %for.cond ], [ %s.next, %for.cond.unroll1 ]
  ret i32 %s.lcssa
}
