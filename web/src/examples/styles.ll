; do switch (style) {
;   case 0: case 1: fill(i); break;
;   case 2: outline(i);
; } while (++i < n);
define void @draw(i32 %style, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i32 %style, label %latch [
    i32 0, label %solid
    i32 1, label %solid
    i32 2, label %hollow
  ]

solid:
  call void @fill(i32 %i)
  br label %latch

hollow:
  call void @outline(i32 %i)
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare void @fill(i32)
declare void @outline(i32)
