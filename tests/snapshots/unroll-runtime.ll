; unroll<count=2;runtime>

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
  %extra = srem i32 %n, 2
  %end = sub nsw i32 %n, %extra
  br label %for.cond

for.cond:
  %s = phi i32 [ 0, %entry ], [ %s.next.unroll1, %for.inc.unroll1 ]
  %i = phi i32 [ 0, %entry ], [ %i.next.unroll1, %for.inc.unroll1 ]
  %again = icmp slt i32 %i, %end
  br i1 %again, label %for.body, label %for.cond.remainder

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
  br label %for.body.unroll1

for.body.unroll1:
  %i.i64.unroll1 = sext i32 %i.next to i64
  %a.i.ptr.unroll1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.unroll1
  %a.i.unroll1 = load i32, ptr %a.i.ptr.unroll1, align 4
  %s.next.unroll1 = add nsw i32 %s.next, %a.i.unroll1
  br label %for.inc.unroll1

for.inc.unroll1:
  %i.next.unroll1 = add nsw i32 %i.next, 1
  br label %for.cond

for.cond.remainder:
  %s.resume = phi i32 [ %s, %for.cond ]
  %i.resume = phi i32 [ %i, %for.cond ]
  br label %for.cond.rest1

for.cond.rest1:
  %s.rest1 = phi i32 [ %s.next.rest1, %for.inc.rest1 ], [ %s.resume, %for.cond.remainder ]
  %i.rest1 = phi i32 [ %i.next.rest1, %for.inc.rest1 ], [ %i.resume, %for.cond.remainder ]
  %cmp.rest1 = icmp slt i32 %i.rest1, %n
  br i1 %cmp.rest1, label %for.body.rest1, label %for.end

for.body.rest1:
  %i.i64.rest1 = sext i32 %i.rest1 to i64
  %a.i.ptr.rest1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.rest1
  %a.i.rest1 = load i32, ptr %a.i.ptr.rest1, align 4
  %s.next.rest1 = add nsw i32 %s.rest1, %a.i.rest1
  br label %for.inc.rest1

for.inc.rest1:
  %i.next.rest1 = add nsw i32 %i.rest1, 1
  br label %for.cond.rest1

for.end:
  %s.lcssa = phi i32 [ %s.rest1, %for.cond.rest1 ]
  ret i32 %s.lcssa
}
