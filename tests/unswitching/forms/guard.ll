; The guard goes in one version, and ends the other.
; try: unswitch depths=1 frozen=1 gone=%ok,@llvm.experimental.guard

define void @f(i1 %ok) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @a(i32 %i)
  call void (i1, ...) @llvm.experimental.guard(i1 %ok) [ "deopt"() ]
  call void @b(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @a(i32)
declare void @b(i32)
declare void @llvm.experimental.guard(i1, ...)
