; for (i = 0; i < 10; i++)
;   if (i < 4) warm(i);
declare void @warm(i32)

define void @flip() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %early = icmp slt i32 %i, 4
  br i1 %early, label %then, label %latch

then:
  call void @warm(i32 %i)
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %loop, label %done

done:
  ret void
}
