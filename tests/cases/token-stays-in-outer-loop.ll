; kind: token-stays-in-outer-loop
; why: A token escapes the inner loop but not the outer one, which can still be copied whole.
; try: peel<count=1> inner refuse
; try: peel<count=1> loop apply
; try: unroll<count=2> loop apply
; refusal: escaping-token
; run: no

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  %saved = call token @llvm.coro.save(ptr null)
  %j.next = add i32 %j, 1
  %more.j = icmp slt i32 %j.next, %k
  br i1 %more.j, label %inner, label %latch
latch:
  call i8 @llvm.coro.suspend(token %saved, i1 false)
  %i.next = add i32 %i, 1
  %more.i = icmp slt i32 %i.next, %n
  br i1 %more.i, label %loop, label %done
done:
  ret i32 %j.next
}

declare token @llvm.coro.save(ptr)
declare i8 @llvm.coro.suspend(token, i1)
