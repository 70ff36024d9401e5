; ModuleID = 'grid.c650a043f27c11b7-cgu.0'
source_filename = "grid.c650a043f27c11b7-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_85a51feca72372a039bd63ad8cd514c3 = private unnamed_addr constant [8 x i8] c"grid.rs\00", align 1
@alloc_d9b6c3ab1feb22a3056cecbbe2f0687e = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_85a51feca72372a039bd63ad8cd514c3, [16 x i8] c"\07\00\00\00\00\00\00\00\10\00\00\00*\00\00\00" }>, align 8
@alloc_436e2897620916eeaaba1381db8ef67e = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_85a51feca72372a039bd63ad8cd514c3, [16 x i8] c"\07\00\00\00\00\00\00\00\10\00\00\00\11\00\00\00" }>, align 8

; grid::Grid::fold
; Function Attrs: noinline nounwind nonlazybind uwtable
define void @_ZN4grid4Grid4fold17hb65c0a627b77aa56E(ptr noalias noundef readonly align 8 captures(none) dereferenceable(24) %self, ptr noalias noundef nonnull readonly align 4 captures(none) %extra.0, i64 noundef range(i64 0, 2305843009213693952) %extra.1) unnamed_addr #0 !dbg !7 {
start:
    #dbg_value(ptr poison, !51, !DIExpression(), !63)
    #dbg_value(ptr poison, !90, !DIExpression(), !105)
    #dbg_value(ptr poison, !100, !DIExpression(), !106)
    #dbg_value(ptr poison, !51, !DIExpression(), !107)
    #dbg_value(ptr poison, !90, !DIExpression(), !112)
    #dbg_value(ptr poison, !100, !DIExpression(), !113)
    #dbg_value(ptr %self, !32, !DIExpression(), !114)
    #dbg_value(ptr %extra.0, !33, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !114)
    #dbg_value(i64 %extra.1, !33, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !114)
    #dbg_value(i64 1, !115, !DIExpression(), !122)
    #dbg_value(i64 1, !124, !DIExpression(), !163)
    #dbg_value(i64 1, !115, !DIExpression(), !165)
    #dbg_value(i64 1, !124, !DIExpression(), !168)
  %0 = getelementptr inbounds nuw i8, ptr %self, i64 8, !dbg !171
  %_22.1 = load i64, ptr %0, align 8, !dbg !171, !noundef !21
  %1 = getelementptr inbounds nuw i8, ptr %self, i64 16, !dbg !172
  %_5 = load i64, ptr %1, align 8, !dbg !172, !noundef !21
    #dbg_value(i64 0, !34, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !173)
    #dbg_value(ptr undef, !100, !DIExpression(), !113)
    #dbg_value(ptr undef, !90, !DIExpression(), !112)
    #dbg_value(ptr undef, !51, !DIExpression(), !107)
    #dbg_value(ptr undef, !62, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value), !174)
  %2 = add i64 %_5, -1, !dbg !171
  %or.cond = icmp ult i64 %2, %_22.1, !dbg !171
  br i1 %or.cond, label %bb8.lr.ph, label %bb7, !dbg !171

bb8.lr.ph:                                        ; preds = %start
  %_24.0 = load ptr, ptr %self, align 8, !nonnull !21, !align !175
  br label %bb8, !dbg !108

bb3.loopexit:                                     ; preds = %bb6, %bb8
    #dbg_value(i64 %_30, !34, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !173)
    #dbg_value(ptr undef, !100, !DIExpression(), !113)
    #dbg_value(ptr undef, !90, !DIExpression(), !112)
    #dbg_value(ptr undef, !51, !DIExpression(), !107)
    #dbg_value(ptr undef, !62, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value), !174)
  %indvars.iv.next = add i64 %indvars.iv, 1, !dbg !108
  %exitcond20.not = icmp eq i64 %_30, %_5, !dbg !176
  br i1 %exitcond20.not, label %bb7, label %bb8, !dbg !108

bb8:                                              ; preds = %bb8.lr.ph, %bb3.loopexit
  %indvars.iv = phi i64 [ -1, %bb8.lr.ph ], [ %indvars.iv.next, %bb3.loopexit ]
  %iter.sroa.0.014 = phi i64 [ 0, %bb8.lr.ph ], [ %_30, %bb3.loopexit ]
    #dbg_value(i64 %iter.sroa.0.014, !91, !DIExpression(), !177)
    #dbg_value(i64 %iter.sroa.0.014, !121, !DIExpression(), !122)
    #dbg_value(i64 %iter.sroa.0.014, !162, !DIExpression(), !163)
  %_30 = add nuw i64 %iter.sroa.0.014, 1, !dbg !178
    #dbg_value(i64 %_30, !34, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !173)
    #dbg_value(i64 %iter.sroa.0.014, !45, !DIExpression(), !179)
    #dbg_value(i64 0, !47, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !180)
    #dbg_value(i64 %iter.sroa.0.014, !47, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !180)
    #dbg_value(ptr undef, !100, !DIExpression(), !106)
    #dbg_value(ptr undef, !90, !DIExpression(), !105)
    #dbg_value(ptr undef, !51, !DIExpression(), !63)
    #dbg_value(ptr undef, !62, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value), !181)
  %_3311.not = icmp eq i64 %iter.sroa.0.014, 0, !dbg !182
  br i1 %_3311.not, label %bb3.loopexit, label %bb10.preheader, !dbg !183

