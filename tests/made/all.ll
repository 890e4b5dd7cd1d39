; One of each instruction that the core models.
declare double @g(double, ptr)
declare i32 @personality(...)

define double @f(i32 %n, double %x, ptr %p, <2 x i32> %v, { i32, [2 x i8] } %s) personality ptr @personality {
entry:
  %sum = add nuw nsw i32 %n, 1
  %half = ashr exact i32 %sum, -1
  %slot = alloca double, align 8
  %slots = alloca i32, i32 %n, align 4
  %cell = getelementptr inbounds nuw i32, ptr %p, i32 %half
  %near = getelementptr nusw i8, ptr %p, i64 4
  %old = load i32, ptr %cell, align 4
  store double 2.500000e-01, ptr %slot, align 8
  %scaled = fmul reassoc nsz double %x, 0x3FD5555555555555
  %minus = fneg double %scaled
  %narrow = fptrunc double %minus to float
  %wide = fpext float %narrow to double
  %whole = fptosi double %wide to i64
  %long = zext nneg i32 %old to i64
  %less = fcmp fast ult double %x, 1.000000e+100
  %ordered = fcmp ord double %x, %wide
  %same = icmp samesign sle i32 %n, 0
  %none = icmp ne ptr %p, null
  %fixed = freeze i1 %less
  %chosen = select i1 %fixed, i32 poison, i32 undef
  %lane = extractelement <2 x i32> %v, i32 0
  %lanes = insertelement <2 x i32> %v, i32 %lane, i32 1
  %mixed = shufflevector <2 x i32> %v, <2 x i32> %lanes, <2 x i32> zeroinitializer
  %byte = extractvalue { i32, [2 x i8] } %s, 1, 0
  %changed = insertvalue { i32, [2 x i8] } %s, i8 %byte, 1, 1
  %called = call nnan double @g(double %x, ptr %p)
  %tried = invoke double @g(double %x, ptr %p) to label %choose unwind label %pad
pad:
  %caught = landingpad i32 cleanup
  unreachable
choose:
  switch i32 %n, label %test [
    i32 7, label %jump
  ]
test:
  br i1 true, label %jump, label %done
jump:
  indirectbr ptr %p, [label %last]
last:
  br label %done
done:
  %result = phi ninf double [ %called, %test ], [ %tried, %last ]
  ret double %result
}
