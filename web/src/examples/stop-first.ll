; do { if (stop) break; work(i); } while (++i < n);
define void @run(i1 %stop, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %stop, label %done, label %latch

latch:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare void @work(i32)
