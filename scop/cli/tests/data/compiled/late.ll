; ModuleID = 'late.c'
source_filename = "late.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @vectorised(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1, i32 noundef %2) local_unnamed_addr #0 {
  %4 = icmp sgt i32 %2, 0
  br i1 %4, label %5, label %33

5:                                                ; preds = %3
  %6 = zext nneg i32 %2 to i64
  br label %7

7:                                                ; preds = %5, %34
  %8 = phi i64 [ 0, %5 ], [ %35, %34 ]
  %9 = getelementptr inbounds nuw float, ptr %0, i64 %8
  %10 = load float, ptr %9, align 4, !tbaa !9
  %11 = fcmp ogt float %10, 0.000000e+00
  br i1 %11, label %12, label %33

12:                                               ; preds = %7
  %13 = load i64, ptr %1, align 8, !tbaa !11
  %14 = icmp eq i64 %13, 0
  br i1 %14, label %34, label %15

15:                                               ; preds = %12
  %16 = icmp ult i64 %13, 8
  br i1 %16, label %31, label %17

17:                                               ; preds = %15
  %18 = and i64 %13, -8
  br label %19

19:                                               ; preds = %19, %17
  %20 = phi i64 [ 0, %17 ], [ %27, %19 ]
  %21 = getelementptr inbounds nuw float, ptr %0, i64 %20
  %22 = getelementptr inbounds nuw i8, ptr %21, i64 16
  %23 = load <4 x float>, ptr %21, align 4, !tbaa !9
  %24 = load <4 x float>, ptr %22, align 4, !tbaa !9
  %25 = fmul <4 x float> %23, splat (float 2.000000e+00)
  %26 = fmul <4 x float> %24, splat (float 2.000000e+00)
  store <4 x float> %25, ptr %21, align 4, !tbaa !9
  store <4 x float> %26, ptr %22, align 4, !tbaa !9
  %27 = add nuw i64 %20, 8
  %28 = icmp eq i64 %27, %18
  br i1 %28, label %29, label %19, !llvm.loop !13

29:                                               ; preds = %19
  %30 = icmp eq i64 %13, %18
  br i1 %30, label %34, label %31

31:                                               ; preds = %15, %29
  %32 = phi i64 [ 0, %15 ], [ %18, %29 ]
  br label %37

33:                                               ; preds = %7, %34, %3
  ret void

34:                                               ; preds = %37, %29, %12
  %35 = add nuw nsw i64 %8, 1
  %36 = icmp eq i64 %35, %6
  br i1 %36, label %33, label %7, !llvm.loop !17

37:                                               ; preds = %31, %37
  %38 = phi i64 [ %42, %37 ], [ %32, %31 ]
  %39 = getelementptr inbounds nuw float, ptr %0, i64 %38
  %40 = load float, ptr %39, align 4, !tbaa !9
  %41 = fmul float %40, 2.000000e+00
  store float %41, ptr %39, align 4, !tbaa !9
  %42 = add nuw i64 %38, 1
  %43 = icmp eq i64 %42, %13
  br i1 %43, label %34, label %37, !llvm.loop !18
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @unrolled(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1) local_unnamed_addr #0 {
  %3 = load i32, ptr %1, align 4, !tbaa !5
  %4 = icmp eq i32 %3, 0
  br i1 %4, label %18, label %5

5:                                                ; preds = %2, %35
  %6 = phi i64 [ %36, %35 ], [ 0, %2 ]
  %7 = phi i32 [ %38, %35 ], [ %3, %2 ]
  %8 = icmp sgt i32 %7, 1
  br i1 %8, label %9, label %35

9:                                                ; preds = %5
  %10 = zext nneg i32 %7 to i64
  %11 = load float, ptr %0, align 4
  %12 = add nsw i64 %10, -1
  %13 = and i64 %12, 3
  %14 = add nsw i32 %7, -2
  %15 = icmp ult i32 %14, 3
  br i1 %15, label %21, label %16

16:                                               ; preds = %9
  %17 = and i64 %12, -4
  br label %40

18:                                               ; preds = %35, %2
  ret void

19:                                               ; preds = %40
  %20 = icmp eq i64 %13, 0
  br i1 %20, label %35, label %21

21:                                               ; preds = %19, %9
  %22 = phi float [ %11, %9 ], [ %58, %19 ]
  %23 = phi i64 [ 1, %9 ], [ %59, %19 ]
  %24 = icmp ne i64 %13, 0
  tail call void @llvm.assume(i1 %24)
  br label %25

