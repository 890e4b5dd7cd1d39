; unroll-and-jam<count=2;loop=for.cond>

define void @f(ptr noundef %a) {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
  %cmp = icmp slt i32 %i, 4
  br i1 %cmp, label %for.body, label %for.end

for.body:
  br label %for.cond2

for.cond2:
  %j = phi i32 [ 0, %for.body ], [ %j.next, %for.inc2 ]
  %cmp2 = icmp slt i32 %j, 8
  br i1 %cmp2, label %for.body2, label %for.end2

for.body2:
  %add = add nsw i32 %i, %j
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds [8 x i32], ptr %a, i64 %i.i64
  %j.i64 = sext i32 %j to i64
  %a.i.j.ptr = getelementptr inbounds i32, ptr %a.i.ptr, i64 %j.i64
  store i32 %add, ptr %a.i.j.ptr, align 4
  br label %for.inc2

for.inc2:
  %j.next = add nsw i32 %j, 1
  br label %for.cond2

for.end2:
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}

; ---------- becomes ----------

define void @f(ptr noundef %a) {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next.jam1, %for.inc.jam1 ]
  %cmp = icmp slt i32 %i, 4
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %i.next = add nsw i32 %i, 1
  br label %for.cond.jam1

for.cond2:
  %j = phi i32 [ 0, %for.body.jam1 ], [ %j.next, %for.inc2.jam1 ]
  %j.jam1 = phi i32 [ 0, %for.body.jam1 ], [ %j.next.jam1, %for.inc2.jam1 ]
  br label %for.cond2.jam1

for.body2:
  %add = add nsw i32 %i, %j
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds [8 x i32], ptr %a, i64 %i.i64
  %j.i64 = sext i32 %j to i64
  %a.i.j.ptr = getelementptr inbounds i32, ptr %a.i.ptr, i64 %j.i64
  store i32 %add, ptr %a.i.j.ptr, align 4
  br label %for.inc2

for.inc2:
  %j.next = add nsw i32 %j, 1
  br label %for.body2.jam1

for.end2:
  br label %for.inc

for.inc:
  br label %for.end2.jam1

for.cond.jam1:
  br label %for.body.jam1

for.body.jam1:
  %i.next.jam1 = add nsw i32 %i.next, 1
  br label %for.cond2

for.cond2.jam1:
  %cmp2.jam1 = icmp slt i32 %j.jam1, 8
  br i1 %cmp2.jam1, label %for.body2, label %for.end2

for.body2.jam1:
  %add.jam1 = add nsw i32 %i.next, %j.jam1
  %i.i64.jam1 = sext i32 %i.next to i64
  %a.i.ptr.jam1 = getelementptr inbounds [8 x i32], ptr %a, i64 %i.i64.jam1
  %j.i64.jam1 = sext i32 %j.jam1 to i64
  %a.i.j.ptr.jam1 = getelementptr inbounds i32, ptr %a.i.ptr.jam1, i64 %j.i64.jam1
  store i32 %add.jam1, ptr %a.i.j.ptr.jam1, align 4
  br label %for.inc2.jam1

for.inc2.jam1:
  %j.next.jam1 = add nsw i32 %j.jam1, 1
  br label %for.cond2

for.end2.jam1:
  br label %for.inc.jam1

for.inc.jam1:
  br label %for.cond

for.end:
  ret void
}
