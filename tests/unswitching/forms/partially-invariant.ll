; While *p is zero, nothing writes it.
; try: unswitch depths=1,1 frozen=0

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %value = load i32, ptr %p
  %idle = icmp eq i32 %value, 0
  br i1 %idle, label %latch, label %body
body:
  %less = sub i32 %value, 1
  store i32 %less, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
