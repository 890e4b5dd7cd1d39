; reverse

@a = global [8 x i32] zeroinitializer

define void @f() {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.body ]
  %cmp = icmp slt i32 %i, 8
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr @a, i64 %i.i64
  store i32 %i, ptr %a.i.ptr
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}

; ---------- becomes ----------

@a = global [8 x i32] zeroinitializer

define void @f() {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 7, %entry ], [ %i.next, %for.body ]
  %more = icmp sge i32 %i, 0
  br i1 %more, label %for.body, label %for.end

for.body:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr @a, i64 %i.i64
  store i32 %i, ptr %a.i.ptr
  %i.next = sub nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}
