; Where %b + 4 * %n wraps, the outer loop never ends, and the sum has no last update.
define i32 @nest(i64 %n, i64 %m, i64 %p, ptr %a, ptr noalias %b) {
entry0:
  %t1 = getelementptr i32, ptr %b, i64 0
  %t2 = getelementptr inbounds i32, ptr %b, i64 %n
  %t3 = icmp samesign ult ptr %t1, %t2
  br i1 %t3, label %head2, label %exit5
head2:
  %sum.4 = phi i32 [ 5, %entry0 ], [ %sum.41, %exit9 ]
  %i.5 = phi ptr [ %t1, %entry0 ], [ %t44, %exit9 ]
  %t6 = icmp slt i64 0, %m
  br i1 %t6, label %pre10, label %exit9
pre10:
  br label %head6
head6:
  %sum.7 = phi i32 [ %sum.4, %pre10 ], [ %sum.36, %latch8 ]
  %i.8 = phi ptr [ %i.5, %pre10 ], [ %i.37, %latch8 ]
  %j.9 = phi i64 [ 0, %pre10 ], [ %t39, %latch8 ]
  %t10 = icmp ne i64 %j.9, 0
  br i1 %t10, label %then11, label %join12
then11:
  %t11 = icmp slt i64 0, %p
  br i1 %t11, label %head13, label %exit16
head13:
  %sum.12 = phi i32 [ %sum.7, %then11 ], [ %t29, %head13 ]
  %k.15 = phi i64 [ 0, %then11 ], [ %t30, %head13 ]
  %t24 = getelementptr nusw i32, ptr %a, i64 %k.15
  %t25 = load i32, ptr %t24, align 1
  %t26 = trunc i64 %k.15 to i32
  %t27 = shl i32 %t25, 29
  %t28 = add i32 %t27, %t26
  %t29 = add i32 %sum.12, %t28
  %t30 = add nsw i64 %k.15, 1
  %t31 = icmp slt i64 %t30, %p
  br i1 %t31, label %head13, label %exit16
exit16:
  %sum.32 = phi i32 [ %sum.7, %then11 ], [ %t29, %head13 ]
  %i.33 = phi ptr [ %i.8, %then11 ], [ %i.8, %head13 ]
  %j.34 = phi i64 [ %j.9, %then11 ], [ %j.9, %head13 ]
  br label %join12
join12:
  %sum.36 = phi i32 [ %sum.7, %head6 ], [ %sum.32, %exit16 ]
  %i.37 = phi ptr [ %i.8, %head6 ], [ %i.33, %exit16 ]
  %j.38 = phi i64 [ %j.9, %head6 ], [ %j.34, %exit16 ]
  br label %latch8
latch8:
  %t39 = add nuw i64 %j.38, 1
  %t40 = icmp ne i64 %t39, %m
  br i1 %t40, label %head6, label %exit9
exit9:
  %sum.41 = phi i32 [ %sum.4, %head2 ], [ %sum.36, %latch8 ]
  %i.42 = phi ptr [ %i.5, %head2 ], [ %i.37, %latch8 ]
  %t44 = getelementptr i32, ptr %i.42, i64 1
  %t45 = icmp samesign ult ptr %t44, %t2
  br i1 %t45, label %head2, label %exit5
exit5:
  %sum.46 = phi i32 [ 5, %entry0 ], [ %sum.41, %exit9 ]
  br label %end1
end1:
  ret i32 %sum.46
}
