; The loop can leave by unwinding, and keeps %i in a
; "deopt" bundle, as a Java compiler would.
define i32 @retry(i32 %n) personality ptr @personality {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  invoke void @attempt() [ "deopt"(i32 %i) ]
          to label %latch unwind label %caught

latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  ret i32 %i

done:
  ret i32 -1
}

declare void @attempt()
declare i32 @personality(...)
