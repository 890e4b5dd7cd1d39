; version<bounds;loop=for.cond>

@a = global [8 x [8 x i32]] zeroinitializer, align 16

define void @f(i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  br label %for.cond2

for.cond2:
  %j = phi i32 [ 0, %for.body ], [ %j.next, %for.inc2 ]
  %cmp2 = icmp slt i32 %j, %n
  br i1 %cmp2, label %for.body2, label %for.end2

for.body2:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds [8 x i32], ptr @a, i64 %i.i64
  %j.i64 = sext i32 %j to i64
  %a.i.j.ptr = getelementptr inbounds i32, ptr %a.i.ptr, i64 %j.i64
  store i32 1, ptr %a.i.j.ptr, align 4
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

@a = global [8 x [8 x i32]] zeroinitializer, align 16

define void @f(i32 noundef %n) {
entry:
  %n.wide = sext i32 %n to i64
  %fits = icmp sle i64 %n.wide, 8
  br i1 %fits, label %for.cond.fast, label %for.cond.slow

for.cond.slow:
  br label %for.cond

for.cond.fast:
  br label %for.cond.fast1

for.cond.fast1:
  %i.fast1 = phi i32 [ %i.next.fast1, %for.inc.fast1 ], [ 0, %for.cond.fast ]
  %cmp.fast1 = icmp slt i32 %i.fast1, %n
  br i1 %cmp.fast1, label %for.body.fast1, label %for.end

for.body.fast1:
  br label %for.cond2.fast1

for.cond2.fast1:
  %j.fast1 = phi i32 [ 0, %for.body.fast1 ], [ %j.next.fast1, %for.inc2.fast1 ]
  %cmp2.fast1 = icmp slt i32 %j.fast1, %n
  br i1 %cmp2.fast1, label %for.body2.fast1, label %for.end2.fast1

for.body2.fast1:
  %i.i64.fast1 = sext i32 %i.fast1 to i64
  %a.i.ptr.fast1 = getelementptr inbounds [8 x i32], ptr @a, i64 %i.i64.fast1
  %j.i64.fast1 = sext i32 %j.fast1 to i64
  %a.i.j.ptr.fast1 = getelementptr inbounds i32, ptr %a.i.ptr.fast1, i64 %j.i64.fast1
  store i32 1, ptr %a.i.j.ptr.fast1, align 4
  br label %for.inc2.fast1

for.inc2.fast1:
  %j.next.fast1 = add nsw i32 %j.fast1, 1
  br label %for.cond2.fast1

for.end2.fast1:
  br label %for.inc.fast1

for.inc.fast1:
  %i.next.fast1 = add nsw i32 %i.fast1, 1
  br label %for.cond.fast1

for.cond:
  %i = phi i32 [ %i.next, %for.inc ], [ 0, %for.cond.slow ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  br label %for.cond2

for.cond2:
  %j = phi i32 [ 0, %for.body ], [ %j.next, %for.inc2 ]
  %cmp2 = icmp slt i32 %j, %n
  br i1 %cmp2, label %for.body2, label %for.end2

for.body2:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds [8 x i32], ptr @a, i64 %i.i64
  %j.i64 = sext i32 %j to i64
  %a.i.j.ptr = getelementptr inbounds i32, ptr %a.i.ptr, i64 %j.i64
  store i32 1, ptr %a.i.j.ptr, align 4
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
