; for (i = 0; i < 4; i++)
;   for (j = 0; j < 4; j++) {
;     int sum = 0;
;     for (k = 0; k < 4; k++) sum += A[i][k] * B[k][j];
;     C[i][j] = sum;
;   }
define void @matmul(ptr noalias %C, ptr noalias %A, ptr noalias %B) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %col

col:
  %j = phi i64 [ 0, %row ], [ %j.next, %save ]
  br label %dot

dot:
  %k = phi i64 [ 0, %col ], [ %k.next, %dot ]
  %sum = phi i32 [ 0, %col ], [ %total, %dot ]
  %pa = getelementptr [4 x i32], ptr %A, i64 %i, i64 %k
  %pb = getelementptr [4 x i32], ptr %B, i64 %k, i64 %j
  %a = load i32, ptr %pa
  %b = load i32, ptr %pb
  %ab = mul i32 %a, %b
  %total = add i32 %sum, %ab
  %k.next = add i64 %k, 1
  %k.more = icmp slt i64 %k.next, 4
  br i1 %k.more, label %dot, label %save

save:
  %pc = getelementptr [4 x i32], ptr %C, i64 %i, i64 %j
  store i32 %total, ptr %pc
  %j.next = add i64 %j, 1
  %j.more = icmp slt i64 %j.next, 4
  br i1 %j.more, label %col, label %row.end

row.end:
  %i.next = add i64 %i, 1
  %i.more = icmp slt i64 %i.next, 4
  br i1 %i.more, label %row, label %done

done:
  ret void
}
