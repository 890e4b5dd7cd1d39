; do if (i > limit) { if (loud) warn(i); } while (++i < n);
; The branch on %loud may never run, so a caller may pass poison for it.
define void @watch(i1 %loud, i32 noundef %limit, i32 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %over = icmp sgt i32 %i, %limit
  br i1 %over, label %ask, label %latch

ask:
  br i1 %loud, label %tell, label %latch

tell:
  call void @warn(i32 %i)
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare void @warn(i32)
