;; scop-test 1
; Loops whose bodies cost more than the budget. What their exit tests say is still found.

; Six holes cut the body's domain into 64 disjuncts.
;; with budget=4000
;; reasons
;; trips head: [n] -> { [] -> [n + 1] : n >= 0; [] -> [1] : n < 0 }
;; inexact body: [n] -> { [i] : 0 <= i < n }
;; domain latch: [n] -> { [i] : 0 <= i < n }
define void @holes(i32 %n, i32 %p0, i32 %p1, i32 %p2, i32 %p3, i32 %p4, i32 %p5, ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %test0, label %done
test0:
  %skip0 = icmp eq i32 %i, %p0
  br i1 %skip0, label %latch, label %test1
test1:
  %skip1 = icmp eq i32 %i, %p1
  br i1 %skip1, label %latch, label %test2
test2:
  %skip2 = icmp eq i32 %i, %p2
  br i1 %skip2, label %latch, label %test3
test3:
  %skip3 = icmp eq i32 %i, %p3
  br i1 %skip3, label %latch, label %test4
test4:
  %skip4 = icmp eq i32 %i, %p4
  br i1 %skip4, label %latch, label %test5
test5:
  %skip5 = icmp eq i32 %i, %p5
  br i1 %skip5, label %latch, label %body
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 0, ptr %at
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; No budget would count this one, and the reason says so.
;; with budget=4000
;; rejected head: data-dependent %x
;; at-most head: [n] -> { [] -> [n + 1] : n >= 0; [] -> [1] : n < 0 }
;; with budget=300
;; rejected head: data-dependent %x
define void @search_with_holes(i32 %n, i32 %p0, i32 %p1, i32 %p2, i32 %p3, i32 %p4, i32 %p5, ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %test0, label %done
test0:
  %skip0 = icmp eq i32 %i, %p0
  br i1 %skip0, label %latch, label %test1
test1:
  %skip1 = icmp eq i32 %i, %p1
  br i1 %skip1, label %latch, label %test2
test2:
  %skip2 = icmp eq i32 %i, %p2
  br i1 %skip2, label %latch, label %test3
test3:
  %skip3 = icmp eq i32 %i, %p3
  br i1 %skip3, label %latch, label %test4
test4:
  %skip4 = icmp eq i32 %i, %p4
  br i1 %skip4, label %latch, label %test5
test5:
  %skip5 = icmp eq i32 %i, %p5
  br i1 %skip5, label %latch, label %body
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i32, ptr %at
  %found = icmp eq i32 %x, 0
  br i1 %found, label %done, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}
