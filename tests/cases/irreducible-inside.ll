; kind: irreducible-inside
; why: The loop is natural, but holds a cycle with two entries. No order of its blocks puts every predecessor first.
; try: lcssa loop apply
; try: peel<count=2> loop apply
; try: unroll<count=3> loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %ping, label %pong
ping:
  %a = phi i32 [ %i, %loop ], [ %b.next, %pong ]
  call void @observe(i32 %a)
  %stuck = icmp eq i32 %a, 6
  br i1 %stuck, label %done, label %pong
pong:
  %b = phi i32 [ 0, %loop ], [ %a, %ping ]
  %b.next = add i32 %b, 1
  %again = icmp slt i32 %b.next, %k
  br i1 %again, label %ping, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

declare void @observe(i32)
