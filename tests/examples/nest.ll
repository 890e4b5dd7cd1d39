; for (i = 0; i < n; i++)
;   for (j = 0; j <= i; j++) visit(i, j);
define void @triangle(i32 %n) {
entry:
  br label %row

row:
  %i = phi i32 [ 0, %entry ], [ %down, %row.end ]
  %rows = icmp slt i32 %i, %n
  br i1 %rows, label %cell, label %done

cell:
  %j = phi i32 [ 0, %row ], [ %right, %cell ]
  call void @visit(i32 %i, i32 %j)
  %right = add i32 %j, 1
  %cells = icmp slt i32 %j, %i
  br i1 %cells, label %cell, label %row.end

row.end:
  %down = add i32 %i, 1
  br label %row

done:
  ret void
}

declare void @visit(i32, i32)
