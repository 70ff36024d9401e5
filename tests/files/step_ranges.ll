;; scop-test 1
; Ranges whose last element is computed inside the outer loop.

; for i = 1:m, j = 1:2:n
;; where: [n, m] -> { : -1000 <= n, m <= 1000 }
;; regions: 1
;; parameters inner: m n
;; domain inner: [n, m] -> { [i, j] : 0 <= i < m and j >= 0 and 1 + 2j <= n }
define void @odd(i64 %m, i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 1, %entry ], [ %i.next, %latch ]
  %more = icmp sle i64 %i, %m
  br i1 %more, label %body, label %done
body:
  %before = add i64 1, -1
  %empty = icmp sgt i64 1, %n
  br i1 %empty, label %known, label %filled
filled:
  %span = sub i64 %n, 1
  %rest = urem i64 %span, 2
  %reached = sub i64 %n, %rest
  br label %known
known:
  %last = phi i64 [ %before, %body ], [ %reached, %filled ]
  %skip = icmp slt i64 %last, 1
  br i1 %skip, label %latch, label %inner
inner:
  %j = phi i64 [ 1, %known ], [ %j.next, %inner ]
  %j.next = add i64 %j, 2
  %stop = icmp eq i64 %j, %last
  br i1 %stop, label %latch, label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; for i = 1:m, j = n:-2:1
;; where: [n, m] -> { : -1000 <= n, m <= 1000 }
;; regions: 1
;; parameters inner: m n
;; domain inner: [n, m] -> { [i, j] : 0 <= i < m and j >= 0 and n - 2j >= 1 }
define void @descending(i64 %m, i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 1, %entry ], [ %i.next, %latch ]
  %more = icmp sle i64 %i, %m
  br i1 %more, label %body, label %done
body:
  %before = add i64 %n, 1
  %empty = icmp sgt i64 1, %n
  br i1 %empty, label %known, label %filled
filled:
  %span = sub i64 %n, 1
  %rest = urem i64 %span, 2
  %reached = add i64 1, %rest
  br label %known
known:
  %last = phi i64 [ %before, %body ], [ %reached, %filled ]
  %skip = icmp sgt i64 %last, %n
  br i1 %skip, label %latch, label %inner
inner:
  %j = phi i64 [ %n, %known ], [ %j.next, %inner ]
  %j.next = add i64 %j, -2
  %stop = icmp eq i64 %j, %last
  br i1 %stop, label %latch, label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; for i = 1:m, j = i:3:n
;; where: [n, m] -> { : -1000 <= n, m <= 1000 }
;; regions: 1
;; parameters inner: m n
;; domain inner: [n, m] -> { [i, j] : 0 <= i < m and j >= 0 and i + 1 + 3j <= n }
define void @diagonal(i64 %m, i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 1, %entry ], [ %i.next, %latch ]
  %more = icmp sle i64 %i, %m
  br i1 %more, label %body, label %done
body:
  %before = add i64 %i, -1
  %empty = icmp sgt i64 %i, %n
  br i1 %empty, label %known, label %filled
filled:
  %span = sub i64 %n, %i
  %rest = urem i64 %span, 3
  %reached = sub i64 %n, %rest
  br label %known
known:
  %last = phi i64 [ %before, %body ], [ %reached, %filled ]
  %skip = icmp slt i64 %last, %i
  br i1 %skip, label %latch, label %inner
inner:
  %j = phi i64 [ %i, %known ], [ %j.next, %inner ]
  %j.next = add i64 %j, 3
  %stop = icmp eq i64 %j, %last
  br i1 %stop, label %latch, label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}
