;; scop-test 1
; Checks that panic: modelled as exits, or assumed to pass.

; for i in 0..n { a[i] }, with the check as an optimiser writes it.
;; domain work: [n, len] -> { [i] : 0 <= i < n and i < len }
;; domain panic: [n, len] -> { [] : len < n }
;; with no-panic
;; invalid work: [n, len] -> { : len < n }
;; where: [n, len] -> { : n <= len }
;; domain work: [n] -> { [i] : 0 <= i < n }
;; domain panic: { [] : false }
define void @indexed(i64 %n, i64 %len) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %work ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %check, label %done
check:
  %past = icmp eq i64 %i, %len
  br i1 %past, label %panic, label %work
work:
  %next = add nuw i64 %i, 1
  br label %head
panic:
  call void @fail()
  unreachable
done:
  ret void
}

; for i in 0..n { for j in 0..n { for k in 0..n { a[(k * n + j) * n + i] } } }
; Where it first panics is not affine, so by default too the check is assumed to pass.
;; reasons
;; instances work n=3 len=27: 27
;; instances work n=0 len=0: 0
;; with no-panic
;; parameters work: len n product product
;; invalid work: [n, len, product_1] -> { : n > 0 and len < product_1 }
;; where: [len, product_1] -> { : product_1 <= len }
;; domain work: [n] -> { [i, j, k] : 0 <= i, j, k < n }
define void @cube(i64 %n, i64 %len) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %outer.latch ]
  br label %middle
middle:
  %j = phi i64 [ 0, %outer ], [ %j.next, %middle.latch ]
  br label %inner
inner:
  %k = phi i64 [ 0, %middle ], [ %k.next, %work ]
  %plane = mul i64 %k, %n
  %row = add i64 %plane, %j
  %start = mul i64 %row, %n
  %index = add i64 %start, %i
  %inside = icmp ult i64 %index, %len
  br i1 %inside, label %work, label %panic
work:
  %k.next = add nuw i64 %k, 1
  %k.end = icmp eq i64 %k.next, %n
  br i1 %k.end, label %middle.latch, label %inner
middle.latch:
  %j.next = add nuw i64 %j, 1
  %j.end = icmp eq i64 %j.next, %n
  br i1 %j.end, label %outer.latch, label %middle
outer.latch:
  %i.next = add nuw i64 %i, 1
  %i.end = icmp eq i64 %i.next, %n
  br i1 %i.end, label %done, label %outer
panic:
  call void @fail()
  unreachable
done:
  ret void
}

; A check that fails in every run cannot be assumed to pass.
;; with exact, no-panic
;; reasons
;; domain work: [len] -> { [i] : 0 <= i < len }
;; domain panic: { [] }
define void @until_it_panics(i32 %len) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %work ]
  %inside = icmp slt i32 %i, %len
  br i1 %inside, label %work, label %panic
work:
  %next = add nsw i32 %i, 1
  br label %head
panic:
  call void @fail()
  unreachable
}

; Nor can one on data.
;; with exact, no-panic
;; rejected head: data-dependent %index
;; at-most head: [n] -> { [] -> [max(n, 0) + 1] }
define void @gather(i32 %n, i32 %len, ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %work ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %check, label %done
check:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %index = load i32, ptr %at
  %inside = icmp ult i32 %index, %len
  br i1 %inside, label %work, label %panic
work:
  %next = add nsw i32 %i, 1
  br label %head
panic:
  call void @fail()
  unreachable
done:
  ret void
}

declare void @fail() noreturn
