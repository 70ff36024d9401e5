;; scop-test 1
; Arrays, subscripts and effects.

; a[j][i] = a[i][j + 1], with rows of 16.
;; where: [n, m] -> { : 1 <= n, m <= 15 }
;; array work %a: 4 { [16] }
;; access work 0 must read %a: { [i, j] -> [i, j + 1] }
;; access work 1 must write %a: { [i, j] -> [j, i] }
;; out-of-bounds work: [n, m] -> { : n = 1 and m = 16 }
define void @typed(i64 %n, i64 %m, ptr %a) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %inner
inner:
  %j = phi i64 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i64 %j, %m
  br i1 %inside, label %work, label %latch
work:
  %right = add nsw i64 %j, 1
  %from = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %right
  %x = load i32, ptr %from
  %to = getelementptr inbounds [16 x i32], ptr %a, i64 %j, i64 %i
  store i32 %x, ptr %to
  %j.next = add nsw i64 %j, 1
  br label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; a[i * m + j]
;; where: [n, m] -> { : 1 <= n, m <= 1000 }
;; array work %a: 8 [m] -> { [m] }
;; access work 0 must write %a: { [i, j] -> [i, j] }
define void @flat(i64 %n, i64 %m, ptr %a) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %inner
inner:
  %j = phi i64 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i64 %j, %m
  br i1 %inside, label %work, label %latch
work:
  %row = mul nsw i64 %i, %m
  %index = add nsw i64 %row, %j
  %at = getelementptr inbounds i64, ptr %a, i64 %index
  store i64 0, ptr %at
  %j.next = add nsw i64 %j, 1
  br label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; A C99 array.
;; where: [n, m] -> { : 1 <= n, m <= 1000 }
;; array work %a: 8 [m] -> { [m] }
;; access work 0 must write %a: { [i, j] -> [i, j] }
define void @variable_length(i64 %n, i64 %m, ptr %a) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %start = mul nsw i64 %i, %m
  %row = getelementptr inbounds i64, ptr %a, i64 %start
  br label %inner
inner:
  %j = phi i64 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i64 %j, %m
  br i1 %inside, label %work, label %latch
work:
  %at = getelementptr inbounds i64, ptr %row, i64 %j
  store i64 0, ptr %at
  %j.next = add nsw i64 %j, 1
  br label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; The same in bytes.
;; where: [n, m] -> { : 1 <= n, m <= 1000 }
;; array work %a: 8 [m] -> { [m] }
;; access work 0 must write %a: { [i, j] -> [i, j] }
define void @bytes(i64 %n, i64 %m, ptr %a) {
entry:
  %pitch = shl nsw i64 %m, 3
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %inner
inner:
  %j = phi i64 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i64 %j, %m
  br i1 %inside, label %work, label %latch
work:
  %row = mul nsw i64 %i, %pitch
  %column = shl nsw i64 %j, 3
  %offset = add nsw i64 %row, %column
  %at = getelementptr inbounds i8, ptr %a, i64 %offset
  store i64 0, ptr %at
  %j.next = add nsw i64 %j, 1
  br label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; One-based subscripts, with -m - 1 written as ~m.
;; where: [n, m] -> { : 1 <= n, m <= 1000 }
;; array work %a: 8 [m] -> { [m] }
;; access work 0 must write %a: { [i, j] -> [i, j] }
define void @one_based(i64 %n, i64 %m, ptr %a) {
entry:
  %back = xor i64 %m, -1
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %inner
inner:
  %j = phi i64 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i64 %j, %m
  br i1 %inside, label %work, label %latch
work:
  %i1 = add nsw i64 %i, 1
  %j1 = add nsw i64 %j, 1
  %row = mul nsw i64 %i1, %m
  %past = add nsw i64 %row, %j1
  %index = add nsw i64 %past, %back
  %at = getelementptr inbounds i64, ptr %a, i64 %index
  store i64 0, ptr %at
  %j.next = add nsw i64 %j, 1
  br label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; a[(i * m + j) * p + 2]
;; where: [n, m, p] -> { : 1 <= n, m <= 1000 and 3 <= p <= 1000 }
;; array work %a: 8 [m, p] -> { [m, p] }
;; access work 0 must write %a: { [i, j] -> [i, j, 2] }
;; out-of-bounds work: [n, m, p] -> { : n = 1 and m = 1 and p = 2 }
define void @cube(i64 %n, i64 %m, i64 %p, ptr %a) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %inner
inner:
  %j = phi i64 [ 0, %body ], [ %j.next, %work ]
  %inside = icmp slt i64 %j, %m
  br i1 %inside, label %work, label %latch
work:
  %plane = mul nsw i64 %i, %m
  %row = add nsw i64 %plane, %j
  %start = mul nsw i64 %row, %p
  %index = add nsw i64 %start, 2
  %at = getelementptr inbounds i64, ptr %a, i64 %index
  store i64 0, ptr %at
  %j.next = add nsw i64 %j, 1
  br label %inner
latch:
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; a[b[i]] may be any element.
;; where: [n] -> { : -1000 <= n <= 1000 }
;; access body 0 must read %b: { [i] -> [i] }
;; access body 1 may write %a: { [i] -> [any] }
define void @indirect(i32 %n, ptr %a, ptr %b) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = getelementptr inbounds i32, ptr %b, i32 %i
  %index = load i32, ptr %from
  %at = getelementptr inbounds i32, ptr %a, i32 %index
  store i32 0, ptr %at
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; An access that is wider than the element touches several.
;; where: [n] -> { : -1000 <= n <= 1000 }
;; array body %a: 4 { [] }
;; access body 0 must read %a: { [i] -> [k] : i <= k <= i + 1 }
;; access body 1 must write %a: { [i] -> [i] }
define void @two_sizes(i32 %n, ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i64, ptr %at, align 4
  store i32 0, ptr %at
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; Fills and copies touch the bytes that they name.
;; where: [n] -> { : -1000 <= n <= 1000 }
;; access body 0 must write %a: { [i] -> [k] : 0 <= k < i }
;; access body 1 must read %b: { [i] -> [k] : i <= k < i + 3 }
;; access body 2 must write %a: { [i] -> [k] : 0 <= k < 3 }
define void @bulk(i64 %n, ptr noalias %a, ptr noalias %b) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 %i, i1 false)
  %from = getelementptr inbounds i8, ptr %b, i64 %i
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 3, i1 false)
  %i.next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

; A call's attributes say what it may touch.
;; where: [n] -> { : -1000 <= n <= 1000 }
;; accesses body: 3
;; access body 0 may read %a: { [i] -> [any] }
;; access body 1 may read anything
;; access body 2 may write anything
define void @calls(i32 %n, ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %x = call i32 @pure(i32 %i)
  %y = call i32 @peek(ptr %a)
  call void @tick(i32 %i)
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @peek(ptr) nounwind willreturn memory(argmem: read)
declare void @tick(i32)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
