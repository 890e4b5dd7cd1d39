; do x += down ? -1 : 1; while (++i < n);
define i32 @walk(i1 noundef %down, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 0, %entry ], [ %y, %loop ]
  %by = select i1 %down, i32 -1, i32 1
  %y = add i32 %x, %by
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %y
}
