;; scop-test 1
; The loops of the trip-count patch, and those on which its set is not what runs.

; if (low <= high) do low += 4; while (low <= high);
;; with exact, patch
;; domain body: [low, high] -> { [i] : i >= 0 and 4i <= high - low }
;; trips body: [low, high] -> { [] -> [floor((high - low) / 4) + 1] }
;; back-edges body: [low, high] -> { [] -> [floor((high - low) / 4)] }
;; never-ends body: { [] : false }
define void @step_of_four(i32 %high, i32 %low) {
entry:
  %enter = icmp sle i32 %low, %high
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ %low, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, 4
  %more = icmp sle i32 %i.next, %high
  br i1 %more, label %body, label %done
done:
  ret void
}

; The exit comes first in the branch, and its test can never hold behind the guard.
;; with exact, patch
;; domain body: [low, high] -> { [i] : i >= 0 and low < high }
;; never-ends body: [low, high] -> { [] : low < high }
;; instances body low=1 high=2: unbounded
;; instances body low=2 high=2: 0
;; with patch closed-form
;; rejected body: no-closed-form
define void @endless(i32 %low, i32 %high) {
entry:
  %enter = icmp sgt i32 %high, %low
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ %high, %entry ], [ %i.next, %body ]
  %i.next = add i32 %i, 1
  %stop = icmp slt i32 %high, %low
  br i1 %stop, label %done, label %body
done:
  ret void
}

; Without a guard, iteration 0 runs whatever n is.
;; domain body: [n] -> { [i] : i = 0 or 0 <= i < n }
;; trips body: [n] -> { [] -> [max(n, 1)] }
;; with patch
;; where: [n] -> { : n >= 1 }
;; domain body: [n] -> { [i] : 0 <= i < n }
define void @unguarded(i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

; A header that exits runs once more than the body.
;; domain head: [n] -> { [i] : i = 0 or 0 <= i <= n }
;; domain body: [n] -> { [i] : 0 <= i < n }
;; trips head: [n] -> { [] -> [max(n, 0) + 1] }
;; rotated head: false
define void @header_exit(i32 %n) {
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
  ret void
}

;; with exact, patch
;; where: [low, high] -> { : 0 <= low, high <= 1000 }
;; domain body: [low, high] -> { [i] : 0 <= i <= high - low }
define void @down_sge(i32 %high, i32 %low) {
entry:
  %enter = icmp sge i32 %high, %low
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ %high, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, -1
  %more = icmp sge i32 %i.next, %low
  br i1 %more, label %body, label %done
done:
  ret void
}

;; with exact, patch
;; where: [low, high] -> { : 0 <= low, high <= 1000 }
;; domain body: [low, high] -> { [i] : 0 <= i < high - low }
define void @down_sgt(i32 %high, i32 %low) {
entry:
  %enter = icmp sgt i32 %high, %low
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ %high, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, -1
  %more = icmp sgt i32 %i.next, %low
  br i1 %more, label %body, label %done
done:
  ret void
}

;; with exact, patch
;; where: [low, high] -> { : 0 <= low, high <= 1000 }
;; domain body: [low, high] -> { [i] : 0 <= i < high - low }
define void @down_ne(i32 %high, i32 %low) {
entry:
  %enter = icmp sgt i32 %high, %low
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ %high, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, -1
  %more = icmp ne i32 %i.next, %low
  br i1 %more, label %body, label %done
done:
  ret void
}

;; with exact, patch
;; where: [low, high] -> { : 0 <= low, high <= 1000 }
;; domain body: [low, high] -> { [i] : 0 <= i < high - low }
define void @down_ugt(i32 %high, i32 %low) {
entry:
  %enter = icmp ugt i32 %high, %low
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ %high, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, -1
  %more = icmp ugt i32 %i.next, %low
  br i1 %more, label %body, label %done
done:
  ret void
}

;; with exact, patch
;; domain body: { [0] }
;; trips body: { [] -> [1] }
define void @constant_condition() {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, 1
  br i1 false, label %body, label %done
done:
  ret void
}

; for (i = 0; i < a[i]; i++)
;; with exact
;; rejected head: data-dependent %bound
;; with patch
;; regions: 0
define void @own_bound(ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %bound = load i32, ptr %at
  %more = icmp slt i32 %i, %bound
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; The count is n * m: computable, but not affine.
;; with patch
;; rejected body: non-affine-count
;; with exact
;; parameters body: m n product
;; instances body n=3 m=5: 15
;; instances body n=3 m=-5: 0
define void @product(i32 %n, i32 %m) {
entry:
  %end = mul nsw i32 %n, %m
  %enter = icmp sgt i32 %end, 0
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %end
  br i1 %more, label %body, label %done
done:
  ret void
}

; ISL may count only a loop with one back edge.
;; with patch
;; rejected head: several-back-edges
;; with exact
;; domain body: [n] -> { [i] : 0 <= 3i < n }
define void @two_back_edges(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ], [ %i.next, %rest ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 3
  %skip = icmp eq i32 %i, 6
  br i1 %skip, label %head, label %rest
rest:
  br label %head
done:
  ret void
}
