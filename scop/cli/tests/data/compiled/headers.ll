; ModuleID = 'headers.cpp'
source_filename = "headers.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @_Z5halvePfl(ptr noundef captures(address) %0, i64 noundef %1) local_unnamed_addr #0 !dbg !14 {
  %3 = shl nsw i64 %1, 2, !dbg !17
  %4 = getelementptr inbounds i8, ptr %0, i64 %3, !dbg !17
  %5 = icmp eq i64 %1, 0, !dbg !18
  br i1 %5, label %12, label %6, !dbg !22

6:                                                ; preds = %2, %6
  %7 = phi ptr [ %10, %6 ], [ %0, %2 ]
  %8 = load float, ptr %7, align 4, !dbg !23, !tbaa !26
  %9 = fmul float %8, 5.000000e-01, !dbg !28
  store float %9, ptr %7, align 4, !dbg !29, !tbaa !26
  %10 = getelementptr inbounds nuw i8, ptr %7, i64 4, !dbg !30
  %11 = icmp eq ptr %10, %4, !dbg !31
  br i1 %11, label %12, label %6, !dbg !32, !llvm.loop !33

12:                                               ; preds = %6, %2
  ret void, !dbg !37
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "headers.cpp", directory: "/project", checksumkind: CSK_MD5, checksum: "6b6d17eb09a1441c416e25454d09ceab")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 1, !"EnableSplitLTOUnit", i32 0}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C++ TBAA"}
!14 = distinct !DISubprogram(name: "halve", scope: !1, file: !1, line: 3, type: !15, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{}
!17 = !DILocation(line: 4, column: 22, scope: !14)
!18 = !DILocation(line: 3786, column: 22, scope: !19, inlinedAt: !21, atomGroup: 6, atomRank: 1)
!19 = distinct !DISubprogram(name: "for_each<float *, (lambda at headers.cpp:4:27)>", scope: !20, file: !20, line: 3781, type: !15, scopeLine: 3782, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!20 = !DIFile(filename: "/usr/lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/bits/stl_algo.h", directory: "", checksumkind: CSK_MD5, checksum: "1f80f17ff9e3b6ed9cc1dacee5649bef")
!21 = distinct !DILocation(line: 4, column: 3, scope: !14)
!22 = !DILocation(line: 3786, column: 7, scope: !19, inlinedAt: !21, atomGroup: 7, atomRank: 1)
!23 = !DILocation(line: 5, column: 7, scope: !24, inlinedAt: !25)
!24 = distinct !DISubprogram(name: "operator()", scope: !1, file: !1, line: 4, type: !15, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!25 = distinct !DILocation(line: 3787, column: 2, scope: !19, inlinedAt: !21)
!26 = !{!27, !27, i64 0}
!27 = !{!"float", !12, i64 0}
!28 = !DILocation(line: 5, column: 7, scope: !24, inlinedAt: !25, atomGroup: 1, atomRank: 2)
!29 = !DILocation(line: 5, column: 7, scope: !24, inlinedAt: !25, atomGroup: 1, atomRank: 1)
!30 = !DILocation(line: 3786, column: 33, scope: !19, inlinedAt: !21, atomGroup: 3, atomRank: 2)
!31 = !DILocation(line: 3786, column: 22, scope: !19, inlinedAt: !21, atomGroup: 1, atomRank: 1)
!32 = !DILocation(line: 3786, column: 7, scope: !19, inlinedAt: !21, atomGroup: 2, atomRank: 1)
!33 = distinct !{!33, !34, !35, !36}
!34 = !DILocation(line: 3786, column: 7, scope: !19, inlinedAt: !21)
!35 = !DILocation(line: 3787, column: 14, scope: !19, inlinedAt: !21)
!36 = !{!"llvm.loop.mustprogress"}
!37 = !DILocation(line: 7, column: 1, scope: !14, atomGroup: 1, atomRank: 1)

^0 = module: (path: "[Regular LTO]", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "_Z5halvePfl", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 12, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 3592264060267063145
^2 = blockcount: 0
