; A call without effects may still give each thread its own value, so it cannot choose between
; two copies of a barrier.
; try: version<on=thread> loop convergent
; run: no

declare i32 @llvm.amdgcn.workitem.id.x() nounwind willreturn speculatable memory(none)
declare void @barrier() convergent

define void @f() convergent {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @barrier()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}
