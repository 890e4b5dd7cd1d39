; kind: noalias-scope-in-nest
; why: One scope is declared in the outer loop and one in the inner, and one list names both. Copying the inner loop renews only its own.
; try: peel<count=1> inner apply
; try: peel<count=1> loop apply
; try: unroll<count=3> inner apply
; try: unroll<count=2> loop apply

@cells = global [3 x i32] [i32 1, i32 2, i32 3]

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  br label %inner
inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %from.index = and i32 %j, 1
  %to.index = xor i32 %from.index, 1
  %from = getelementptr i32, ptr @cells, i32 %from.index
  %to = getelementptr i32, ptr @cells, i32 %to.index
  %step = load i32, ptr getelementptr (i32, ptr @cells, i32 2), !alias.scope !3
  %old = load i32, ptr %from, !alias.scope !4
  %new = add i32 %old, %step
  store i32 %new, ptr %to, !noalias !5
  %j.next = add i32 %j, 1
  %more.j = icmp slt i32 %j.next, %k
  br i1 %more.j, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more.i = icmp slt i32 %i.next, %n
  br i1 %more.i, label %loop, label %done
done:
  ret i32 %new
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"outer"}
!2 = distinct !{!2, !0, !"inner"}
!3 = !{!1}
!4 = !{!2}
!5 = !{!1, !2}
