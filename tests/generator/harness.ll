; What a batch of generated functions needs in order to run.

@buffer = global [16 x i32] zeroinitializer
@arena = global [256 x i32] zeroinitializer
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

define i32 @hash_arena() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %address = getelementptr i32, ptr @arena, i64 %i
  %element = load i32, ptr %address
  %scaled = mul i32 %hash, 31
  %sum = add i32 %scaled, %element
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 256
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}

