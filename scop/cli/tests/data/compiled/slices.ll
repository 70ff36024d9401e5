; ModuleID = 'slices.f0040b55f5118aa0-cgu.0'
source_filename = "slices.f0040b55f5118aa0-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_63229798ca6e8b951457aeba9b1c6cb4 = private unnamed_addr constant [10 x i8] c"slices.rs\00", align 1
@alloc_33f886090f9250a04bf5e2dbf64a645a = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00\0D\00\00\00\11\00\00\00" }>, align 8
@alloc_acd16e368be5a6235da73430f80b3b54 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00\0D\00\00\00\09\00\00\00" }>, align 8

; slices::add
; Function Attrs: nofree noinline norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable
define void @_RNvCskBB6tVf1v4y_6slices3add(ptr noalias noundef nonnull align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, ptr noalias noundef nonnull readonly align 4 captures(none) %b.0, i64 noundef range(i64 0, 2305843009213693952) %b.1) unnamed_addr #0 personality ptr @rust_eh_personality !dbg !7 {
start:
  %..i.i.i = tail call noundef i64 @llvm.umin.i64(i64 range(i64 0, 2305843009213693952) %b.1, i64 %a.1), !dbg !12
  %_203.not.i = icmp eq i64 %..i.i.i, 0, !dbg !37
  br i1 %_203.not.i, label %_RINvXs2_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB6_3ZipINtNtNtBc_5slice4iter7IterMutfEINtB10_4IterfEEINtB6_7ZipImplBX_B1s_E4folduNCINvNvNtNtNtBa_6traits8iterator8Iterator8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0EB3c_.exit, label %bb14.i, !dbg !62

bb14.i:                                           ; preds = %start, %bb14.i
  %iter.sroa.0.04.i = phi i64 [ %_24.i, %bb14.i ], [ 0, %start ]
  %_24.i = add nuw nsw i64 %iter.sroa.0.04.i, 1, !dbg !63
  %_3.i.i.i = getelementptr inbounds nuw float, ptr %a.0, i64 %iter.sroa.0.04.i, !dbg !73
  %_3.i2.i.i = getelementptr inbounds nuw float, ptr %b.0, i64 %iter.sroa.0.04.i, !dbg !90
  %_16.1.val.i = load float, ptr %_3.i2.i.i, align 4, !dbg !96, !noalias !97, !noundef !11
  %0 = load float, ptr %_3.i.i.i, align 4, !dbg !100, !alias.scope !119, !noalias !97, !noundef !11
  %1 = fadd float %_16.1.val.i, %0, !dbg !100
  store float %1, ptr %_3.i.i.i, align 4, !dbg !100, !alias.scope !119, !noalias !97
  %exitcond.not.i = icmp eq i64 %_24.i, %..i.i.i, !dbg !37
  br i1 %exitcond.not.i, label %_RINvXs2_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB6_3ZipINtNtNtBc_5slice4iter7IterMutfEINtB10_4IterfEEINtB6_7ZipImplBX_B1s_E4folduNCINvNvNtNtNtBa_6traits8iterator8Iterator8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0EB3c_.exit, label %bb14.i, !dbg !62

_RINvXs2_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB6_3ZipINtNtNtBc_5slice4iter7IterMutfEINtB10_4IterfEEINtB6_7ZipImplBX_B1s_E4folduNCINvNvNtNtNtBa_6traits8iterator8Iterator8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0EB3c_.exit: ; preds = %bb14.i, %start
  ret void, !dbg !124
}

; slices::prefix
; Function Attrs: noinline nounwind nonlazybind uwtable
define void @_RNvCskBB6tVf1v4y_6slices6prefix(ptr noalias noundef nonnull align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, i64 noundef %n) unnamed_addr #1 !dbg !125 {
start:
  %_106 = icmp ugt i64 %n, 1, !dbg !126
  br i1 %_106, label %bb4.preheader, label %bb5, !dbg !128

bb4.preheader:                                    ; preds = %start
  %0 = add nuw nsw i64 %a.1, 1, !dbg !135
  %umax = call i64 @llvm.umax.i64(i64 %a.1, i64 1), !dbg !135
  br label %bb4, !dbg !135

bb5:                                              ; preds = %bb3, %start
  ret void, !dbg !137

