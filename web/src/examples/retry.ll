; for (attempt = 0; attempt < 3; attempt++)
;   for (i = 0; !busy;) { send(i); if (++i >= n) return; }
define void @deliver(i1 %busy, i32 %n) {
entry:
  br label %outer

outer:
  %attempt = phi i32 [ 0, %entry ], [ %tried, %retry ]
  br label %inner

inner:
  %i = phi i32 [ 0, %outer ], [ %next, %latch ]
  br i1 %busy, label %retry, label %latch

latch:
  call void @send(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %inner, label %done

retry:
  %tried = add i32 %attempt, 1
  %again = icmp slt i32 %tried, 3
  br i1 %again, label %outer, label %done

done:
  ret void
}

declare void @send(i32)
