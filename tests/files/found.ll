;; scop-test 1
; Programs of the random checker that once failed.

; ISL wrote one local variable over another, which then depended on itself.
;; with loop=head2
;; regions: 1
;; reasons
define i32 @overlapping_locals(i7 %n, i7 %m, i7 %p, ptr %a, ptr %b) {
entry0:
  %t1 = mul i7 %n, -2
  %t2 = sext i7 %n to i64
  %t3 = getelementptr i32, ptr %a, i64 %t2
  %t4 = ptrtoint ptr %t3 to i64
  %t5 = ptrtoint ptr %a to i64
  %t6 = sub i64 %t4, %t5
  %t7 = ashr exact i64 %t6, 2
  %t8 = trunc i64 %t7 to i7
  %t9 = icmp sgt i7 %t8, %t1
  br i1 %t9, label %head2, label %exit5
head2:
  %i.13 = phi i7 [ %t8, %entry0 ], [ %t42, %join9 ]
  %t14 = icmp eq i7 4, %i.13
  br i1 %t14, label %then6, label %join7
then6:
  %t15 = sext i7 %i.13 to i8
  %t16 = add i7 %p, 2
  %t17 = sext i7 %t16 to i8
  %t18 = sext i7 %n to i8
  %t19 = zext i7 %i.13 to i8
  %t20 = sext i7 %n to i8
  %t21 = mul i8 %t19, %t20
  %t22 = add i8 %t21, %t17
  %t23 = mul i8 %t22, %t18
  %t24 = add i8 %t23, %t15
  %t25 = zext i8 %t24 to i64
  %t26 = getelementptr i32, ptr %a, i64 %t25
  %t27 = zext i7 5 to i64
  %t28 = mul i64 %t27, 4
  %t29 = sext i7 %i.13 to i8
  call void @llvm.memset.p0.i64(ptr %t26, i8 %t29, i64 %t28, i1 false)
  br label %join7
join7:
  %t30 = sext i7 %i.13 to i8
  %t31 = sext i8 %t30 to i64
  %t32 = getelementptr i32, ptr %b, i64 %t31
  %t33 = load i32, ptr %t32, align 1
  %t34 = trunc i32 %t33 to i7
  %t35 = and i7 %t34, 7
  %t36 = icmp ugt i7 %t35, 3
  br i1 %t36, label %set8, label %join9
set8:
  br label %join9
join9:
  %t42 = add i7 %i.13, -4
  %t43 = icmp sgt i7 %t42, %t1
  br i1 %t43, label %head2, label %exit5
exit5:
  %sum.44 = phi i32 [ 5, %entry0 ], [ 5, %join9 ]
  %x.45 = phi i7 [ %t1, %entry0 ], [ %t1, %join9 ]
  %x.46 = phi i7 [ %t8, %entry0 ], [ %t8, %join9 ]
  %t48 = zext i7 %x.45 to i16
  %t49 = add i7 %n, 5
  %t50 = sext i7 %t49 to i64
  %t51 = getelementptr i64, ptr %a, i64 %t50
  %t52 = load i64, ptr %t51, align 1
  %t53 = trunc i64 %t52 to i32
  %t54 = and i32 %t53, 7
  %t55 = trunc i32 %t54 to i7
  %t56 = sext i7 %t55 to i8
  %t57 = zext i7 %n to i8
  %t58 = xor i7 %x.46, 1
  %t59 = zext i7 %t58 to i8
  %t60 = zext i7 %n to i8
  %t61 = mul i8 %t59, %t60
  %t62 = add i8 %t61, 1
  %t63 = mul i8 %t62, %t57
  %t64 = add i8 %t63, %t56
  %t65 = zext i8 %t64 to i64
  %t66 = getelementptr i16, ptr %b, i64 %t65
  store i16 %t48, ptr %t66, align 1
  br label %end1
end1:
  ret i32 %sum.44
}
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; The inner loop has no count, but is never reached.
;; reasons
;; domain inner: { [i, j] : false }
define void @never_reached(i8 %n, ptr %a) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %half = sdiv i8 %i, 2
  switch i8 %half, label %inner [ i8 0, label %done ]
inner:
  %x = load volatile i8, ptr %a
  %again = icmp slt i8 %x, %n
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add nsw i8 %i, 2
  %more = icmp sle i8 %i.next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; Rust's test for a valid char. ISL took a minute over its four divisions.
;; rejected head: too-complex %flipped
define void @many_divisions(i32 %from, i32 %to) {
entry:
  br label %head
head:
  %c = phi i32 [ %from, %entry ], [ %c.next, %body ]
  %end = icmp eq i32 %c, %to
  br i1 %end, label %done, label %body
body:
  %c.next = add i32 %c, 1
  %flipped = xor i32 %c, 55296
  %moved = add i32 %flipped, -1114112
  %invalid = icmp ult i32 %moved, -1112064
  br i1 %invalid, label %head, label %done
done:
  ret void
}
