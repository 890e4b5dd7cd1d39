; split<count=4;last>

define i32 @sum(ptr noundef %a, i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %s = phi i32 [ 0, %entry ], [ %s.next, %for.inc ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  %a.i = load i32, ptr %a.i.ptr, align 4
  %s.next = add nsw i32 %s, %a.i
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret i32 %s
}

; ---------- becomes ----------

define i32 @sum(ptr noundef %a, i32 noundef %n) {
entry:
  %enough = icmp sgt i32 %n, 4
  %short = sub nsw i32 %n, 4
  %end = select i1 %enough, i32 %short, i32 0
  br label %for.cond.split1

for.cond.split1:
  %s.split1 = phi i32 [ %s.next.split1, %for.inc.split1 ], [ 0, %entry ]
  %i.split1 = phi i32 [ %i.next.split1, %for.inc.split1 ], [ 0, %entry ]
  %again = icmp slt i32 %i.split1, %end
  br i1 %again, label %for.body.split1, label %for.cond.second

for.body.split1:
  %i.i64.split1 = sext i32 %i.split1 to i64
  %a.i.ptr.split1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.split1
  %a.i.split1 = load i32, ptr %a.i.ptr.split1, align 4
  %s.next.split1 = add nsw i32 %s.split1, %a.i.split1
  br label %for.inc.split1

for.inc.split1:
  %i.next.split1 = add nsw i32 %i.split1, 1
  br label %for.cond.split1

for.cond.second:
  %s.resume = phi i32 [ %s.split1, %for.cond.split1 ]
  %i.resume = phi i32 [ %i.split1, %for.cond.split1 ]
  br label %for.cond

for.cond:
  %s = phi i32 [ %s.next, %for.inc ], [ %s.resume, %for.cond.second ]
  %i = phi i32 [ %i.next, %for.inc ], [ %i.resume, %for.cond.second ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  %a.i = load i32, ptr %a.i.ptr, align 4
  %s.next = add nsw i32 %s, %a.i
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  %s.lcssa = phi i32 [ %s, %for.cond ]
  ret i32 %s.lcssa
}
