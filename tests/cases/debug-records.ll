; kind: debug-records
; why: Records in and after the loop name its values. One is live out anyway; the other is used only by records, and must not get a phi for them.
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
    #dbg_value(i32 %i, !5, !DIExpression(), !7)
  %scaled = mul i32 %i, %k, !dbg !7
    #dbg_value(!DIArgList(i32 %scaled, i32 %i), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !7)
  call void @observe(i32 %scaled), !dbg !7
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done, !dbg !7, !llvm.loop !8
done:
    #dbg_value(i32 %i.next, !5, !DIExpression(), !7)
    #dbg_value(i32 %scaled, !5, !DIExpression(), !7)
  ret i32 %i.next, !dbg !7
}

declare void @observe(i32)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, column: 3, scope: !3)
!8 = distinct !{!8, !7}
