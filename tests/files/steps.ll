;; scop-test 1
; Steps that are known only at run time.

; Julia's a:s:b, once its last element is known. Nothing promises that i does not wrap.
;; with exact, assume
;; reasons
;; parameters head: first last s product quotient
;; instances head first=1 s=2 last=9: 5
;; instances head first=9 s=-4 last=-7: 5
;; instances head first=3 s=-1 last=3: 1
;; instances head first=3 s=5 last=2: 0
;; invalid head: [first, last, s] -> { : s = 0 and first = last }
;; invalid head: [first, last, s, quotient, product] -> { : first = 1 and last = 8 and s = 2 and quotient = 3 and product = 6 }
define void @step_range(i64 %first, i64 %s, i64 %last) {
entry:
  %up = icmp sgt i64 %s, 0
  %rises = icmp sgt i64 %last, %first
  %against = xor i1 %up, %rises
  %several = icmp ne i64 %last, %first
  %empty = and i1 %several, %against
  br i1 %empty, label %done, label %head
head:
  %i = phi i64 [ %first, %entry ], [ %i.next, %head ]
  %i.next = add i64 %i, %s
  %stop = icmp eq i64 %i, %last
  br i1 %stop, label %done, label %head
done:
  ret void
}

; for (unsigned i = 0; i != n * s; i += s) runs n times, unless it stands still.
;; reasons
;; instances body n=7 s=3: 7
;; instances body n=0 s=3: 0
;; invalid head: [s] -> { : s = 0 }
define void @multiple(i32 %n, i32 %s) {
entry:
  %end = mul i32 %n, %s
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp ne i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add i32 %i, %s
  br label %head
done:
  ret void
}

; With a second limit, the counter may well step over the first.
;; reasons
;; instances body n=7 s=3: 10
;; instances body n=6 s=3: 2
define void @steps_over(i32 %n, i32 %s) {
entry:
  %positive = icmp sgt i32 %s, 0
  br i1 %positive, label %head, label %done
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %other = icmp ne i32 %i, %n
  %small = icmp slt i32 %i, 30
  %more = and i1 %other, %small
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, %s
  br label %head
done:
  ret void
}

; for (size_t i = 0; i + s <= n; i += s), rotated. The stride may be 0, and i lags behind i + s.
;; reasons
;; instances head n=10 s=3: 3
;; where: [s, n, quotient, quotient_1] -> { : 0 < s <= n <= 1000 and quotient <= 1000 < quotient_1 }
;; access head 0 must write %a: { [i] -> [i, 0] }
define void @whole_strides(ptr %a, i64 %n, i64 %s) {
entry:
  %none = icmp ugt i64 %s, %n
  br i1 %none, label %done, label %head
head:
  %i = phi i64 [ 0, %entry ], [ %end, %head ]
  %end = phi i64 [ %s, %entry ], [ %end.next, %head ]
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %end.next = add i64 %end, %s
  %stop = icmp ugt i64 %end.next, %n
  br i1 %stop, label %done, label %head
done:
  ret void
}

; while (left > 0) { k = min(left, b); for (j = 0; j < k; j++) p[j] = 0; p += k; left -= k; }
;; reasons
;; instances head n=10 b=4: 4
;; instances head n=8 b=4: 3
;; instances head n=-3 b=4: 1
;; instances work n=10 b=4: 10
;; invalid head: [b] -> { : b <= 0 }
;; where: [b] -> { : b > 0 }
;; access work 0 must write %a: { [i, j] -> [i, j] }
define void @chunks_tested_at_the_top(ptr %a, i32 %n, i32 %b) {
entry:
  br label %head
head:
  %left = phi i32 [ %n, %entry ], [ %left.next, %latch ]
  %p = phi ptr [ %a, %entry ], [ %p.next, %latch ]
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %body, label %done
body:
  %short = icmp slt i32 %left, %b
  %k = select i1 %short, i32 %left, i32 %b
  br label %inner
inner:
  %j = phi i32 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i32 %j, %k
  br i1 %inside, label %work, label %latch
work:
  %at = getelementptr inbounds i32, ptr %p, i32 %j
  store i32 0, ptr %at
  %j.next = add nsw i32 %j, 1
  br label %inner
latch:
  %wide = sext i32 %k to i64
  %p.next = getelementptr inbounds i32, ptr %p, i64 %wide
  %left.next = sub nsw i32 %left, %k
  br label %head
done:
  ret void
}

; The same while left != 0. The size need not divide the total.
;; reasons
;; instances head n=10 b=4: 4
;; instances body n=10 b=4: 3
define void @until_none_is_left(i64 %n, i64 %b) {
entry:
  %sized = icmp ne i64 %b, 0
  br i1 %sized, label %head, label %done
head:
  %left = phi i64 [ %n, %entry ], [ %left.next, %body ]
  %more = icmp ne i64 %left, 0
  br i1 %more, label %body, label %done
body:
  %k = call i64 @llvm.umin.i64(i64 %left, i64 %b)
  %left.next = sub i64 %left, %k
  br label %head
done:
  ret void
}

