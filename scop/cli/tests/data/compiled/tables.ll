; ModuleID = 'tables.cpp'
source_filename = "tables.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @_ZN4grid5twiceEPfS0_i(ptr noundef captures(none) %0, ptr noundef captures(none) %1, i32 noundef %2) local_unnamed_addr #0 !dbg !14 {
    #dbg_value(ptr %0, !22, !DIExpression(), !25)
    #dbg_value(ptr %1, !23, !DIExpression(), !25)
    #dbg_value(i32 %2, !24, !DIExpression(), !25)
    #dbg_value(ptr %0, !26, !DIExpression(), !35)
    #dbg_value(i32 %2, !31, !DIExpression(), !35)
    #dbg_value(float 2.000000e+00, !32, !DIExpression(), !35)
    #dbg_value(i32 0, !33, !DIExpression(), !37)
  %4 = icmp sgt i32 %2, 0, !dbg !38
  br i1 %4, label %5, label %21, !dbg !40

5:                                                ; preds = %3
  %6 = zext nneg i32 %2 to i64, !dbg !41
  br label %7, !dbg !42

7:                                                ; preds = %7, %5
  %8 = phi i64 [ 0, %5 ], [ %12, %7 ]
    #dbg_value(i64 %8, !33, !DIExpression(), !37)
  %9 = getelementptr inbounds nuw float, ptr %0, i64 %8, !dbg !43
  %10 = load float, ptr %9, align 4, !dbg !44, !tbaa !45
  %11 = fmul float %10, 2.000000e+00, !dbg !47
  store float %11, ptr %9, align 4, !dbg !48, !tbaa !45
  %12 = add nuw nsw i64 %8, 1, !dbg !49
    #dbg_value(i64 %12, !33, !DIExpression(), !37)
  %13 = icmp eq i64 %12, %6, !dbg !41
  br i1 %13, label %14, label %7, !dbg !50, !llvm.loop !51

14:                                               ; preds = %7, %14
  %15 = phi i64 [ %19, %14 ], [ 0, %7 ]
    #dbg_value(i64 %15, !33, !DIExpression(), !54)
  %16 = getelementptr inbounds nuw float, ptr %1, i64 %15, !dbg !56
  %17 = load float, ptr %16, align 4, !dbg !57, !tbaa !45
  %18 = fmul float %17, 3.000000e+00, !dbg !58
  store float %18, ptr %16, align 4, !dbg !59, !tbaa !45
  %19 = add nuw nsw i64 %15, 1, !dbg !60
    #dbg_value(i64 %19, !33, !DIExpression(), !54)
  %20 = icmp eq i64 %19, %6, !dbg !61
  br i1 %20, label %21, label %14, !dbg !62, !llvm.loop !63

21:                                               ; preds = %14, %3
  ret void, !dbg !66
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local noundef float @_ZN4grid3sumEPK5Table(ptr noundef readonly captures(none) %0) local_unnamed_addr #1 !dbg !67 {
    #dbg_value(ptr %0, !78, !DIExpression(), !82)
    #dbg_value(float 0.000000e+00, !79, !DIExpression(), !82)
    #dbg_value(i32 0, !80, !DIExpression(), !83)
  %2 = load i32, ptr %0, align 8, !tbaa !84
  %3 = icmp sgt i32 %2, 0, !dbg !88
  br i1 %3, label %4, label %8, !dbg !90

4:                                                ; preds = %1
  %5 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %6 = load ptr, ptr %5, align 8, !tbaa !91
  %7 = zext nneg i32 %2 to i64, !dbg !92
  br label %10, !dbg !90

8:                                                ; preds = %10, %1
  %9 = phi float [ 0.000000e+00, %1 ], [ %15, %10 ], !dbg !82
  ret float %9, !dbg !93

