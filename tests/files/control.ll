;; scop-test 1
; Exits, back edges and branches.

; if (i == m) break;
;; domain body: [n, m] -> { [i] : 0 <= i < n and (i <= m or m < 0) }
;; domain latch: [n, m] -> { [i] : 0 <= i < n and (i < m or m < 0) }
;; trips head: [n, m] -> { [] -> [m + 1] : 0 <= m < n; [] -> [max(n, 0) + 1] : m < 0 or m >= n }
;; with patch
;; rejected head: several-exits
define void @break(i32 %n, i32 %m) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %stop = icmp eq i32 %i, %m
  br i1 %stop, label %done, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; Odd iterations have a back edge of their own.
;; domain odd: [n] -> { [i] : 0 <= i < n and i mod 2 = 1 }
;; domain even: [n] -> { [i] : 0 <= i < n and i mod 2 = 0 }
define void @two_back_edges(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %from.odd, %odd ], [ %from.even, %even ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %c = trunc i32 %i to i1
  br i1 %c, label %odd, label %even
odd:
  %from.odd = add nsw i32 %i, 1
  br label %head
even:
  %from.even = or disjoint i32 %i, 1
  br label %head
done:
  ret void
}

; The test stands between two halves of the body.
;; domain head: [n] -> { [i] : i = 0 or 0 <= i <= n }
;; domain rest: [n] -> { [i] : 0 <= i < n }
define void @middle_exit(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %rest ]
  call void @tick(i32 %i)
  br label %test
test:
  %stop = icmp sge i32 %i, %n
  br i1 %stop, label %done, label %rest
rest:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; A bounds check is a constraint.
;; where: [n, m] -> { : 0 <= n, m <= 1000 }
;; domain latch: [n, m] -> { [i] : 0 <= i < n and i < m }
;; domain body: [n, m] -> { [i] : 0 <= i < n and i <= m }
define void @bounds_check(i64 %n, i64 %m) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %fits = icmp ult i64 %i, %m
  br i1 %fits, label %latch, label %fail
fail:
  call void @panic()
  unreachable
latch:
  %i.next = add nuw i64 %i, 1
  br label %head
done:
  ret void
}

; A return from the inner loop of a 4 by 4 nest, when 4 * i + j reaches n.
;; regions: 1
;; domain work: [n] -> { [i, j] : 0 <= i, j < 4 and 4i + j < n }
;; domain latch: [n] -> { [i] : 0 <= i < 4 and 4i + 3 < n }
define void @early_return(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %row = shl nsw i32 %i, 2
  br label %inner
inner:
  %j = phi i32 [ 0, %head ], [ %j.next, %work ]
  %place = add nsw i32 %row, %j
  %stop = icmp sge i32 %place, %n
  br i1 %stop, label %early, label %work
early:
  ret void
work:
  %j.next = add nsw i32 %j, 1
  %inside = icmp slt i32 %j.next, 4
  br i1 %inside, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, 4
  br i1 %more, label %head, label %done
done:
  ret void
}

; Case 1 falls through into case 3.
;; domain one: [n] -> { [i] : 0 <= i < n and i mod 4 = 1 }
;; domain three: [n] -> { [i] : 0 <= i < n and i mod 2 = 1 }
;; domain other: [n] -> { [i] : 0 <= i < n and i mod 4 = 2 }
define void @switch(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %rest = srem i32 %i, 4
  switch i32 %rest, label %other [ i32 0, label %latch i32 1, label %one i32 3, label %three ]
one:
  br label %three
three:
  br label %latch
other:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; domain body: [n, m] -> { [i] : 0 <= i < n and i < m }
define void @and_as_select(i32 %n, i32 %m) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %a = icmp slt i32 %i, %n
  %b = icmp slt i32 %i, %m
  %more = select i1 %a, i1 %b, i1 false
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; domain body: [n, m] -> { [i] : 0 <= i < max(n, m) }
define void @or_as_bits(i32 %n, i32 %m) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %a = icmp slt i32 %i, %n
  %b = icmp slt i32 %i, %m
  %more = or i1 %a, %b
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; domain body: [n, m] -> { [i] : 0 <= i < max(n, m) }
;; domain second: [n, m] -> { [i] : i >= 0 and n <= i <= max(n, m, 0) }
define void @or_as_phi(i32 %n, i32 %m) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %a = icmp slt i32 %i, %n
  br i1 %a, label %merge, label %second
second:
  %b = icmp slt i32 %i, %m
  br label %merge
merge:
  %more = phi i1 [ true, %head ], [ %b, %second ]
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; A branch on data costs only the block under it.
;; domain latch: [n] -> { [i] : 0 <= i < n }
;; inexact then: [n] -> { [i] : 0 <= i < n }
define void @data_branch(i32 %n, ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i32, ptr %at
  %c = icmp sgt i32 %x, 3
  br i1 %c, label %then, label %latch
then:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; regions: 1
;; domain work: [n] -> { [i, j] : 0 <= j < i < n }
;; simple work
;; trips inner: { [i] -> [i + 1] }
;; entered inner: [n] -> { [i] : 0 <= i < n }
;; instances work n=8: 28
;; with loop=inner
;; parameters work: i n
;; where: [i, n] -> { : 0 <= i < n }
;; trips inner: [i] -> { [] -> [i + 1] }
define void @triangle(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %inner
inner:
  %j = phi i32 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i32 %j, %i
  br i1 %inside, label %work, label %latch
work:
  %j.next = add nsw i32 %j, 1
  br label %inner
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

declare void @tick(i32)
declare void @panic() noreturn
