; tile<size=2;loop=for.cond>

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
  br label %for.cond.tile

for.cond.tile:
  %i.tile = phi i32 [ 0, %entry ], [ %i.tile.next, %for.cond.tile.next ]
  %more = icmp slt i32 %i.tile, 4
  br i1 %more, label %for.cond.tile.body, label %for.end

for.cond.tile.body:
  br label %for.cond2.tile

for.cond2.tile:
  %j.tile = phi i32 [ 0, %for.cond.tile.body ], [ %j.tile.next, %for.cond2.tile.next ]
  %more.2 = icmp slt i32 %j.tile, 4
  br i1 %more.2, label %for.cond2.tile.body, label %for.cond.tile.next

for.cond2.tile.body:
  %end = add nsw i32 %i.tile, 2
  br label %for.cond

for.cond:
  %i = phi i32 [ %i.tile, %for.cond2.tile.body ], [ %i.next, %for.end2 ]
  %more.3 = icmp slt i32 %i, %end
  br i1 %more.3, label %for.body, label %for.cond2.tile.next

for.body:
  %end.2 = add nsw i32 %j.tile, 2
  br label %for.cond2

for.cond2:
  %j = phi i32 [ %j.tile, %for.body ], [ %j.next, %for.body2 ]
  %more.4 = icmp slt i32 %j, %end.2
  br i1 %more.4, label %for.body2, label %for.end2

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

for.cond2.tile.next:
  %j.tile.next = add nsw i32 %j.tile, 2
  br label %for.cond2.tile

for.cond.tile.next:
  %i.tile.next = add nsw i32 %i.tile, 2
  br label %for.cond.tile

for.end:
  ret void
}
