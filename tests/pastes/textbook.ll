@.str = private constant [4 x i8] c"%d\0A\00"
@squares = global [3 x i32] [i32 1, i32 4, i32 9]

define i32 @main() nounwind {
  br label %1

; <label>:1                                       ; preds = %1, %0
  %2 = phi i64 [ 0, %0 ], [ %6, %1 ]
  %3 = getelementptr inbounds [3 x i32]* @squares, i64 0, i64 %2
  %4 = load volatile i32* %3, align 4, !tbaa !0
  %5 = call i32 (i8*, ...)* @printf(i8* getelementptr inbounds ([4 x i8]* @.str, i32 0, i32 0), i32 %4)
  %6 = add i64 %2, 1
  %7 = icmp ult i64 %6, 3
  br i1 %7, label %1, label %8

; <label>:8                                       ; preds = %1
  ret i32 0
}

declare i32 @printf(i8*, ...)

!0 = metadata !{metadata !"int", metadata !1}
!1 = metadata !{metadata !"root"}
