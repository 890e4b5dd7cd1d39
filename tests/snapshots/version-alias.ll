; version<alias>

define void @copy(ptr noundef %to, ptr noundef %from, i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %i = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %i.i64 = sext i32 %i to i64
  %from.i.ptr = getelementptr inbounds i32, ptr %from, i64 %i.i64
  %from.i = load i32, ptr %from.i.ptr, align 4
  %i.i64_2 = sext i32 %i to i64
  %to.i.ptr = getelementptr inbounds i32, ptr %to, i64 %i.i64_2
  store i32 %from.i, ptr %to.i.ptr, align 4
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}

; ---------- becomes ----------

define void @copy(ptr noundef %to, ptr noundef %from, i32 noundef %n) {
entry:
  %from.address = ptrtoint ptr %from to i64
  %enters = icmp slt i32 0, %n
  %further = sub i32 %n, 1
  %last = select i1 %enters, i32 %further, i32 0
  %last.wide = zext i32 %last to i64
  %travel = mul i64 %last.wide, 4
  %length = add i64 %travel, 4
  %to.address = ptrtoint ptr %to to i64
  %ahead = sub i64 %to.address, %from.address
  %clear = icmp uge i64 %ahead, %length
  %ahead.2 = sub i64 %from.address, %to.address
  %clear.2 = icmp uge i64 %ahead.2, %length
  %disjoint = and i1 %clear, %clear.2
  br i1 %disjoint, label %for.cond.fast, label %for.cond.slow

for.cond.slow:
  br label %for.cond

for.cond.fast:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  br label %for.cond.fast1

for.cond.fast1:
  %i.fast1 = phi i32 [ %i.next.fast1, %for.inc.fast1 ], [ 0, %for.cond.fast ]
  %cmp.fast1 = icmp slt i32 %i.fast1, %n
  br i1 %cmp.fast1, label %for.body.fast1, label %for.end

for.body.fast1:
  %i.i64.fast1 = sext i32 %i.fast1 to i64
  %from.i.ptr.fast1 = getelementptr inbounds i32, ptr %from, i64 %i.i64.fast1
  %from.i.fast1 = load i32, ptr %from.i.ptr.fast1, align 4, !alias.scope !5, !noalias !6
  %i.i64_2.fast1 = sext i32 %i.fast1 to i64
  %to.i.ptr.fast1 = getelementptr inbounds i32, ptr %to, i64 %i.i64_2.fast1
  store i32 %from.i.fast1, ptr %to.i.ptr.fast1, align 4, !alias.scope !7, !noalias !8
  br label %for.inc.fast1

for.inc.fast1:
  %i.next.fast1 = add nsw i32 %i.fast1, 1
  br label %for.cond.fast1

for.cond:
  %i = phi i32 [ %i.next, %for.inc ], [ 0, %for.cond.slow ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %i.i64 = sext i32 %i to i64
  %from.i.ptr = getelementptr inbounds i32, ptr %from, i64 %i.i64
  %from.i = load i32, ptr %from.i.ptr, align 4
  %i.i64_2 = sext i32 %i to i64
  %to.i.ptr = getelementptr inbounds i32, ptr %to, i64 %i.i64_2
  store i32 %from.i, ptr %to.i.ptr, align 4
  br label %for.inc

for.inc:
  %i.next = add nsw i32 %i, 1
  br label %for.cond

for.end:
  ret void
}
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"overlap check"}
!1 = distinct !{!1, !0, !"from"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"to"}
!4 = !{!3}
!5 = !{!1}
!6 = !{!3}
!7 = !{!3}
!8 = !{!1}
