;; scop-test 1
; Whether a loop is rotated, and under which condition it is entered.

; n > 1 is another way to say 0 < n / 2.
;; rotated body: true
;; entered body: [n] -> { [] : n > 1 }
;; guarded body: [n] -> { : 0 < floor(n / 2) }
;; unguarded body: [n] -> { : n > 2 }
;; trips body: [n] -> { [] -> [floor(n / 2)] }
;; with loop=body
;; guarded body: [n] -> { : 0 < floor(n / 2) }
define void @half(i32 %n) {
entry:
  %half = sdiv i32 %n, 2
  %enter = icmp sgt i32 %n, 1
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %half
  br i1 %more, label %body, label %done
done:
  ret void
}

; A guard on something else does not guard the test.
;; entered body: [n, m] -> { [] : m > 0 }
;; unguarded body: [n] -> { : n > 0 }
;; trips body: [n] -> { [] -> [max(n, 1)] }
define void @unrelated(i32 %n, i32 %m) {
entry:
  %enter = icmp sgt i32 %m, 0
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

; The inner loop's guard is on the outer counter.
;; rotated head: false
;; rotated inner: true
;; entered inner: [n] -> { [i] : 3 <= i < n }
;; guarded inner: { [i] : i >= 1 }
;; guarded inner: [n] -> { : n >= 4 }
;; unguarded inner: { [i] : i >= 4 }
;; trips inner: { [i] -> [i - 2] }
define void @nested(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %enter = icmp sgt i32 %i, 2
  br i1 %enter, label %inner, label %latch
inner:
  %j = phi i32 [ 2, %body ], [ %j.next, %inner ]
  %j.next = add nsw i32 %j, 1
  %again = icmp ne i32 %j.next, %i
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}
