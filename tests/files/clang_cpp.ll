;; scop-test 1
; The output of clang++ 22 with libstdc++, unchanged but for this comment and the expectations.
; In this folder:
; clang++-22 -std=c++20 -O1 -S -emit-llvm -fno-discard-value-names -o clang_cpp.ll sources/kernels.cpp

; ModuleID = 'sources/kernels.cpp'
source_filename = "sources/kernels.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Guard = type { i8 }

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
;; where: [p_0, p_1] -> { : p_0 <= p_1 and (p_1 - p_0) mod 4 = 0 }
;; domain for.body: [p_0, p_1] -> { [i] : 0 <= 4i < p_1 - p_0 }
;; access for.body 1 must write %0: { [i] -> [i] }
define dso_local void @range_for(ptr noundef nonnull readonly align 8 captures(none) dereferenceable(24) %v) local_unnamed_addr #0 {
entry:
  %0 = load ptr, ptr %v, align 8, !tbaa !9
  %_M_finish.i = getelementptr inbounds nuw i8, ptr %v, i64 8
  %1 = load ptr, ptr %_M_finish.i, align 8, !tbaa !9
  %cmp.i9 = icmp eq ptr %0, %1
  br i1 %cmp.i9, label %for.cond.cleanup, label %for.body

for.cond.cleanup:                                 ; preds = %for.body, %entry
  ret void

for.body:                                         ; preds = %entry, %for.body
  %__begin1.sroa.0.010 = phi ptr [ %incdec.ptr.i, %for.body ], [ %0, %entry ]
  %2 = load i32, ptr %__begin1.sroa.0.010, align 4, !tbaa !5
  %mul = mul nsw i32 %2, 3
  store i32 %mul, ptr %__begin1.sroa.0.010, align 4, !tbaa !5
  %incdec.ptr.i = getelementptr inbounds nuw i8, ptr %__begin1.sroa.0.010, i64 4
  %cmp.i = icmp eq ptr %incdec.ptr.i, %1
  br i1 %cmp.i, label %for.cond.cleanup, label %for.body, !llvm.loop !12
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
;; domain for.body: [s_coerce1] -> { [i] : 0 <= i < floor(s_coerce1 / 2) }
;; where: [s_coerce1] -> { : s_coerce1 <= 2^60 }
;; access for.body 2 must write %s.coerce0: { [i] -> [i] }
;; access for.body 3 must write %s.coerce0: [s_coerce1] -> { [i] -> [s_coerce1 - 1 - i] }
define dso_local void @mirror(ptr captures(none) %s.coerce0, i64 %s.coerce1) local_unnamed_addr #2 {
entry:
  %div8 = lshr i64 %s.coerce1, 1
  %cmp13.not = icmp eq i64 %div8, 0
  br i1 %cmp13.not, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:                                   ; preds = %entry
  %0 = getelementptr i32, ptr %s.coerce0, i64 %s.coerce1
  br label %for.body

for.cond.cleanup:                                 ; preds = %for.body, %entry
  ret void

for.body:                                         ; preds = %for.body.lr.ph, %for.body
  %i.014 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %for.body ]
  %add.ptr.i = getelementptr inbounds nuw i32, ptr %s.coerce0, i64 %i.014
  %1 = xor i64 %i.014, -1
  %add.ptr.i10 = getelementptr i32, ptr %0, i64 %1
  %2 = load i32, ptr %add.ptr.i, align 4, !tbaa !5
  %3 = load i32, ptr %add.ptr.i10, align 4, !tbaa !5
  store i32 %3, ptr %add.ptr.i, align 4, !tbaa !5
  store i32 %2, ptr %add.ptr.i10, align 4, !tbaa !5
  %inc = add nuw nsw i64 %i.014, 1
  %exitcond.not = icmp eq i64 %inc, %div8
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !14
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
;; out-of-bounds for.body7: [n] -> { : n > 64 }
;; where: [n] -> { : n <= 64 }
;; domain for.body7: [n] -> { [i, k] : 0 <= i < n and k >= 0 and max(i - 2, 0) + k < min(i + 3, n) }
;; array for.body7 %a: 4 { [64] }
;; access for.body7 1 must write %a: { [i, k] -> [i, max(i - 2, 0) + k] }
define dso_local void @band(ptr noundef nonnull align 4 captures(none) dereferenceable(16384) %a, i32 noundef %n) local_unnamed_addr #2 {
entry:
  %cmp31 = icmp sgt i32 %n, 0
  br i1 %cmp31, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:                               ; preds = %entry
  %wide.trip.count = zext nneg i32 %n to i64
  br label %for.body

for.cond.cleanup:                                 ; preds = %for.cond.cleanup6, %entry
  ret void

for.body:                                         ; preds = %for.body.preheader, %for.cond.cleanup6
  %indvars.iv34 = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next35, %for.cond.cleanup6 ]
  %0 = trunc nuw nsw i64 %indvars.iv34 to i32
  %1 = tail call i32 @llvm.smax.i32(i32 %0, i32 2)
  %.sroa.speculated24 = add nsw i32 %1, -2
  %2 = trunc i64 %indvars.iv34 to i32
  %3 = add i32 %2, 3
  %.sroa.speculated = tail call i32 @llvm.smin.i32(i32 %n, i32 %3)
  %cmp529 = icmp slt i32 %.sroa.speculated24, %.sroa.speculated
  br i1 %cmp529, label %for.body7.lr.ph, label %for.cond.cleanup6

