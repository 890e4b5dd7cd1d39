; do if (filled) fill(i); else outline(i); while (++i < n);
define void @draw(i1 %filled, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %filled, label %solid, label %hollow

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
