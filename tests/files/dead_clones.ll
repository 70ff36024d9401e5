;; scop-test 1
; Unswitching has left a clone for n = 0, behind a guard that n is not 0. The other clone's check is
; assumed to pass, which is not why the first never runs.
;; with no-panic
;; where: [n, len] -> { : n <= len }
;; reasons
;; domain dead: { [i] : false }
;; domain live: [n] -> { [i] : 0 <= i < n }
define void @unswitched(i32 %n, i32 %len) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %choose, label %done
choose:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %dead, label %live
dead:
  %k = phi i32 [ 0, %choose ], [ %k.next, %dead ]
  %k.next = add nuw i32 %k, 1
  %again = icmp ult i32 %k.next, %len
  br i1 %again, label %dead, label %done
live:
  %i = phi i32 [ 0, %choose ], [ %i.next, %latch ]
  %within = icmp ult i32 %i, %len
  br i1 %within, label %latch, label %panic
latch:
  %i.next = add nuw i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %live, label %done
panic:
  unreachable
done:
  ret void
}
