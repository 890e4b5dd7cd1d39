; kind: noalias-scope
; why: The scope is declared inside the loop, so the load and the store are disjoint only within one iteration. Copies that share the scope claim that no store feeds a later load, which is false.
; try: unroll<count=4> loop apply
; try: peel<count=3> loop apply
; try: unroll<full> loop apply
; try: unroll<count=3;runtime> loop apply
; try: peel<count=2;last> loop apply
; try: split<count=1> loop apply
; try: version<on=start> loop apply

@format = private constant [4 x i8] c"%d\0A\00"
@left = global i32 0
@right = global i32 0
@route = global [4 x ptr] [ptr @right, ptr @left, ptr @right, ptr @left]

define i32 @f(ptr %first, ptr %second, i32 %start) {
entry:
  store i32 %start, ptr %first
  br label %loop
loop:
  %turn = phi i64 [ 0, %entry ], [ %turn.next, %loop ]
  %holder = phi ptr [ %first, %entry ], [ %waiter, %loop ]
  %waiter = phi ptr [ %second, %entry ], [ %holder, %loop ]
  %hop.at = getelementptr inbounds ptr, ptr @route, i64 %turn
  %hop = load ptr, ptr %hop.at
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %ball = load i32, ptr %holder, !alias.scope !2
  %doubled = shl i32 %ball, 1
  %returned = or i32 %doubled, 1
  store i32 %returned, ptr %hop, !noalias !2
  %turn.next = add nuw nsw i64 %turn, 1
  %again = icmp ult i64 %turn.next, 4
  br i1 %again, label %loop, label %done
done:
  ret i32 %returned
}

define i32 @main() {
entry:
  %r0 = call i32 @f(ptr @left, ptr @right, i32 0)
  %p0 = call i32 (ptr, ...) @printf(ptr @format, i32 %r0)
  %r1 = call i32 @f(ptr @left, ptr @right, i32 5)
  %p1 = call i32 (ptr, ...) @printf(ptr @format, i32 %r1)
  %r2 = call i32 @f(ptr @left, ptr @right, i32 -3)
  %p2 = call i32 (ptr, ...) @printf(ptr @format, i32 %r2)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0, !"rally"}
!1 = distinct !{!1, !0, !"holder"}
!2 = !{!1}
