; do if ((i & 1) & striped) shade(i); while (++i < n);
define void @rows(i1 %striped, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  %both = and i1 %odd, %striped
  br i1 %both, label %dark, label %latch

dark:
  call void @shade(i32 %i)
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare void @shade(i32)
