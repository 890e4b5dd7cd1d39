; unsigned char x;
; if (c) goto b;
; a: x *= 2;
; b: if (++x < 100) goto a;
define i8 @tangle(i1 %c, i8 %x) {
entry:
  br i1 %c, label %b, label %a

a:
  %u = phi i8 [ %x, %entry ], [ %w, %b ]
  %twice = shl i8 %u, 1
  br label %b

b:
  %v = phi i8 [ %x, %entry ], [ %twice, %a ]
  %w = add i8 %v, 1
  %more = icmp ult i8 %w, 100
  br i1 %more, label %a, label %done

done:
  ret i8 %w
}
