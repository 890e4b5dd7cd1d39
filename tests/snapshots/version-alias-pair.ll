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

; ---------- becomes ----------

define void @f(ptr noundef %a, ptr noundef %b) {
entry:
  %a.address = ptrtoint ptr %a to i64
  %b.address = ptrtoint ptr %b to i64
  %ahead = sub i64 %b.address, %a.address
  %clear = icmp uge i64 %ahead, 32
  %ahead.2 = sub i64 %a.address, %b.address
  %clear.2 = icmp uge i64 %ahead.2, 32
  %disjoint = and i1 %clear, %clear.2
  br i1 %disjoint, label %for.cond.fast, label %for.cond.slow

for.cond.slow:
  br label %for.cond

for.cond.fast:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  call void @llvm.experimental.noalias.scope.decl(metadata !6)
  br label %for.cond.fast1

for.cond.fast1:
  %i.fast1 = phi i32 [ %i.next.fast1, %for.body.fast1 ], [ 0, %for.cond.fast ]
  %cmp.fast1 = icmp slt i32 %i.fast1, 8
  br i1 %cmp.fast1, label %for.body.fast1, label %for.end.fast1

for.body.fast1:
  %i.i64.fast1 = sext i32 %i.fast1 to i64
  %a.i.ptr.fast1 = getelementptr inbounds i32, ptr %a, i64 %i.i64.fast1
  store i32 %i.fast1, ptr %a.i.ptr.fast1, !alias.scope !7, !noalias !8
  %i.next.fast1 = add nsw i32 %i.fast1, 1
  br label %for.cond.fast1

for.end.fast1:
  br label %for.cond2.fast1

for.cond2.fast1:
  %j.fast1 = phi i32 [ 0, %for.end.fast1 ], [ %j.next.fast1, %for.body2.fast1 ]
  %cmp2.fast1 = icmp slt i32 %j.fast1, 8
  br i1 %cmp2.fast1, label %for.body2.fast1, label %for.end2

for.body2.fast1:
  %j.i64.fast1 = sext i32 %j.fast1 to i64
  %a.j.ptr.fast1 = getelementptr inbounds i32, ptr %a, i64 %j.i64.fast1
  %a.j.fast1 = load i32, ptr %a.j.ptr.fast1, !alias.scope !9, !noalias !10
  %j.i64_2.fast1 = sext i32 %j.fast1 to i64
  %b.j.ptr.fast1 = getelementptr inbounds i32, ptr %b, i64 %j.i64_2.fast1
  store i32 %a.j.fast1, ptr %b.j.ptr.fast1, !alias.scope !11, !noalias !12
  %j.next.fast1 = add nsw i32 %j.fast1, 1
  br label %for.cond2.fast1

for.cond:
  %i = phi i32 [ %i.next, %for.body ], [ 0, %for.cond.slow ]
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
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"overlap check"}
!1 = distinct !{!1, !0, !"a"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"a"}
!4 = !{!3}
!5 = distinct !{!5, !0, !"b"}
!6 = !{!5}
!7 = !{!1}
!8 = !{!5}
!9 = !{!3}
!10 = !{!5}
!11 = !{!5}
!12 = !{!1, !3}
