; for (i = 1; i < n; i++) {
;   x = a[i];
;   a[i] = 0;
;   for (j = 0; j < m; j++) b[j][i] = x;
; }
define void @spread(i64 %n, i64 %m, ptr %a, ptr %b) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 1, %entry ], [ %i.next, %latch ]
  %i.more = icmp slt i64 %i, %n
  br i1 %i.more, label %take, label %done
take:
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  store i32 0, ptr %from
  br label %inner
inner:
  %j = phi i64 [ 0, %take ], [ %j.next, %put ]
  %j.more = icmp slt i64 %j, %m
  br i1 %j.more, label %put, label %latch
put:
  %to = getelementptr inbounds [64 x i32], ptr %b, i64 %j, i64 %i
  store i32 %x, ptr %to
  %j.next = add nsw i64 %j, 1
  br label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %outer
done:
  ret void
}
