; loop-simplify

define i32 @skip(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %one, %slow ], [ %two, %fast ]
  %kind = call i32 @classify(i32 %i)
  switch i32 %kind, label %slow [
    i32 0, label %fast
    i32 9, label %done
  ]

slow:
  %one = add i32 %i, 1
  br label %loop

fast:
  %two = add i32 %i, 2
  br label %loop

done:
  %last = phi i32 [ -1, %entry ], [ %i, %loop ]
  ret i32 %last
}

declare i32 @classify(i32)

; ---------- becomes ----------

define i32 @skip(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop.preheader, label %done

loop.preheader:
  br label %loop

loop:
  %i = phi i32 [ 0, %loop.preheader ], [ %i.backedge, %loop.backedge ]
  %kind = call i32 @classify(i32 %i)
  switch i32 %kind, label %slow [
    i32 0, label %fast
    i32 9, label %done.loopexit
  ]

slow:
  %one = add i32 %i, 1
  br label %loop.backedge

fast:
  %two = add i32 %i, 2
  br label %loop.backedge

loop.backedge:
  %i.backedge = phi i32 [ %one, %slow ], [ %two, %fast ]
  br label %loop

done.loopexit:
  %last.loopexit = phi i32 [ %i, %loop ]
  br label %done

done:
  %last = phi i32 [ -1, %entry ], [ %last.loopexit, %done.loopexit ]
  ret i32 %last
}

declare i32 @classify(i32)
