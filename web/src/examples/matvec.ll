; for (i = 0; i < 4; i++) {
;   int sum = 0;
;   for (j = 0; j < 4; j++) sum += A[i][j] * x[j];
;   y[i] = sum;
; }
define void @matvec(ptr noalias %y, ptr noalias %A, ptr noalias %x) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %save ]
  br label %dot

dot:
  %j = phi i64 [ 0, %row ], [ %j.next, %dot ]
  %sum = phi i32 [ 0, %row ], [ %total, %dot ]
  %pa = getelementptr [4 x i32], ptr %A, i64 %i, i64 %j
  %px = getelementptr i32, ptr %x, i64 %j
  %a = load i32, ptr %pa
  %b = load i32, ptr %px
  %ab = mul i32 %a, %b
  %total = add i32 %sum, %ab
  %j.next = add i64 %j, 1
  %j.more = icmp slt i64 %j.next, 4
  br i1 %j.more, label %dot, label %save

save:
  %py = getelementptr i32, ptr %y, i64 %i
  store i32 %total, ptr %py
  %i.next = add i64 %i, 1
  %i.more = icmp slt i64 %i.next, 4
  br i1 %i.more, label %row, label %done

done:
  ret void
}
