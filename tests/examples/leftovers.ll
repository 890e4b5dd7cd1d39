; int size = 2 * 4, unused = x * x;
; return size > 4 ? x + size : -x;
define i32 @leftovers(i32 %x) {
entry:
  %size = mul i32 2, 4
  %unused = mul i32 %x, %x
  %big = icmp sgt i32 %size, 4
  br i1 %big, label %then, label %else

then:
  %plus = add i32 %x, %size
  br label %join

else:
  %minus = sub i32 0, %x
  br label %join

join:
  %y = phi i32 [ %plus, %then ], [ %minus, %else ]
  ret i32 %y
}
