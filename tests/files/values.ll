;; scop-test 1
; Bounds and conditions that are piecewise affine.

; A quotient rounds toward zero.
;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and 3i + 3 <= -n }
define void @signed_quotient(i32 %n) {
entry:
  %end = sdiv i32 %n, -3
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and ((n >= 0 and i < 3 + (n mod 4)) or (n < 0 and i < 3 - ((-n) mod 4))) }
define void @signed_remainder(i32 %n) {
entry:
  %rest = srem i32 %n, 4
  %end = add nsw i32 %rest, 3
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : 0 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and i < n mod 5 }
define void @unsigned_remainder(i32 %n) {
entry:
  %end = urem i32 %n, 5
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; An arithmetic shift rounds down.
;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and i < floor(n / 4) + 2 }
define void @shift(i32 %n) {
entry:
  %part = ashr i32 %n, 2
  %end = add nsw i32 %part, 2
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and i < n mod 8 }
define void @low_mask(i32 %n) {
entry:
  %end = and i32 %n, 7
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and i < 4 * floor(n / 4) }
define void @high_mask(i32 %n) {
entry:
  %end = and i32 %n, -4
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and i < -n - 1 }
define void @complement(i32 %n) {
entry:
  %end = xor i32 %n, -1
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and i <= 2n }
define void @disjoint_or(i32 %n) {
entry:
  %even = shl nsw i32 %n, 1
  %end = or disjoint i32 %even, 1
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and i < n }
define void @frozen(i32 %n) {
entry:
  %end = freeze i32 %n
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n, m] -> { : -1000 <= n, m <= 1000 }
;; domain body: [n, m] -> { [i] : i >= 0 and i < m and (i < n or i < 2) }
define void @clamped(i32 %n, i32 %m) {
entry:
  %low = call i32 @llvm.smax.i32(i32 %n, i32 2)
  %end = call i32 @llvm.smin.i32(i32 %low, i32 %m)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and (i < n or i < -n) }
define void @absolute(i32 %n) {
entry:
  %end = call i32 @llvm.abs.i32(i32 %n, i1 true)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n, m] -> { : 0 <= n, m <= 1000 }
;; domain body: [n, m] -> { [i] : i >= 0 and i < n - m }
define void @saturating(i32 %n, i32 %m) {
entry:
  %end = call i32 @llvm.usub.sat.i32(i32 %n, i32 %m)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n, m] -> { : -1000 <= n, m <= 1000 }
;; domain body: [n, m] -> { [i] : i >= 0 and ((n = m and i < 1) or (n > m and i < 2)) }
define void @three_way(i32 %n, i32 %m) {
entry:
  %order = call i32 @llvm.scmp.i32.i32(i32 %n, i32 %m)
  %end = add nsw i32 %order, 1
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and i < (n + 128) mod 256 - 128 }
define void @narrowed(i32 %n) {
entry:
  %byte = trunc i32 %n to i8
  %end = sext i8 %byte to i32
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

;; where: [n] -> { : -1000 <= n <= 1000 }
;; domain body: [n] -> { [i] : i >= 0 and i < n + 1267650600228229401496703205376 }
define void @wide(i128 %n) {
entry:
  %end = add nsw i128 %n, 1267650600228229401496703205376
  br label %head
head:
  %i = phi i128 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i128 %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i128 %i, 1
  br label %head
done:
  ret void
}

; The loop ends when the sum reports an overflow.
;; domain head: { [i] : 0 <= i <= 8 }
define void @overflow_bit() {
entry:
  br label %head
head:
  %i = phi i8 [ 40, %entry ], [ %i.next, %head ]
  %both = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %i, i8 10)
  %i.next = extractvalue { i8, i1 } %both, 0
  %stop = extractvalue { i8, i1 } %both, 1
  br i1 %stop, label %done, label %head
done:
  ret void
}

; for (p = a; p < a + n; p++)
;; where: [n] -> { : 0 <= n <= 1000 }
;; domain body: [n] -> { [i] : 0 <= i < n }
define void @pointer(ptr %a, i64 %n) {
entry:
  %end = getelementptr inbounds i32, ptr %a, i64 %n
  br label %head
head:
  %i = phi ptr [ %a, %entry ], [ %i.next, %body ]
  %more = icmp ult ptr %i, %end
  br i1 %more, label %body, label %done
body:
  %i.next = getelementptr inbounds i32, ptr %i, i64 1
  br label %head
done:
  ret void
}

