; examples/make/matrix.c, by clang-22 -O3 -flto=thin -S -emit-llvm, without the summary.
source_filename = "matrix.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @product(i32 noundef %0, ptr noundef writeonly captures(none) %1, ptr noundef readonly captures(none) %2, ptr noundef readonly captures(none) %3) local_unnamed_addr #0 {
  %5 = zext i32 %0 to i64
  %6 = icmp sgt i32 %0, 0
  br i1 %6, label %7, label %33

7:                                                ; preds = %4, %30
  %8 = phi i64 [ %31, %30 ], [ 0, %4 ]
  %9 = mul nuw nsw i64 %8, %5
  %10 = getelementptr inbounds nuw double, ptr %1, i64 %9
  %11 = getelementptr inbounds nuw double, ptr %2, i64 %9
  br label %12

12:                                               ; preds = %27, %7
  %13 = phi i64 [ %28, %27 ], [ 0, %7 ]
  %14 = getelementptr inbounds nuw double, ptr %10, i64 %13
  store double 0.000000e+00, ptr %14, align 8, !tbaa !10
  %15 = getelementptr inbounds nuw double, ptr %3, i64 %13
  br label %16

16:                                               ; preds = %16, %12
  %17 = phi i64 [ %25, %16 ], [ 0, %12 ]
  %18 = phi double [ %24, %16 ], [ 0.000000e+00, %12 ]
  %19 = getelementptr inbounds nuw double, ptr %11, i64 %17
  %20 = load double, ptr %19, align 8, !tbaa !10
  %21 = mul nuw nsw i64 %17, %5
  %22 = getelementptr inbounds nuw double, ptr %15, i64 %21
  %23 = load double, ptr %22, align 8, !tbaa !10
  %24 = tail call double @llvm.fmuladd.f64(double %20, double %23, double %18)
  store double %24, ptr %14, align 8, !tbaa !10
  %25 = add nuw nsw i64 %17, 1
  %26 = icmp eq i64 %25, %5
  br i1 %26, label %27, label %16, !llvm.loop !12

27:                                               ; preds = %16
  %28 = add nuw nsw i64 %13, 1
  %29 = icmp eq i64 %28, %5
  br i1 %29, label %30, label %12, !llvm.loop !14

30:                                               ; preds = %27
  %31 = add nuw nsw i64 %8, 1
  %32 = icmp eq i64 %31, %5
  br i1 %32, label %33, label %7, !llvm.loop !15

33:                                               ; preds = %30, %4
  ret void
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!llvm.ident = !{!5}
!llvm.errno.tbaa = !{!6}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 1, !"EnableSplitLTOUnit", i32 0}
!5 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!6 = !{!7, !7, i64 0}
!7 = !{!"int", !8, i64 0}
!8 = !{!"omnipotent char", !9, i64 0}
!9 = !{!"Simple C/C++ TBAA"}
!10 = !{!11, !11, i64 0}
!11 = !{!"double", !8, i64 0}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.mustprogress"}
!14 = distinct !{!14, !13}
!15 = distinct !{!15, !13}

