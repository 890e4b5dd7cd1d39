; kind: phi-chain
; why: A value moves down a chain of header phis, one of which also feeds itself, and the last is live out. Aggregates and vectors need phis as integers do.
; try: lcssa loop apply
; try: peel<count=1> loop apply
; try: peel<count=4> loop apply
; try: unroll<count=2> loop apply
; try: unroll<count=7> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %third = phi i32 [ 30, %entry ], [ %second, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %first = phi i32 [ 10, %entry ], [ %i, %loop ]
  %second = phi i32 [ 20, %entry ], [ %first, %loop ]
  %same = phi i32 [ %k, %entry ], [ %same, %loop ]
  %lanes = phi <2 x i32> [ <i32 1, i32 2>, %entry ], [ %swapped, %loop ]
  %swapped = shufflevector <2 x i32> %lanes, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %third, i32 %same)
  %equal = icmp eq <2 x i32> %swapped, splat (i32 1)
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %sum = extractvalue { i32, i1 } %pair, 0
  %lane = extractelement <2 x i1> %equal, i32 0
  call void @observe(i32 %third)
  %result = select i1 %lane, i32 %sum, i32 %same
  ret i32 %result
}

declare void @observe(i32)
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
