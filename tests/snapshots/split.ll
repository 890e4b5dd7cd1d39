; split

define void @f(ptr noundef %a, i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %cmp2 = icmp slt i32 %i, 3
  br i1 %cmp2, label %if.then, label %if.else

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

define void @f(ptr noundef %a, i32 noundef %n) {
entry:
  br label %for.cond.split1

for.cond.split1:
  %i.split1 = phi i32 [ %i.next.split1, %for.inc.split1 ], [ 0, %entry ]
  %again = icmp slt i32 %i.split1, 3
  br i1 %again, label %for.cond.split1.old, label %for.cond.second

for.cond.split1.old:
  %cmp.split1 = icmp slt i32 %i.split1, %n
  br i1 %cmp.split1, label %for.body.split1, label %for.cond.second

for.body.split1:
  br label %if.then.split1

if.then.split1:
  %i.i64.split1 = sext i32 %i.split1 to i64
  %a.i.ptr.split1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.split1
  store i32 1, ptr %a.i.ptr.split1, align 4
  br label %if.end.split1

if.end.split1:
  br label %for.inc.split1

for.inc.split1:
  %i.next.split1 = add nsw i32 %i.split1, 1
  br label %for.cond.split1

for.cond.second:
  %i.resume = phi i32 [ %i.split1, %for.cond.split1.old ], [ %i.split1, %for.cond.split1 ]
  br label %for.cond

for.cond:
  %i = phi i32 [ %i.next, %for.inc ], [ %i.resume, %for.cond.second ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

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

for.end:
  ret void
}