bb10.preheader:                                   ; preds = %bb8
  %_21.first_iter = icmp ult i64 %indvars.iv, %_22.1, !dbg !184
  br label %bb10, !dbg !184

bb7:                                              ; preds = %bb3.loopexit, %start
  ret void, !dbg !185

bb10:                                             ; preds = %bb10.preheader, %bb6
  %iter1.sroa.0.012 = phi i64 [ %_37, %bb6 ], [ 0, %bb10.preheader ]
    #dbg_value(i64 %iter1.sroa.0.012, !93, !DIExpression(), !186)
    #dbg_value(i64 %iter1.sroa.0.012, !121, !DIExpression(), !165)
    #dbg_value(i64 %iter1.sroa.0.012, !162, !DIExpression(), !168)
  %_37 = add nuw nsw i64 %iter1.sroa.0.012, 1, !dbg !187
    #dbg_value(i64 %_37, !47, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !180)
    #dbg_value(i64 %iter1.sroa.0.012, !49, !DIExpression(), !188)
  %exitcond.not = icmp eq i64 %iter1.sroa.0.012, %extra.1, !dbg !184
  br i1 %exitcond.not, label %panic, label %bb5, !dbg !184

bb5:                                              ; preds = %bb10
  %3 = xor i64 %iter1.sroa.0.012, -1, !dbg !189
  %_18 = add i64 %iter.sroa.0.014, %3, !dbg !189
  br i1 %_21.first_iter, label %bb6, label %panic6, !dbg !190

panic:                                            ; preds = %bb10
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %extra.1, i64 noundef %extra.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_d9b6c3ab1feb22a3056cecbbe2f0687e) #3, !dbg !184
  unreachable, !dbg !184

bb6:                                              ; preds = %bb5
  %4 = getelementptr inbounds nuw i32, ptr %extra.0, i64 %iter1.sroa.0.012, !dbg !184
  %_15 = load i32, ptr %4, align 4, !dbg !184, !noundef !21
  %5 = getelementptr inbounds nuw i32, ptr %_24.0, i64 %_18, !dbg !190
  %6 = load i32, ptr %5, align 4, !dbg !190, !noundef !21
  %7 = xor i32 %6, %_15, !dbg !190
  store i32 %7, ptr %5, align 4, !dbg !190
    #dbg_value(i64 %_37, !47, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !180)
    #dbg_value(ptr undef, !100, !DIExpression(), !106)
    #dbg_value(ptr undef, !90, !DIExpression(), !105)
    #dbg_value(ptr undef, !51, !DIExpression(), !63)
    #dbg_value(ptr undef, !62, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value), !181)
  %exitcond19.not = icmp eq i64 %_37, %iter.sroa.0.014, !dbg !182
  br i1 %exitcond19.not, label %bb3.loopexit, label %bb10, !dbg !183

panic6:                                           ; preds = %bb5
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_18, i64 noundef %_22.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_436e2897620916eeaaba1381db8ef67e) #3, !dbg !190
  unreachable, !dbg !190
}

