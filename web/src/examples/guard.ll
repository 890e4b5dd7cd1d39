; do { announce(i); if (!valid) deoptimize(); work(i); } while (++i < n);
define void @run(i1 %valid, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @announce(i32 %i)
  call void (i1, ...) @llvm.experimental.guard(i1 %valid) [ "deopt"() ]
  call void @work(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare void @announce(i32)
declare void @work(i32)
declare void @llvm.experimental.guard(i1, ...)