bb4:                                              ; preds = %bb4.preheader, %bb3
  %iter.sroa.0.07 = phi i64 [ %1, %bb3 ], [ 1, %bb4.preheader ]
  %1 = add nuw nsw i64 %iter.sroa.0.07, 1, !dbg !138
  %_6 = add nsw i64 %iter.sroa.0.07, -1, !dbg !144
  %exitcond.not = icmp eq i64 %iter.sroa.0.07, %0, !dbg !135
  br i1 %exitcond.not, label %panic, label %bb2, !dbg !135

bb2:                                              ; preds = %bb4
  %exitcond12.not = icmp eq i64 %iter.sroa.0.07, %umax, !dbg !145
  br i1 %exitcond12.not, label %panic1, label %bb3, !dbg !145

panic:                                            ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_6, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_33f886090f9250a04bf5e2dbf64a645a) #5, !dbg !135
  unreachable, !dbg !135

bb3:                                              ; preds = %bb2
  %2 = getelementptr inbounds nuw i32, ptr %a.0, i64 %_6, !dbg !135
  %_5 = load i32, ptr %2, align 4, !dbg !135, !noundef !11
  %3 = getelementptr inbounds nuw i32, ptr %a.0, i64 %iter.sroa.0.07, !dbg !145
  %4 = load i32, ptr %3, align 4, !dbg !145, !noundef !11
  %5 = add i32 %4, %_5, !dbg !145
  store i32 %5, ptr %3, align 4, !dbg !145
  %exitcond13.not = icmp eq i64 %1, %n, !dbg !126
  br i1 %exitcond13.not, label %bb5, label %bb4, !dbg !128

panic1:                                           ; preds = %bb2
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %umax, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_acd16e368be5a6235da73430f80b3b54) #5, !dbg !145
  unreachable, !dbg !145
}

; Function Attrs: nonlazybind
declare i32 @rust_eh_personality(...) unnamed_addr #2

; core::panicking::panic_bounds_check
; Function Attrs: cold minsize noinline noreturn nounwind nonlazybind optsize uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umin.i64(i64, i64) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umax.i64(i64, i64) #4

