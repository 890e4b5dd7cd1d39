; licm

define void @fill(ptr noalias noundef %a, ptr noundef %k, i32 noundef %d, i64 noundef %n) {
entry:
  br label %do.body

do.body:
  %i = phi i64 [ 0, %entry ], [ %i.next, %do.cond ]
  %k.0 = load i32, ptr %k, align 4
  %mul = mul nsw i32 %k.0, %d
  %a.0 = load i32, ptr %a, align 4
  %add = add nsw i32 %mul, %a.0
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %add, ptr %a.i.ptr, align 4
  br label %do.cond

do.cond:
  %i.next = add nsw i64 %i, 1
  %cmp = icmp slt i64 %i.next, %n
  br i1 %cmp, label %do.body, label %do.end

do.end:
  ret void
}

; ---------- becomes ----------

define void @fill(ptr noalias noundef %a, ptr noundef %k, i32 noundef %d, i64 noundef %n) {
entry:
  %k.0 = load i32, ptr %k, align 4
  %mul = mul nsw i32 %k.0, %d
  br label %do.body

do.body:
  %i = phi i64 [ 0, %entry ], [ %i.next, %do.cond ]
  %a.0 = load i32, ptr %a, align 4
  %add = add nsw i32 %mul, %a.0
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %add, ptr %a.i.ptr, align 4
  br label %do.cond

do.cond:
  %i.next = add nsw i64 %i, 1
  %cmp = icmp slt i64 %i.next, %n
  br i1 %cmp, label %do.body, label %do.end

do.end:
  ret void
}
