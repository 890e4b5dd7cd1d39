; A[i + 1][j + x] = A[i][j + y]
define void @f(ptr noalias %A, ptr noalias %p) {
entry:
  %to.x = getelementptr i64, ptr %p, i8 -1
  %to.y = getelementptr i64, ptr %p, i64 255
  %x = load i64, ptr %to.x
  %y = load i64, ptr %to.y
  br label %for.cond
for.cond:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %i.next = add nsw i64 %i, 1
  br label %inner
inner:
  %j = phi i64 [ 0, %for.cond ], [ %j.next, %inner ]
  %jx = add nsw i64 %j, %x
  %jy = add nsw i64 %j, %y
  %from = getelementptr inbounds [16 x i32], ptr %A, i64 %i, i64 %jy
  %cell = load i32, ptr %from
  %to = getelementptr inbounds [16 x i32], ptr %A, i64 %i.next, i64 %jx
  store i32 %cell, ptr %to
  %j.next = add nsw i64 %j, 1
  %more.j = icmp slt i64 %j.next, 4
  br i1 %more.j, label %inner, label %latch
latch:
  %more.i = icmp slt i64 %i.next, 4
  br i1 %more.i, label %for.cond, label %done
done:
  ret void
}
