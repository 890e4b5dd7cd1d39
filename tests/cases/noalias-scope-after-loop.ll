; kind: noalias-scope-after-loop
; why: The load after the loop is disjoint from the last iteration's store only. Once the loop is unrolled, no one copy is always the last.
; try: peel<count=2> loop apply
; try: unroll<count=2> loop apply
; try: unroll<count=3> loop apply

@left = global i32 0
@right = global i32 0

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %this = phi ptr [ @left, %entry ], [ %other, %loop ]
  %other = phi ptr [ @right, %entry ], [ %this, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %value = add i32 %i, %k
  store i32 %value, ptr %this, !alias.scope !2
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %result = load volatile i32, ptr %other, !noalias !2
  ret i32 %result
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"this"}
!2 = !{!1}
