; kind: numbered-names
; why: Values and blocks share one numbering, which also counts the entry block and a call whose result has no name.
; try: loop-simplify 4 apply
; try: lcssa 4 apply
; try: peel<count=2> 4 apply
; try: unroll<count=3> 4 apply

define i32 @f(i32, i32) {
  %3 = icmp sgt i32 %0, 0
  br i1 %3, label %4, label %11
4:
  %5 = phi i32 [ 0, %2 ], [ %8, %4 ]
  %named = mul i32 %5, %1
  call i32 @may_throw(i32 %named, i32 -1)
  call void @observe(i32 %6)
  %7 = add i32 %6, %5
  %8 = add i32 %5, 1
  %9 = icmp slt i32 %8, %0
  br i1 %9, label %4, label %10
10:
  call void @observe(i32 %7)
  br label %11
11:
  %12 = phi i32 [ -1, %2 ], [ %named, %10 ]
  ret i32 %12
}

declare void @observe(i32)
declare i32 @may_throw(i32, i32)
