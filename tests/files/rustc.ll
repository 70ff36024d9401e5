;; scop-test 1
; The output of rustc 1.95.0, unchanged but for this comment and the expectations. In this folder:
; rustc --edition 2024 --crate-type=lib --emit=llvm-ir -Copt-level=2 -Cpanic=abort \
;     -Cno-vectorize-loops -Cllvm-args=-unroll-runtime=false -o rustc.ll sources/kernels.rs

; ModuleID = 'kernels.10e27077f27b0680-cgu.0'
source_filename = "kernels.10e27077f27b0680-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_a92037bc68330f26bb317ad61e6876a8 = private unnamed_addr constant [19 x i8] c"sources/kernels.rs\00", align 1
@alloc_57191719b53c651509777d1fb7147654 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a92037bc68330f26bb317ad61e6876a8, [16 x i8] c"\12\00\00\00\00\00\00\00\1B\00\00\00\11\00\00\00" }>, align 8
@alloc_e74a5016e013467a65fa595ea53113d0 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a92037bc68330f26bb317ad61e6876a8, [16 x i8] c"\12\00\00\00\00\00\00\00\06\00\00\00\14\00\00\00" }>, align 8
@alloc_3d01287b1a95c217ad5d1710766b164c = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a92037bc68330f26bb317ad61e6876a8, [16 x i8] c"\12\00\00\00\00\00\00\00\06\00\00\00\09\00\00\00" }>, align 8
@alloc_914b1d25da02bc7b72e34778c87551b4 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a92037bc68330f26bb317ad61e6876a8, [16 x i8] c"\12\00\00\00\00\00\00\00#\00\00\00\1D\00\00\00" }>, align 8
@alloc_876f89890bc4cbce36408a9f37240d9b = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a92037bc68330f26bb317ad61e6876a8, [16 x i8] c"\12\00\00\00\00\00\00\00#\00\00\00\0D\00\00\00" }>, align 8

; Function Attrs: nounwind nonlazybind uwtable
;; reasons
;; domain bb2: [a_1] -> { [k] : 0 <= 3k < a_1 }
;; domain panic: { [] : false }
;; access bb2 1 must write %a.0: { [k] -> [3k] }
define void @every_third(ptr noalias noundef nonnull align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %d.i.i = udiv i64 %a.1, 3
  %r1.i.i = urem i64 %a.1, 3
  %_19.not.i.i = icmp ne i64 %r1.i.i, 0
  %0 = zext i1 %_19.not.i.i to i64
  %yield_count.sroa.0.0.i.i = add nuw nsw i64 %d.i.i, %0
  %_12.not6 = icmp eq i64 %yield_count.sroa.0.0.i.i, 0
  br i1 %_12.not6, label %bb5, label %bb4

bb5:                                              ; preds = %bb2, %start
  ret void

bb4:                                              ; preds = %start, %bb2
  %iter1.sroa.0.08 = phi i64 [ %1, %bb2 ], [ %yield_count.sroa.0.0.i.i, %start ]
  %iter.sroa.0.07 = phi i64 [ %2, %bb2 ], [ 0, %start ]
  %_8 = icmp samesign ult i64 %iter.sroa.0.07, %a.1
  br i1 %_8, label %bb2, label %panic

bb2:                                              ; preds = %bb4
  %1 = add nsw i64 %iter1.sroa.0.08, -1
  %2 = add nuw nsw i64 %iter.sroa.0.07, 3
  %3 = getelementptr inbounds nuw i32, ptr %a.0, i64 %iter.sroa.0.07
  %_7 = load i32, ptr %3, align 4, !noundef !3
  %4 = xor i32 %_7, -1
  store i32 %4, ptr %3, align 4
  %_12.not = icmp eq i64 %1, 0
  br i1 %_12.not, label %bb5, label %bb4

panic:                                            ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %iter.sroa.0.07, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_57191719b53c651509777d1fb7147654) #5
  unreachable
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable
;; domain bb2.i: [first, last] -> { [k] : 0 <= k <= last - first }
;; instances bb2.i first=0 last=255: 256
;; access bb2.i 0 must read %a: [first] -> { [k] -> [first + k] }
define void @inclusive(ptr noalias noundef align 4 captures(none) dereferenceable(1024) %a, i8 noundef %first, i8 noundef %last) unnamed_addr #1 {
start:
  %_0.i.not.i10 = icmp ugt i8 %first, %last
  br i1 %_0.i.not.i10, label %bb4, label %bb2.i

