; clone<blocks=if.end;incoming=if.then:if.end>

define i32 @tail(i1 noundef zeroext %c, i32 noundef %x) {
entry:
  br i1 %c, label %if.then, label %if.end

if.then:
  br label %if.end

if.end:
  %k = phi i32 [ %x, %entry ], [ 2, %if.then ]
  %mul = mul nsw i32 %k, %k
  %add = add nsw i32 %mul, 1
  ret i32 %add
}

; ---------- becomes ----------

define i32 @tail(i1 noundef zeroext %c, i32 noundef %x) {
entry:
  br i1 %c, label %if.then, label %if.end

if.then:
  br label %if.end.copy1

if.end.copy1:
  %mul.copy1 = mul nsw i32 2, 2
  %add.copy1 = add nsw i32 %mul.copy1, 1
  ret i32 %add.copy1

if.end:
  %mul = mul nsw i32 %x, %x
  %add = add nsw i32 %mul, 1
  ret i32 %add
}
