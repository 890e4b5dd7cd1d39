; version<alias;pair;loop=for.cond>

define void @f(ptr noundef %a, ptr noundef %b) {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.body ]
  %cmp = icmp slt i32 %i, 8
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  store i32 %i, ptr %a.i.ptr
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  br label %for.cond2

for.cond2:
  %j = phi i32 [ 0, %for.end ], [ %j.next, %for.body2 ]
  %cmp2 = icmp slt i32 %j, 8
  br i1 %cmp2, label %for.body2, label %for.end2

for.body2:
  %j.i64 = sext i32 %j to i64
  %a.j.ptr = getelementptr inbounds i32, ptr %a, i64 %j.i64
  %a.j = load i32, ptr %a.j.ptr
  %j.i64_2 = sext i32 %j to i64
  %b.j.ptr = getelementptr inbounds i32, ptr %b, i64 %j.i64_2
  store i32 %a.j, ptr %b.j.ptr
  %j.next = add nsw i32 %j, 1
  br label %for.cond2

for.end2:
  ret void
}
