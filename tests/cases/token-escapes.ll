; kind: token-escapes
; why: A token made in the loop is used after it. Two copies would need a phi, and a token may not pass through one.
; try: peel<count=1> loop refuse
; try: unroll<count=2> loop refuse
; try: lcssa loop either
; refusal: escaping-token
; run: no

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %saved = call token @llvm.coro.save(ptr null)
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  call i8 @llvm.coro.suspend(token %saved, i1 false)
  ret i32 %i.next
}

declare token @llvm.coro.save(ptr)
declare i8 @llvm.coro.suspend(token, i1)
