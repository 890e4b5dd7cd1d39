; mem2reg

define i32 @triangle(i32 %n) {
entry:
  %s = alloca i32
  %i = alloca i32
  store i32 0, ptr %s
  store i32 0, ptr %i
  br label %test
test:
  %i.now = load i32, ptr %i
  %s.now = load i32, ptr %s
  %more = icmp slt i32 %i.now, %n
  br i1 %more, label %body, label %done
body:
  %s.next = add i32 %s.now, %i.now
  store i32 %s.next, ptr %s
  %i.next = add i32 %i.now, 1
  store i32 %i.next, ptr %i
  br label %test
done:
  ret i32 %s.now
}

; ---------- becomes ----------

define i32 @triangle(i32 %n) {
entry:
  br label %test

test:
  %s.test = phi i32 [ 0, %entry ], [ %s.next, %body ]
  %i.test = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i.test, %n
  br i1 %more, label %body, label %done

body:
  %s.next = add i32 %s.test, %i.test
  %i.next = add i32 %i.test, 1
  br label %test

done:
  ret i32 %s.test
}
