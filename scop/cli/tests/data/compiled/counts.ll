; ModuleID = 'counts.cpp'
source_filename = "counts.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @_Z5tilesPfl(ptr noundef captures(none) %0, i64 noundef %1) local_unnamed_addr #0 !dbg !14 {
    #dbg_value(ptr %0, !21, !DIExpression(), !28)
    #dbg_value(i64 %1, !22, !DIExpression(), !28)
    #dbg_value(i64 0, !23, !DIExpression(), !29)
  %3 = icmp sgt i64 %1, 0, !dbg !30
  br i1 %3, label %7, label %13, !dbg !31

4:                                                ; preds = %14, %7
    #dbg_value(i64 %11, !23, !DIExpression(), !29)
  %5 = icmp slt i64 %11, %1, !dbg !32
  %6 = add nuw i64 %8, 8, !dbg !33
  br i1 %5, label %7, label %13, !dbg !33, !llvm.loop !34

7:                                                ; preds = %2, %4
  %8 = phi i64 [ %6, %4 ], [ 8, %2 ]
  %9 = phi i64 [ %11, %4 ], [ 0, %2 ]
  %10 = call i64 @llvm.smin.i64(i64 %1, i64 %8)
    #dbg_value(i64 %9, !23, !DIExpression(), !29)
  %11 = add nuw nsw i64 %9, 8
    #dbg_value(i64 %9, !25, !DIExpression(), !38)
  %12 = icmp sgt i64 %1, %9, !dbg !39
  br i1 %12, label %14, label %4, !dbg !41

13:                                               ; preds = %4, %2
  ret void, !dbg !42