for.body7.lr.ph:                                  ; preds = %for.body
  %4 = trunc nuw nsw i64 %indvars.iv34 to i32
  %smax = tail call i32 @llvm.smax.i32(i32 %4, i32 2)
  %5 = zext nneg i32 %smax to i64
  %6 = add nsw i64 %5, -2
  %arrayidx = getelementptr inbounds nuw [64 x i32], ptr %a, i64 %indvars.iv34
  %7 = zext nneg i32 %.sroa.speculated to i64
  br label %for.body7

for.cond.cleanup6:                                ; preds = %for.body7, %for.body
  %indvars.iv.next35 = add nuw nsw i64 %indvars.iv34, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next35, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !16

for.body7:                                        ; preds = %for.body7.lr.ph, %for.body7
  %indvars.iv = phi i64 [ %6, %for.body7.lr.ph ], [ %indvars.iv.next, %for.body7 ]
  %arrayidx9 = getelementptr inbounds i32, ptr %arrayidx, i64 %indvars.iv
  %8 = load i32, ptr %arrayidx9, align 4, !tbaa !5
  %add10 = add nsw i32 %8, 1
  store i32 %add10, ptr %arrayidx9, align 4, !tbaa !5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %cmp5 = icmp slt i64 %indvars.iv.next, %7
  br i1 %cmp5, label %for.body7, label %for.cond.cleanup6, !llvm.loop !17
}

; Function Attrs: mustprogress uwtable
;; reasons
;; domain for.inc: [n] -> { [k] : 0 <= 2k < n }
;; trips for.body: [n] -> { [] -> [ceil(n / 2)] }
define dso_local void @may_throw(i32 noundef %n) local_unnamed_addr #3 personality ptr @__gxx_personality_v0 {
entry:
  %guard = alloca %struct.Guard, align 1
  call void @llvm.lifetime.start.p0(ptr nonnull %guard) #8
  %cmp4 = icmp sgt i32 %n, 0
  br i1 %cmp4, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.inc, %entry
  call void @_ZN5GuardD1Ev(ptr noundef nonnull align 1 dereferenceable(1) %guard) #8
  call void @llvm.lifetime.end.p0(ptr nonnull %guard) #8
  ret void

for.body:                                         ; preds = %entry, %for.inc
  %i.05 = phi i32 [ %sub, %for.inc ], [ %n, %entry ]
  invoke void @_Z7observei(i32 noundef %i.05)
          to label %for.inc unwind label %lpad

for.inc:                                          ; preds = %for.body
  %sub = add nsw i32 %i.05, -2
  %cmp = icmp sgt i32 %i.05, 2
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !18

lpad:                                             ; preds = %for.body
  %0 = landingpad { ptr, i32 }
          cleanup
  call void @_ZN5GuardD1Ev(ptr noundef nonnull align 1 dereferenceable(1) %guard) #8
  call void @llvm.lifetime.end.p0(ptr nonnull %guard) #8
  resume { ptr, i32 } %0
}

declare void @_Z7observei(i32 noundef) local_unnamed_addr #4

declare i32 @__gxx_personality_v0(...)

; Function Attrs: nounwind
declare void @_ZN5GuardD1Ev(ptr noundef nonnull align 1 dereferenceable(1)) unnamed_addr #5

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
;; regions: 0
;; rejected for.body: data-dependent
define dso_local i32 @list_sum(ptr noundef readonly captures(address_is_null) %node) local_unnamed_addr #6 {
entry:
  %tobool.not4 = icmp eq ptr %node, null
  br i1 %tobool.not4, label %for.end, label %for.body

for.body:                                         ; preds = %entry, %for.body
  %sum.06 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %node.addr.05 = phi ptr [ %1, %for.body ], [ %node, %entry ]
  %value = getelementptr inbounds nuw i8, ptr %node.addr.05, i64 8
  %0 = load i32, ptr %value, align 8, !tbaa !19
  %add = add nsw i32 %0, %sum.06
  %1 = load ptr, ptr %node.addr.05, align 8, !tbaa !22
  %tobool.not = icmp eq ptr %1, null
  br i1 %tobool.not, label %for.end, label %for.body, !llvm.loop !23

for.end:                                          ; preds = %for.body, %entry
  %sum.0.lcssa = phi i32 [ 0, %entry ], [ %add, %for.body ]
  ret i32 %sum.0.lcssa
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #7

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #7

attributes #0 = { mustprogress nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { mustprogress nofree norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { nounwind }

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
!8 = !{!"Simple C++ TBAA"}
!9 = !{!10, !10, i64 0}
!10 = !{!"p1 int", !11, i64 0}
!11 = !{!"any pointer", !7, i64 0}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.unroll.disable"}
!14 = distinct !{!14, !15, !13}
!15 = !{!"llvm.loop.mustprogress"}
!16 = distinct !{!16, !15, !13}
!17 = distinct !{!17, !15, !13}
!18 = distinct !{!18, !15, !13}
!19 = !{!20, !6, i64 8}
!20 = !{!"_ZTS4Node", !21, i64 0, !6, i64 8}
!21 = !{!"p1 _ZTS4Node", !11, i64 0}
!22 = !{!20, !21, i64 0}
!23 = distinct !{!23, !15, !13}