bb2.i:                                            ; preds = %start, %bb2.i
  %iter.sroa.5.011 = phi i8 [ %spec.select, %bb2.i ], [ %first, %start ]
  %_0.i3.i = icmp uge i8 %iter.sroa.5.011, %last
  %not._0.i3.i = xor i1 %_0.i3.i, true
  %_0.i4.i = zext i1 %not._0.i3.i to i8
  %spec.select = add nuw i8 %iter.sroa.5.011, %_0.i4.i
  %_10 = zext i8 %iter.sroa.5.011 to i64
  %0 = getelementptr inbounds nuw i32, ptr %a, i64 %_10
  %1 = load i32, ptr %0, align 4, !noundef !3
  %2 = udiv i32 %1, 3
  store i32 %2, ptr %0, align 4
  %_0.i.not.i = icmp ugt i8 %spec.select, %last
  %or.cond = select i1 %_0.i3.i, i1 true, i1 %_0.i.not.i
  br i1 %or.cond, label %bb4, label %bb2.i

bb4:                                              ; preds = %bb2.i, %start
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
;; rejected bb3.i.i.i: data-dependent
;; where: [a_1] -> { : a_1 >= 0 }
;; inexact bb3.i.i.i: [a_1] -> { [i] : 0 <= i < a_1 }
;; at-most bb3.i.i.i: [a_1] -> { [] -> [a_1] }
define noundef i64 @leading_positives(ptr noalias noundef nonnull readonly align 4 captures(address) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1) unnamed_addr #2 personality ptr @rust_eh_personality {
bb2.i.i:
  %_8.idx = shl nuw nsw i64 %a.1, 2
  %_8 = getelementptr inbounds nuw i8, ptr %a.0, i64 %_8.idx
  %_6.i15.i.i.i = icmp eq i64 %a.1, 0
  br i1 %_6.i15.i.i.i, label %"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h5c767ebf7afb60c3E.exit", label %bb3.i.i.i.preheader

bb3.i.i.i.preheader:                              ; preds = %bb2.i.i
  %0 = add nsw i64 %_8.idx, -4
  %1 = lshr exact i64 %0, 2
  %2 = add nuw nsw i64 %1, 1
  br label %bb3.i.i.i

bb3.i.i.i:                                        ; preds = %bb3.i.i.i.preheader, %"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E.exit.i.i.i"
  %accum.sroa.0.017.i.i.i = phi i64 [ %_4.0.i.i.i.i.i.i, %"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E.exit.i.i.i" ], [ 0, %bb3.i.i.i.preheader ]
  %_16.i1416.i.i.i = phi ptr [ %_16.i.i.i.i, %"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E.exit.i.i.i" ], [ %a.0, %bb3.i.i.i.preheader ]
  %x.i.i.i.i.i = load i32, ptr %_16.i1416.i.i.i, align 4, !alias.scope !4, !noalias !7, !noundef !3
  %_0.i.i.i.i.i = icmp sgt i32 %x.i.i.i.i.i, 0
  br i1 %_0.i.i.i.i.i, label %"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E.exit.i.i.i", label %"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h5c767ebf7afb60c3E.exit"

"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E.exit.i.i.i": ; preds = %bb3.i.i.i
  %_16.i.i.i.i = getelementptr inbounds nuw i8, ptr %_16.i1416.i.i.i, i64 4
  %_4.0.i.i.i.i.i.i = add nuw nsw i64 %accum.sroa.0.017.i.i.i, 1
  %_6.i.i.i.i = icmp eq ptr %_16.i.i.i.i, %_8
  br i1 %_6.i.i.i.i, label %"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h5c767ebf7afb60c3E.exit", label %bb3.i.i.i

"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h5c767ebf7afb60c3E.exit": ; preds = %bb3.i.i.i, %"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E.exit.i.i.i", %bb2.i.i
  %v.sroa.0.1.i.i = phi i64 [ 0, %bb2.i.i ], [ %accum.sroa.0.017.i.i.i, %bb3.i.i.i ], [ %2, %"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E.exit.i.i.i" ]
  ret i64 %v.sroa.0.1.i.i
}

