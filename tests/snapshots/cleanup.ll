; cleanup

define i32 @leftovers(i32 noundef %x) {
entry:
  %size = mul nsw i32 2, 4
  %unused = mul nsw i32 %x, %x
  %cmp = icmp sgt i32 %size, 4
  br i1 %cmp, label %if.then, label %if.else

if.then:
  %x.next = add nsw i32 %x, %size
  br label %if.end

if.else:
  %x.next2 = sub nsw i32 0, %x
  br label %if.end

if.end:
  %x.if.end = phi i32 [ %x.next, %if.then ], [ %x.next2, %if.else ]
  ret i32 %x.if.end
}

; ---------- becomes ----------

define i32 @leftovers(i32 noundef %x) {
entry:
  %x.next = add nsw i32 %x, 8
  ret i32 %x.next
}
