; Three nests from the random checker, whose dependences leave an empty edge between two clusters.
define i32 @f(i64 %n, i64 %m, i32 %d, ptr noalias %a, ptr noalias %b, ptr %p, ptr %q) {
entry:
  %i0.any = icmp slt i64 0, %n
  br i1 %i0.any, label %i0.before, label %i0.after
i0.before:
  br label %i0.head
i0.head:
  %i0 = phi i64 [ 0, %i0.before ], [ %i0.next, %i0.latch ]
  %s0 = phi i32 [ %d, %i0.before ], [ %w5, %i0.latch ]
  %at1 = getelementptr inbounds [16 x i32], ptr %a, i64 %i0, i64 2
  %v1 = load i32, ptr %at1
  %w2 = add i32 %d, %v1
  %at3 = getelementptr inbounds [16 x i32], ptr %q, i64 %i0, i64 2
  store i32 %w2, ptr %at3
  %at4 = getelementptr inbounds [16 x i32], ptr %a, i64 %i0, i64 %i0
  %v4 = load i32, ptr %at4
  %w5.3 = mul i32 %s0, 3
  %w5 = add i32 %w5.3, %v4
  br label %i0.latch
i0.latch:
  %i0.next = add nsw i64 %i0, 1
  %i0.more = icmp slt i64 %i0.next, %n
  br i1 %i0.more, label %i0.head, label %i0.after
i0.after:
  %s0.out = phi i32 [ %d, %entry ], [ %w5, %i0.latch ]
  %i7.any = icmp slt i64 0, %n
  br i1 %i7.any, label %i7.before, label %i7.after
i7.before:
  br label %i7.head
i7.head:
  %i7 = phi i64 [ 0, %i7.before ], [ %i7.next, %i7.latch ]
  %s7 = phi i32 [ %s0.out, %i7.before ], [ %w37, %i7.latch ]
  %at9 = getelementptr inbounds [16 x i32], ptr %q, i64 %i7, i64 0
  %v8 = load i32, ptr %at9
  %c9 = icmp ult i32 %v8, 3
  br i1 %c9, label %if11.yes, label %if11.no
if11.yes:
  %at12 = getelementptr inbounds [16 x i32], ptr %q, i64 %i7, i64 1
  %v11 = load i32, ptr %at12
  %w12 = add i32 %v8, %v11
  %at14 = getelementptr inbounds [16 x i32], ptr %a, i64 3, i64 %i7
  %v13 = load i32, ptr %at14
  %w14 = add i32 %w12, %v13
  %at16 = getelementptr inbounds [16 x i32], ptr %a, i64 %i7, i64 2
  store i32 %w14, ptr %at16
  br label %if11.done
if11.done:
  br label %if11.end
if11.no:
  br label %if11.end
if11.end:
  %r16 = phi i32 [ %v13, %if11.done ], [ %d, %if11.no ]
  %i17.any = icmp slt i64 0, 4
  br i1 %i17.any, label %i17.before, label %i17.after
i17.before:
  br label %i17.head
i17.head:
  %i17 = phi i64 [ 0, %i17.before ], [ %i17.next, %i17.latch ]
  %i18.any = icmp slt i64 0, 4
  br i1 %i18.any, label %i18.before, label %i18.after
i18.before:
  br label %i18.head
i18.head:
  %i18 = phi i64 [ 0, %i18.before ], [ %i18.next, %i18.latch ]
  %s18 = phi i32 [ %r16, %i18.before ], [ %w22, %i18.latch ]
  %at20 = getelementptr inbounds [16 x i32], ptr %b, i64 %i17, i64 %i18
  %v19 = load i32, ptr %at20
  %at21 = getelementptr inbounds [16 x i32], ptr %p, i64 %i17, i64 %i18
  store i32 %v19, ptr %at21
  %at22 = getelementptr inbounds [16 x i32], ptr %b, i64 %i17, i64 %i18
  %v21 = load i32, ptr %at22
  %w22 = add i32 %s18, %v21
  br label %i18.latch
i18.latch:
  %i18.next = add nsw i64 %i18, 1
  %i18.more = icmp slt i64 %i18.next, 4
  br i1 %i18.more, label %i18.head, label %i18.after
i18.after:
  %s18.out = phi i32 [ %r16, %i17.head ], [ %w22, %i18.latch ]
  %i24.any = icmp slt i64 0, %m
  br i1 %i24.any, label %i24.before, label %i24.after
i24.before:
  br label %i24.head
i24.head:
  %i24 = phi i64 [ 0, %i24.before ], [ %i24.next, %i24.latch ]
  %at26 = getelementptr inbounds [16 x i32], ptr %q, i64 %i17, i64 %i24
  %v25 = load i32, ptr %at26
  %at27 = getelementptr inbounds [16 x i32], ptr %p, i64 %i17, i64 %i24
  %v26 = load i32, ptr %at27
  %at28 = getelementptr inbounds [16 x i32], ptr %a, i64 %i17, i64 %i24
  store i32 %v26, ptr %at28
  %at29 = getelementptr inbounds [16 x i32], ptr %a, i64 %i7, i64 %i17
  store i32 %v25, ptr %at29
  br label %i24.latch
i24.latch:
  %i24.next = add nsw i64 %i24, 1
  %i24.more = icmp slt i64 %i24.next, %m
  br i1 %i24.more, label %i24.head, label %i24.after
i24.after:
  br label %i17.latch
i17.latch:
  %i17.next = add nsw i64 %i17, 1
  %i17.more = icmp slt i64 %i17.next, 4
  br i1 %i17.more, label %i17.head, label %i17.after
i17.after:
  %at32 = getelementptr inbounds [16 x i32], ptr %p, i64 %i7, i64 2
  %v31 = load i32, ptr %at32
  %c32 = icmp ult i32 %v31, 3
  br i1 %c32, label %if34.yes, label %if34.no
if34.yes:
  %at35 = getelementptr inbounds [16 x i32], ptr %b, i64 %i7, i64 %i7
  store i32 %v31, ptr %at35
  br label %if34.done
if34.done:
  br label %if34.end
if34.no:
  br label %if34.end
if34.end:
  %at37 = getelementptr inbounds [16 x i32], ptr %p, i64 %i7, i64 3
  %v36 = load i32, ptr %at37
  %w37.3 = mul i32 %s7, 3
  %w37 = add i32 %w37.3, %v36
  br label %i7.latch
i7.latch:
  %i7.next = add nsw i64 %i7, 1
  %i7.more = icmp slt i64 %i7.next, %n
  br i1 %i7.more, label %i7.head, label %i7.after
i7.after:
  %s7.out = phi i32 [ %s0.out, %i0.after ], [ %w37, %i7.latch ]
  %at41 = getelementptr inbounds [16 x i32], ptr %a, i64 3, i64 2
  store i32 %s0.out, ptr %at41
  ret i32 %d
}

