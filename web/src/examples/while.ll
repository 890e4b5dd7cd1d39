; for (i = 0; i < n; i++) sum += i;
define i32 @gauss(i32 %n) {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %total, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  %total = add i32 %sum, %i
  %next = add nsw i32 %i, 1
  br label %test

done:
  ret i32 %sum
}
