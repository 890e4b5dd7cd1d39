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
  %enters = icmp slt i32 0, %n
  %further = sub i32 %n, 1
  %enough = icmp uge i32 %further, 1
  %worthwhile = and i1 %enters, %enough
  %rounds = sub i32 %further, 1
  br i1 %worthwhile, label %for.cond.main, label %for.cond.tail

for.cond.main:
  br label %for.cond

for.cond:
  %s = phi i32 [ %s.next, %for.inc ], [ 0, %for.cond.main ]
  %i = phi i32 [ %i.next, %for.inc ], [ 0, %for.cond.main ]
  %left = phi i32 [ %rounds, %for.cond.main ], [ %fewer, %for.inc ]
  br label %for.body

for.body:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  %a.i = load i32, ptr %a.i.ptr, align 4
  %s.next = add nsw i32 %s, %a.i
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  %fewer = sub i32 %left, 1
  %again = icmp ne i32 %left, 0
  br i1 %again, label %for.cond, label %for.cond.tail

for.cond.tail:
  %s.resume = phi i32 [ 0, %entry ], [ %s.next, %for.inc ]
  %i.resume = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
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