; Function Attrs: nounwind nonlazybind uwtable
;; domain bb3: [n, a_1] -> { [i] : 0 <= i < n and i + 1 < a_1 }
;; domain panic: [n, a_1] -> { [] : n > 0 and a_1 = 0 }
;; domain panic1: [n, a_1] -> { [] : 0 < a_1 <= n }
;; access bb3 0 must read %a.0: { [i] -> [i] }
;; access bb3 1 must write %a.0: { [i] -> [i + 1] }
;; with no-panic
;; invalid bb3: [n, a_1] -> { : n > 0 and a_1 <= n }
;; where: [n, a_1] -> { : n < a_1 }
;; domain bb3: [n] -> { [i] : 0 <= i < n }
define void @running_total(ptr noalias noundef nonnull align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, i64 noundef %n) unnamed_addr #0 {
start:
  %_116.not = icmp eq i64 %n, 0
  br i1 %_116.not, label %bb5, label %bb4.preheader

bb4.preheader:                                    ; preds = %start
  %0 = tail call i64 @llvm.usub.sat.i64(i64 %a.1, i64 1)
  br label %bb4

bb5:                                              ; preds = %bb3, %start
  ret void

bb4:                                              ; preds = %bb4.preheader, %bb3
  %iter.sroa.0.07 = phi i64 [ %1, %bb3 ], [ 0, %bb4.preheader ]
  %1 = add nuw nsw i64 %iter.sroa.0.07, 1
  %exitcond.not = icmp eq i64 %iter.sroa.0.07, %a.1
  br i1 %exitcond.not, label %panic, label %bb2

bb2:                                              ; preds = %bb4
  %exitcond12.not = icmp eq i64 %iter.sroa.0.07, %0
  br i1 %exitcond12.not, label %panic1, label %bb3

panic:                                            ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %a.1, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_e74a5016e013467a65fa595ea53113d0) #5
  unreachable

bb3:                                              ; preds = %bb2
  %2 = getelementptr inbounds nuw i32, ptr %a.0, i64 %iter.sroa.0.07
  %_6 = load i32, ptr %2, align 4, !noundef !3
  %_5 = add i32 %_6, 1
  %3 = getelementptr inbounds nuw i32, ptr %a.0, i64 %1
  store i32 %_5, ptr %3, align 4
  %exitcond13.not = icmp eq i64 %1, %n
  br i1 %exitcond13.not, label %bb5, label %bb4

panic1:                                           ; preds = %bb2
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %1, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_3d01287b1a95c217ad5d1710766b164c) #5
  unreachable
}

; Function Attrs: nounwind nonlazybind uwtable
;; reasons
;; parameters bb4: from_1 n to_1 product
;; instances bb4 n=3 to_1=9 from_1=9: 9
;; where: [n, to_1, from_1, product_2] -> { : n < 1000 and product_2 <= to_1, from_1 }
;; domain bb4: [n] -> { [i, j] : 0 <= i, j < n }
;; array bb4 %to.0: 4 [n] -> { [n] }
;; access bb4 0 must read %from.0: { [i, j] -> [i, j] }
;; access bb4 1 must write %to.0: { [i, j] -> [j, i] }
define void @transpose(ptr noalias noundef nonnull writeonly align 4 captures(none) %to.0, i64 noundef range(i64 0, 2305843009213693952) %to.1, ptr noalias noundef nonnull readonly align 4 captures(none) %from.0, i64 noundef range(i64 0, 2305843009213693952) %from.1, i64 noundef %n) unnamed_addr #0 {
start:
  %_177.not = icmp eq i64 %n, 0
  br i1 %_177.not, label %bb6, label %bb5

bb1.loopexit:                                     ; preds = %bb4
  %exitcond12.not = icmp eq i64 %0, %n
  br i1 %exitcond12.not, label %bb6, label %bb5

bb6:                                              ; preds = %bb1.loopexit, %start
  ret void

bb5:                                              ; preds = %start, %bb1.loopexit
  %iter.sroa.0.08 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.08, 1
  %_10 = mul i64 %iter.sroa.0.08, %n
  br label %bb7

bb7:                                              ; preds = %bb5, %bb4
  %iter1.sroa.0.06 = phi i64 [ 0, %bb5 ], [ %1, %bb4 ]
  %1 = add nuw nsw i64 %iter1.sroa.0.06, 1
  %_9 = add nuw nsw i64 %iter1.sroa.0.06, %_10
  %_12 = icmp ult i64 %_9, %from.1
  br i1 %_12, label %bb3, label %panic

bb3:                                              ; preds = %bb7
  %_14 = mul i64 %iter1.sroa.0.06, %n
  %_13 = add i64 %_14, %iter.sroa.0.08
  %_16 = icmp ult i64 %_13, %to.1
  br i1 %_16, label %bb4, label %panic2

panic:                                            ; preds = %bb7
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_9, i64 noundef %from.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_914b1d25da02bc7b72e34778c87551b4) #5
  unreachable

