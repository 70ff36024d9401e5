; for (i = 0; i < n; i++) for (j = 0; j <= i; j++) a[i * m + j] = 0;
define void @triangle(ptr %a, i64 %n, i64 %m) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %rows, label %done

rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  %row = mul nsw i64 %i, %m, !dbg !0
  br label %columns

columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %at = add nsw i64 %row, %j
  %cell = getelementptr inbounds double, ptr %a, i64 %at
  store double 0.0, ptr %cell, !dbg !1
  %j.next = add nsw i64 %j, 1
  %row.more = icmp slt i64 %j, %i
  br i1 %row.more, label %columns, label %row.end

row.end:
  %i.next = add nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %rows, label %done

done:
  ret void
}

; for (i = 0; i < n && a[i] != 0; i++) report(i);
define void @search(ptr %a, i32 %"n::Int32") {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %inside = icmp slt i32 %i, %"n::Int32"
  br i1 %inside, label %look, label %done

look:
  %cell = getelementptr inbounds i8, ptr %a, i32 %i
  %byte = load i8, ptr %cell, !dbg !2
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %done, label %body

body:
  call void @report(i32 %i)
  %i.next = add nsw i32 %i, 1
  br label %test

done:
  ret void
}

; for (i = 0; i < a_b * a.b; i++) {}
define void @product(i64 %a.b, i64 %a_b) {
entry:
  %area = mul nsw i64 %a.b, %a_b
  br label %test

test:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i64 %i, %area
  br i1 %more, label %body, label %done

body:
  %i.next = add nsw i64 %i, 1
  br label %test

done:
  ret void
}

; while (stuck) {}
define void @spin(i1 %stuck) {
entry:
  br label %again

again:
  br i1 %stuck, label %again, label %done

done:
  ret void
}

; i = 0; do i++; while (i != n); in eight bits
define void @ring(i8 %n) {
entry:
  br label %turn

turn:
  %i = phi i8 [ 0, %entry ], [ %i.next, %turn ]
  %i.next = add i8 %i, 1
  %more = icmp ne i8 %i.next, %n
  br i1 %more, label %turn, label %done

done:
  ret void
}

define i32 @straight(i32 %x) {
  ret i32 %x
}

declare void @report(i32)

!0 = !DILocation(line: 3, scope: !3)
!1 = !DILocation(line: 5, scope: !3)
!2 = !DILocation(line: 9, scope: !3)
