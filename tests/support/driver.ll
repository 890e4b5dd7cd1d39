; Runs a case that has no `main` of its own: prints f(n, k) and a hash of what it observed, for
; every n and k below 8.

@format = private constant [7 x i8] c"%d %d\0A\00"
@observed = internal global i32 0
@_ZTIi = external constant ptr

define i32 @main() {
entry:
  br label %loop
loop:
  %case = phi i32 [ 0, %entry ], [ %case.next, %loop ]
  %n = lshr i32 %case, 3
  %k = and i32 %case, 7
  store i32 1, ptr @observed
  %result = call i32 @f(i32 %n, i32 %k)
  %hash = load i32, ptr @observed
  call i32 (ptr, ...) @printf(ptr @format, i32 %result, i32 %hash)
  %case.next = add i32 %case, 1
  %more = icmp ult i32 %case.next, 64
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

define void @observe(i32 %value) {
  %old = load i32, ptr @observed
  %scaled = mul i32 %old, 131
  %new = add i32 %scaled, %value
  store i32 %new, ptr @observed
  ret void
}

; Throws if its arguments are equal.
define i32 @may_throw(i32 %value, i32 %forbidden) {
entry:
  call void @observe(i32 %value)
  %equal = icmp eq i32 %value, %forbidden
  br i1 %equal, label %throw, label %return
throw:
  %box = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %value, ptr %box
  call void @__cxa_throw(ptr %box, ptr @_ZTIi, ptr null)
  unreachable
return:
  %result = mul i32 %value, 7
  ret i32 %result
}

; Ends the exception that a landing pad received, and returns the value thrown.
define i32 @catch({ ptr, i32 } %pad) {
  %exception = extractvalue { ptr, i32 } %pad, 0
  %box = call ptr @__cxa_begin_catch(ptr %exception)
  %value = load i32, ptr %box
  call void @__cxa_end_catch()
  ret i32 %value
}

declare i32 @f(i32, i32)
declare i32 @printf(ptr, ...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
