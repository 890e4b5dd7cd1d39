; kind: convergent-constant-count
; why: Every thread makes the same seven trips, so copies of the convergent call part no threads. A remainder loop, or a rotation that copies the call, is still forbidden.
; try: unroll<full> loop apply
; try: unroll<count=7;runtime> loop apply
; try: unroll<count=4;runtime> loop convergent
; try: split<count=3;last> loop apply
; try: peel<count=1;last> loop apply
; try: rotate loop convergent

define i32 @f(i32 %n, i32 %k) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i) convergent
  %more = icmp ult i32 %i, 7
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret i32 %i
}

declare void @observe(i32)
