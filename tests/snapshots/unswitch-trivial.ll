; unswitch<trivial>

define void @f(ptr noundef %a, i32 noundef %n, i1 noundef zeroext %stop) {
entry:
  br label %do.body

do.body:
  %i = phi i32 [ 0, %entry ], [ %i.next, %do.cond ]
  br i1 %stop, label %if.then, label %if.end

if.then:
  ret void

if.end:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  store i32 1, ptr %a.i.ptr, align 4
  br label %do.cond

do.cond:
  %i.next = add nsw i32 %i, 1
  %cmp = icmp slt i32 %i.next, %n
  br i1 %cmp, label %do.body, label %do.end

do.end:
  ret void
}

; ---------- becomes ----------

define void @f(ptr noundef %a, i32 noundef %n, i1 noundef zeroext %stop) {
entry:
  br i1 %stop, label %if.then, label %do.body.split

do.body.split:
  br label %do.body

do.body:
  %i = phi i32 [ %i.next, %do.cond ], [ 0, %do.body.split ]
  br label %if.end

if.then:
  ret void

if.end:
  %i.i64 = sext i32 %i to i64
  %a.i.ptr = getelementptr inbounds i32, ptr %a, i64 %i.i64
  store i32 1, ptr %a.i.ptr, align 4
  br label %do.cond

do.cond:
  %i.next = add nsw i32 %i, 1
  %cmp = icmp slt i32 %i.next, %n
  br i1 %cmp, label %do.body, label %do.end

do.end:
  ret void
}