10:                                               ; preds = %4, %10
  %11 = phi i64 [ 0, %4 ], [ %16, %10 ]
  %12 = phi float [ 0.000000e+00, %4 ], [ %15, %10 ]
    #dbg_value(i64 %11, !80, !DIExpression(), !83)
    #dbg_value(float %12, !79, !DIExpression(), !82)
  %13 = getelementptr inbounds nuw float, ptr %6, i64 %11, !dbg !94
  %14 = load float, ptr %13, align 4, !dbg !94, !tbaa !45
  %15 = fadd float %12, %14, !dbg !95
    #dbg_value(float %15, !79, !DIExpression(), !82)
  %16 = add nuw nsw i64 %11, 1, !dbg !96
    #dbg_value(i64 %16, !80, !DIExpression(), !83)
  %17 = icmp eq i64 %16, %7, !dbg !92
  br i1 %17, label %8, label %10, !dbg !97, !llvm.loop !98
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local noundef i32 @_ZN4grid3sumEPKc(ptr noundef readonly captures(none) %0) local_unnamed_addr #2 !dbg !101 {
    #dbg_value(ptr %0, !108, !DIExpression(), !110)
    #dbg_value(i32 0, !109, !DIExpression(), !110)
  br label %2, !dbg !111

2:                                                ; preds = %2, %1
  %3 = phi i64 [ %7, %2 ], [ 0, %1 ], !dbg !110
    #dbg_value(i64 %3, !109, !DIExpression(), !110)
  %4 = getelementptr inbounds nuw i8, ptr %0, i64 %3, !dbg !112
  %5 = load i8, ptr %4, align 1, !dbg !112, !tbaa !113
  %6 = icmp sgt i8 %5, 32, !dbg !114
  %7 = add nuw nsw i64 %3, 1, !dbg !115
    #dbg_value(i64 %7, !109, !DIExpression(), !110)
  br i1 %6, label %2, label %8, !dbg !116, !llvm.loop !117

