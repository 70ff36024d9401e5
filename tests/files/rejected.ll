;; scop-test 1
; Loops that are not exact, and why.

; A search still has a bound.
;; rejected head: data-dependent %x
;; at-most head: [n] -> { [] -> [max(n, 0) + 1] }
define void @search(i32 %n, ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i32, ptr %at
  %found = icmp eq i32 %x, 5
  br i1 %found, label %done, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; The body can overwrite the bound.
;; rejected head: data-dependent %end
define void @bound_overwritten(ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %end = load i32, ptr %a
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %at
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; rejected head: non-affine-recurrence %i
define void @scaling(i32 %n, i32 %factor) {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.next = mul nsw i32 %i, %factor
  br label %head
done:
  ret void
}

;; rejected head: non-affine
define void @square(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %square = mul nsw i32 %i, %i
  %more = icmp slt i32 %square, %n
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; rejected head: non-affine-recurrence
define void @growing_step(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %step = phi i32 [ 1, %entry ], [ %step.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %step.next = add nsw i32 %step, 1
  %i.next = add nsw i32 %i, %step
  br label %head
done:
  ret void
}

;; rejected head: opaque-value %end
define void @called_bound() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %end = call i32 @next()
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; An inner loop on data takes its bound from memory, and is exact in a region of its own.
;; trips inner: [end] -> { [] -> [max(end, 0) + 1] }
;; at-most head: [n] -> { [] -> [max(n, 0) + 1] }
define void @ragged(i32 %n, ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %end = load i32, ptr %at
  br label %inner
inner:
  %j = phi i32 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i32 %j, %end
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

; A hostile loop costs its sibling nothing.
;; rejected second: non-affine-recurrence %k
;; domain body: [n] -> { [i] : 0 <= i < n }
define void @hostile_sibling(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  br label %second
second:
  %k = phi i32 [ 1, %done ], [ %k.next, %second ]
  %k.next = mul nsw i32 %k, %n
  %again = icmp slt i32 %k.next, %n
  br i1 %again, label %second, label %end
end:
  ret void
}

; The cycle can be entered at either block.
;; regions: 0
;; reasons: irreducible
define void @irreducible(i32 %n, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %i = phi i32 [ 0, %entry ], [ %j.next, %right ]
  br label %right
right:
  %j = phi i32 [ 0, %entry ], [ %i, %left ]
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %n
  br i1 %more, label %left, label %done
done:
  ret void
}

;; with budget=1
;; regions: 0
;; reasons: budget
;; with exact
;; domain work: [n] -> { [i, j] : 0 <= i < n and 0 <= 3j <= i - 3 }
define void @starved(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %end = sdiv i32 %i, 3
  br label %inner
inner:
  %j = phi i32 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i32 %j, %end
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

declare i32 @next()

; The inner loop may never end, for all that is known. It is taken to end.
;; domain latch: { [0] }
;; trips head: { [] -> [1] }
define void @may_hang(ptr %a) {
entry:
  br label %head
head:
  br label %inner
inner:
  %j = phi i64 [ 0, %head ], [ %j.next, %inner ]
  %at = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %at
  %j.next = add nsw i64 %j, 1
  %again = icmp sgt i32 %x, 3
  br i1 %again, label %inner, label %latch
latch:
  br i1 false, label %head, label %done
done:
  ret void
}
