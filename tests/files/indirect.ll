;; scop-test 1
; Bounds and bases in memory, rows behind pointers, and buffers that are swapped.

; for (i = 0; i < *len; i++) out[i] = 0;
;; rejected head: data-dependent %bound
;; with apart
;; apart head: %len %out
;; domain body: [bound] -> { [i] : 0 <= i < bound }
define void @loaded_bound(ptr %out, ptr %len) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %bound = load i32, ptr %len
  %wide = sext i32 %bound to i64
  %more = icmp slt i64 %i, %wide
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 0, ptr %at
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; for (i = 0; i < a[3]; i++) a[i] = 2; An array is never apart from itself.
;; with exact, apart
;; rejected head: data-dependent %bound
define void @own_bound(ptr %a) {
entry:
  %len = getelementptr inbounds i32, ptr %a, i64 3
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %bound = load i32, ptr %len
  %more = icmp slt i32 %i, %bound
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %at
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; p = n < 6 ? a : a + 1; for (i = 0; i < *a; i++) p[i] = 2; Either way p lies in a.
;; with apart
;; rejected head: data-dependent %bound
define void @own_bound_behind_a_phi(ptr %a, ptr %b, i64 %n) {
entry:
  %second = getelementptr i32, ptr %a, i64 1
  %small = icmp slt i64 %n, 6
  br i1 %small, label %join, label %skip
skip:
  br label %join
join:
  %start = phi ptr [ %a, %entry ], [ %second, %skip ]
  br label %head
head:
  %i = phi i64 [ 0, %join ], [ %next, %body ]
  %bound = load i64, ptr %a
  %more = icmp slt i64 %i, %bound
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %start, i64 %i
  store i32 2, ptr %at
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; The same with p in b. The pair names the array, not the phi.
;; with apart
;; apart head: %a %b
define void @other_array_behind_a_phi(ptr %a, ptr %b, i64 %n) {
entry:
  %second = getelementptr i32, ptr %b, i64 1
  %small = icmp slt i64 %n, 6
  br i1 %small, label %join, label %skip
skip:
  br label %join
join:
  %start = phi ptr [ %b, %entry ], [ %second, %skip ]
  br label %head
head:
  %i = phi i64 [ 0, %join ], [ %next, %body ]
  %bound = load i64, ptr %a
  %more = icmp slt i64 %i, %bound
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %start, i64 %i
  store i32 2, ptr %at
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; for (i = 0; i < s->count; i++) s->items[i] = 9; The items lie behind the count.
;; with exact, apart
;; apart head
;; domain body: [bound] -> { [i] : 0 <= i < bound }
define void @other_field(ptr %s) {
entry:
  %items = getelementptr inbounds nuw i8, ptr %s, i64 4
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %bound = load i32, ptr %s
  %more = icmp slt i32 %i, %bound
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds nuw i32, ptr %items, i32 %i
  store i32 9, ptr %at
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; The width is loaded before the nest and after each store, and phis pass it on. It is one parameter.
;; with apart
;; reasons
;; parameters rows: n w
;; apart rows: %m %pixels
;; array columns %pixels: 1 [w] -> { [w] }
;; where: [w] -> { : w > 0 }
;; access columns 1 must write %pixels: { [y, x] -> [y, x] }
define void @reloaded_width(ptr %m, i32 %n) {
entry:
  %w = load i32, ptr %m
  %field = getelementptr inbounds i8, ptr %m, i64 8
  br label %rows
rows:
  %y = phi i32 [ 0, %entry ], [ %y.next, %latch ]
  %w.row = phi i32 [ %w, %entry ], [ %w.last, %latch ]
  %any = icmp sgt i32 %w.row, 0
  br i1 %any, label %columns, label %latch
columns:
  %x = phi i32 [ 0, %rows ], [ %x.next, %columns ]
  %w.column = phi i32 [ %w.row, %rows ], [ %w.again, %columns ]
  %pixels = load ptr, ptr %field
  %start = mul nsw i32 %y, %w.column
  %index = add nsw i32 %start, %x
  %at = getelementptr inbounds i8, ptr %pixels, i32 %index
  store i8 0, ptr %at
  %x.next = add nsw i32 %x, 1
  %w.again = load i32, ptr %m
  %more = icmp slt i32 %x.next, %w.again
  br i1 %more, label %columns, label %latch
latch:
  %w.last = phi i32 [ %w.row, %rows ], [ %w.again, %columns ]
  %y.next = add nsw i32 %y, 1
  %again = icmp slt i32 %y.next, %n
  br i1 %again, label %rows, label %done
done:
  ret void
}

; A store between the first load and the nest may change the bound, so they are two numbers.
;; with apart
;; parameters head: after before
define void @changed_before(ptr %out, ptr %len) {
entry:
  %before = load i32, ptr %len
  store i32 3, ptr %out
  %any = icmp sgt i32 %before, 0
  br i1 %any, label %head, label %done
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add nsw i32 %i, 1
  %after = load i32, ptr %len
  %more = icmp slt i32 %next, %after
  br i1 %more, label %head, label %done
done:
  ret void
}

; for (i = 0; i < n; i++) a[i][j] = a[0][j], over Rust's rows of an address and a length.
;; with no-panic
;; rejected head: data-dependent %length
;; with apart no-panic
;; reasons
;; passes head: check
;; apart head: %a %first, %first %first
;; where: [j] -> { : 0 <= j < 1000 }
;; access body 0 must read %first: [j] -> { [i] -> [0, 0, j] }
;; access body 2 must write %first: [j] -> { [i] -> [i, 0, j] }
define void @rows(ptr %a, i64 %n, i64 %j) {
entry:
  %first = load ptr, ptr %a
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %check, label %done
check:
  %slot = getelementptr inbounds { ptr, i64 }, ptr %a, i64 %i
  %field = getelementptr inbounds i8, ptr %slot, i64 8
  %length = load i64, ptr %field
  %fits = icmp ult i64 %j, %length
  br i1 %fits, label %body, label %panic
body:
  %from = getelementptr inbounds i32, ptr %first, i64 %j
  %value = load i32, ptr %from
  %row = load ptr, ptr %slot
  %to = getelementptr inbounds i32, ptr %row, i64 %j
  store i32 %value, ptr %to
  %next = add nsw i64 %i, 1
  br label %head
panic:
  unreachable
done:
  ret void
}

; The row of the iteration before is not that of the latest load, and a table that is written names
; no rows.
;; with apart
;; access stale 1 may write anything
;; access written 1 may write anything
define void @no_rows(ptr %a, ptr %b, ptr %start, i64 %n) {
entry:
  br label %stale
stale:
  %i = phi i64 [ 0, %entry ], [ %i.next, %stale ]
  %previous = phi ptr [ %start, %entry ], [ %row, %stale ]
  %slot = getelementptr inbounds ptr, ptr %a, i64 %i
  %row = load ptr, ptr %slot
  store i8 1, ptr %previous
  %i.next = add nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %stale, label %written
written:
  %k = phi i64 [ 0, %stale ], [ %k.next, %written ]
  %own = getelementptr inbounds ptr, ptr %b, i64 %k
  %line = load ptr, ptr %own
  store i8 1, ptr %line
  store ptr %line, ptr %b
  %k.next = add nsw i64 %k, 1
  %again = icmp slt i64 %k.next, %n
  br i1 %again, label %written, label %done
done:
  ret void
}

; for (t...) { for (i...) next[i] = cur[i + 1]; swap(cur, next); }
;; access points 0 may read anything
;; access points 0.0 must read %a: { [t, i] -> [i + 1] : t mod 2 = 0 }
;; access points 0.1 must read %b: { [t, i] -> [i + 1] : t mod 2 = 1 }
;; access points 1.0 must write %b: { [t, i] -> [i] : t mod 2 = 0 }
;; access points 1.1 must write %a: { [t, i] -> [i] : t mod 2 = 1 }
define void @swapped(ptr %a, ptr %b, i64 %rounds, i64 %n) {
entry:
  br label %round
round:
  %t = phi i64 [ 0, %entry ], [ %t.next, %latch ]
  %cur = phi ptr [ %a, %entry ], [ %next, %latch ]
  %next = phi ptr [ %b, %entry ], [ %cur, %latch ]
  br label %points
points:
  %i = phi i64 [ 0, %round ], [ %i.next, %points ]
  %i.next = add nsw i64 %i, 1
  %from = getelementptr inbounds i32, ptr %cur, i64 %i.next
  %value = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %next, i64 %i
  store i32 %value, ptr %to
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %points, label %latch
latch:
  %t.next = add nsw i64 %t, 1
  %again = icmp slt i64 %t.next, %rounds
  br i1 %again, label %round, label %done
done:
  ret void
}

; The same with two vectors that were passed by reference, and are swapped as integers.
;; access points 1 may write anything
;; with apart
;; apart points: %u %cur, %u %next, %u %v, %v %cur, %v %next, %v %u
;; access points 0.0 must read %cur: { [t, i] -> [i + 1] : t mod 2 = 0 }
;; access points 0.1 must read %next: { [t, i] -> [i + 1] : t mod 2 = 1 }
;; access points 1.0 must write %next: { [t, i] -> [i] : t mod 2 = 0 }
define void @swapped_in_memory(ptr %u, ptr %v, i64 %rounds, i64 %n) {
entry:
  br label %round
round:
  %t = phi i64 [ 0, %entry ], [ %t.next, %latch ]
  %cur = load ptr, ptr %u
  %next = load ptr, ptr %v
  br label %points
points:
  %i = phi i64 [ 0, %round ], [ %i.next, %points ]
  %i.next = add nsw i64 %i, 1
  %from = getelementptr inbounds i32, ptr %cur, i64 %i.next
  %value = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %next, i64 %i
  store i32 %value, ptr %to
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %points, label %latch
latch:
  %first = ptrtoint ptr %cur to i64
  %second = load i64, ptr %v
  store i64 %second, ptr %u
  store i64 %first, ptr %v
  %t.next = add nsw i64 %t, 1
  %again = icmp slt i64 %t.next, %rounds
  br i1 %again, label %round, label %done
done:
  ret void
}

; for (i...) for (j...) g[i][j] = 0, where the row is loaded again after each store.
;; with apart
;; access columns 0 must write %row: { [i, j] -> [i, j] }
define void @reloaded_row(ptr %g, i64 %n) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %slot = getelementptr inbounds ptr, ptr %g, i64 %i
  %row = load ptr, ptr %slot
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %current = phi ptr [ %row, %rows ], [ %again, %columns ]
  %at = getelementptr inbounds i8, ptr %current, i64 %j
  store i8 0, ptr %at
  %same = getelementptr inbounds ptr, ptr %g, i64 %i
  %again = load ptr, ptr %same
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, %n
  br i1 %more, label %columns, label %latch
latch:
  %i.next = add nsw i64 %i, 1
  %goes_on = icmp slt i64 %i.next, %n
  br i1 %goes_on, label %rows, label %done
done:
  ret void
}

; for (i...) for (j = 0; j < len[i]; j++) assert(j < m); No `m` is above every `j` of the domain.
;; with apart no-panic outer
;; passes rows: columns
;; domain latch: [n] -> { [i] : 0 <= i < n or i = 0 }
define void @check_in_a_black_box(ptr %len, i64 %n, i64 %m) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %at = getelementptr inbounds i8, ptr %len, i64 %i
  %narrow = load i8, ptr %at
  %length = zext i8 %narrow to i64
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %passed ]
  %fits = icmp ult i64 %j, %m
  br i1 %fits, label %passed, label %panic
passed:
  %j.next = add nuw i64 %j, 1
  %more = icmp ult i64 %j.next, %length
  br i1 %more, label %columns, label %latch
latch:
  %i.next = add nsw i64 %i, 1
  %goes_on = icmp slt i64 %i.next, %n
  br i1 %goes_on, label %rows, label %done
panic:
  unreachable
done:
  ret void
}
