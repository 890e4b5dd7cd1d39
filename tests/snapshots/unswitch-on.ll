; unswitch<on=c>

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

for.cond.true:
  br label %for.cond.us1

for.cond.us1:
  %i.us1 = phi i32 [ %i.next.us1, %for.inc.us1 ], [ 0, %for.cond.true ]
  %cmp.us1 = icmp slt i32 %i.us1, %n
  br i1 %cmp.us1, label %for.body.us1, label %for.end.loopexit

for.body.us1:
  br label %if.then.us1

if.then.us1:
  %i.i64.us1 = sext i32 %i.us1 to i64
  %a.i.ptr.us1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.us1
  store i32 1, ptr %a.i.ptr.us1, align 4
  br label %if.end.us1

if.end.us1:
  br label %for.inc.us1

for.inc.us1:
  %i.next.us1 = add nsw i32 %i.us1, 1
  br label %for.cond.us1

for.cond.false:
  br label %for.cond

for.cond:
  %i = phi i32 [ %i.next, %for.inc ], [ 0, %for.cond.false ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end.loopexit.2

for.body:
  br label %if.else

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

for.end.loopexit:
  br label %for.end

for.end.loopexit.2:
  br label %for.end

for.end:
  ret void
}
