; for (i = 0; i < n; i++)
;   for (j = 0; j <= i; j++) a[i + 1][j] = a[i][j + 1] + a[i + 1][j + 1];
define void @relax(i64 %n, ptr %a) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %rows, label %done
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row_end ]
  %i.next = add nsw i64 %i, 1
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %j.next = add nsw i64 %j, 1
  %above.at = getelementptr inbounds [64 x i32], ptr %a, i64 %i, i64 %j.next
  %above = load i32, ptr %above.at
  %right.at = getelementptr inbounds [64 x i32], ptr %a, i64 %i.next, i64 %j.next
  %right = load i32, ptr %right.at
  %sum = add i32 %above, %right
  %at = getelementptr inbounds [64 x i32], ptr %a, i64 %i.next, i64 %j
  store i32 %sum, ptr %at
  %more.columns = icmp slt i64 %j, %i
  br i1 %more.columns, label %columns, label %row_end
row_end:
  %more.rows = icmp slt i64 %i.next, %n
  br i1 %more.rows, label %rows, label %done
done:
  ret void
}

; for (j = 0; j < 64; j++)
;   for (i = 0; i < 64; i++) total += to[i][j] = from[i][j];
define i32 @copy(ptr %to, ptr %from) {
entry:
  br label %columns
columns:
  %j = phi i64 [ 0, %entry ], [ %j.next, %column_end ]
  %total = phi i32 [ 0, %entry ], [ %sum, %column_end ]
  br label %rows
rows:
  %i = phi i64 [ 0, %columns ], [ %i.next, %rows ]
  %partial = phi i32 [ %total, %columns ], [ %sum, %rows ]
  %from.at = getelementptr inbounds [64 x i32], ptr %from, i64 %i, i64 %j
  %value = load i32, ptr %from.at
  %to.at = getelementptr inbounds [64 x i32], ptr %to, i64 %i, i64 %j
  store i32 %value, ptr %to.at
  %sum = add nsw i32 %partial, %value
  %i.next = add nsw i64 %i, 1
  %more.rows = icmp slt i64 %i.next, 64
  br i1 %more.rows, label %rows, label %column_end
column_end:
  %j.next = add nsw i64 %j, 1
  %more.columns = icmp slt i64 %j.next, 64
  br i1 %more.columns, label %columns, label %done
done:
  ret i32 %sum
}

; for (j = 0; j < 8; j++)
;   for (i = 0; i < 8; i++) a[i][j + 1] = a[i + 1][j];
define void @shift(ptr %a) {
entry:
  br label %columns
columns:
  %j = phi i64 [ 0, %entry ], [ %j.next, %column_end ]
  %j.next = add nsw i64 %j, 1
  br label %rows
rows:
  %i = phi i64 [ 0, %columns ], [ %i.next, %rows ]
  %i.next = add nsw i64 %i, 1
  %from = getelementptr inbounds [64 x i32], ptr %a, i64 %i.next, i64 %j
  %value = load i32, ptr %from
  %to = getelementptr inbounds [64 x i32], ptr %a, i64 %i, i64 %j.next
  store i32 %value, ptr %to
  %more.rows = icmp slt i64 %i.next, 8
  br i1 %more.rows, label %rows, label %column_end
column_end:
  %more.columns = icmp slt i64 %j.next, 8
  br i1 %more.columns, label %columns, label %done
done:
  ret void
}
