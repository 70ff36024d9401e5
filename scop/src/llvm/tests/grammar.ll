source_filename = "a;b{c.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:10"
target triple = "x86_64-unknown-linux-gnu"

module asm ".globl marker"

%0 = type { i8, <{ i16, [2 x %1] }> }
%1 = type { ptr, x86_fp80 }
%"class.box<int>" = type { %0 }
%hidden = type opaque

$once = comdat any
$"quoted group" = comdat largest

@bytes = private unnamed_addr constant [4 x i8] c"};\22\00", align 1
@counter = thread_local(initialexec) addrspace(0) global i64 0, section ".tdata", comdat($once)
@table = constant { [2 x ptr] } { [2 x ptr] [ptr null,
                                             ptr blockaddress(@jumps, %left)] }
@weak = extern_weak global %hidden
@other = alias i8, getelementptr (i8, ptr @bytes, i64 1)

declare !tag !0 noundef i32 @get(ptr noundef, ...) local_unnamed_addr #0
declare i32 @personality(...)
declare i32 @__CxxFrameHandler3(...)
declare cc 10 void @take(ptr byval(%0) align 8, float nofpclass(nan inf), ptr captures(address, ret: provenance))

/* A comment of
   two lines. */
define linkonce_odr hidden { i32, ptr } @choose(i8 zeroext %key) unnamed_addr #0 comdat($"quoted group") align 16 !tag !{} {
entry:
  br label %pick

pick:
  switch i8 %key, label %other [
    i8 1, label %join
    i8 -2, label %other
    i8 3, label %join
  ], !prof !1

other:
  br label %join

join:
  %number = phi i32 [ 7, %pick ], [ -1, %other ], [ 7, %pick ]
  %address = phi ptr [ getelementptr (i8, ptr @bytes, i64 2), %pick ],
                     [ getelementptr (i8, ptr @bytes, i64 2), %pick ],
                     [ null, %other ]
  %real = phi nnan nsz half [ 0xH3C00, %pick ], [ 0xH3C00, %pick ], [ undef, %other ], !tag !0
  %half = insertvalue { i32, ptr } { i32 0, ptr @weak }, i32 %number, 0
  ret { i32, ptr } %half
}

define i32 @unwinds(ptr %0) gc "shadow-stack" prefix { i32 } { i32 1 } personality ptr @personality {
  %got = invoke noundef i32 (ptr, ...) @get(ptr getelementptr inbounds inrange(-8, 8) ({ [2 x ptr] }, ptr @table, i32 0, i32 0, i32 1), double -1.5e-03) #0
          to label %2 unwind label %4

2:
  %3 = phi ptr [ getelementptr (i8, ptr @bytes, i64 3), %1 ]
  ret i32 %got

4:
  %5 = landingpad { ptr, i32 }
          cleanup
          catch ptr @weak
          filter [1 x ptr] [ptr @bytes]
  resume { ptr, i32 } %5
}

define void @funclets() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @one_line() to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:
  %caught = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @one_line() [ "funclet"(token %caught) ]
  catchret from %caught to label %done

cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller

done:
  ret void
}

define void @one_line() { ret void }

define void @jumps(ptr %to, ...)
{
  callbr void asm sideeffect inteldialect "jmp ${0:l}", "!i,~{flags}"()
          to label %left [label %right]

left:
  indirectbr ptr %to, [label %left, label %right]

right:
  %next = va_arg ptr %to, i32
  %signed = icmp slt i32 %next, 0
  musttail call void (ptr, ...) @jumps(ptr %to, ...)
  ret void
}

define <4 x float> @memory(ptr addrspace(10) %boxed, <4 x float> %v, i32 %n, target("spirv.Event") %event) {
  %many = alloca %"class.box<int>", i32 %n, align 16, addrspace(0)
  %field = getelementptr inbounds %"class.box<int>", ptr %many, i32 %n, i32 0, i32 1, i32 1, i64 1, i32 1
  store x86_fp80 0xK3FFF8000000000000000, ptr %field, align 1, !nontemporal !2
  store [4 x i8] c"a\0Ab\00", ptr %many
  store <{ i8, i1 }> <{ i8 1, i1 false }>, ptr @other
  store atomic volatile i64 sub (i64 ptrtoint (ptr @bytes to i64), i64 1), ptr @counter release, align 8
  %plain = addrspacecast ptr addrspace(10) %boxed to ptr
  %whole = load %0, ptr %plain
  %deep = extractvalue %0 %whole, 1, 0
  %swapped = cmpxchg weak ptr %plain, i16 %deep, i16 0 syncscope("singlethread") acq_rel monotonic, align 2
  %won = extractvalue { i16, i1 } %swapped, 1
  fence seq_cst
  %lane = extractelement <4 x float> %v, i32 %n
  %minus = fneg fast float %lane
  call cc 10 void @take(ptr byval(%0) align 8 %many, float nofpclass(nan) %minus, ptr dso_local_equivalent @one_line)
  %set = insertelement <4 x float> poison, float %minus, i64 0
  %all = shufflevector <4 x float> %set, <4 x float> undef, <4 x i32> zeroinitializer
  %less = fcmp ninf ult <4 x float> %all, splat (float 2.0)
  %mixed = select <4 x i1> %less, <4 x float> %v, <4 x float> <float 0.0, float 1.0, float poison, float -0.0>
  ret <4 x float> %mixed

  uselistorder i32 %n, { 1, 0, 2 }
}

attributes #0 = { uwtable(sync) vscale_range(1,16) "no-value" "key"="}" }

!named = !{!0}
!0 = !{!"a } in a string", i1 true, !{}}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
!2 = !{i32 1}
