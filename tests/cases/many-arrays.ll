; kind: many-arrays
; why: Twelve written arrays make 66 pairs, two more than the overlap check may compare.
; try: version<alias> loop too-many-checks

; run: no

define void @f(ptr %p0, ptr %p1, ptr %p2, ptr %p3, ptr %p4, ptr %p5, ptr %p6, ptr %p7, ptr %p8, ptr %p9, ptr %p10, ptr %p11, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p0
  store i32 %i, ptr %p1
  store i32 %i, ptr %p2
  store i32 %i, ptr %p3
  store i32 %i, ptr %p4
  store i32 %i, ptr %p5
  store i32 %i, ptr %p6
  store i32 %i, ptr %p7
  store i32 %i, ptr %p8
  store i32 %i, ptr %p9
  store i32 %i, ptr %p10
  store i32 %i, ptr %p11
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
