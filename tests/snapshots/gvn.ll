; gvn

define i32 @f(ptr %a, i32 %i) {
entry:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %first = load i32, ptr %at
  %is.large = icmp sgt i32 %first, 9
  br i1 %is.large, label %large, label %small
large:
  %at.again = getelementptr inbounds i32, ptr %a, i32 %i
  %second = load i32, ptr %at.again
  %is.positive = icmp sgt i32 %second, 0
  br i1 %is.positive, label %positive, label %small
positive:
  ret i32 %second
small:
  ret i32 0
}

; ---------- becomes ----------

define i32 @f(ptr %a, i32 %i) {
entry:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %first = load i32, ptr %at
  %is.large = icmp sgt i32 %first, 9
  br i1 %is.large, label %large, label %small

large:
  br label %positive

positive:
  ret i32 %first

small:
  ret i32 0
}
