; distribute

@a = global [8 x i32] zeroinitializer
@b = global [8 x i32] zeroinitializer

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
  %i.i64_2 = sext i32 %i to i64
  %b.i.ptr = getelementptr inbounds i32, ptr @b, i64 %i.i64_2
  store i32 0, ptr %b.i.ptr
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}

; ---------- becomes ----------

@a = global [8 x i32] zeroinitializer
@b = global [8 x i32] zeroinitializer

define void @f() {
entry:
  br label %for.cond.part1

for.cond.part1:
  %i.part1 = phi i32 [ %i.next.part1, %for.body.part1 ], [ 0, %entry ]
  %cmp.part1 = icmp slt i32 %i.part1, 8
  br i1 %cmp.part1, label %for.body.part1, label %for.cond.rest

for.body.part1:
  %i.i64.part1 = sext i32 %i.part1 to i64
  %a.i.ptr.part1 = getelementptr inbounds i32, ptr @a, i64 %i.i64.part1
  store i32 %i.part1, ptr %a.i.ptr.part1
  %i.next.part1 = add nsw i32 %i.part1, 1
  br label %for.cond.part1

for.cond.rest:
  br label %for.cond

for.cond:
  %i = phi i32 [ %i.next, %for.body ], [ 0, %for.cond.rest ]
  %cmp = icmp slt i32 %i, 8
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %i.i64_2 = sext i32 %i to i64
  %b.i.ptr = getelementptr inbounds i32, ptr @b, i64 %i.i64_2
  store i32 0, ptr %b.i.ptr
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}
