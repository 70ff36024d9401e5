;; scop-test 1
; Inner loops that data ends or bounds, and the loops around them.

; for (i = 0; i < n; i++) { for (j = 0; text[i][j]; j++); length[i] = j; }
;; regions: 1
;; reasons: data-dependent
;; trips lines: [n] -> { [] -> [n + 1] : n >= 0; [] -> [1] : n < 0 }
;; inexact scan: [n] -> { [i, j] : 0 <= i < n and j >= 0 }
;; domain found: [n] -> { [i] : 0 <= i < n }
;; access found 0 must write %length: { [i] -> [i] }
define void @lengths(i64 %n, ptr %text, ptr noalias %length) {
entry:
  br label %lines
lines:
  %i = phi i64 [ 0, %entry ], [ %i.next, %found ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %scan, label %done
scan:
  %j = phi i64 [ 0, %lines ], [ %j.next, %scan ]
  %at = getelementptr inbounds [80 x i8], ptr %text, i64 %i, i64 %j
  %letter = load i8, ptr %at
  %j.next = add nsw i64 %j, 1
  %ends = icmp eq i8 %letter, 0
  br i1 %ends, label %found, label %scan
found:
  %to = getelementptr inbounds i64, ptr %length, i64 %i
  store i64 %j, ptr %to
  %i.next = add nsw i64 %i, 1
  br label %lines
done:
  ret void
}

; for (i = 0; i < n; i++) for (k = 0, len = lengths[i]; k < len; k++) out[i][k] = 0;
; Each loop has a count, in a region or in an outline.
;; with exact, outer
;; regions: 1
;; trips rows: [n] -> { [] -> [n + 1] : n >= 0; [] -> [1] : n < 0 }
;; trips cells: [len] -> { [] -> [len + 1] : len >= 0; [] -> [1] : len < 0 }
;; with exact
;; reasons: data-dependent
;; rejected rows: data-dependent %len
;; domain clear: [i, n, len] -> { [k] : i < n and 0 <= k < len }
;; with outer
;; reasons: data-dependent
;; rejected cells: data-dependent %len
;; inexact clear: [n] -> { [i, k] : 0 <= i < n and k >= 0 }
;; domain next: [n] -> { [i] : 0 <= i < n }
define void @ragged(i64 %n, ptr %lengths, ptr noalias %out) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %next ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %row, label %done
row:
  %from = getelementptr inbounds i8, ptr %lengths, i64 %i
  %len = load i8, ptr %from
  br label %cells
cells:
  %k = phi i8 [ 0, %row ], [ %k.next, %clear ]
  %within = icmp slt i8 %k, %len
  br i1 %within, label %clear, label %next
clear:
  %to = getelementptr inbounds [128 x i8], ptr %out, i64 %i, i8 %k
  store i8 0, ptr %to
  %k.next = add nsw i8 %k, 1
  br label %cells
next:
  %i.next = add nsw i64 %i, 1
  br label %rows
done:
  ret void
}

; A search that leaves both loops decides when the outer one ends.
;; regions: 0
;; rejected lines: data-dependent %letter
;; at-most lines: [n] -> { [] -> [n + 1] : n >= 0; [] -> [1] : n < 0 }
define void @escape(i64 %n, ptr %text) {
entry:
  br label %lines
lines:
  %i = phi i64 [ 0, %entry ], [ %i.next, %found ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %scan, label %done
scan:
  %j = phi i64 [ 0, %lines ], [ %j.next, %scan ]
  %at = getelementptr inbounds [80 x i8], ptr %text, i64 %i, i64 %j
  %letter = load i8, ptr %at
  %j.next = add nsw i64 %j, 1
  switch i8 %letter, label %scan [ i8 0, label %found
                                   i8 1, label %done ]
found:
  %i.next = add nsw i64 %i, 1
  br label %lines
done:
  ret void
}

; for (i = 0; i < n; i++) if (flags[i]) for (uint8_t j = 0; j <= m; j++);
; The inner loop does not end for m = 255, but data decides whether it starts.
;; with outer
;; trips rows: [n] -> { [] -> [n + 1] : n >= 0; [] -> [1] : n < 0 }
;; domain next: [n] -> { [i] : 0 <= i < n }
;; rejected spin: data-dependent %flag
define void @may_spin(i64 %n, i8 %m, ptr %flags) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %next ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %row, label %done
row:
  %at = getelementptr inbounds i8, ptr %flags, i64 %i
  %flag = load i8, ptr %at
  %set = trunc i8 %flag to i1
  br i1 %set, label %spin, label %next
spin:
  %j = phi i8 [ 0, %row ], [ %j.next, %spin ]
  %j.next = add i8 %j, 1
  %within = icmp ule i8 %j, %m
  br i1 %within, label %spin, label %next
next:
  %i.next = add nsw i64 %i, 1
  br label %rows
done:
  ret void
}
