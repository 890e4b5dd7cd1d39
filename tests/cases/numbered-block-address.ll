; kind: numbered-block-address
; why: Copying the loop renumbers the blocks after it. Their addresses, in a global and in an instruction, must follow.
; try: lcssa 3 apply
; try: peel<count=2> 3 apply
; try: unroll<count=3> 3 apply

@targets = constant [2 x ptr] [ptr blockaddress(@f, %13), ptr blockaddress(@f, %15)]

define i32 @f(i32 %0, i32 %1) {
  br label %3
3:
  %4 = phi i32 [ 0, %2 ], [ %5, %3 ]
  %5 = add i32 %4, 1
  %6 = icmp slt i32 %5, %0
  br i1 %6, label %3, label %7
7:
  %8 = and i32 %1, 1
  %9 = getelementptr ptr, ptr @targets, i32 %8
  %10 = load ptr, ptr %9
  %11 = icmp eq i32 %1, 4
  %12 = select i1 %11, ptr blockaddress(@f, %16), ptr %10
  indirectbr ptr %12, [label %13, label %15, label %16]
13:
  %14 = mul i32 %5, 10
  ret i32 %14
15:
  ret i32 %4
16:
  ret i32 -1
}
