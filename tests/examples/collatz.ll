; for (steps = 0; x != 1; steps++)
;   x = x & 1 ? 3 * x + 1 : x / 2;
define i32 @collatz(i32 %start) {
entry:
  br label %test

test:
  %x = phi i32 [ %start, %entry ], [ %y, %latch ]
  %steps = phi i32 [ 0, %entry ], [ %more, %latch ]
  %one = icmp eq i32 %x, 1
  br i1 %one, label %done, label %body

body:
  %bit = trunc i32 %x to i1
  br i1 %bit, label %odd, label %even

odd:
  %t = mul i32 %x, 3
  %up = add i32 %t, 1
  br label %latch

even:
  %down = lshr i32 %x, 1
  br label %latch

latch:
  %y = phi i32 [ %up, %odd ], [ %down, %even ]
  %more = add i32 %steps, 1
  br label %test

done:
  ret i32 %steps
}
