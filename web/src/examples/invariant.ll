; void fill(int *restrict a, int *k, int d, long n) {
;   long i = 0;
;   do a[i] = *k * d + a[0]; while (++i < n);
; }
define void @fill(ptr noalias %a, ptr %k, i32 %d, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %factor = load i32, ptr %k
  %scaled = mul i32 %factor, %d
  %first = load i32, ptr %a
  %x = add i32 %scaled, %first
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 %x, ptr %p
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
