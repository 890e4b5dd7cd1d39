; version<on=c>

define void @f(ptr noundef %a, i32 noundef %n, i1 noundef zeroext %c) {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  br i1 %c, label %if.then, label %if.else

if.then:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  store i32 1, ptr %a.i.ptr, align 4
  br label %if.end

if.else:
  %i.i64_2 = sext i32 %i to i64
  %a.i.ptr2 = getelementptr inbounds i32, ptr %a, i64 %i.i64_2
  store i32 2, ptr %a.i.ptr2, align 4
  br label %if.end

if.end:
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}

; ---------- becomes ----------

define void @f(ptr noundef %a, i32 noundef %n, i1 noundef zeroext %c) {
entry:
  br i1 %c, label %for.cond.true, label %for.cond.false

for.cond.false:
  br label %for.cond

for.cond.true:
  br label %for.cond.true1

for.cond.true1:
  %i.true1 = phi i32 [ %i.next.true1, %for.inc.true1 ], [ 0, %for.cond.true ]
  %cmp.true1 = icmp slt i32 %i.true1, %n
  br i1 %cmp.true1, label %for.body.true1, label %for.end

for.body.true1:
  br i1 true, label %if.then.true1, label %if.else.true1

if.then.true1:
  %i.i64.true1 = sext i32 %i.true1 to i64
  %a.i.ptr.true1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.true1
  store i32 1, ptr %a.i.ptr.true1, align 4
  br label %if.end.true1

if.else.true1:
  %i.i64_2.true1 = sext i32 %i.true1 to i64
  %a.i.ptr2.true1 = getelementptr inbounds i32, ptr %a, i64 %i.i64_2.true1
  store i32 2, ptr %a.i.ptr2.true1, align 4
  br label %if.end.true1

if.end.true1:
  br label %for.inc.true1

for.inc.true1:
  %i.next.true1 = add nsw i32 %i.true1, 1
  br label %for.cond.true1

for.cond:
  %i = phi i32 [ %i.next, %for.inc ], [ 0, %for.cond.false ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  br i1 false, label %if.then, label %if.else

if.then:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  store i32 1, ptr %a.i.ptr, align 4
  br label %if.end

if.else:
  %i.i64_2 = sext i32 %i to i64
  %a.i.ptr2 = getelementptr inbounds i32, ptr %a, i64 %i.i64_2
  store i32 2, ptr %a.i.ptr2, align 4
  br label %if.end

if.end:
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}
