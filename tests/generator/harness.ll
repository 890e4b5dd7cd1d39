; What a batch of generated functions needs in order to run.

@buffer = global [16 x i32] zeroinitializer
@line = private constant [15 x i8] c"g%d: %d %x %x\0A\00"

declare i32 @printf(ptr, ...)
declare i32 @llvm.vector.reduce.add.v16i32(<16 x i32>)
declare i32 @llvm.vector.reduce.add.v8i32(<8 x i32>)

define i32 @ask(i32 %question) {
  call void @observe(i32 %question)
  %answer = mul i32 %question, 40503
  ret i32 %answer
}

define void @report(i32 %index, i32 %result) {
  %buffer = load <16 x i32>, ptr @buffer, align 4
  %sum = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %buffer)
  %global = load <8 x i32>, ptr @global, align 4
  %other.sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %global)
  call i32 (ptr, ...) @printf(ptr @line, i32 %index, i32 %result, i32 %sum, i32 %other.sum)
  ret void
}

