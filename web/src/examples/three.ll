; for (i = 0; i < 3; i++) h = h * x + i;
define i32 @horner(i32 %x) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %h = phi i32 [ 1, %entry ], [ %sum, %loop ]
  %t = mul i32 %h, %x
  %sum = add i32 %t, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done

done:
  ret i32 %sum
}
