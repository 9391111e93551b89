; Clang 22's IR for the source in its DIFile, with -g -gembed-source.
source_filename = "bump.hlsl"
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

%struct.anon = type { float, float }

@cache = hidden addrspace(3) global [4 x float] zeroinitializer, align 4, !dbg !0

define hidden void @_Z4bumpRf(ptr noalias noundef nonnull align 4 dereferenceable(4) %y) #0 !dbg !15 {
entry:
  %y.addr = alloca ptr, align 4
  store ptr %y, ptr %y.addr, align 4
    #dbg_declare(ptr %y.addr, !21, !DIExpression(), !22)
  %0 = load ptr, ptr %y.addr, align 4, !dbg !23, !nonnull !20, !align !24
  %1 = load float, ptr %0, align 4, !dbg !25
  %add = fadd reassoc nnan ninf nsz arcp afn float %1, 1.000000e+00, !dbg !25
  store float %add, ptr %0, align 4, !dbg !25
  ret void, !dbg !26
}

define internal void @_Z4mainj(i32 noundef %lane) #0 !dbg !27 {
entry:
  %lane.addr = alloca i32, align 4
  %pair = alloca %struct.anon, align 1
  %tmp = alloca float, align 4
  store i32 %lane, ptr %lane.addr, align 4
    #dbg_declare(ptr %lane.addr, !31, !DIExpression(), !32)
    #dbg_declare(ptr %pair, !33, !DIExpression(), !38)
  %first = getelementptr inbounds nuw %struct.anon, ptr %pair, i32 0, i32 0, !dbg !39
  %0 = load i32, ptr %lane.addr, align 4, !dbg !40
  %conv = uitofp i32 %0 to float, !dbg !40
  store float %conv, ptr %first, align 1, !dbg !39
  %second = getelementptr inbounds nuw %struct.anon, ptr %pair, i32 0, i32 1, !dbg !39
  store float 7.000000e+00, ptr %second, align 1, !dbg !39
  %first1 = getelementptr inbounds nuw %struct.anon, ptr %pair, i32 0, i32 0, !dbg !41
  %1 = load float, ptr %first1, align 1, !dbg !41
  store float %1, ptr %tmp, align 4, !dbg !42
  call void @_Z4bumpRf(ptr noalias noundef nonnull align 4 dereferenceable(4) %tmp) #3, !dbg !42
  %2 = load float, ptr %tmp, align 4, !dbg !43
  store float %2, ptr %first1, align 1, !dbg !44
  %first2 = getelementptr inbounds nuw %struct.anon, ptr %pair, i32 0, i32 0, !dbg !45
  %3 = load float, ptr %first2, align 1, !dbg !45
  %second3 = getelementptr inbounds nuw %struct.anon, ptr %pair, i32 0, i32 1, !dbg !46
  %4 = load float, ptr %second3, align 1, !dbg !46
  %mul = fmul reassoc nnan ninf nsz arcp afn float %3, %4, !dbg !47
  %5 = load i32, ptr %lane.addr, align 4, !dbg !48
  %arrayidx = getelementptr inbounds nuw [4 x float], ptr addrspace(3) @cache, i32 0, i32 %5, !dbg !49
  store float %mul, ptr addrspace(3) %arrayidx, align 4, !dbg !50
  ret void, !dbg !51
}

define void @main() #1 {
entry:
  %0 = call i32 @llvm.dx.flattened.thread.id.in.group()
  call void @_Z4mainj(i32 %0)
  ret void
}

declare i32 @llvm.dx.flattened.thread.id.in.group() #2

attributes #0 = { alwaysinline convergent mustprogress norecurse nounwind "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { convergent noinline norecurse optnone "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" "no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { nounwind willreturn memory(none) }
attributes #3 = { convergent }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!10, !11, !12}
!dx.valver = !{!13}
!llvm.ident = !{!14}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "cache", scope: !2, file: !3, line: 1, type: !7, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !6, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "bump.hlsl", directory: "", source: "groupshared float cache[4];\0Avoid bump(inout float y) { y += 1; }\0A[numthreads(4, 1, 1)] void main(unsigned lane : SV_GroupIndex) {\0A  struct { float first, second; } pair = { (float)lane, 7 };\0A  bump(pair.first);\0A  cache[lane] = pair.first * pair.second;\0A}\0A")
!4 = !{!5}
!5 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!6 = !{!0}
!7 = !DICompositeType(tag: DW_TAG_array_type, baseType: !5, size: 128, elements: !8)
!8 = !{!9}
!9 = !DISubrange(count: 4)
!10 = !{i32 7, !"Dwarf Version", i32 4}
!11 = !{i32 2, !"Debug Info Version", i32 3}
!12 = !{i32 1, !"wchar_size", i32 4}
!13 = !{i32 1, i32 8}
!14 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!15 = distinct !DISubprogram(name: "bump", linkageName: "_Z4bumpRf", scope: !3, file: !3, line: 2, type: !16, scopeLine: 2, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !20)
!16 = !DISubroutineType(types: !17)
!17 = !{null, !18}
!18 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !19)
!19 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !5, size: 32)
!20 = !{}
!21 = !DILocalVariable(name: "y", arg: 1, scope: !15, file: !3, line: 2, type: !18)
!22 = !DILocation(line: 2, column: 23, scope: !15)
!23 = !DILocation(line: 2, column: 28, scope: !15)
!24 = !{i64 4}
!25 = !DILocation(line: 2, column: 30, scope: !15)
!26 = !DILocation(line: 2, column: 36, scope: !15)
!27 = distinct !DISubprogram(name: "main", linkageName: "_Z4mainj", scope: !3, file: !3, line: 3, type: !28, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !20)
!28 = !DISubroutineType(types: !29)
!29 = !{null, !30}
!30 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!31 = !DILocalVariable(name: "lane", arg: 1, scope: !27, file: !3, line: 3, type: !30)
!32 = !DILocation(line: 3, column: 42, scope: !27)
!33 = !DILocalVariable(name: "pair", scope: !27, file: !3, line: 4, type: !34)
!34 = distinct !DICompositeType(tag: DW_TAG_structure_type, scope: !27, file: !3, line: 4, size: 64, flags: DIFlagTypePassByValue, elements: !35)
!35 = !{!36, !37}
!36 = !DIDerivedType(tag: DW_TAG_member, name: "first", scope: !34, file: !3, line: 4, baseType: !5, size: 32)
!37 = !DIDerivedType(tag: DW_TAG_member, name: "second", scope: !34, file: !3, line: 4, baseType: !5, size: 32, offset: 32)
!38 = !DILocation(line: 4, column: 35, scope: !27)
!39 = !DILocation(line: 4, column: 42, scope: !27)
!40 = !DILocation(line: 4, column: 51, scope: !27)
!41 = !DILocation(line: 5, column: 13, scope: !27)
!42 = !DILocation(line: 5, column: 3, scope: !27)
!43 = !DILocation(line: 5, column: 8, scope: !27)
!44 = !DILocation(line: 2, column: 11, scope: !27)
!45 = !DILocation(line: 6, column: 22, scope: !27)
!46 = !DILocation(line: 6, column: 35, scope: !27)
!47 = !DILocation(line: 6, column: 28, scope: !27)
!48 = !DILocation(line: 6, column: 9, scope: !27)
!49 = !DILocation(line: 6, column: 3, scope: !27)
!50 = !DILocation(line: 6, column: 15, scope: !27)
!51 = !DILocation(line: 7, column: 1, scope: !27)
