;; scop-test 1
; Recurrences whose step depends on the iteration.

;; where: [n] -> { : n <= 20 }
;; domain body: [n] -> { [i] : (i = 0 and n > 1) or (i = 1 and n > 2) or (i = 2 and n > 4) or (i = 3 and n > 8) or (i = 4 and n > 16) }
;; instances body n=1000000: 20
;; with patch
;; rejected head: non-affine-recurrence %i
define void @doubling(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.next = shl nsw i32 %i, 1
  br label %head
done:
  ret void
}

; By 1 up to k, and by 2 from there.
;; where: [n, k] -> { : k >= 0 }
;; domain body: [n, k] -> { [t] : t >= 0 and t < n and (t <= k or 2t - k < n) }
define void @two_speeds(i32 %n, i32 %k) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %slow = icmp slt i32 %i, %k
  %step = select i1 %slow, i32 1, i32 2
  %i.next = add nsw i32 %i, %step
  br label %head
done:
  ret void
}

; What is left shrinks by at most 5.
;; domain body: [n] -> { [t] : 0 <= 5t < n }
;; domain short: [n] -> { [t] : t >= 0 and 0 < n - 5t < 5 }
define void @chunks(i32 %n) {
entry:
  br label %head
head:
  %left = phi i32 [ %n, %entry ], [ %left.next, %latch ]
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %body, label %done
body:
  %few = icmp slt i32 %left, 5
  br i1 %few, label %short, label %latch
short:
  br label %latch
latch:
  %size = phi i32 [ 5, %body ], [ %left, %short ]
  %left.next = sub nsw i32 %left, %size
  br label %head
done:
  ret void
}

; Rust's flat_map: the column runs from 1 to 4, and the row follows it.
;; domain latch: [n] -> { [t] : t >= 0 and (t <= 2 or t <= 4n - 2) }
;; domain row: [n] -> { [t] : t >= 0 and t mod 4 = 3 and (t = 3 or t < 4n) }
define void @flattened(i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 1, %entry ], [ %i.next, %latch ]
  %j = phi i64 [ 1, %entry ], [ %j.next, %latch ]
  %inside = icmp ult i64 %j, 4
  br i1 %inside, label %latch, label %row
row:
  %i.more = add nuw i64 %i, 1
  %more = icmp ult i64 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %from = phi i64 [ %j, %head ], [ 0, %row ]
  %i.next = phi i64 [ %i, %head ], [ %i.more, %row ]
  %j.next = add nuw nsw i64 %from, 1
  br label %head
done:
  ret void
}

; A counter of the iterations from k on bounds a later loop.
;; where: [n, k] -> { : 0 <= k <= n }
;; domain work: [n, k] -> { [j] : 0 <= j < n - k }
define void @tally(i32 %n, i32 %k) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %count = phi i32 [ 0, %entry ], [ %count.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %second
body:
  %late = icmp sge i32 %i, %k
  %one = zext i1 %late to i32
  %count.next = add nsw i32 %count, %one
  %i.next = add nsw i32 %i, 1
  br label %head
second:
  %j = phi i32 [ 0, %head ], [ %j.next, %work ]
  %again = icmp slt i32 %j, %count
  br i1 %again, label %work, label %done
work:
  %j.next = add nsw i32 %j, 1
  br label %second
done:
  ret void
}

; The negation in the step of `..=` is no toggle. A wrong first guess would not fit this budget.
;; with budget=4000
;; domain body: [n, k] -> { [i] : 0 <= i <= n and i < k }
define void @negated_step(i64 %n, i64 %k) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %found = icmp eq i64 %i, %k
  br i1 %found, label %done, label %body
body:
  %last = icmp uge i64 %i, %n
  %more = xor i1 %last, true
  %step = zext i1 %more to i64
  %i.next = add nuw i64 %i, %step
  br i1 %last, label %done, label %head
done:
  ret void
}

; The count of a halved parameter is its logarithm.
;; rejected head: non-affine-recurrence %x
define void @halving(i32 %n) {
entry:
  br label %head
head:
  %x = phi i32 [ %n, %entry ], [ %half, %head ]
  %half = lshr i32 %x, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %head, label %done
done:
  ret void
}
