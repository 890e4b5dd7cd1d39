; kind: quoted-names
; why: Names hold spaces, quotes and non-ASCII bytes, look like numbers or keywords, or are already the names that copies would get.
; try: lcssa the loop apply
; try: peel<count=2> the loop apply
; try: unroll<count=3> the loop apply

define i32 @f(i32 %"0", i32 %label) {
"entry; {":
  %i.peel1 = add i32 %label, 1
  %i.lcssa = add i32 %label, 2
  br label %"the loop"
"the loop":
  %i = phi i32 [ 0, %"entry; {" ], [ %"1", %phi ]
  %"say \22hi\22\\" = mul i32 %i, %i.peel1
  %"größe" = icmp eq i32 %"say \22hi\22\\", 12
  br i1 %"gr\C3\B6\C3\9Fe", label %"the loop.peel1", label %phi
phi:
  %"1" = add i32 %"i", 1
  %-$.x = icmp slt i32 %"1", %"0"
  br i1 %-$.x, label %"the loop", label %"the loop.peel1"
"the loop.peel1":
  call void @observe(i32 %"say \22hi\22\\")
  %0 = add i32 %i, %i.lcssa
  ret i32 %0
}

declare void @observe(i32)