attributes #0 = { nofree noinline norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { noinline nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nonlazybind "target-cpu"="x86-64" }
attributes #3 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.dbg.cu = !{!5}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!5 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !6, producer: "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!6 = !DIFile(filename: "slices.rs/@/slices.f0040b55f5118aa0-cgu.0", directory: "/project")
!7 = distinct !DISubprogram(name: "add", linkageName: "_RNvCskBB6tVf1v4y_6slices3add", scope: !9, file: !8, line: 4, type: !10, scopeLine: 4, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!8 = !DIFile(filename: "slices.rs", directory: "/project", checksumkind: CSK_MD5, checksum: "ef5e4e4c989062f09f29d75002db2f67")
!9 = !DINamespace(name: "slices", scope: null)
!10 = !DISubroutineType(types: !11)
!11 = !{}
!12 = !DILocation(line: 1077, column: 5, scope: !13, inlinedAt: !18)
!13 = distinct !DISubprogram(name: "min<usize>", linkageName: "_RNvYjNtNtCsgEmfK2I1SDS_4core3cmp3Ord3minCskBB6tVf1v4y_6slices", scope: !15, file: !14, line: 1072, type: !10, scopeLine: 1072, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!14 = !DIFile(filename: "library/core/src/cmp.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "9b875f3ee90b4abbf50efdba3db39504")
!15 = !DINamespace(name: "Ord", scope: !16)
!16 = !DINamespace(name: "cmp", scope: !17)
!17 = !DINamespace(name: "core", scope: null)
!18 = distinct !DILocation(line: 1575, column: 8, scope: !19, inlinedAt: !20)
!19 = distinct !DISubprogram(name: "min<usize>", linkageName: "_RINvNtCsgEmfK2I1SDS_4core3cmp3minjECskBB6tVf1v4y_6slices", scope: !16, file: !14, line: 1574, type: !10, scopeLine: 1574, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!20 = distinct !DILocation(line: 300, column: 19, scope: !21, inlinedAt: !27)
!21 = distinct !DISubprogram(name: "new<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<f32>>", linkageName: "_RNvXs3_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB5_3ZipINtNtNtBb_5slice4iter7IterMutfEINtBZ_4IterfEEINtB5_7ZipImplBW_B1r_E3newCskBB6tVf1v4y_6slices", scope: !23, file: !22, line: 299, type: !10, scopeLine: 299, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!22 = !DIFile(filename: "library/core/src/iter/adapters/zip.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "3b799775cfe5a249b4485e2512707a77")
!23 = !DINamespace(name: "{impl#5}", scope: !24)
!24 = !DINamespace(name: "zip", scope: !25)
!25 = !DINamespace(name: "adapters", scope: !26)
!26 = !DINamespace(name: "iter", scope: !17)
!27 = distinct !DILocation(line: 24, column: 9, scope: !28, inlinedAt: !30)
!28 = distinct !DISubprogram(name: "new<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<f32>>", linkageName: "_RNvMNtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB2_3ZipINtNtNtB8_5slice4iter7IterMutfEINtBW_4IterfEE3newCskBB6tVf1v4y_6slices", scope: !29, file: !22, line: 23, type: !10, scopeLine: 23, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!29 = !DINamespace(name: "Zip", scope: !24)
!30 = distinct !DILocation(line: 631, column: 9, scope: !31, inlinedAt: !36)
!31 = distinct !DISubprogram(name: "zip<core::slice::iter::IterMut<f32>, &[f32]>", linkageName: "_RINvYINtNtNtCsgEmfK2I1SDS_4core5slice4iter7IterMutfENtNtNtNtBa_4iter6traits8iterator8Iterator3zipRSfECskBB6tVf1v4y_6slices", scope: !33, file: !32, line: 626, type: !10, scopeLine: 626, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!32 = !DIFile(filename: "library/core/src/iter/traits/iterator.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "03f316921fc0b2bb7786dd4fa41456f9")
!33 = !DINamespace(name: "Iterator", scope: !34)
!34 = !DINamespace(name: "iterator", scope: !35)
!35 = !DINamespace(name: "traits", scope: !26)
!36 = distinct !DILocation(line: 6, column: 10, scope: !7)
!37 = !DILocation(line: 1916, column: 50, scope: !38, inlinedAt: !41)
!38 = distinct !DISubprogram(name: "lt", linkageName: "_RNvXsU_NtNtCsgEmfK2I1SDS_4core3cmp5implsjNtB7_10PartialOrd2lt", scope: !39, file: !14, line: 1916, type: !10, scopeLine: 1916, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!39 = !DINamespace(name: "{impl#58}", scope: !40)
!40 = !DINamespace(name: "impls", scope: !16)
!41 = distinct !DILocation(line: 772, column: 12, scope: !42, inlinedAt: !46)
!42 = distinct !DISubprogram(name: "spec_next<usize>", linkageName: "_RNvXs3_NtNtCsgEmfK2I1SDS_4core4iter5rangeINtNtNtB9_3ops5range5RangejENtB5_17RangeIteratorImpl9spec_nextCskBB6tVf1v4y_6slices", scope: !44, file: !43, line: 771, type: !10, scopeLine: 771, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!43 = !DIFile(filename: "library/core/src/iter/range.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "e302cc3146df1591d87c4742d277fd2d")
!44 = !DINamespace(name: "{impl#5}", scope: !45)
!45 = !DINamespace(name: "range", scope: !26)
!46 = distinct !DILocation(line: 857, column: 14, scope: !47, inlinedAt: !49)
!47 = distinct !DISubprogram(name: "next<usize>", linkageName: "_RNvXs4_NtNtCsgEmfK2I1SDS_4core4iter5rangeINtNtNtB9_3ops5range5RangejENtNtNtB7_6traits8iterator8Iterator4nextCskBB6tVf1v4y_6slices", scope: !48, file: !43, line: 856, type: !10, scopeLine: 856, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!48 = !DINamespace(name: "{impl#6}", scope: !45)
!49 = distinct !DILocation(line: 281, column: 18, scope: !50, inlinedAt: !56)
!50 = !DILexicalBlockFile(scope: !51, file: !22, discriminator: 2)
!51 = distinct !DILexicalBlock(scope: !52, file: !22, line: 281, column: 9)
!52 = distinct !DILexicalBlock(scope: !53, file: !22, line: 280, column: 9)
!53 = distinct !DILexicalBlock(scope: !54, file: !22, line: 279, column: 9)
!54 = distinct !DISubprogram(name: "fold<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<f32>, (), core::iter::traits::iterator::Iterator::for_each::call::{closure_env#0}<(&mut f32, &f32), slices::add::{closure_env#0}>>", linkageName: "_RINvXs2_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB6_3ZipINtNtNtBc_5slice4iter7IterMutfEINtB10_4IterfEEINtB6_7ZipImplBX_B1s_E4folduNCINvNvNtNtNtBa_6traits8iterator8Iterator8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0EB3c_", scope: !55, file: !22, line: 275, type: !10, scopeLine: 275, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!55 = !DINamespace(name: "{impl#4}", scope: !24)
!56 = distinct !DILocation(line: 103, column: 9, scope: !57, inlinedAt: !59)
!57 = distinct !DISubprogram(name: "fold<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<f32>, (), core::iter::traits::iterator::Iterator::for_each::call::{closure_env#0}<(&mut f32, &f32), slices::add::{closure_env#0}>>", linkageName: "_RINvXs_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB5_3ZipINtNtNtBb_5slice4iter7IterMutfEINtBZ_4IterfEENtNtNtB9_6traits8iterator8Iterator4folduNCINvNvB1F_8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0EB2S_", scope: !58, file: !22, line: 99, type: !10, scopeLine: 99, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!58 = !DINamespace(name: "{impl#1}", scope: !24)
!59 = !DILocation(line: 845, column: 14, scope: !60, inlinedAt: !61)
!60 = distinct !DISubprogram(name: "for_each<core::iter::adapters::zip::Zip<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<f32>>, slices::add::{closure_env#0}>", linkageName: "_RINvYINtNtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zip3ZipINtNtNtBc_5slice4iter7IterMutfEINtBU_4IterfEENtNtNtBa_6traits8iterator8Iterator8for_eachNCNvCskBB6tVf1v4y_6slices3add0EB2l_", scope: !33, file: !32, line: 835, type: !10, scopeLine: 835, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!61 = !DILocation(line: 7, column: 10, scope: !7)
!62 = !DILocation(line: 772, column: 12, scope: !42, inlinedAt: !46)
!63 = !DILocation(line: 844, column: 17, scope: !64, inlinedAt: !68)
!64 = distinct !DISubprogram(name: "unchecked_add", linkageName: "_RNvMs9_NtCsgEmfK2I1SDS_4core3numj13unchecked_add", scope: !66, file: !65, line: 832, type: !10, scopeLine: 832, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!65 = !DIFile(filename: "library/core/src/num/uint_macros.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "de2f29a3485fc28d710ba6c3062e6efa")
!66 = !DINamespace(name: "{impl#11}", scope: !67)
!67 = !DINamespace(name: "num", scope: !17)
!68 = distinct !DILocation(line: 213, column: 28, scope: !69, inlinedAt: !71)
!69 = distinct !DISubprogram(name: "forward_unchecked", linkageName: "_RNvXsF_NtNtCsgEmfK2I1SDS_4core4iter5rangejNtB5_4Step17forward_unchecked", scope: !70, file: !43, line: 211, type: !10, scopeLine: 211, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!70 = !DINamespace(name: "{impl#43}", scope: !45)
!71 = distinct !DILocation(line: 775, column: 35, scope: !72, inlinedAt: !46)
!72 = distinct !DILexicalBlock(scope: !42, file: !43, line: 773, column: 13)
!73 = !DILocation(line: 961, column: 18, scope: !74, inlinedAt: !79)
!74 = distinct !DISubprogram(name: "add<f32>", linkageName: "_RNvMNtNtCsgEmfK2I1SDS_4core3ptr7mut_ptrOf3addCskBB6tVf1v4y_6slices", scope: !76, file: !75, line: 927, type: !10, scopeLine: 927, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!75 = !DIFile(filename: "library/core/src/ptr/mut_ptr.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "7c03c8e0ae695174f7f10881dc49d2cb")
!76 = !DINamespace(name: "{impl#0}", scope: !77)
!77 = !DINamespace(name: "mut_ptr", scope: !78)
!78 = !DINamespace(name: "ptr", scope: !17)
!79 = distinct !DILocation(line: 429, column: 60, scope: !80, inlinedAt: !85)
!80 = distinct !DISubprogram(name: "__iterator_get_unchecked<f32>", linkageName: "_RNvXs2R_NtNtCsgEmfK2I1SDS_4core5slice4iterINtB6_7IterMutfENtNtNtNtBa_4iter6traits8iterator8Iterator24___iterator_get_uncheckedCskBB6tVf1v4y_6slices", scope: !82, file: !81, line: 418, type: !10, scopeLine: 418, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!81 = !DIFile(filename: "library/core/src/slice/iter/macros.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "87d1f0c2746f51593d75ddf4c9271f14")
!82 = !DINamespace(name: "{impl#179}", scope: !83)
!83 = !DINamespace(name: "iter", scope: !84)
!84 = !DINamespace(name: "slice", scope: !17)
!85 = distinct !DILocation(line: 271, column: 26, scope: !86, inlinedAt: !88)
!86 = distinct !DILexicalBlock(scope: !87, file: !22, line: 268, column: 9)
!87 = distinct !DISubprogram(name: "get_unchecked<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<f32>>", linkageName: "_RNvXs2_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB5_3ZipINtNtNtBb_5slice4iter7IterMutfEINtBZ_4IterfEEINtB5_7ZipImplBW_B1r_E13get_uncheckedCskBB6tVf1v4y_6slices", scope: !55, file: !22, line: 267, type: !10, scopeLine: 267, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!88 = distinct !DILocation(line: 286, column: 39, scope: !89, inlinedAt: !56)
!89 = distinct !DILexicalBlock(scope: !51, file: !22, line: 281, column: 9)
!90 = !DILocation(line: 961, column: 18, scope: !91, inlinedAt: !92)
!91 = distinct !DISubprogram(name: "add<f32>", linkageName: "_RNvMNtNtCsgEmfK2I1SDS_4core3ptr7mut_ptrOf3addCskBB6tVf1v4y_6slices", scope: !76, file: !75, line: 927, type: !10, scopeLine: 927, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!92 = distinct !DILocation(line: 429, column: 60, scope: !93, inlinedAt: !95)
!93 = distinct !DISubprogram(name: "__iterator_get_unchecked<f32>", linkageName: "_RNvXs2J_NtNtCsgEmfK2I1SDS_4core5slice4iterINtB6_4IterfENtNtNtNtBa_4iter6traits8iterator8Iterator24___iterator_get_uncheckedCskBB6tVf1v4y_6slices", scope: !94, file: !81, line: 418, type: !10, scopeLine: 418, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!94 = !DINamespace(name: "{impl#171}", scope: !83)
!95 = distinct !DILocation(line: 271, column: 64, scope: !86, inlinedAt: !88)
!96 = !DILocation(line: 286, column: 25, scope: !89, inlinedAt: !56)
!97 = !{!98}
!98 = distinct !{!98, !99, !"_RINvXs2_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB6_3ZipINtNtNtBc_5slice4iter7IterMutfEINtB10_4IterfEEINtB6_7ZipImplBX_B1s_E4folduNCINvNvNtNtNtBa_6traits8iterator8Iterator8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0EB3c_: %self"}
!99 = distinct !{!99, !"_RINvXs2_NtNtNtCsgEmfK2I1SDS_4core4iter8adapters3zipINtB6_3ZipINtNtNtBc_5slice4iter7IterMutfEINtB10_4IterfEEINtB6_7ZipImplBX_B1s_E4folduNCINvNvNtNtNtBa_6traits8iterator8Iterator8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0EB3c_"}
!100 = !DILocation(line: 791, column: 51, scope: !101, inlinedAt: !106)
!101 = distinct !DISubprogram(name: "add_assign", linkageName: "_RNvXs5F_NtNtCsgEmfK2I1SDS_4core3ops5arithfNtB6_9AddAssign10add_assign", scope: !103, file: !102, line: 791, type: !10, scopeLine: 791, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!102 = !DIFile(filename: "library/core/src/ops/arith.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "82a843efd6957c9872d7564e4a5df756")
!103 = !DINamespace(name: "{impl#353}", scope: !104)
!104 = !DINamespace(name: "arith", scope: !105)
!105 = !DINamespace(name: "ops", scope: !17)
!106 = distinct !DILocation(line: 65, column: 17, scope: !107, inlinedAt: !110)
!107 = distinct !DISubprogram(name: "add_assign", linkageName: "_RNvXs5V_NtNtCsgEmfK2I1SDS_4core3ops5arithfINtB6_9AddAssignRfE10add_assign", scope: !109, file: !108, line: 64, type: !10, scopeLine: 64, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!108 = !DIFile(filename: "library/core/src/internal_macros.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "9ec673d06a3eb53c47178443a566ec32")
!109 = !DINamespace(name: "{impl#369}", scope: !104)
!110 = distinct !DILocation(line: 7, column: 28, scope: !111, inlinedAt: !114)
!111 = distinct !DILexicalBlock(scope: !112, file: !8, line: 7, column: 28)
!112 = distinct !DISubprogram(name: "{closure#0}", linkageName: "_RNCNvCskBB6tVf1v4y_6slices3add0B3_", scope: !113, file: !8, line: 7, type: !10, scopeLine: 7, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!113 = !DINamespace(name: "add", scope: !9)
!114 = distinct !DILocation(line: 842, column: 29, scope: !115, inlinedAt: !118)
!115 = distinct !DISubprogram(name: "{closure#0}<(&mut f32, &f32), slices::add::{closure_env#0}>", linkageName: "_RNCINvNvNtNtNtNtCsgEmfK2I1SDS_4core4iter6traits8iterator8Iterator8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0B1p_", scope: !116, file: !32, line: 842, type: !10, scopeLine: 842, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!116 = !DINamespace(name: "call", scope: !117)
!117 = !DINamespace(name: "for_each", scope: !33)
!118 = distinct !DILocation(line: 286, column: 25, scope: !89, inlinedAt: !56)
!119 = !{!120, !122}
!120 = distinct !{!120, !121, !"_RNCNvCskBB6tVf1v4y_6slices3add0B3_: %_2.0"}
!121 = distinct !{!121, !"_RNCNvCskBB6tVf1v4y_6slices3add0B3_"}
!122 = distinct !{!122, !123, !"_RNCINvNvNtNtNtNtCsgEmfK2I1SDS_4core4iter6traits8iterator8Iterator8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0B1p_: %item.0"}
!123 = distinct !{!123, !"_RNCINvNvNtNtNtNtCsgEmfK2I1SDS_4core4iter6traits8iterator8Iterator8for_each4callTQfRfENCNvCskBB6tVf1v4y_6slices3add0E0B1p_"}
!124 = !DILocation(line: 8, column: 2, scope: !7)
!125 = distinct !DISubprogram(name: "prefix", linkageName: "_RNvCskBB6tVf1v4y_6slices6prefix", scope: !9, file: !8, line: 11, type: !10, scopeLine: 11, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!126 = !DILocation(line: 1916, column: 50, scope: !127, inlinedAt: !128)
!127 = distinct !DISubprogram(name: "lt", linkageName: "_RNvXsU_NtNtCsgEmfK2I1SDS_4core3cmp5implsjNtB7_10PartialOrd2lt", scope: !39, file: !14, line: 1916, type: !10, scopeLine: 1916, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!128 = !DILocation(line: 772, column: 12, scope: !129, inlinedAt: !130)
!129 = distinct !DISubprogram(name: "spec_next<usize>", linkageName: "_RNvXs3_NtNtCsgEmfK2I1SDS_4core4iter5rangeINtNtNtB9_3ops5range5RangejENtB5_17RangeIteratorImpl9spec_nextCskBB6tVf1v4y_6slices", scope: !44, file: !43, line: 771, type: !10, scopeLine: 771, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!130 = !DILocation(line: 857, column: 14, scope: !131, inlinedAt: !132)
!131 = distinct !DISubprogram(name: "next<usize>", linkageName: "_RNvXs4_NtNtCsgEmfK2I1SDS_4core4iter5rangeINtNtNtB9_3ops5range5RangejENtNtNtB7_6traits8iterator8Iterator4nextCskBB6tVf1v4y_6slices", scope: !48, file: !43, line: 856, type: !10, scopeLine: 856, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!132 = !DILocation(line: 12, column: 14, scope: !133)
!133 = !DILexicalBlockFile(scope: !134, file: !8, discriminator: 2)
!134 = distinct !DILexicalBlock(scope: !125, file: !8, line: 12, column: 5)
!135 = !DILocation(line: 13, column: 17, scope: !136)
!136 = distinct !DILexicalBlock(scope: !134, file: !8, line: 12, column: 5)
!137 = !DILocation(line: 15, column: 2, scope: !125)
!138 = !DILocation(line: 844, column: 17, scope: !139, inlinedAt: !140)
!139 = distinct !DISubprogram(name: "unchecked_add", linkageName: "_RNvMs9_NtCsgEmfK2I1SDS_4core3numj13unchecked_add", scope: !66, file: !65, line: 832, type: !10, scopeLine: 832, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!140 = !DILocation(line: 213, column: 28, scope: !141, inlinedAt: !142)
!141 = distinct !DISubprogram(name: "forward_unchecked", linkageName: "_RNvXsF_NtNtCsgEmfK2I1SDS_4core4iter5rangejNtB5_4Step17forward_unchecked", scope: !70, file: !43, line: 211, type: !10, scopeLine: 211, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!142 = !DILocation(line: 775, column: 35, scope: !143, inlinedAt: !130)
!143 = distinct !DILexicalBlock(scope: !129, file: !43, line: 773, column: 13)
!144 = !DILocation(line: 13, column: 19, scope: !136)
!145 = !DILocation(line: 13, column: 9, scope: !136)
