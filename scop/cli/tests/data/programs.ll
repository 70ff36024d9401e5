; for (i = 0; i < 8; i++) a[i] = i;
; for (k = 0; a[k]; k++);
; for (j = 0; j < k; j++) a[j] = 0;
define void @parted(ptr %a) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %i.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %i.at
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 8
  br i1 %i.more, label %first, label %scan
scan:
  %k = phi i64 [ 0, %first ], [ %k.next, %scan ]
  %k.at = getelementptr inbounds i64, ptr %a, i64 %k
  %value = load i64, ptr %k.at
  %k.next = add nsw i64 %k, 1
  %k.more = icmp ne i64 %value, 0
  br i1 %k.more, label %scan, label %second
second:
  %j = phi i64 [ 0, %scan ], [ %j.next, %clear ]
  %j.more = icmp slt i64 %j, %k
  br i1 %j.more, label %clear, label %done
clear:
  %j.at = getelementptr inbounds i64, ptr %a, i64 %j
  store i64 0, ptr %j.at
  %j.next = add nsw i64 %j, 1
  br label %second
done:
  ret void
}
