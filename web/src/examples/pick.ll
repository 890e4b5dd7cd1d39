; do show(numbered ? i : 0); while (++i < n);
; A select on poison gives poison, but a branch on poison is undefined behaviour.
define void @list(i1 %numbered, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %label = select i1 %numbered, i32 %i, i32 0
  call void @show(i32 %label)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare void @show(i32)
