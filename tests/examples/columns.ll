; for (i = 0; i < 5; i++)
;   for (j = 0; j < 4; j++) sums[j] += A[i][j];
define void @columns(ptr noalias %sums, ptr noalias %A) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %col

col:
  %j = phi i64 [ 0, %row ], [ %j.next, %col ]
  %j.next = add i64 %j, 1
  %from = getelementptr [4 x i32], ptr %A, i64 %i, i64 %j
  %to = getelementptr i32, ptr %sums, i64 %j
  %a = load i32, ptr %from
  %old = load i32, ptr %to
  %new = add i32 %old, %a
  store i32 %new, ptr %to
  %j.more = icmp slt i64 %j.next, 4
  br i1 %j.more, label %col, label %row.end

row.end:
  %i.next = add i64 %i, 1
  %i.more = icmp slt i64 %i.next, 5
  br i1 %i.more, label %row, label %done

done:
  ret void
}
