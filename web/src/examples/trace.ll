; do {
;   if (i == odd) report(i);  // seldom
;   work(i);
; } while (++i < n);
declare void @report(i32)
declare void @work(i32)

define void @trace(i32 %odd, i32 %n) {
entry:
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %rare = icmp eq i32 %i, %odd
  br i1 %rare, label %cold, label %hot

cold:
  call void @report(i32 %i)
  br label %hot

hot:
  call void @work(i32 %i)
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %done

done:
  ret void
}
