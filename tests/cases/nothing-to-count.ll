; kind: nothing-to-count
; why: The loop ends on its data, and its one counter stands still. A pass that needs a count, a flip, a range or an invariant must say which is missing.
; try: unroll<count=2;runtime> loop unknown-trip-count
; try: unroll<full> loop unknown-trip-count
; try: peel<count=1;last> loop unknown-trip-count
; try: split<count=1;last> loop unknown-trip-count
; try: split loop no-flip
; try: version<alias> loop nothing-to-check
; try: version<on=odd> loop not-invariant
; try: version<on=absent> loop unknown-value
; try: version<on=ratio> loop not-a-condition
; try: unroll<count=4000000000> loop growth-limit
; try: version<on=large> loop apply
; try: split<count=2> loop apply
; try: rotate loop apply
; try: licm loop apply

define i32 @f(i32 %n, i32 %k) {
entry:
  %ratio = sitofp i32 %k to float
  br label %loop
loop:
  %rest = phi i32 [ %n, %entry ], [ %half, %body ]
  %still = phi i32 [ 0, %entry ], [ %still.next, %body ]
  %more = icmp ne i32 %rest, 0
  br i1 %more, label %check, label %done
check:
  %within = icmp slt i32 %still, %k
  br i1 %within, label %body, label %done
body:
  %odd = trunc i32 %rest to i1
  %large = icmp sgt i32 %k, 3
  %shown = select i1 %large, i32 %rest, i32 %k
  call void @observe(i32 %shown)
  %half = lshr i32 %rest, 1
  %still.next = add i32 %still, 0
  br label %loop
done:
  ret i32 %rest
}

declare void @observe(i32)