bb4:                                              ; preds = %bb3
  %2 = getelementptr inbounds nuw i32, ptr %from.0, i64 %_9
  %_8 = load i32, ptr %2, align 4, !noundef !3
  %3 = getelementptr inbounds nuw i32, ptr %to.0, i64 %_13
  store i32 %_8, ptr %3, align 4
  %exitcond.not = icmp eq i64 %1, %n
  br i1 %exitcond.not, label %bb1.loopexit, label %bb7

panic2:                                           ; preds = %bb3
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_13, i64 noundef %to.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_876f89890bc4cbce36408a9f37240d9b) #5
  unreachable
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable
;; with exact, patch
;; domain bb4: [a_1, b_1] -> { [i] : 0 <= i < min(a_1, b_1) }
;; trips bb4: [a_1, b_1] -> { [] -> [min(a_1, b_1)] }
define void @zipped(ptr noalias noundef nonnull align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, ptr noalias noundef nonnull readonly align 4 captures(none) %b.0, i64 noundef range(i64 0, 2305843009213693952) %b.1) unnamed_addr #1 personality ptr @rust_eh_personality {
start:
  %..i.i.i = tail call noundef i64 @llvm.umin.i64(i64 range(i64 0, 2305843009213693952) %b.1, i64 %a.1)
  %_2.i5.not = icmp eq i64 %..i.i.i, 0
  br i1 %_2.i5.not, label %bb5, label %bb4

bb4:                                              ; preds = %start, %bb4
  %iter.sroa.8.06 = phi i64 [ %0, %bb4 ], [ 0, %start ]
  %0 = add nuw nsw i64 %iter.sroa.8.06, 1
  %_3.i.i = getelementptr inbounds nuw i32, ptr %a.0, i64 %iter.sroa.8.06
  %_3.i2.i = getelementptr inbounds nuw i32, ptr %b.0, i64 %iter.sroa.8.06
  %_19 = load i32, ptr %_3.i2.i, align 4, !noundef !3
  %1 = load i32, ptr %_3.i.i, align 4, !noundef !3
  %2 = xor i32 %1, %_19
  store i32 %2, ptr %_3.i.i, align 4
  %exitcond.not = icmp eq i64 %0, %..i.i.i
  br i1 %exitcond.not, label %bb5, label %bb4

bb5:                                              ; preds = %bb4, %start
  ret void
}

; Function Attrs: nounwind nonlazybind uwtable
declare noundef range(i32 0, 10) i32 @rust_eh_personality(i32 noundef, i32 noundef, i64 noundef, ptr noundef, ptr noundef) unnamed_addr #0

; core::panicking::panic_bounds_check
; Function Attrs: cold minsize noinline noreturn nounwind nonlazybind optsize uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.usub.sat.i64(i64, i64) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umin.i64(i64, i64) #4

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
!4 = !{!5}
!5 = distinct !{!5, !6, !"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E: argument 1"}
!6 = distinct !{!6, !"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E"}
!7 = !{!8, !10, !11, !13, !14, !16}
!8 = distinct !{!8, !9, !"_ZN7kernels17leading_positives28_$u7b$$u7b$closure$u7d$$u7d$17h6a36b37c17379f70E: %_2"}
!9 = distinct !{!9, !"_ZN7kernels17leading_positives28_$u7b$$u7b$closure$u7d$$u7d$17h6a36b37c17379f70E"}
!10 = distinct !{!10, !6, !"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold5check28_$u7b$$u7b$closure$u7d$$u7d$17he685b4df1bb69e57E: %_1"}
!11 = distinct !{!11, !12, !"_ZN4core4iter6traits8iterator8Iterator8try_fold17hbdab1ee8dab57242E: %self"}
!12 = distinct !{!12, !"_ZN4core4iter6traits8iterator8Iterator8try_fold17hbdab1ee8dab57242E"}
!13 = distinct !{!13, !12, !"_ZN4core4iter6traits8iterator8Iterator8try_fold17hbdab1ee8dab57242E: argument 1"}
!14 = distinct !{!14, !15, !"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17hefd54cdf79e715b4E: %self"}
!15 = distinct !{!15, !"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17hefd54cdf79e715b4E"}
!16 = distinct !{!16, !17, !"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h5c767ebf7afb60c3E: %self"}
!17 = distinct !{!17, !"_ZN115_$LT$core..iter..adapters..take_while..TakeWhile$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h5c767ebf7afb60c3E"}