25:                                               ; preds = %25, %21
  %26 = phi float [ %22, %21 ], [ %31, %25 ]
  %27 = phi i64 [ %23, %21 ], [ %32, %25 ]
  %28 = phi i64 [ 0, %21 ], [ %33, %25 ]
  %29 = getelementptr float, ptr %0, i64 %27
  %30 = load float, ptr %29, align 4, !tbaa !9
  %31 = fadd float %26, %30
  store float %31, ptr %29, align 4, !tbaa !9
  %32 = add nuw nsw i64 %27, 1
  %33 = add i64 %28, 1
  %34 = icmp eq i64 %33, %13
  br i1 %34, label %35, label %25, !llvm.loop !19

35:                                               ; preds = %19, %25, %5
  %36 = add nuw nsw i64 %6, 1
  %37 = getelementptr inbounds nuw i32, ptr %1, i64 %36
  %38 = load i32, ptr %37, align 4, !tbaa !5
  %39 = icmp eq i32 %38, 0
  br i1 %39, label %18, label %5, !llvm.loop !21

40:                                               ; preds = %40, %16
  %41 = phi float [ %11, %16 ], [ %58, %40 ]
  %42 = phi i64 [ 1, %16 ], [ %59, %40 ]
  %43 = phi i64 [ 0, %16 ], [ %60, %40 ]
  %44 = getelementptr float, ptr %0, i64 %42
  %45 = load float, ptr %44, align 4, !tbaa !9
  %46 = fadd float %41, %45
  store float %46, ptr %44, align 4, !tbaa !9
  %47 = getelementptr float, ptr %0, i64 %42
  %48 = getelementptr i8, ptr %47, i64 4
  %49 = load float, ptr %48, align 4, !tbaa !9
  %50 = fadd float %46, %49
  store float %50, ptr %48, align 4, !tbaa !9
  %51 = getelementptr float, ptr %0, i64 %42
  %52 = getelementptr i8, ptr %51, i64 8
  %53 = load float, ptr %52, align 4, !tbaa !9
  %54 = fadd float %50, %53
  store float %54, ptr %52, align 4, !tbaa !9
  %55 = getelementptr float, ptr %0, i64 %42
  %56 = getelementptr i8, ptr %55, i64 12
  %57 = load float, ptr %56, align 4, !tbaa !9
  %58 = fadd float %54, %57
  store float %58, ptr %56, align 4, !tbaa !9
  %59 = add nuw nsw i64 %42, 4
  %60 = add i64 %43, 4
  %61 = icmp eq i64 %60, %17
  br i1 %61, label %19, label %40, !llvm.loop !22
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @neither(ptr noundef writeonly captures(none) %0, ptr noundef readonly captures(none) %1) local_unnamed_addr #0 {
  %3 = load i32, ptr %1, align 4, !tbaa !5
  %4 = icmp eq i32 %3, 0
  br i1 %4, label %5, label %6

5:                                                ; preds = %6, %2
  ret void

6:                                                ; preds = %2, %6
  %7 = phi i64 [ %9, %6 ], [ 0, %2 ]
  %8 = getelementptr inbounds nuw float, ptr %0, i64 %7
  store float 0.000000e+00, ptr %8, align 4, !tbaa !9
  %9 = add nuw nsw i64 %7, 1
  %10 = getelementptr inbounds nuw i32, ptr %1, i64 %9
  %11 = load i32, ptr %10, align 4, !tbaa !5
  %12 = icmp eq i32 %11, 0
  br i1 %12, label %5, label %6, !llvm.loop !23
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!10, !10, i64 0}
!10 = !{!"float", !7, i64 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"long", !7, i64 0}
!13 = distinct !{!13, !14, !15, !16}
!14 = !{!"llvm.loop.mustprogress"}
!15 = !{!"llvm.loop.isvectorized", i32 1}
!16 = !{!"llvm.loop.unroll.runtime.disable"}
!17 = distinct !{!17, !14}
!18 = distinct !{!18, !14, !16, !15}
!19 = distinct !{!19, !20}
!20 = !{!"llvm.loop.unroll.disable"}
!21 = distinct !{!21, !14}
!22 = distinct !{!22, !14}
!23 = distinct !{!23, !14, !20}
