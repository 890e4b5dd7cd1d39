define linkonce_odr double @walk(ptr %list, i64 %n) #2 comdat {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %weight.ptr = getelementptr inbounds %struct.Item, ptr %list, i64 %i, i32 2
  %weight = load double, ptr %weight.ptr, align 8
  %letter.ptr = getelementptr inbounds %struct.Item, ptr %list, i64 %i, i32 0, i64 %i
  store i8 0, ptr %letter.ptr, align 1
  %cell.ptr = getelementptr inbounds [10 x i32], ptr @table, i64 0, i64 %i
  %cell = load i32, ptr %cell.ptr, align 4
  store volatile i16 1, ptr @seen, align 2
  %scaled = tail call fast noundef double @scale(double noundef %weight, i32 signext %cell) #4
  %printed = call i32 (ptr, ...) @printf(ptr noundef @.str, double %scaled)
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret double %scaled
}