; Rust's zip of two chunks(w): each row has min(w, m - w * i, n - w * i) elements.
;; reasons
;; instances inner rows=3 w=4 m=10 n=11: 10
;; instances inner rows=2 w=4 m=10 n=7: 7
define void @zipped_chunks(ptr %a, i64 %rows, i64 %w, i64 %m, i64 %n) {
entry:
  %some = icmp ne i64 %rows, 0
  %sized = icmp ne i64 %w, 0
  %go = and i1 %some, %sized
  br i1 %go, label %head, label %done
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %first = mul i64 %i, %w
  %m.left = sub nuw i64 %m, %first
  %n.left = sub nuw i64 %n, %first
  %own = call i64 @llvm.umin.i64(i64 %w, i64 %m.left)
  %length = call i64 @llvm.umin.i64(i64 %own, i64 %n.left)
  %empty = icmp eq i64 %length, 0
  br i1 %empty, label %latch, label %inner
inner:
  %j = phi i64 [ 0, %head ], [ %j.next, %inner ]
  %j.next = add nuw i64 %j, 1
  %full = icmp eq i64 %j.next, %length
  br i1 %full, label %latch, label %inner
latch:
  %i.next = add nuw i64 %i, 1
  %stop = icmp eq i64 %i.next, %rows
  br i1 %stop, label %done, label %head
done:
  ret void
}

; Rust's chunks_mut(w).skip(1): a skip of w elements the first time, and of none after that.
;; reasons
;; instances inner len=14 w=4: 10
;; instances inner len=4 w=4: 0
;; instances inner len=12 w=4: 8
define void @rows_skipped(ptr %a, i64 %len, i64 %w) {
entry:
  %sized = icmp ne i64 %w, 0
  br i1 %sized, label %head, label %done
head:
  %p = phi ptr [ %a, %entry ], [ %p.next, %latch ]
  %left = phi i64 [ %len, %entry ], [ %left.next, %latch ]
  %skip = phi i64 [ %w, %entry ], [ 0, %latch ]
  %more = icmp ult i64 %skip, %left
  br i1 %more, label %body, label %done
body:
  %row = getelementptr inbounds nuw i8, ptr %p, i64 %skip
  %rest = sub nuw i64 %left, %skip
  %size = call i64 @llvm.umin.i64(i64 %rest, i64 %w)
  br label %inner
inner:
  %j = phi i64 [ 0, %body ], [ %j.next, %inner ]
  %at = getelementptr inbounds nuw i8, ptr %row, i64 %j
  store i8 0, ptr %at
  %j.next = add nuw i64 %j, 1
  %inside = icmp ult i64 %j.next, %size
  br i1 %inside, label %inner, label %latch
latch:
  %p.next = getelementptr inbounds nuw i8, ptr %row, i64 %size
  %left.next = sub nuw i64 %rest, %size
  br label %head
done:
  ret void
}

; The start of a strided counter is no column: it may lie many strides into the array.
;; reasons
;; instances head first=9 s=2 n=14: 3
;; parameters head: first n s product quotient quotient
define void @late_start(ptr %a, i32 %first, i32 %s, i32 %n) {
entry:
  %positive = icmp sgt i32 %s, 0
  br i1 %positive, label %head, label %done
head:
  %i = phi i32 [ %first, %entry ], [ %i.next, %head ]
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 0, ptr %at
  %i.next = add nsw i32 %i, %s
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; A vectoriser's check that two rows of 4 bytes do not overlap. Each matrix has its own pitch.
;; reasons
;; with apart
;; instances apart a=1000 b=2000 p=8 q=-16: 3
;; invalid apart: [a, b] -> { : a = b }
define void @checked_rows(ptr %a, ptr %b, i64 %p, i64 %q) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %a.first = mul i64 %i, %p
  %b.first = mul i64 %i, %q
  %a.row = getelementptr i8, ptr %a, i64 %a.first
  %b.row = getelementptr i8, ptr %b, i64 %b.first
  %a.end = getelementptr i8, ptr %a.row, i64 4
  %b.end = getelementptr i8, ptr %b.row, i64 4
  %a.below = icmp ult ptr %a.row, %b.end
  %b.below = icmp ult ptr %b.row, %a.end
  %conflict = and i1 %a.below, %b.below
  br i1 %conflict, label %latch, label %apart
apart:
  br label %latch
latch:
  %i.next = add nuw i64 %i, 1
  %stop = icmp eq i64 %i.next, 3
  br i1 %stop, label %done, label %head
done:
  ret void
}

; Rows of 1 << k elements. An optimiser leaves out the guard, since that is at least 1.
;; reasons
;; trips inner: [size] -> { [i] -> [size] }
;; never-ends inner: { [i] : false }
;; where: [size] -> { : size <= 1000000 }
;; access inner 0 must write %a: { [i, j] -> [i, j] }
define void @shifted_rows(ptr %a, i64 %k) {
entry:
  %size = shl nuw i64 1, %k
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %first = shl nuw i64 %i, %k
  %row = getelementptr inbounds nuw i8, ptr %a, i64 %first
  br label %inner
inner:
  %j = phi i64 [ 0, %head ], [ %j.next, %inner ]
  %at = getelementptr inbounds nuw i8, ptr %row, i64 %j
  store i8 0, ptr %at
  %j.next = add nuw i64 %j, 1
  %full = icmp eq i64 %j.next, %size
  br i1 %full, label %latch, label %inner
latch:
  %i.next = add nuw i64 %i, 1
  %stop = icmp eq i64 %i.next, 3
  br i1 %stop, label %done, label %head
done:
  ret void
}

declare i64 @llvm.umin.i64(i64, i64)
