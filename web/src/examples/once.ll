; do {
;   for (j = 0; j < 2; j++) work(j);
; } while (!once && ++i < n);
define void @repeat(i1 noundef %once, i32 %n) {
entry:
  br label %outer

outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @work(i32 %j)
  %j.next = add i32 %j, 1
  %again = icmp slt i32 %j.next, 2
  br i1 %again, label %inner, label %test

test:
  br i1 %once, label %done, label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %outer, label %done

done:
  ret void
}

declare void @work(i32)
