;; scop-test 1
; What optimisers make of conditions and divisions.

; i >= 3 && i <= k
;; where: [k] -> { : k >= 0 }
;; domain work: [n, k] -> { [i] : 3 <= i < n and i <= k }
define void @both_non_negative(i32 %n, i32 %k) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %rest = sub nsw i32 %k, %i
  %from = add nsw i32 %i, -3
  %both = or i32 %from, %rest
  %holds = icmp sgt i32 %both, -1
  br i1 %holds, label %work, label %latch
work:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [k] -> { : k >= 0 }
;; domain work: [n, k] -> { [i] : 0 <= i < n and ((i < 3 and i <= k) or (i >= 3 and i > k)) }
define void @signs_differ(i32 %n, i32 %k) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %rest = sub nsw i32 %k, %i
  %from = add nsw i32 %i, -3
  %both = xor i32 %from, %rest
  %holds = icmp slt i32 %both, 0
  br i1 %holds, label %work, label %latch
work:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [k] -> { : k >= 0 }
;; domain work: [n, k] -> { [i] : 0 <= i < n and i < 4 and 0 <= k - i < 4 }
define void @both_small(i32 %n, i32 %k) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %rest = sub nsw i32 %k, %i
  %both = or i32 %i, %rest
  %holds = icmp ult i32 %both, 4
  br i1 %holds, label %work, label %latch
work:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; domain work: [n, k] -> { [i] : 0 <= i < n and i mod 2 = 0 and k mod 2 = 0 }
define void @both_even(i32 %n, i32 %k) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %both = or i32 %i, %k
  %bit = and i32 %both, 1
  %holds = icmp eq i32 %bit, 0
  br i1 %holds, label %work, label %latch
work:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; domain work: [n, k] -> { [i] : 0 <= i < n and i mod 2 = 1 and k mod 2 = 1 }
define void @both_odd(i32 %n, i32 %k) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %bit = and i32 %i, 1
  %both = and i32 %bit, %k
  %holds = icmp ne i32 %both, 0
  br i1 %holds, label %work, label %latch
work:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; A quotient and a test of the remainder.
;; where: [n] -> { : n >= 0 }
;; domain work: [n] -> { [i] : 0 <= 4i < n }
;; simple work
define void @rounded_up(i32 %n) {
entry:
  %whole = ashr i32 %n, 2
  %rest = and i32 %n, 3
  %some = icmp ne i32 %rest, 0
  %one = zext i1 %some to i32
  %count = add nsw i32 %whole, %one
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %holds = icmp slt i32 %i, %count
  br i1 %holds, label %work, label %latch
work:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; k < 0 ? -((3 - k) / 4) : k / 4. Each arm wraps where the other is chosen.
;; with exact, assume
;; where: [k] -> { : -1000 <= k <= 1000 }
;; domain work: [n, k] -> { [i] : 0 <= i < n and 4i <= k + 8 }
define void @rounded_down(i32 %n, i32 %k) {
entry:
  %negative = icmp slt i32 %k, 0
  %flipped = sub i32 3, %k
  %up = lshr i32 %flipped, 2
  %below = sub nsw i32 0, %up
  %above = lshr i32 %k, 2
  %floor = select i1 %negative, i32 %below, i32 %above
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = add nsw i32 %i, -2
  %holds = icmp sle i32 %from, %floor
  br i1 %holds, label %work, label %latch
work:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}
