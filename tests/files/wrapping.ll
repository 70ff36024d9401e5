;; scop-test 1
; Arithmetic that wraps, and flags that only make poison.

; The index of a ring of 256.
;; domain body: [n, m] -> { [i] : 0 <= i < (m - n) mod 256 }
define void @ring(i8 %n, i8 %m) {
entry:
  br label %head
head:
  %i = phi i8 [ %n, %entry ], [ %i.next, %body ]
  %more = icmp ne i8 %i, %m
  br i1 %more, label %body, label %done
body:
  %i.next = add i8 %i, 1
  br label %head
done:
  ret void
}

; 3 * 171 is 1 modulo 256.
;; domain body: [n] -> { [i] : 0 <= i < (171n) mod 256 }
define void @odd_stride(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp ne i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.next = add i8 %i, 3
  br label %head
done:
  ret void
}

; An even stride never meets an odd end.
;; never-ends head: [n] -> { [] : n mod 2 = 1 }
;; domain body: [n] -> { [i] : i >= 0 and (n mod 2 = 1 or 2i < n mod 256) }
define void @even_stride(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp ne i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.next = add i8 %i, 2
  br label %head
done:
  ret void
}

; do … while (--n) makes a full turn from 0.
;; trips body: [n] -> { [] -> [(n - 1) mod 256 + 1] }
define void @full_turn(i8 %n) {
entry:
  br label %body
body:
  %i = phi i8 [ %n, %entry ], [ %i.next, %body ]
  %i.next = add i8 %i, -1
  %more = icmp ne i8 %i.next, 0
  br i1 %more, label %body, label %done
done:
  ret void
}

; A byte never reaches 256.
;; domain body: [n] -> { [i] : i >= 0 and (i < n or n > 255) }
define void @byte_against_int(i32 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %i.next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp slt i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  %i.next = add i8 %i, 1
  br label %head
done:
  ret void
}

; i <= n holds for ever when n is the greatest number.
;; never-ends head: [n] -> { [] : n = 2147483647 }
;; domain body: [n] -> { [i] : i >= 0 and (i <= n or n = 2147483647) }
;; with assume
;; invalid head: [n] -> { : n = 2147483647 }
;; where: [n] -> { : n < 2147483647 }
;; domain body: [n] -> { [i] : 0 <= i <= n }
define void @up_to_the_greatest(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp sle i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.next = add i32 %i, 1
  br label %head
done:
  ret void
}

; One unsigned comparison tests both ends.
;; where: [n, m] -> { : -1000 <= n, m <= 1000 }
;; domain then: [n, m] -> { [i] : 0 <= i < n and m <= i < m + 5 }
define void @range_test(i32 %n, i32 %m) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %offset = sub i32 %i, %m
  %c = icmp ult i32 %offset, 5
  br i1 %c, label %then, label %latch
then:
  br label %latch
latch:
  %i.next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; A flag on a value that decides nothing says nothing: the sum overflows from i = 28.
;; domain then: { [i] : 11 <= i < 20 }
;; domain body: { [i] : 0 <= i < 60 }
define void @harmless_poison() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i8 %i, 60
  br i1 %more, label %body, label %done
body:
  %sum = add nsw i8 %i, 100
  %large = icmp sgt i8 %sum, 110
  %early = icmp slt i8 %i, 20
  %c = select i1 %early, i1 %large, i1 false
  br i1 %c, label %then, label %latch
then:
  br label %latch
latch:
  %i.next = add nsw i8 %i, 1
  br label %head
done:
  ret void
}

; A flag in a high bit is no wrap, and is not assumed to be clear.
;; with exact, assume
;; domain head: [flag] -> { [i] : 0 <= i < 8 and flag > 0 }
define void @high_flag(i48 %x) {
entry:
  %flag = and i48 %x, 1099511627776
  %clear = icmp eq i48 %flag, 0
  br i1 %clear, label %done, label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %head ]
  %i.next = add nsw i64 %i, 1
  %more = icmp slt i64 %i.next, 8
  br i1 %more, label %head, label %done
done:
  ret void
}
