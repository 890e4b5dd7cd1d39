; kind: irreducible-elsewhere
; why: Cycles with two entries come before and after the loop. They are not loops, and the second carries a value of the loop around.
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  %odd = trunc i32 %k to i1
  br i1 %odd, label %ping, label %pong
ping:
  %a = phi i32 [ %k, %entry ], [ %b.next, %pong ]
  br label %pong
pong:
  %b = phi i32 [ 3, %entry ], [ %a, %ping ]
  %b.next = sub i32 %b, 2
  %positive = icmp sgt i32 %b.next, 0
  br i1 %positive, label %ping, label %loop
loop:
  %i = phi i32 [ %b.next, %pong ], [ %i.next, %latch ]
  %found = icmp eq i32 %i, %k
  br i1 %found, label %tick, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %tock
tick:
  %c = phi i32 [ 0, %loop ], [ %d.next, %tock ]
  call void @observe(i32 %i)
  br label %tock
tock:
  %d = phi i32 [ 1, %latch ], [ %c, %tick ]
  %d.next = add i32 %d, 1
  %again = icmp slt i32 %d.next, %i
  br i1 %again, label %tick, label %done
done:
  %result = mul i32 %d, %i
  ret i32 %result
}

declare void @observe(i32)
