; strip-mine<size=4>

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
  br label %for.cond.tile

for.cond.tile:
  %i.tile = phi i32 [ 0, %entry ], [ %i.tile.next, %for.cond.tile.next ]
  %more = icmp slt i32 %i.tile, 8
  br i1 %more, label %for.cond.tile.body, label %for.end

for.cond.tile.body:
  %end = add nsw i32 %i.tile, 4
  br label %for.cond

for.cond:
  %i = phi i32 [ %i.tile, %for.cond.tile.body ], [ %i.next, %for.body ]
  %more.2 = icmp slt i32 %i, %end
  br i1 %more.2, label %for.body, label %for.cond.tile.next

for.body:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr @a, i64 %i.i64
  store i32 %i, ptr %a.i.ptr
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.cond.tile.next:
  %i.tile.next = add nsw i32 %i.tile, 4
  br label %for.cond.tile

for.end:
  ret void
}