; grid::Grid::number
; Function Attrs: nofree noinline norecurse nosync nounwind nonlazybind memory(write, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define void @_ZN4grid4Grid6number17h00d4dfa1effce13cE(ptr noalias noundef readonly align 8 captures(none) dereferenceable(24) %self) unnamed_addr #1 !dbg !191 {
start:
    #dbg_value(ptr poison, !201, !DIExpression(), !205)
    #dbg_value(ptr poison, !209, !DIExpression(), !218)
    #dbg_value(ptr poison, !215, !DIExpression(), !219)
    #dbg_value(ptr %self, !196, !DIExpression(), !220)
    #dbg_value(i64 1, !221, !DIExpression(), !225)
    #dbg_value(i64 1, !227, !DIExpression(), !231)
  %0 = getelementptr inbounds nuw i8, ptr %self, i64 8, !dbg !233
  %_9.1 = load i64, ptr %0, align 8, !dbg !233, !noundef !21
    #dbg_value(i64 0, !197, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !234)
    #dbg_value(i64 %_9.1, !197, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !234)
    #dbg_value(ptr undef, !215, !DIExpression(), !219)
    #dbg_value(ptr undef, !209, !DIExpression(), !218)
    #dbg_value(ptr undef, !201, !DIExpression(), !205)
    #dbg_value(ptr undef, !204, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value), !235)
  %_122.not = icmp eq i64 %_9.1, 0, !dbg !236
  br i1 %_122.not, label %bb4, label %bb2.lr.ph, !dbg !206

bb2.lr.ph:                                        ; preds = %start
  %_11.0 = load ptr, ptr %self, align 8, !nonnull !21, !align !175, !noundef !21
  br label %bb2, !dbg !206

bb4:                                              ; preds = %bb2, %start
  ret void, !dbg !237

bb2:                                              ; preds = %bb2.lr.ph, %bb2
  %iter.sroa.0.03 = phi i64 [ 0, %bb2.lr.ph ], [ %_16, %bb2 ]
    #dbg_value(i64 %iter.sroa.0.03, !210, !DIExpression(), !238)
    #dbg_value(i64 %iter.sroa.0.03, !224, !DIExpression(), !225)
    #dbg_value(i64 %iter.sroa.0.03, !230, !DIExpression(), !231)
    #dbg_value(i64 %iter.sroa.0.03, !197, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 64), !234)
    #dbg_value(i64 %iter.sroa.0.03, !199, !DIExpression(), !239)
  %_16 = add nuw i64 %iter.sroa.0.03, 1, !dbg !240
    #dbg_value(i64 %_16, !197, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !234)
  %1 = getelementptr inbounds nuw i32, ptr %_11.0, i64 %iter.sroa.0.03, !dbg !241
  %2 = trunc i64 %iter.sroa.0.03 to i32, !dbg !241
  store i32 %2, ptr %1, align 4, !dbg !241
    #dbg_value(ptr undef, !215, !DIExpression(), !219)
    #dbg_value(ptr undef, !209, !DIExpression(), !218)
    #dbg_value(ptr undef, !201, !DIExpression(), !205)
    #dbg_value(ptr undef, !204, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value), !235)
  %exitcond.not = icmp eq i64 %_16, %_9.1, !dbg !236
  br i1 %exitcond.not, label %bb4, label %bb2, !dbg !206
}

; core::panicking::panic_bounds_check
; Function Attrs: cold minsize noinline noreturn nounwind nonlazybind optsize uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