8:                                                ; preds = %2
  %9 = trunc nuw nsw i64 %3 to i32, !dbg !119
  ret i32 %9, !dbg !119
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "tables.cpp", directory: "/project", checksumkind: CSK_MD5, checksum: "86a18d18d2f2371df8381363c127b1d5")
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
!14 = distinct !DISubprogram(name: "twice", linkageName: "_ZN4grid5twiceEPfS0_i", scope: !15, file: !1, line: 9, type: !16, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !21, keyInstructions: true)
!15 = !DINamespace(name: "grid", scope: null)
!16 = !DISubroutineType(types: !17)
!17 = !{null, !18, !18, !20}
!18 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !19, size: 64)
!19 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!20 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!21 = !{!22, !23, !24}
!22 = !DILocalVariable(name: "a", arg: 1, scope: !14, file: !1, line: 9, type: !18)
!23 = !DILocalVariable(name: "b", arg: 2, scope: !14, file: !1, line: 9, type: !18)
!24 = !DILocalVariable(name: "n", arg: 3, scope: !14, file: !1, line: 9, type: !20)
!25 = !DILocation(line: 0, scope: !14)
!26 = !DILocalVariable(name: "row", arg: 1, scope: !27, file: !1, line: 4, type: !18)
!27 = distinct !DISubprogram(name: "scale", linkageName: "_ZN4gridL5scaleEPfif", scope: !15, file: !1, line: 4, type: !28, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !30, keyInstructions: true)
!28 = !DISubroutineType(types: !29)
!29 = !{null, !18, !20, !19}
!30 = !{!26, !31, !32, !33}
!31 = !DILocalVariable(name: "n", arg: 2, scope: !27, file: !1, line: 4, type: !20)
!32 = !DILocalVariable(name: "by", arg: 3, scope: !27, file: !1, line: 4, type: !19)
!33 = !DILocalVariable(name: "j", scope: !34, file: !1, line: 5, type: !20)
!34 = distinct !DILexicalBlock(scope: !27, file: !1, line: 5, column: 3)
!35 = !DILocation(line: 0, scope: !27, inlinedAt: !36)
!36 = distinct !DILocation(line: 10, column: 3, scope: !14)
!37 = !DILocation(line: 0, scope: !34, inlinedAt: !36)
!38 = !DILocation(line: 5, column: 21, scope: !39, inlinedAt: !36, atomGroup: 10, atomRank: 1)
!39 = distinct !DILexicalBlock(scope: !34, file: !1, line: 5, column: 3)
!40 = !DILocation(line: 5, column: 3, scope: !34, inlinedAt: !36, atomGroup: 11, atomRank: 1)
!41 = !DILocation(line: 5, column: 21, scope: !39, inlinedAt: !36, atomGroup: 2, atomRank: 1)
!42 = !DILocation(line: 5, column: 3, scope: !34, inlinedAt: !36)
!43 = !DILocation(line: 6, column: 5, scope: !39, inlinedAt: !36)
!44 = !DILocation(line: 6, column: 12, scope: !39, inlinedAt: !36)
!45 = !{!46, !46, i64 0}
!46 = !{!"float", !12, i64 0}
!47 = !DILocation(line: 6, column: 12, scope: !39, inlinedAt: !36, atomGroup: 4, atomRank: 2)
!48 = !DILocation(line: 6, column: 12, scope: !39, inlinedAt: !36, atomGroup: 4, atomRank: 1)
!49 = !DILocation(line: 5, column: 27, scope: !39, inlinedAt: !36, atomGroup: 5, atomRank: 2)
!50 = !DILocation(line: 5, column: 3, scope: !34, inlinedAt: !36, atomGroup: 3, atomRank: 1)
!51 = distinct !{!51, !42, !52, !53}
!52 = !DILocation(line: 6, column: 15, scope: !34, inlinedAt: !36)
!53 = !{!"llvm.loop.mustprogress"}
!54 = !DILocation(line: 0, scope: !34, inlinedAt: !55)
!55 = distinct !DILocation(line: 11, column: 3, scope: !14)
!56 = !DILocation(line: 6, column: 5, scope: !39, inlinedAt: !55)
!57 = !DILocation(line: 6, column: 12, scope: !39, inlinedAt: !55)
!58 = !DILocation(line: 6, column: 12, scope: !39, inlinedAt: !55, atomGroup: 4, atomRank: 2)
!59 = !DILocation(line: 6, column: 12, scope: !39, inlinedAt: !55, atomGroup: 4, atomRank: 1)
!60 = !DILocation(line: 5, column: 27, scope: !39, inlinedAt: !55, atomGroup: 5, atomRank: 2)
!61 = !DILocation(line: 5, column: 21, scope: !39, inlinedAt: !55, atomGroup: 2, atomRank: 1)
!62 = !DILocation(line: 5, column: 3, scope: !34, inlinedAt: !55, atomGroup: 3, atomRank: 1)
!63 = distinct !{!63, !64, !65, !53}
!64 = !DILocation(line: 5, column: 3, scope: !34, inlinedAt: !55)
!65 = !DILocation(line: 6, column: 15, scope: !34, inlinedAt: !55)
!66 = !DILocation(line: 12, column: 1, scope: !14, atomGroup: 1, atomRank: 1)
!67 = distinct !DISubprogram(name: "sum", linkageName: "_ZN4grid3sumEPK5Table", scope: !15, file: !1, line: 14, type: !68, scopeLine: 14, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !77, keyInstructions: true)
!68 = !DISubroutineType(types: !69)
!69 = !{!19, !70}
!70 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !71, size: 64)
!71 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !72)
!72 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Table", file: !1, line: 1, size: 128, flags: DIFlagTypePassByValue, elements: !73, identifier: "_ZTS5Table")
!73 = !{!74, !75, !76}
!74 = !DIDerivedType(tag: DW_TAG_member, name: "rows", scope: !72, file: !1, line: 1, baseType: !20, size: 32)
!75 = !DIDerivedType(tag: DW_TAG_member, name: "cols", scope: !72, file: !1, line: 1, baseType: !20, size: 32, offset: 32)
!76 = !DIDerivedType(tag: DW_TAG_member, name: "cells", scope: !72, file: !1, line: 1, baseType: !18, size: 64, offset: 64)
!77 = !{!78, !79, !80}
!78 = !DILocalVariable(name: "t", arg: 1, scope: !67, file: !1, line: 14, type: !70)
!79 = !DILocalVariable(name: "total", scope: !67, file: !1, line: 15, type: !19)
!80 = !DILocalVariable(name: "i", scope: !81, file: !1, line: 16, type: !20)
!81 = distinct !DILexicalBlock(scope: !67, file: !1, line: 16, column: 3)
!82 = !DILocation(line: 0, scope: !67)
!83 = !DILocation(line: 0, scope: !81)
!84 = !{!85, !11, i64 0}
!85 = !{!"_ZTS5Table", !11, i64 0, !11, i64 4, !86, i64 8}
!86 = !{!"p1 float", !87, i64 0}
!87 = !{!"any pointer", !12, i64 0}
!88 = !DILocation(line: 16, column: 21, scope: !89, atomGroup: 12, atomRank: 1)
!89 = distinct !DILexicalBlock(scope: !81, file: !1, line: 16, column: 3)
!90 = !DILocation(line: 16, column: 3, scope: !81, atomGroup: 13, atomRank: 1)
!91 = !{!85, !86, i64 8}
!92 = !DILocation(line: 16, column: 21, scope: !89, atomGroup: 3, atomRank: 1)
!93 = !DILocation(line: 18, column: 3, scope: !67, atomGroup: 9, atomRank: 1)
!94 = !DILocation(line: 17, column: 14, scope: !89)
!95 = !DILocation(line: 17, column: 11, scope: !89, atomGroup: 5, atomRank: 2)
!96 = !DILocation(line: 16, column: 33, scope: !89, atomGroup: 6, atomRank: 2)
!97 = !DILocation(line: 16, column: 3, scope: !81, atomGroup: 4, atomRank: 1)
!98 = distinct !{!98, !99, !100, !53}
!99 = !DILocation(line: 16, column: 3, scope: !81)
!100 = !DILocation(line: 17, column: 24, scope: !81)
!101 = distinct !DISubprogram(name: "sum", linkageName: "_ZN4grid3sumEPKc", scope: !15, file: !1, line: 21, type: !102, scopeLine: 21, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !107, keyInstructions: true)
!102 = !DISubroutineType(types: !103)
!103 = !{!20, !104}
!104 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !105, size: 64)
!105 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !106)
!106 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!107 = !{!108, !109}
!108 = !DILocalVariable(name: "text", arg: 1, scope: !101, file: !1, line: 21, type: !104)
!109 = !DILocalVariable(name: "n", scope: !101, file: !1, line: 22, type: !20)
!110 = !DILocation(line: 0, scope: !101)
!111 = !DILocation(line: 23, column: 3, scope: !101)
!112 = !DILocation(line: 23, column: 10, scope: !101)
!113 = !{!12, !12, i64 0}
!114 = !DILocation(line: 23, column: 18, scope: !101, atomGroup: 2, atomRank: 1)
!115 = !DILocation(line: 24, column: 6, scope: !101, atomGroup: 4, atomRank: 2)
!116 = !DILocation(line: 23, column: 3, scope: !101, atomGroup: 3, atomRank: 1)
!117 = distinct !{!117, !111, !118, !53}
!118 = !DILocation(line: 24, column: 6, scope: !101)
!119 = !DILocation(line: 25, column: 3, scope: !101, atomGroup: 6, atomRank: 1)

^0 = module: (path: "[Regular LTO]", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "_ZN4grid5twiceEPfS0_i", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 21, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 5345358982603898838
^2 = gv: (name: "_ZN4grid3sumEPK5Table", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 17, funcFlags: (readNone: 0, readOnly: 1, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 10249713916001901003
^3 = gv: (name: "_ZN4grid3sumEPKc", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 9, funcFlags: (readNone: 0, readOnly: 1, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 15842858106527789551
^4 = blockcount: 0
