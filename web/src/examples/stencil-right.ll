; for (i = 0; i < 4; i++)
;   for (j = 0; j < 4; j++) A[i + 1][j + 1] = A[i][j] + 1;
define void @slide(ptr %A) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  %i.next = add i64 %i, 1
  br label %col

col:
  %j = phi i64 [ 0, %row ], [ %j.next, %col ]
  %j.next = add i64 %j, 1
  %from = getelementptr [5 x i32], ptr %A, i64 %i, i64 %j
  %to = getelementptr [5 x i32], ptr %A, i64 %i.next, i64 %j.next
  %old = load i32, ptr %from
  %new = add i32 %old, 1
  store i32 %new, ptr %to
  %j.more = icmp slt i64 %j.next, 4
  br i1 %j.more, label %col, label %row.end

row.end:
  %i.more = icmp slt i64 %i.next, 4
  br i1 %i.more, label %row, label %done

done:
  ret void
}
