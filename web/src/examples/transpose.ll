; for (i = 0; i < 4; i++)
;   for (j = 0; j < 4; j++) B[j][i] = A[i][j];
; Without `restrict`, A and B may be one array.
define void @transpose(ptr %B, ptr %A) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %col

col:
  %j = phi i64 [ 0, %row ], [ %j.next, %col ]
  %j.next = add i64 %j, 1
  %from = getelementptr [4 x i32], ptr %A, i64 %i, i64 %j
  %to = getelementptr [4 x i32], ptr %B, i64 %j, i64 %i
  %a = load i32, ptr %from
  store i32 %a, ptr %to
  %j.more = icmp slt i64 %j.next, 4
  br i1 %j.more, label %col, label %row.end

row.end:
  %i.next = add i64 %i, 1
  %i.more = icmp slt i64 %i.next, 4
  br i1 %i.more, label %row, label %done

done:
  ret void
}
