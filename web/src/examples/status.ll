; do switch (status) {
;   case 1: case 2: return 0;
;   case 3: return -1;
;   default: work(i);
; } while (++i < n);
; return i;
define i32 @poll(i32 %status, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i32 %status, label %latch [
    i32 1, label %done
    i32 2, label %done
    i32 3, label %fail
  ]

latch:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

fail:
  ret i32 -1

done:
  %count = phi i32 [ 0, %loop ], [ 0, %loop ], [ %next, %latch ]
  ret i32 %count
}

declare void @work(i32)
