; Fibonacci: (a, b) = (b, a + b). One phi feeds another,
; so their inputs must move together.
define i32 @fibonacci(i32 %n) {
entry:
  br label %loop

loop:
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %c, %loop ]
  %k = phi i32 [ %n, %entry ], [ %left, %loop ]
  %c = add i32 %a, %b
  %left = sub i32 %k, 1
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %loop, label %done

done:
  ret i32 %b
}