attributes #0 = { noinline nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree noinline norecurse nosync nounwind nonlazybind memory(write, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.dbg.cu = !{!5}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!5 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !6, producer: "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!6 = !DIFile(filename: "grid.rs/@/grid.c650a043f27c11b7-cgu.0", directory: "/project")
!7 = distinct !DISubprogram(name: "fold", linkageName: "_ZN4grid4Grid4fold17hb65c0a627b77aa56E", scope: !9, file: !8, line: 10, type: !23, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !21, declaration: !30, retainedNodes: !31)
!8 = !DIFile(filename: "grid.rs", directory: "/project", checksumkind: CSK_MD5, checksum: "7c2d914281fae5c7723247a014c8f689")
!9 = !DICompositeType(tag: DW_TAG_structure_type, name: "Grid", scope: !11, file: !10, size: 192, align: 64, flags: DIFlagPublic, elements: !12, templateParams: !21, identifier: "7476c7a7a3df962437442b068101fe0")
!10 = !DIFile(filename: "<unknown>", directory: "")
!11 = !DINamespace(name: "grid", scope: null)
!12 = !{!13, !22}
!13 = !DIDerivedType(tag: DW_TAG_member, name: "cells", scope: !9, file: !10, baseType: !14, size: 128, align: 64, flags: DIFlagPublic)
!14 = !DICompositeType(tag: DW_TAG_structure_type, name: "&mut [u32]", file: !10, size: 128, align: 64, elements: !15, templateParams: !21, identifier: "a0472006166d2ea01b967040b09ef870")
!15 = !{!16, !19}
!16 = !DIDerivedType(tag: DW_TAG_member, name: "data_ptr", scope: !14, file: !10, baseType: !17, size: 64, align: 64)
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64, align: 64, dwarfAddressSpace: 0)
!18 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!19 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !14, file: !10, baseType: !20, size: 64, align: 64, offset: 64)
!20 = !DIBasicType(name: "usize", size: 64, encoding: DW_ATE_unsigned)
!21 = !{}
!22 = !DIDerivedType(tag: DW_TAG_member, name: "side", scope: !9, file: !10, baseType: !20, size: 64, align: 64, offset: 128, flags: DIFlagPublic)
!23 = !DISubroutineType(types: !24)
!24 = !{null, !25, !26}
!25 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&mut grid::Grid", baseType: !9, size: 64, align: 64, dwarfAddressSpace: 0)
!26 = !DICompositeType(tag: DW_TAG_structure_type, name: "&[u32]", file: !10, size: 128, align: 64, elements: !27, templateParams: !21, identifier: "467923a08fc75332ca53cdba7e9dfffc")
!27 = !{!28, !29}
!28 = !DIDerivedType(tag: DW_TAG_member, name: "data_ptr", scope: !26, file: !10, baseType: !17, size: 64, align: 64)
!29 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !26, file: !10, baseType: !20, size: 64, align: 64, offset: 64)
!30 = !DISubprogram(name: "fold", linkageName: "_ZN4grid4Grid4fold17hb65c0a627b77aa56E", scope: !9, file: !8, line: 10, type: !23, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, templateParams: !21)
!31 = !{!32, !33, !34, !45, !47, !49}
!32 = !DILocalVariable(name: "self", arg: 1, scope: !7, file: !8, line: 10, type: !25)
!33 = !DILocalVariable(name: "extra", arg: 2, scope: !7, file: !8, line: 10, type: !26)
!34 = !DILocalVariable(name: "iter", scope: !35, file: !8, line: 14, type: !36, align: 64)
!35 = distinct !DILexicalBlock(scope: !7, file: !8, line: 14, column: 9)
!36 = !DICompositeType(tag: DW_TAG_structure_type, name: "Range<usize>", scope: !37, file: !10, size: 128, align: 64, flags: DIFlagPublic, elements: !40, templateParams: !43, identifier: "53448c16a7a0802d59f963f67d6d8fdf")
!37 = !DINamespace(name: "range", scope: !38)
!38 = !DINamespace(name: "ops", scope: !39)
!39 = !DINamespace(name: "core", scope: null)
!40 = !{!41, !42}
!41 = !DIDerivedType(tag: DW_TAG_member, name: "start", scope: !36, file: !10, baseType: !20, size: 64, align: 64, flags: DIFlagPublic)
!42 = !DIDerivedType(tag: DW_TAG_member, name: "end", scope: !36, file: !10, baseType: !20, size: 64, align: 64, offset: 64, flags: DIFlagPublic)
!43 = !{!44}
!44 = !DITemplateTypeParameter(name: "Idx", type: !20)
!45 = !DILocalVariable(name: "i", scope: !46, file: !8, line: 14, type: !20, align: 64)
!46 = distinct !DILexicalBlock(scope: !35, file: !8, line: 14, column: 9)
!47 = !DILocalVariable(name: "iter", scope: !48, file: !8, line: 15, type: !36, align: 64)
!48 = distinct !DILexicalBlock(scope: !46, file: !8, line: 15, column: 13)
!49 = !DILocalVariable(name: "j", scope: !50, file: !8, line: 15, type: !20, align: 64)
!50 = distinct !DILexicalBlock(scope: !48, file: !8, line: 15, column: 13)
!51 = !DILocalVariable(name: "self", arg: 1, scope: !52, file: !53, line: 1916, type: !60)
!52 = distinct !DISubprogram(name: "lt", linkageName: "_RNvXsU_NtNtCsgEmfK2I1SDS_4core3cmp5implsjNtB7_10PartialOrd2lt", scope: !54, file: !53, line: 1916, type: !57, scopeLine: 1916, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !21, retainedNodes: !61)
!53 = !DIFile(filename: "library/core/src/cmp.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "9b875f3ee90b4abbf50efdba3db39504")
!54 = !DINamespace(name: "{impl#58}", scope: !55)
!55 = !DINamespace(name: "impls", scope: !56)
!56 = !DINamespace(name: "cmp", scope: !39)
!57 = !DISubroutineType(types: !58)
!58 = !{!59, !60, !60}
!59 = !DIBasicType(name: "bool", size: 8, encoding: DW_ATE_boolean)
!60 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&usize", baseType: !20, size: 64, align: 64, dwarfAddressSpace: 0)
!61 = !{!51, !62}
!62 = !DILocalVariable(name: "other", arg: 2, scope: !52, file: !53, line: 1916, type: !60)
!63 = !DILocation(line: 1916, column: 19, scope: !52, inlinedAt: !64)
!64 = !DILocation(line: 772, column: 12, scope: !65, inlinedAt: !95)
!65 = !DILexicalBlockFile(scope: !67, file: !66, discriminator: 2)
!66 = !DIFile(filename: "library/core/src/iter/range.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "e302cc3146df1591d87c4742d277fd2d")
!67 = distinct !DISubprogram(name: "spec_next<usize>", linkageName: "_ZN89_$LT$core..ops..range..Range$LT$T$GT$$u20$as$u20$core..iter..range..RangeIteratorImpl$GT$9spec_next17hbbf5e061f8da6faaE", scope: !68, file: !66, line: 771, type: !71, scopeLine: 771, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !80, retainedNodes: !89)
!68 = !DINamespace(name: "{impl#5}", scope: !69)
!69 = !DINamespace(name: "range", scope: !70)
!70 = !DINamespace(name: "iter", scope: !39)
!71 = !DISubroutineType(types: !72)
!72 = !{!73, !88}
!73 = !DICompositeType(tag: DW_TAG_structure_type, name: "Option<usize>", scope: !74, file: !10, size: 128, align: 64, flags: DIFlagPublic, elements: !75, templateParams: !21, identifier: "6f59025219977f466509bd4ae79a2945")
!74 = !DINamespace(name: "option", scope: !39)
!75 = !{!76}
!76 = !DICompositeType(tag: DW_TAG_variant_part, scope: !73, file: !10, size: 128, align: 64, elements: !77, templateParams: !21, identifier: "57fdcff454be91893aca78d2b2510f66", discriminator: !86)
!77 = !{!78, !82}
!78 = !DIDerivedType(tag: DW_TAG_member, name: "None", scope: !76, file: !10, baseType: !79, size: 128, align: 64, extraData: i64 0)
!79 = !DICompositeType(tag: DW_TAG_structure_type, name: "None", scope: !73, file: !10, size: 128, align: 64, flags: DIFlagPublic, elements: !21, templateParams: !80, identifier: "5f402b7d82062085bb94b01d172ca4ec")
!80 = !{!81}
!81 = !DITemplateTypeParameter(name: "T", type: !20)
!82 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !76, file: !10, baseType: !83, size: 128, align: 64, extraData: i64 1)
!83 = !DICompositeType(tag: DW_TAG_structure_type, name: "Some", scope: !73, file: !10, size: 128, align: 64, flags: DIFlagPublic, elements: !84, templateParams: !80, identifier: "c70f2dfad93186ce146b7e80830727")
!84 = !{!85}
!85 = !DIDerivedType(tag: DW_TAG_member, name: "__0", scope: !83, file: !10, baseType: !20, size: 64, align: 64, offset: 64, flags: DIFlagPublic)
!86 = !DIDerivedType(tag: DW_TAG_member, scope: !73, file: !10, baseType: !87, size: 64, align: 64, flags: DIFlagArtificial)
!87 = !DIBasicType(name: "u64", size: 64, encoding: DW_ATE_unsigned)
!88 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&mut core::ops::range::Range<usize>", baseType: !36, size: 64, align: 64, dwarfAddressSpace: 0)
!89 = !{!90, !91, !93}
!90 = !DILocalVariable(name: "self", arg: 1, scope: !67, file: !66, line: 771, type: !88)
!91 = !DILocalVariable(name: "old", scope: !92, file: !66, line: 773, type: !20, align: 64)
!92 = distinct !DILexicalBlock(scope: !67, file: !66, line: 773, column: 13)
!93 = !DILocalVariable(name: "old", scope: !94, file: !66, line: 773, type: !20, align: 64)
!94 = distinct !DILexicalBlock(scope: !67, file: !66, line: 773, column: 13)
!95 = !DILocation(line: 857, column: 14, scope: !96, inlinedAt: !103)
!96 = !DILexicalBlockFile(scope: !97, file: !66, discriminator: 2)
!97 = distinct !DISubprogram(name: "next<usize>", linkageName: "_ZN4core4iter5range101_$LT$impl$u20$core..iter..traits..iterator..Iterator$u20$for$u20$core..ops..range..Range$LT$A$GT$$GT$4next17hd87738aaeb209796E", scope: !98, file: !66, line: 856, type: !71, scopeLine: 856, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !101, retainedNodes: !99)
!98 = !DINamespace(name: "{impl#6}", scope: !69)
!99 = !{!100}
!100 = !DILocalVariable(name: "self", arg: 1, scope: !97, file: !66, line: 856, type: !88)
!101 = !{!102}
!102 = !DITemplateTypeParameter(name: "A", type: !20)
!103 = !DILocation(line: 15, column: 22, scope: !104)
!104 = !DILexicalBlockFile(scope: !48, file: !8, discriminator: 2)
!105 = !DILocation(line: 771, column: 18, scope: !67, inlinedAt: !95)
!106 = !DILocation(line: 856, column: 13, scope: !97, inlinedAt: !103)
!107 = !DILocation(line: 1916, column: 19, scope: !52, inlinedAt: !108)
!108 = !DILocation(line: 772, column: 12, scope: !67, inlinedAt: !109)
!109 = !DILocation(line: 857, column: 14, scope: !97, inlinedAt: !110)
!110 = !DILocation(line: 14, column: 18, scope: !111)
!111 = !DILexicalBlockFile(scope: !35, file: !8, discriminator: 2)
!112 = !DILocation(line: 771, column: 18, scope: !67, inlinedAt: !109)
!113 = !DILocation(line: 856, column: 13, scope: !97, inlinedAt: !110)
!114 = !DILocation(line: 0, scope: !7)
!115 = !DILocalVariable(name: "n", scope: !116, file: !66, line: 211, type: !20, align: 64)
!116 = distinct !DISubprogram(name: "forward_unchecked", linkageName: "_RNvXsF_NtNtCsgEmfK2I1SDS_4core4iter5rangejNtB5_4Step17forward_unchecked", scope: !117, file: !66, line: 211, type: !118, scopeLine: 211, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !21, retainedNodes: !120)
!117 = !DINamespace(name: "{impl#43}", scope: !69)
!118 = !DISubroutineType(types: !119)
!119 = !{!20, !20, !20}
!120 = !{!121, !115, !115}
!121 = !DILocalVariable(name: "start", arg: 1, scope: !116, file: !66, line: 211, type: !20)
!122 = !DILocation(line: 0, scope: !116, inlinedAt: !123)
!123 = !DILocation(line: 775, column: 35, scope: !92, inlinedAt: !109)
!124 = !DILocalVariable(name: "rhs", scope: !125, file: !126, line: 832, type: !20, align: 64)
!125 = distinct !DISubprogram(name: "unchecked_add", linkageName: "_RNvMs9_NtCsgEmfK2I1SDS_4core3numj13unchecked_add", scope: !127, file: !126, line: 832, type: !129, scopeLine: 832, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !21, retainedNodes: !161)
!126 = !DIFile(filename: "library/core/src/num/uint_macros.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "de2f29a3485fc28d710ba6c3062e6efa")
!127 = !DINamespace(name: "{impl#11}", scope: !128)
!128 = !DINamespace(name: "num", scope: !39)
!129 = !DISubroutineType(types: !130)
!130 = !{!20, !20, !20, !131}
!131 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&core::panic::location::Location", baseType: !132, size: 64, align: 64, dwarfAddressSpace: 0)
!132 = !DICompositeType(tag: DW_TAG_structure_type, name: "Location", scope: !133, file: !10, size: 192, align: 64, flags: DIFlagPublic, elements: !135, templateParams: !21, identifier: "c23b7de1297af8f4a89df3da49f37ee6")
!133 = !DINamespace(name: "location", scope: !134)
!134 = !DINamespace(name: "panic", scope: !39)
!135 = !{!136, !150, !151, !152}
!136 = !DIDerivedType(tag: DW_TAG_member, name: "filename", scope: !132, file: !10, baseType: !137, size: 128, align: 64, flags: DIFlagPrivate)
!137 = !DICompositeType(tag: DW_TAG_structure_type, name: "NonNull<str>", scope: !138, file: !10, size: 128, align: 64, flags: DIFlagPublic, elements: !140, templateParams: !148, identifier: "cc7383b2ce73f6838bfb6ae828fb6ae6")
!138 = !DINamespace(name: "non_null", scope: !139)
!139 = !DINamespace(name: "ptr", scope: !39)
!140 = !{!141}
!141 = !DIDerivedType(tag: DW_TAG_member, name: "pointer", scope: !137, file: !10, baseType: !142, size: 128, align: 64, flags: DIFlagPrivate)
!142 = !DICompositeType(tag: DW_TAG_structure_type, name: "*const str", file: !10, size: 128, align: 64, elements: !143, templateParams: !21, identifier: "238a44609877474087c05adf26cd41fa")
!143 = !{!144, !147}
!144 = !DIDerivedType(tag: DW_TAG_member, name: "data_ptr", scope: !142, file: !10, baseType: !145, size: 64, align: 64)
!145 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !146, size: 64, align: 64, dwarfAddressSpace: 0)
!146 = !DIBasicType(name: "u8", size: 8, encoding: DW_ATE_unsigned)
!147 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !142, file: !10, baseType: !20, size: 64, align: 64, offset: 64)
!148 = !{!149}
!149 = !DITemplateTypeParameter(name: "T", type: !146)
!150 = !DIDerivedType(tag: DW_TAG_member, name: "line", scope: !132, file: !10, baseType: !18, size: 32, align: 32, offset: 128, flags: DIFlagPrivate)
!151 = !DIDerivedType(tag: DW_TAG_member, name: "col", scope: !132, file: !10, baseType: !18, size: 32, align: 32, offset: 160, flags: DIFlagPrivate)
!152 = !DIDerivedType(tag: DW_TAG_member, name: "_filename", scope: !132, file: !10, baseType: !153, align: 8, offset: 192, flags: DIFlagPrivate)
!153 = !DICompositeType(tag: DW_TAG_structure_type, name: "PhantomData<&str>", scope: !154, file: !10, align: 8, flags: DIFlagPublic, elements: !21, templateParams: !155, identifier: "e16ac355808b6aef9fb50b5f125fee05")
!154 = !DINamespace(name: "marker", scope: !39)
!155 = !{!156}
!156 = !DITemplateTypeParameter(name: "T", type: !157)
!157 = !DICompositeType(tag: DW_TAG_structure_type, name: "&str", file: !10, size: 128, align: 64, elements: !158, templateParams: !21, identifier: "9277eecd40495f85161460476aacc992")
!158 = !{!159, !160}
!159 = !DIDerivedType(tag: DW_TAG_member, name: "data_ptr", scope: !157, file: !10, baseType: !145, size: 64, align: 64)
!160 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !157, file: !10, baseType: !20, size: 64, align: 64, offset: 64)
!161 = !{!162, !124, !124}
!162 = !DILocalVariable(name: "self", arg: 1, scope: !125, file: !126, line: 832, type: !20)
!163 = !DILocation(line: 0, scope: !125, inlinedAt: !164)
!164 = !DILocation(line: 213, column: 28, scope: !116, inlinedAt: !123)
!165 = !DILocation(line: 0, scope: !116, inlinedAt: !166)
!166 = !DILocation(line: 775, column: 35, scope: !167, inlinedAt: !95)
!167 = !DILexicalBlockFile(scope: !94, file: !66, discriminator: 2)
!168 = !DILocation(line: 0, scope: !125, inlinedAt: !169)
!169 = !DILocation(line: 213, column: 28, scope: !170, inlinedAt: !166)
!170 = !DILexicalBlockFile(scope: !116, file: !66, discriminator: 2)
!171 = !DILocation(line: 11, column: 12, scope: !7)
!172 = !DILocation(line: 11, column: 31, scope: !7)
!173 = !DILocation(line: 0, scope: !35)
!174 = !DILocation(line: 1916, column: 26, scope: !52, inlinedAt: !108)
!175 = !{i64 4}
!176 = !DILocation(line: 1916, column: 50, scope: !52, inlinedAt: !108)
!177 = !DILocation(line: 0, scope: !92, inlinedAt: !109)
!178 = !DILocation(line: 844, column: 17, scope: !125, inlinedAt: !164)
!179 = !DILocation(line: 0, scope: !46)
!180 = !DILocation(line: 0, scope: !48)
!181 = !DILocation(line: 1916, column: 26, scope: !52, inlinedAt: !64)
!182 = !DILocation(line: 1916, column: 50, scope: !52, inlinedAt: !64)
!183 = !DILocation(line: 772, column: 12, scope: !67, inlinedAt: !95)
!184 = !DILocation(line: 16, column: 42, scope: !50)
!185 = !DILocation(line: 19, column: 6, scope: !7)
!186 = !DILocation(line: 0, scope: !94, inlinedAt: !95)
!187 = !DILocation(line: 844, column: 17, scope: !125, inlinedAt: !169)
!188 = !DILocation(line: 0, scope: !50)
!189 = !DILocation(line: 16, column: 28, scope: !50)
!190 = !DILocation(line: 16, column: 17, scope: !50)
!191 = distinct !DISubprogram(name: "number", linkageName: "_ZN4grid4Grid6number17h00d4dfa1effce13cE", scope: !9, file: !8, line: 22, type: !192, scopeLine: 22, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !21, declaration: !194, retainedNodes: !195)
!192 = !DISubroutineType(types: !193)
!193 = !{null, !25}
!194 = !DISubprogram(name: "number", linkageName: "_ZN4grid4Grid6number17h00d4dfa1effce13cE", scope: !9, file: !8, line: 22, type: !192, scopeLine: 22, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, templateParams: !21)
!195 = !{!196, !197, !199}
!196 = !DILocalVariable(name: "self", arg: 1, scope: !191, file: !8, line: 22, type: !25)
!197 = !DILocalVariable(name: "iter", scope: !198, file: !8, line: 23, type: !36, align: 64)
!198 = distinct !DILexicalBlock(scope: !191, file: !8, line: 23, column: 9)
!199 = !DILocalVariable(name: "i", scope: !200, file: !8, line: 23, type: !20, align: 64)
!200 = distinct !DILexicalBlock(scope: !198, file: !8, line: 23, column: 9)
!201 = !DILocalVariable(name: "self", arg: 1, scope: !202, file: !53, line: 1916, type: !60)
!202 = distinct !DISubprogram(name: "lt", linkageName: "_RNvXsU_NtNtCsgEmfK2I1SDS_4core3cmp5implsjNtB7_10PartialOrd2lt", scope: !54, file: !53, line: 1916, type: !57, scopeLine: 1916, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !21, retainedNodes: !203)
!203 = !{!201, !204}
!204 = !DILocalVariable(name: "other", arg: 2, scope: !202, file: !53, line: 1916, type: !60)
!205 = !DILocation(line: 1916, column: 19, scope: !202, inlinedAt: !206)
!206 = !DILocation(line: 772, column: 12, scope: !207, inlinedAt: !212)
!207 = distinct !DISubprogram(name: "spec_next<usize>", linkageName: "_ZN89_$LT$core..ops..range..Range$LT$T$GT$$u20$as$u20$core..iter..range..RangeIteratorImpl$GT$9spec_next17hbbf5e061f8da6faaE", scope: !68, file: !66, line: 771, type: !71, scopeLine: 771, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !80, retainedNodes: !208)
!208 = !{!209, !210}
!209 = !DILocalVariable(name: "self", arg: 1, scope: !207, file: !66, line: 771, type: !88)
!210 = !DILocalVariable(name: "old", scope: !211, file: !66, line: 773, type: !20, align: 64)
!211 = distinct !DILexicalBlock(scope: !207, file: !66, line: 773, column: 13)
!212 = !DILocation(line: 857, column: 14, scope: !213, inlinedAt: !216)
!213 = distinct !DISubprogram(name: "next<usize>", linkageName: "_ZN4core4iter5range101_$LT$impl$u20$core..iter..traits..iterator..Iterator$u20$for$u20$core..ops..range..Range$LT$A$GT$$GT$4next17hd87738aaeb209796E", scope: !98, file: !66, line: 856, type: !71, scopeLine: 856, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !101, retainedNodes: !214)
!214 = !{!215}
!215 = !DILocalVariable(name: "self", arg: 1, scope: !213, file: !66, line: 856, type: !88)
!216 = !DILocation(line: 23, column: 18, scope: !217)
!217 = !DILexicalBlockFile(scope: !198, file: !8, discriminator: 2)
!218 = !DILocation(line: 771, column: 18, scope: !207, inlinedAt: !212)
!219 = !DILocation(line: 856, column: 13, scope: !213, inlinedAt: !216)
!220 = !DILocation(line: 0, scope: !191)
!221 = !DILocalVariable(name: "n", scope: !222, file: !66, line: 211, type: !20, align: 64)
!222 = distinct !DISubprogram(name: "forward_unchecked", linkageName: "_RNvXsF_NtNtCsgEmfK2I1SDS_4core4iter5rangejNtB5_4Step17forward_unchecked", scope: !117, file: !66, line: 211, type: !118, scopeLine: 211, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !21, retainedNodes: !223)
!223 = !{!224, !221}
!224 = !DILocalVariable(name: "start", arg: 1, scope: !222, file: !66, line: 211, type: !20)
!225 = !DILocation(line: 0, scope: !222, inlinedAt: !226)
!226 = !DILocation(line: 775, column: 35, scope: !211, inlinedAt: !212)
!227 = !DILocalVariable(name: "rhs", scope: !228, file: !126, line: 832, type: !20, align: 64)
!228 = distinct !DISubprogram(name: "unchecked_add", linkageName: "_RNvMs9_NtCsgEmfK2I1SDS_4core3numj13unchecked_add", scope: !127, file: !126, line: 832, type: !129, scopeLine: 832, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !21, retainedNodes: !229)
!229 = !{!230, !227}
!230 = !DILocalVariable(name: "self", arg: 1, scope: !228, file: !126, line: 832, type: !20)
!231 = !DILocation(line: 0, scope: !228, inlinedAt: !232)
!232 = !DILocation(line: 213, column: 28, scope: !222, inlinedAt: !226)
!233 = !DILocation(line: 23, column: 21, scope: !191)
!234 = !DILocation(line: 0, scope: !198)
!235 = !DILocation(line: 1916, column: 26, scope: !202, inlinedAt: !206)
!236 = !DILocation(line: 1916, column: 50, scope: !202, inlinedAt: !206)
!237 = !DILocation(line: 26, column: 6, scope: !191)
!238 = !DILocation(line: 0, scope: !211, inlinedAt: !212)
!239 = !DILocation(line: 0, scope: !200)
!240 = !DILocation(line: 844, column: 17, scope: !228, inlinedAt: !232)
!241 = !DILocation(line: 24, column: 13, scope: !200)
