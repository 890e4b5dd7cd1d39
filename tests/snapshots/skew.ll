; skew<factor=1;loop=for.cond>

@A = global [4 x [4 x i32]] zeroinitializer

define void @f() {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.end2 ]
  %cmp = icmp slt i32 %i, 4
  br i1 %cmp, label %for.body, label %for.end

for.body:
  br label %for.cond2

for.cond2:
  %j = phi i32 [ 0, %for.body ], [ %j.next, %for.body2 ]
  %cmp2 = icmp slt i32 %j, 4
  br i1 %cmp2, label %for.body2, label %for.end2

for.body2:
  %j.i64 = sext i32 %j to i64
  %A.j.ptr = getelementptr inbounds [4 x i32], ptr @A, i64 %j.i64
  %i.i64 = sext i32 %i to i64
  %A.j.i.ptr = getelementptr inbounds i32, ptr %A.j.ptr, i64 %i.i64
  store i32 %i, ptr %A.j.i.ptr
  %j.next = add nsw i32 %j, 1
  br label %for.cond2

for.end2:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}

; ---------- becomes ----------

@A = global [4 x [4 x i32]] zeroinitializer

define void @f() {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.end2 ]
  %cmp = icmp slt i32 %i, 4
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %end = add nsw i32 %i, 4
  br label %for.cond2

for.cond2:
  %j.new = phi i32 [ %i, %for.body ], [ %j.new.next, %for.body2 ]
  %more = icmp slt i32 %j.new, %end
  br i1 %more, label %for.body2, label %for.end2

for.body2:
  %old = sub nsw i32 %j.new, %i
  %j.i64 = sext i32 %old to i64
  %A.j.ptr = getelementptr inbounds [4 x i32], ptr @A, i64 %j.i64
  %i.i64 = sext i32 %i to i64
  %A.j.i.ptr = getelementptr inbounds i32, ptr %A.j.ptr, i64 %i.i64
  store i32 %i, ptr %A.j.i.ptr
  %j.new.next = add nsw i32 %j.new, 1
  br label %for.cond2

for.end2:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}
