; do if (*fuel != 0) --*fuel; while (++i < n);
define void @drain(ptr %fuel, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %left = load i32, ptr %fuel
  %empty = icmp eq i32 %left, 0
  br i1 %empty, label %latch, label %burn

burn:
  %less = sub i32 %left, 1
  store i32 %less, ptr %fuel
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
