; do {
;   if (i >= from_size || i >= to_size) break;  // unlikely
;   move(i);
; } while (++i < n);
define void @copy(i32 %from.size, i32 %to.size, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %can.read = icmp ult i32 %i, %from.size
  br i1 %can.read, label %second, label %done, !prof !0

second:
  %can.write = icmp ult i32 %i, %to.size
  br i1 %can.write, label %latch, label %done, !prof !0

latch:
  call void @move(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare void @move(i32)

!0 = !{!"branch_weights", i32 100, i32 1}