; The second loop counts down from where the first one stopped.
;; where: [n] -> { : -1000 <= n <= 1000 }
;; regions: 1
;; domain back: [n] -> { [k] : n > 0 and 0 <= k < 3 * ceil(n / 3) }
define void @siblings(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, 3
  br label %head
done:
  br label %second
second:
  %k = phi i32 [ %i, %done ], [ %k.next, %back ]
  %left = icmp sgt i32 %k, 0
  br i1 %left, label %back, label %end
back:
  %k.next = add nsw i32 %k, -1
  br label %second
end:
  ret void
}

;; domain then: [n] -> { [i] : 1 <= i < n }
define void @first_iteration(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %c = xor i1 %first, true
  br i1 %c, label %then, label %latch
then:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; Rust's low..=high, whose last step is 0.
;; domain body: [low, high] -> { [i] : 0 <= i <= high - low }
define void @inclusive(i32 %low, i32 %high) {
entry:
  %enter = icmp sle i32 %low, %high
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ %low, %entry ], [ %i.next, %body ]
  %below = icmp slt i32 %i, %high
  %step = zext i1 %below to i32
  %i.next = add nsw i32 %i, %step
  %within = icmp sle i32 %i.next, %high
  %more = select i1 %below, i1 %within, i1 false
  br i1 %more, label %body, label %done
done:
  ret void
}

; A phi chooses the bound.
;; domain work: [n, m] -> { [i, j] : 0 <= i < n and j >= 0 and ((i < 2 and j < m) or (i >= 2 and j < i)) }
define void @chosen_bound(i32 %n, i32 %m) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %early = icmp slt i32 %i, 2
  br i1 %early, label %fixed, label %known
fixed:
  br label %known
known:
  %end = phi i32 [ %m, %fixed ], [ %i, %body ]
  br label %inner
inner:
  %j = phi i32 [ 0, %known ], [ %j.next, %work ]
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

; The call is on a path that cannot run.
;; domain work: [n, m] -> { [i, j] : 0 <= i < n and 0 <= j < m }
define void @dead_path(i32 %n, i32 %m) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %never = icmp slt i32 %i, 0
  br i1 %never, label %dead, label %known
dead:
  %unknown = call i32 @next()
  br label %known
known:
  %end = phi i32 [ %unknown, %dead ], [ %m, %body ]
  br label %inner
inner:
  %j = phi i32 [ 0, %known ], [ %j.next, %work ]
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

;; context head: [n] -> { : 1 <= n < 100 }
;; trips head: [n] -> { [] -> [n + 1] }
define void @ranged(i32 range(i32 1, 100) %n) {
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

;; guarded head: [n] -> { : n > 4 }
define void @assumed(i32 %n) {
entry:
  %large = icmp sgt i32 %n, 4
  call void @llvm.assume(i1 %large)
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

; A stride that is a parameter.
;; instances body n=10 m=3: 4
;; instances body n=9 m=3: 3
;; instances body n=0 m=3: 0
define void @stride(i32 %n, i32 %m) {
entry:
  %positive = icmp sgt i32 %m, 0
  br i1 %positive, label %head, label %done
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.next = add nsw i32 %i, %m
  br label %head
done:
  ret void
}

declare i32 @next()
declare void @llvm.assume(i1)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.abs.i32(i32, i1)
declare i32 @llvm.usub.sat.i32(i32, i32)
declare i32 @llvm.scmp.i32.i32(i32, i32)
declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)

; An assumption about a value that is no parameter leaves the context of the others alone.
;; parameters body: n
;; context body: [n] -> { : -128 <= n <= 127 }
define void @assumed_elsewhere(i8 %other, i8 %n) {
entry:
  %known = icmp sge i8 %other, 0
  call void @llvm.assume(i1 %known)
  br label %body
body:
  %i = phi i8 [ 0, %entry ], [ %i.next, %body ]
  %i.next = add nsw i8 %i, 1
  %more = icmp slt i8 %i.next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}
