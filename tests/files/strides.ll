;; scop-test 1
; Tiles, chunks and rows whose size is a parameter.

; for (o = 0; o < n; o += b) for (i = o; i < min(o + b, n); i++)
;; reasons
;; parameters work: b n product quotient
;; instances body n=10 b=4: 3
;; instances work n=10 b=4: 10
;; instances work n=12 b=4: 12
;; instances work n=3 b=7: 3
;; instances work n=-5 b=2: 0
define void @tiles(i32 %n, i32 %b) {
entry:
  %positive = icmp sgt i32 %b, 0
  br i1 %positive, label %head, label %done
head:
  %o = phi i32 [ 0, %entry ], [ %o.next, %inner ]
  %more = icmp slt i32 %o, %n
  br i1 %more, label %body, label %done
body:
  %o.next = add nsw i32 %o, %b
  %full = icmp slt i32 %o.next, %n
  %end = select i1 %full, i32 %o.next, i32 %n
  br label %inner
inner:
  %i = phi i32 [ %o, %body ], [ %i.next, %work ]
  %inside = icmp slt i32 %i, %end
  br i1 %inside, label %work, label %head
work:
  %i.next = add nsw i32 %i, 1
  br label %inner
done:
  ret void
}

; Rust's chunks(k), and a loop over each.
;; reasons
;; instances head len=10 k=4: 3
;; instances head len=8 k=4: 2
;; instances inner len=10 k=4: 10
;; instances inner len=1 k=9: 1
define void @chunks(i64 %len, i64 %k) {
entry:
  %some = icmp ne i64 %len, 0
  %sized = icmp ne i64 %k, 0
  %go = and i1 %some, %sized
  br i1 %go, label %head, label %done
head:
  %left = phi i64 [ %len, %entry ], [ %left.next, %latch ]
  %size = call i64 @llvm.umin.i64(i64 %k, i64 %left)
  br label %inner
inner:
  %j = phi i64 [ 0, %head ], [ %j.next, %inner ]
  %j.next = add nuw i64 %j, 1
  %end = icmp eq i64 %j.next, %size
  br i1 %end, label %latch, label %inner
latch:
  %left.next = sub nuw i64 %left, %size
  %empty = icmp eq i64 %left.next, 0
  br i1 %empty, label %done, label %head
done:
  ret void
}

; a[i * w + j] with its bounds check.
;; reasons
;; instances work h=3 w=5 len=100: 15
;; instances work h=3 w=5 len=15: 15
;; instances panic h=3 w=5 len=15: 0
;; instances work h=3 w=5 len=12: 12
;; instances panic h=3 w=5 len=12: 1
;; instances head h=3 w=5 len=5: 2
;; instances work h=3 w=0 len=0: 0
define void @rows(i64 %h, i64 %w, i64 %len) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %inner ]
  %i.next = add nuw i64 %i, 1
  %row = mul i64 %i, %w
  %more = icmp ult i64 %i, %h
  br i1 %more, label %inner, label %done
inner:
  %j = phi i64 [ 0, %head ], [ %j.next, %work ]
  %inside = icmp ult i64 %j, %w
  br i1 %inside, label %check, label %head
check:
  %index = add i64 %row, %j
  %fits = icmp ult i64 %index, %len
  br i1 %fits, label %work, label %panic
work:
  %j.next = add nuw i64 %j, 1
  br label %inner
panic:
  unreachable
done:
  ret void
}

; Rows that may be longer than the stride overlap, and the test is not affine in any parameters.
;; rejected head: non-affine
define void @overlapping_rows(i32 %h, i32 %w, i32 %m, i32 %len) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %inner ]
  %i.next = add nsw i32 %i, 1
  %row = mul nsw i32 %i, %w
  %more = icmp slt i32 %i, %h
  br i1 %more, label %inner, label %done
inner:
  %j = phi i32 [ 0, %head ], [ %j.next, %check ]
  %inside = icmp slt i32 %j, %m
  br i1 %inside, label %check, label %head
check:
  %index = add nsw i32 %row, %j
  %j.next = add nsw i32 %j, 1
  %fits = icmp slt i32 %index, %len
  br i1 %fits, label %inner, label %done
done:
  ret void
}

declare i64 @llvm.umin.i64(i64, i64)
