; int k = c ? 2 : x;
; return k * k + 1;
define i32 @tail(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right

left:
  br label %tail

right:
  br label %tail

tail:
  %k = phi i32 [ 2, %left ], [ %x, %right ]
  %square = mul i32 %k, %k
  br label %done

done:
  %y = add i32 %square, 1
  ret i32 %y
}