14:                                               ; preds = %7, %14
  %15 = phi i64 [ %19, %14 ], [ %9, %7 ]
    #dbg_value(i64 %15, !25, !DIExpression(), !38)
  %16 = getelementptr inbounds nuw float, ptr %0, i64 %15, !dbg !43
  %17 = load float, ptr %16, align 4, !dbg !44, !tbaa !45
  %18 = fmul float %17, 2.000000e+00, !dbg !47
  store float %18, ptr %16, align 4, !dbg !48, !tbaa !45
  %19 = add nuw nsw i64 %15, 1, !dbg !49
    #dbg_value(i64 %19, !25, !DIExpression(), !38)
  %20 = icmp eq i64 %19, %10, !dbg !50
  br i1 %20, label %4, label %14, !dbg !51, !llvm.loop !52
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @_Z6sparsePfPKll(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 !dbg !55 {
    #dbg_value(ptr %0, !61, !DIExpression(), !69)
    #dbg_value(ptr %1, !62, !DIExpression(), !69)
    #dbg_value(i64 %2, !63, !DIExpression(), !69)
    #dbg_value(i64 0, !64, !DIExpression(), !70)
  %4 = icmp sgt i64 %2, 0, !dbg !71
  br i1 %4, label %5, label %9, !dbg !72

5:                                                ; preds = %3
  %6 = load i64, ptr %1, align 8, !dbg !73, !tbaa !74
  br label %10, !dbg !76

7:                                                ; preds = %17, %10
    #dbg_value(i64 %13, !64, !DIExpression(), !70)
  %8 = icmp eq i64 %13, %2, !dbg !77
  br i1 %8, label %9, label %10, !dbg !78, !llvm.loop !79

9:                                                ; preds = %7, %3
  ret void, !dbg !81

10:                                               ; preds = %5, %7
  %11 = phi i64 [ %15, %7 ], [ %6, %5 ], !dbg !73
  %12 = phi i64 [ %13, %7 ], [ 0, %5 ]
    #dbg_value(i64 %12, !64, !DIExpression(), !70)
    #dbg_value(i64 %11, !66, !DIExpression(), !82)
  %13 = add nuw nsw i64 %12, 1
  %14 = getelementptr inbounds nuw i64, ptr %1, i64 %13
  %15 = load i64, ptr %14, align 8, !tbaa !74
  %16 = icmp slt i64 %11, %15, !dbg !83
  br i1 %16, label %17, label %7, !dbg !85

17:                                               ; preds = %10, %17
  %18 = phi i64 [ %22, %17 ], [ %11, %10 ]
    #dbg_value(i64 %18, !66, !DIExpression(), !82)
  %19 = getelementptr inbounds float, ptr %0, i64 %18, !dbg !86
  %20 = load float, ptr %19, align 4, !dbg !87, !tbaa !45
  %21 = fmul float %20, 2.000000e+00, !dbg !88
  store float %21, ptr %19, align 4, !dbg !89, !tbaa !45
  %22 = add nsw i64 %18, 1, !dbg !90
    #dbg_value(i64 %22, !66, !DIExpression(), !82)
  %23 = icmp eq i64 %22, %15, !dbg !91
  br i1 %23, label %7, label %17, !dbg !92, !llvm.loop !93
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @_Z4eachRSt6vectorIfE(ptr noundef nonnull readonly align 8 captures(none) dereferenceable(16) %0) local_unnamed_addr #1 !dbg !96 {
    #dbg_value(ptr %0, !108, !DIExpression(), !111)
  %2 = load ptr, ptr %0, align 8, !dbg !112, !tbaa !113
    #dbg_value(ptr %2, !109, !DIExpression(), !117)
  %3 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %4 = load ptr, ptr %3, align 8, !tbaa !118
  %5 = icmp eq ptr %2, %4, !dbg !119
  br i1 %5, label %6, label %7, !dbg !121

6:                                                ; preds = %7, %1
  ret void, !dbg !122

7:                                                ; preds = %1, %7
  %8 = phi ptr [ %11, %7 ], [ %2, %1 ]
    #dbg_value(ptr %8, !109, !DIExpression(), !117)
  %9 = load float, ptr %8, align 4, !dbg !123, !tbaa !45
  %10 = fmul float %9, 2.000000e+00, !dbg !124
  store float %10, ptr %8, align 4, !dbg !125, !tbaa !45
  %11 = getelementptr inbounds nuw i8, ptr %8, i64 4, !dbg !126
    #dbg_value(ptr %11, !109, !DIExpression(), !117)
  %12 = icmp eq ptr %11, %4, !dbg !127
  br i1 %12, label %6, label %7, !dbg !128, !llvm.loop !129
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @_Z6chunksPfll(ptr noundef captures(none) %0, i64 noundef %1, i64 noundef %2) local_unnamed_addr #0 !dbg !132 {
    #dbg_value(ptr %0, !136, !DIExpression(), !144)
    #dbg_value(i64 %1, !137, !DIExpression(), !144)
    #dbg_value(i64 %2, !138, !DIExpression(), !144)
    #dbg_value(i64 0, !139, !DIExpression(), !145)
  %4 = icmp sgt i64 %1, 0, !dbg !146
  br i1 %4, label %8, label %15, !dbg !147

5:                                                ; preds = %16, %8
    #dbg_value(i64 %12, !139, !DIExpression(), !145)
  %6 = icmp slt i64 %12, %1, !dbg !148
  %7 = add i64 %9, %2, !dbg !149
  br i1 %6, label %8, label %15, !dbg !149, !llvm.loop !150

8:                                                ; preds = %3, %5
  %9 = phi i64 [ %7, %5 ], [ %2, %3 ]
  %10 = phi i64 [ %12, %5 ], [ 0, %3 ]
  %11 = call i64 @llvm.smin.i64(i64 %1, i64 %9)
    #dbg_value(i64 %10, !139, !DIExpression(), !145)
  %12 = add i64 %10, %2
  %13 = call i64 @llvm.smin.i64(i64 %1, i64 %12), !dbg !153
    #dbg_value(i64 %10, !141, !DIExpression(), !154)
  %14 = icmp slt i64 %10, %13, !dbg !155
  br i1 %14, label %16, label %5, !dbg !155

15:                                               ; preds = %5, %3
  ret void, !dbg !157

16:                                               ; preds = %8, %16
  %17 = phi i64 [ %21, %16 ], [ %10, %8 ]
    #dbg_value(i64 %17, !141, !DIExpression(), !154)
  %18 = getelementptr inbounds float, ptr %0, i64 %17, !dbg !158
  %19 = load float, ptr %18, align 4, !dbg !159, !tbaa !45
  %20 = fmul float %19, 2.000000e+00, !dbg !160
  store float %20, ptr %18, align 4, !dbg !161, !tbaa !45
  %21 = add nsw i64 %17, 1, !dbg !162
    #dbg_value(i64 %21, !141, !DIExpression(), !154)
  %22 = icmp eq i64 %21, %11, !dbg !163
  br i1 %22, label %5, label %16, !dbg !163, !llvm.loop !164
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smin.i64(i64, i64) #2

attributes #0 = { mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "counts.cpp", directory: "/project", checksumkind: CSK_MD5, checksum: "fb48c7a5b235cba08f8b1354cdb31da6")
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
!14 = distinct !DISubprogram(name: "tiles", linkageName: "_Z5tilesPfl", scope: !1, file: !1, line: 7, type: !15, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !20, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{null, !17, !19}
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!18 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!19 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!20 = !{!21, !22, !23, !25}
!21 = !DILocalVariable(name: "a", arg: 1, scope: !14, file: !1, line: 7, type: !17)
!22 = !DILocalVariable(name: "n", arg: 2, scope: !14, file: !1, line: 7, type: !19)
!23 = !DILocalVariable(name: "first", scope: !24, file: !1, line: 8, type: !19)
!24 = distinct !DILexicalBlock(scope: !14, file: !1, line: 8, column: 3)
!25 = !DILocalVariable(name: "i", scope: !26, file: !1, line: 9, type: !19)
!26 = distinct !DILexicalBlock(scope: !27, file: !1, line: 9, column: 5)
!27 = distinct !DILexicalBlock(scope: !24, file: !1, line: 8, column: 3)
!28 = !DILocation(line: 0, scope: !14)
!29 = !DILocation(line: 0, scope: !24)
!30 = !DILocation(line: 8, column: 30, scope: !27, atomGroup: 15, atomRank: 1)
!31 = !DILocation(line: 8, column: 3, scope: !24, atomGroup: 16, atomRank: 1)
!32 = !DILocation(line: 8, column: 30, scope: !27, atomGroup: 2, atomRank: 1)
!33 = !DILocation(line: 8, column: 3, scope: !24, atomGroup: 3, atomRank: 1)
!34 = distinct !{!34, !35, !36, !37}
!35 = !DILocation(line: 8, column: 3, scope: !24)
!36 = !DILocation(line: 10, column: 15, scope: !24)
!37 = !{!"llvm.loop.mustprogress"}
!38 = !DILocation(line: 0, scope: !26)
!39 = !DILocation(line: 9, column: 32, scope: !40, atomGroup: 13, atomRank: 1)
!40 = distinct !DILexicalBlock(scope: !26, file: !1, line: 9, column: 5)
!41 = !DILocation(line: 9, column: 5, scope: !26, atomGroup: 14, atomRank: 1)
!42 = !DILocation(line: 11, column: 1, scope: !14, atomGroup: 12, atomRank: 1)
!43 = !DILocation(line: 10, column: 7, scope: !40)
!44 = !DILocation(line: 10, column: 12, scope: !40)
!45 = !{!46, !46, i64 0}
!46 = !{!"float", !12, i64 0}
!47 = !DILocation(line: 10, column: 12, scope: !40, atomGroup: 7, atomRank: 2)
!48 = !DILocation(line: 10, column: 12, scope: !40, atomGroup: 7, atomRank: 1)
!49 = !DILocation(line: 9, column: 51, scope: !40, atomGroup: 8, atomRank: 2)
!50 = !DILocation(line: 9, column: 32, scope: !40, atomGroup: 5, atomRank: 1)
!51 = !DILocation(line: 9, column: 5, scope: !26, atomGroup: 6, atomRank: 1)
!52 = distinct !{!52, !53, !54, !37}
!53 = !DILocation(line: 9, column: 5, scope: !26)
!54 = !DILocation(line: 10, column: 15, scope: !26)
!55 = distinct !DISubprogram(name: "sparse", linkageName: "_Z6sparsePfPKll", scope: !1, file: !1, line: 13, type: !56, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !60, keyInstructions: true)
!56 = !DISubroutineType(types: !57)
!57 = !{null, !17, !58, !19}
!58 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !59, size: 64)
!59 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !19)
!60 = !{!61, !62, !63, !64, !66}
!61 = !DILocalVariable(name: "values", arg: 1, scope: !55, file: !1, line: 13, type: !17)
!62 = !DILocalVariable(name: "starts", arg: 2, scope: !55, file: !1, line: 13, type: !58)
!63 = !DILocalVariable(name: "rows", arg: 3, scope: !55, file: !1, line: 13, type: !19)
!64 = !DILocalVariable(name: "row", scope: !65, file: !1, line: 14, type: !19)
!65 = distinct !DILexicalBlock(scope: !55, file: !1, line: 14, column: 3)
!66 = !DILocalVariable(name: "k", scope: !67, file: !1, line: 15, type: !19)
!67 = distinct !DILexicalBlock(scope: !68, file: !1, line: 15, column: 5)
!68 = distinct !DILexicalBlock(scope: !65, file: !1, line: 14, column: 3)
!69 = !DILocation(line: 0, scope: !55)
!70 = !DILocation(line: 0, scope: !65)
!71 = !DILocation(line: 14, column: 26, scope: !68, atomGroup: 19, atomRank: 1)
!72 = !DILocation(line: 14, column: 3, scope: !65, atomGroup: 20, atomRank: 1)
!73 = !DILocation(line: 15, column: 19, scope: !67, atomGroup: 4, atomRank: 2)
!74 = !{!75, !75, i64 0}
!75 = !{!"long", !12, i64 0}
!76 = !DILocation(line: 14, column: 3, scope: !65)
!77 = !DILocation(line: 14, column: 26, scope: !68, atomGroup: 2, atomRank: 1)
!78 = !DILocation(line: 14, column: 3, scope: !65, atomGroup: 3, atomRank: 1)
!79 = distinct !{!79, !76, !80, !37}
!80 = !DILocation(line: 16, column: 20, scope: !65)
!81 = !DILocation(line: 17, column: 1, scope: !55, atomGroup: 12, atomRank: 1)
!82 = !DILocation(line: 0, scope: !67)
!83 = !DILocation(line: 15, column: 34, scope: !84, atomGroup: 17, atomRank: 1)
!84 = distinct !DILexicalBlock(scope: !67, file: !1, line: 15, column: 5)
!85 = !DILocation(line: 15, column: 5, scope: !67, atomGroup: 18, atomRank: 1)
!86 = !DILocation(line: 16, column: 7, scope: !84)
!87 = !DILocation(line: 16, column: 17, scope: !84)
!88 = !DILocation(line: 16, column: 17, scope: !84, atomGroup: 7, atomRank: 2)
!89 = !DILocation(line: 16, column: 17, scope: !84, atomGroup: 7, atomRank: 1)
!90 = !DILocation(line: 15, column: 54, scope: !84, atomGroup: 8, atomRank: 2)
!91 = !DILocation(line: 15, column: 34, scope: !84, atomGroup: 5, atomRank: 1)
!92 = !DILocation(line: 15, column: 5, scope: !67, atomGroup: 6, atomRank: 1)
!93 = distinct !{!93, !94, !95, !37}
!94 = !DILocation(line: 15, column: 5, scope: !67)
!95 = !DILocation(line: 16, column: 20, scope: !67)
!96 = distinct !DISubprogram(name: "each", linkageName: "_Z4eachRSt6vectorIfE", scope: !1, file: !1, line: 19, type: !97, scopeLine: 19, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !107, keyInstructions: true)
!97 = !DISubroutineType(types: !98)
!98 = !{null, !99}
!99 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !100, size: 64)
!100 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "vector<float>", scope: !101, file: !1, line: 3, size: 128, flags: DIFlagTypePassByValue, elements: !102, templateParams: !105, identifier: "_ZTSSt6vectorIfE")
!101 = !DINamespace(name: "std", scope: null)
!102 = !{!103, !104}
!103 = !DIDerivedType(tag: DW_TAG_member, name: "_M_start", scope: !100, file: !1, line: 3, baseType: !17, size: 64, flags: DIFlagPublic)
!104 = !DIDerivedType(tag: DW_TAG_member, name: "_M_finish", scope: !100, file: !1, line: 3, baseType: !17, size: 64, offset: 64, flags: DIFlagPublic)
!105 = !{!106}
!106 = !DITemplateTypeParameter(name: "T", type: !18)
!107 = !{!108, !109}
!108 = !DILocalVariable(name: "v", arg: 1, scope: !96, file: !1, line: 19, type: !99)
!109 = !DILocalVariable(name: "x", scope: !110, file: !1, line: 21, type: !17)
!110 = distinct !DILexicalBlock(scope: !96, file: !1, line: 21, column: 3)
!111 = !DILocation(line: 0, scope: !96)
!112 = !DILocation(line: 21, column: 21, scope: !110, atomGroup: 1, atomRank: 2)
!113 = !{!114, !115, i64 0}
!114 = !{!"_ZTSSt6vectorIfE", !115, i64 0, !115, i64 8}
!115 = !{!"p1 float", !116, i64 0}
!116 = !{!"any pointer", !12, i64 0}
!117 = !DILocation(line: 0, scope: !110)
!118 = !{!114, !115, i64 8}
!119 = !DILocation(line: 21, column: 33, scope: !120, atomGroup: 21, atomRank: 1)
!120 = distinct !DILexicalBlock(scope: !110, file: !1, line: 21, column: 3)
!121 = !DILocation(line: 21, column: 3, scope: !110, atomGroup: 22, atomRank: 1)
!122 = !DILocation(line: 23, column: 1, scope: !96, atomGroup: 7, atomRank: 1)
!123 = !DILocation(line: 22, column: 8, scope: !120)
!124 = !DILocation(line: 22, column: 8, scope: !120, atomGroup: 4, atomRank: 2)
!125 = !DILocation(line: 22, column: 8, scope: !120, atomGroup: 4, atomRank: 1)
!126 = !DILocation(line: 21, column: 50, scope: !120, atomGroup: 5, atomRank: 2)
!127 = !DILocation(line: 21, column: 33, scope: !120, atomGroup: 2, atomRank: 1)
!128 = !DILocation(line: 21, column: 3, scope: !110, atomGroup: 3, atomRank: 1)
!129 = distinct !{!129, !130, !131, !37}
!130 = !DILocation(line: 21, column: 3, scope: !110)
!131 = !DILocation(line: 22, column: 11, scope: !110)
!132 = distinct !DISubprogram(name: "chunks", linkageName: "_Z6chunksPfll", scope: !1, file: !1, line: 25, type: !133, scopeLine: 25, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !135, keyInstructions: true)
!133 = !DISubroutineType(types: !134)
!134 = !{null, !17, !19, !19}
!135 = !{!136, !137, !138, !139, !141}
!136 = !DILocalVariable(name: "a", arg: 1, scope: !132, file: !1, line: 25, type: !17)
!137 = !DILocalVariable(name: "n", arg: 2, scope: !132, file: !1, line: 25, type: !19)
!138 = !DILocalVariable(name: "b", arg: 3, scope: !132, file: !1, line: 25, type: !19)
!139 = !DILocalVariable(name: "first", scope: !140, file: !1, line: 26, type: !19)
!140 = distinct !DILexicalBlock(scope: !132, file: !1, line: 26, column: 3)
!141 = !DILocalVariable(name: "i", scope: !142, file: !1, line: 27, type: !19)
!142 = distinct !DILexicalBlock(scope: !143, file: !1, line: 27, column: 5)
!143 = distinct !DILexicalBlock(scope: !140, file: !1, line: 26, column: 3)
!144 = !DILocation(line: 0, scope: !132)
!145 = !DILocation(line: 0, scope: !140)
!146 = !DILocation(line: 26, column: 30, scope: !143, atomGroup: 24, atomRank: 1)
!147 = !DILocation(line: 26, column: 3, scope: !140, atomGroup: 25, atomRank: 1)
!148 = !DILocation(line: 26, column: 30, scope: !143, atomGroup: 2, atomRank: 1)
!149 = !DILocation(line: 26, column: 3, scope: !140, atomGroup: 3, atomRank: 1)
!150 = distinct !{!150, !151, !152, !37}
!151 = !DILocation(line: 26, column: 3, scope: !140)
!152 = !DILocation(line: 28, column: 15, scope: !140)
!153 = !DILocation(line: 27, column: 5, scope: !142)
!154 = !DILocation(line: 0, scope: !142)
!155 = !DILocation(line: 27, column: 32, scope: !156, atomGroup: 23, atomRank: 1)
!156 = distinct !DILexicalBlock(scope: !142, file: !1, line: 27, column: 5)
!157 = !DILocation(line: 29, column: 1, scope: !132, atomGroup: 12, atomRank: 1)
!158 = !DILocation(line: 28, column: 7, scope: !156)
!159 = !DILocation(line: 28, column: 12, scope: !156)
!160 = !DILocation(line: 28, column: 12, scope: !156, atomGroup: 7, atomRank: 2)
!161 = !DILocation(line: 28, column: 12, scope: !156, atomGroup: 7, atomRank: 1)
!162 = !DILocation(line: 27, column: 51, scope: !156, atomGroup: 8, atomRank: 2)
!163 = !DILocation(line: 27, column: 32, scope: !156, atomGroup: 5, atomRank: 1)
!164 = distinct !{!164, !153, !165, !37}
!165 = !DILocation(line: 28, column: 15, scope: !142)

^0 = module: (path: "[Regular LTO]", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "_Z6sparsePfPKll", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 22, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 559388312533143678
^2 = gv: (name: "_Z4eachRSt6vectorIfE", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 13, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 10977248975928291147
^3 = gv: (name: "_Z5tilesPfl", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 20, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 11028041679509280348
^4 = gv: (name: "_Z6chunksPfll", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 21, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 17371061341630603740
^5 = blockcount: 0
