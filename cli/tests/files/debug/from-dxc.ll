; RUN: debug --thread 3,0,0
; What DXC 1.8 makes with -Zi -Od of the source at the end.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%"class.RWBuffer<float>" = type { float }

@dx.nothing.a = internal constant [1 x i32] zeroinitializer

define void @main() {
  %Out_UAV_buf = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false), !dbg !37
  %1 = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %steps.0 = alloca [2 x float]
  %steps.1 = alloca [2 x float]
  call void @llvm.dbg.value(metadata i32 %1, i64 0, metadata !38, metadata !39), !dbg !40
  %2 = uitofp i32 %1 to float, !dbg !41
  %3 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !42
  call void @llvm.dbg.value(metadata float %2, i64 0, metadata !43, metadata !56), !dbg !57
  call void @llvm.dbg.value(metadata float 8.000000e+00, i64 0, metadata !43, metadata !58), !dbg !57
  %4 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !42
  call void @llvm.dbg.value(metadata i32 -1, i64 0, metadata !43, metadata !59), !dbg !57
  %5 = uitofp i32 %1 to float, !dbg !60
  call void @llvm.dbg.value(metadata float %5, i64 0, metadata !61, metadata !56), !dbg !72
  call void @llvm.dbg.value(metadata float 3.000000e+00, i64 0, metadata !61, metadata !58), !dbg !72
  call void @llvm.dbg.value(metadata float 2.000000e+00, i64 0, metadata !61, metadata !59), !dbg !72
  call void @llvm.dbg.value(metadata float 4.000000e+00, i64 0, metadata !61, metadata !73), !dbg !72
  call void @llvm.dbg.declare(metadata [2 x float]* %steps.0, metadata !74, metadata !56), !dbg !78, !dx.dbg.varlayout !79
  call void @llvm.dbg.declare(metadata [2 x float]* %steps.1, metadata !74, metadata !58), !dbg !78, !dx.dbg.varlayout !80
  %6 = getelementptr [2 x float], [2 x float]* %steps.0, i32 0, i32 0, !dbg !81
  %7 = getelementptr [2 x float], [2 x float]* %steps.1, i32 0, i32 0, !dbg !81
  %8 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !81
  store float %2, float* %6, !dbg !81
  store float 8.000000e+00, float* %7, !dbg !81
  %9 = getelementptr [2 x float], [2 x float]* %steps.0, i32 0, i32 1, !dbg !81
  %10 = getelementptr [2 x float], [2 x float]* %steps.1, i32 0, i32 1, !dbg !81
  %11 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !81
  store float %5, float* %9, !dbg !81
  store float 2.000000e+00, float* %10, !dbg !81
  %12 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !82
  call void @llvm.dbg.value(metadata float 0.000000e+00, i64 0, metadata !83, metadata !39), !dbg !82
  %13 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !84
  call void @llvm.dbg.value(metadata i32 0, i64 0, metadata !86, metadata !39), !dbg !84
  br label %.lr.ph, !dbg !87

.lr.ph:                                           ; preds = %0
  br label %14, !dbg !87

  %sum.0 = phi float [ 0.000000e+00, %.lr.ph ], [ %22, %24 ]
  %i.0 = phi i32 [ 0, %.lr.ph ], [ %25, %24 ]
  call void @llvm.dbg.value(metadata i32 %i.0, i64 0, metadata !86, metadata !39), !dbg !84
  call void @llvm.dbg.value(metadata float %sum.0, i64 0, metadata !83, metadata !39), !dbg !82
  %15 = getelementptr [2 x float], [2 x float]* %steps.0, i32 0, i32 %i.0, !dbg !88
  %load3 = load float, float* %15, !dbg !88
  %16 = getelementptr [2 x float], [2 x float]* %steps.1, i32 0, i32 %i.0, !dbg !90
  %load1 = load float, float* %16, !dbg !90
  %17 = fadd fast float %load3, %load1, !dbg !91
  %18 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !92
  call void @llvm.dbg.value(metadata float %17, i64 0, metadata !93, metadata !39), !dbg !94
  %19 = fdiv fast float %17, 2.000000e+00, !dbg !96
  %20 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !97
  call void @llvm.dbg.value(metadata float %19, i64 0, metadata !98, metadata !39), !dbg !97
  %21 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !99
  %22 = fadd fast float %sum.0, %19, !dbg !100
  %23 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !100
  call void @llvm.dbg.value(metadata float %22, i64 0, metadata !83, metadata !39), !dbg !82
  br label %24, !dbg !101

  %25 = add i32 %i.0, 1, !dbg !102
  %26 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !102
  call void @llvm.dbg.value(metadata i32 %25, i64 0, metadata !86, metadata !39), !dbg !84
  %27 = icmp ult i32 %25, 2, !dbg !103
  %28 = icmp ne i1 %27, false, !dbg !103
  %29 = icmp ne i1 %28, false, !dbg !87
  br i1 %29, label %14, label %._crit_edge, !dbg !87

._crit_edge:                                      ; preds = %24
  br label %30, !dbg !87

  call void @llvm.dbg.value(metadata float %22, i64 0, metadata !83, metadata !39), !dbg !82
  %31 = fmul fast float -1.000000e+00, %22, !dbg !104
  %Sqrt = call float @dx.op.unary.f32(i32 24, float %31), !dbg !105
  %32 = fadd fast float %Sqrt, 3.000000e+00, !dbg !106
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %Out_UAV_buf, i32 %1, i32 undef, float %32, float %32, float %32, float %32, i8 15), !dbg !107
  %33 = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.nothing.a, i32 0, i32 0), !dbg !108
  ret void, !dbg !108
}

declare void @llvm.dbg.declare(metadata, metadata, metadata) #0

declare void @llvm.dbg.value(metadata, i64, metadata, metadata) #0

declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32) #0

declare float @dx.op.unary.f32(i32, float) #0

declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8) #1

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #2

attributes #0 = { nounwind readnone }
attributes #1 = { nounwind }
attributes #2 = { nounwind readonly }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!18, !19}
!llvm.ident = !{!20}
!dx.source.contents = !{!21}
!dx.source.defines = !{!2}
!dx.source.mainFileName = !{!22}
!dx.source.args = !{!23}
!dx.version = !{!24}
!dx.valver = !{!25}
!dx.shaderModel = !{!26}
!dx.resources = !{!27}
!dx.typeAnnotations = !{!31}
!dx.entryPoints = !{!34}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, producer: "dxc(private) 1.8.0.4597 (fd7e54bcd)", isOptimized: false, runtimeVersion: 0, emissionKind: 1, enums: !2, subprograms: !3, globals: !13)
!1 = !DIFile(filename: "sums.hlsl", directory: "")
!2 = !{}
!3 = !{!4, !9}
!4 = !DISubprogram(name: "main", scope: !1, file: !1, line: 8, type: !5, isLocal: false, isDefinition: true, scopeLine: 8, flags: DIFlagPrototyped, isOptimized: false, function: void ()* @main)
!5 = !DISubroutineType(types: !6)
!6 = !{null, !7}
!7 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !1, baseType: !8)
!8 = !DIBasicType(name: "unsigned int", size: 32, align: 32, encoding: DW_ATE_unsigned)
!9 = !DISubprogram(name: "Halve", linkageName: "\01?Halve@@YAMM@Z", scope: !1, file: !1, line: 3, type: !10, isLocal: false, isDefinition: true, scopeLine: 3, flags: DIFlagPrototyped, isOptimized: false)
!10 = !DISubroutineType(types: !11)
!11 = !{!12, !12}
!12 = !DIBasicType(name: "float", size: 32, align: 32, encoding: DW_ATE_float)
!13 = !{!14}
!14 = !DIGlobalVariable(name: "Out", linkageName: "\01?Out@@3V?$RWBuffer@M@@A", scope: !0, file: !1, line: 2, type: !15, isLocal: false, isDefinition: true)
!15 = !DICompositeType(tag: DW_TAG_class_type, name: "RWBuffer<float>", file: !1, line: 2, size: 32, align: 32, elements: !2, templateParams: !16)
!16 = !{!17}
!17 = !DITemplateTypeParameter(name: "element", type: !12)
!18 = !{i32 2, !"Dwarf Version", i32 4}
!19 = !{i32 2, !"Debug Info Version", i32 3}
!20 = !{!"dxc(private) 1.8.0.4597 (fd7e54bcd)"}
!21 = !{!"sums.hlsl", !"struct Light { float2 at; int mode; };\0ARWBuffer<float> Out;\0Afloat Halve(float x) {\0A  float half_ = x / 2;\0A  return half_;\0A}\0A[numthreads(4, 1, 1)]\0Avoid main(uint id : SV_GroupIndex) {\0A  Light light = { id, 8, -1 };\0A  float2x2 turn = { id, 2, 3, 4 };\0A  float2 steps[2] = { light.at, turn[0] };\0A  float sum = 0;\0A  for (uint i = 0; i < 2; i++)\0A    sum += Halve(steps[i].x +\0A                 steps[i].y);\0A  Out[id] = sqrt(light.mode * sum) + turn[1][0];\0A}\0A"}
!22 = !{!"sums.hlsl"}
!23 = !{!"-T", !"cs_6_0", !"-Zi", !"-Od", !"-Qembed_debug"}
!24 = !{i32 1, i32 0}
!25 = !{i32 1, i32 8}
!26 = !{!"cs", i32 6, i32 0}
!27 = !{null, !28, null, null}
!28 = !{!29}
!29 = !{i32 0, %"class.RWBuffer<float>"* undef, !"Out", i32 0, i32 0, i32 1, i32 10, i1 false, i1 false, i1 false, !30}
!30 = !{i32 0, i32 9}
!31 = !{i32 1, void ()* @main, !32}
!32 = !{!33}
!33 = !{i32 0, !2, !2}
!34 = !{void ()* @main, !"main", null, !27, !35}
!35 = !{i32 0, i64 1, i32 4, !36}
!36 = !{i32 4, i32 1, i32 1}
!37 = !DILocation(line: 16, column: 3, scope: !4)
!38 = !DILocalVariable(tag: DW_TAG_arg_variable, name: "id", arg: 1, scope: !4, file: !1, line: 8, type: !7)
!39 = !DIExpression()
!40 = !DILocation(line: 8, column: 16, scope: !4)
!41 = !DILocation(line: 9, column: 19, scope: !4)
!42 = !DILocation(line: 9, column: 17, scope: !4)
!43 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "light", scope: !4, file: !1, line: 9, type: !44)
!44 = !DICompositeType(tag: DW_TAG_structure_type, name: "Light", file: !1, line: 1, size: 96, align: 32, elements: !45)
!45 = !{!46, !55}
!46 = !DIDerivedType(tag: DW_TAG_member, name: "at", scope: !44, file: !1, line: 1, baseType: !47, size: 64, align: 32)
!47 = !DIDerivedType(tag: DW_TAG_typedef, name: "float2", file: !1, line: 9, baseType: !48)
!48 = !DICompositeType(tag: DW_TAG_class_type, name: "vector<float, 2>", file: !1, line: 9, size: 64, align: 32, elements: !49, templateParams: !52)
!49 = !{!50, !51}
!50 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !48, file: !1, line: 9, baseType: !12, size: 32, align: 32, flags: DIFlagPublic)
!51 = !DIDerivedType(tag: DW_TAG_member, name: "y", scope: !48, file: !1, line: 9, baseType: !12, size: 32, align: 32, offset: 32, flags: DIFlagPublic)
!52 = !{!17, !53}
!53 = !DITemplateValueParameter(name: "element_count", type: !54, value: i32 2)
!54 = !DIBasicType(name: "int", size: 32, align: 32, encoding: DW_ATE_signed)
!55 = !DIDerivedType(tag: DW_TAG_member, name: "mode", scope: !44, file: !1, line: 1, baseType: !54, size: 32, align: 32, offset: 64)
!56 = !DIExpression(DW_OP_bit_piece, 0, 32)
!57 = !DILocation(line: 9, column: 9, scope: !4)
!58 = !DIExpression(DW_OP_bit_piece, 32, 32)
!59 = !DIExpression(DW_OP_bit_piece, 64, 32)
!60 = !DILocation(line: 10, column: 21, scope: !4)
!61 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "turn", scope: !4, file: !1, line: 10, type: !62)
!62 = !DIDerivedType(tag: DW_TAG_typedef, name: "float2x2", file: !1, line: 10, baseType: !63)
!63 = !DICompositeType(tag: DW_TAG_class_type, name: "matrix<float, 2, 2>", file: !1, line: 10, size: 128, align: 32, elements: !64, templateParams: !69)
!64 = !{!65, !66, !67, !68}
!65 = !DIDerivedType(tag: DW_TAG_member, name: "_11", scope: !63, file: !1, line: 10, baseType: !12, size: 32, align: 32, flags: DIFlagPublic)
!66 = !DIDerivedType(tag: DW_TAG_member, name: "_12", scope: !63, file: !1, line: 10, baseType: !12, size: 32, align: 32, offset: 32, flags: DIFlagPublic)
!67 = !DIDerivedType(tag: DW_TAG_member, name: "_21", scope: !63, file: !1, line: 10, baseType: !12, size: 32, align: 32, offset: 64, flags: DIFlagPublic)
!68 = !DIDerivedType(tag: DW_TAG_member, name: "_22", scope: !63, file: !1, line: 10, baseType: !12, size: 32, align: 32, offset: 96, flags: DIFlagPublic)
!69 = !{!17, !70, !71}
!70 = !DITemplateValueParameter(name: "row_count", type: !54, value: i32 2)
!71 = !DITemplateValueParameter(name: "col_count", type: !54, value: i32 2)
!72 = !DILocation(line: 10, column: 12, scope: !4)
!73 = !DIExpression(DW_OP_bit_piece, 96, 32)
!74 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "steps", scope: !4, file: !1, line: 11, type: !75)
!75 = !DICompositeType(tag: DW_TAG_array_type, baseType: !47, size: 128, align: 32, elements: !76)
!76 = !{!77}
!77 = !DISubrange(count: 2)
!78 = !DILocation(line: 11, column: 10, scope: !4)
!79 = !{i32 0, i32 64, i32 2}
!80 = !{i32 32, i32 64, i32 2}
!81 = !DILocation(line: 11, column: 21, scope: !4)
!82 = !DILocation(line: 12, column: 9, scope: !4)
!83 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "sum", scope: !4, file: !1, line: 12, type: !12)
!84 = !DILocation(line: 13, column: 13, scope: !85)
!85 = distinct !DILexicalBlock(scope: !4, file: !1, line: 13, column: 3)
!86 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "i", scope: !85, file: !1, line: 13, type: !7)
!87 = !DILocation(line: 13, column: 3, scope: !85)
!88 = !DILocation(line: 14, column: 18, scope: !89)
!89 = distinct !DILexicalBlock(scope: !85, file: !1, line: 13, column: 3)
!90 = !DILocation(line: 15, column: 18, scope: !89)
!91 = !DILocation(line: 14, column: 29, scope: !89)
!92 = !DILocation(line: 14, column: 12, scope: !89)
!93 = !DILocalVariable(tag: DW_TAG_arg_variable, name: "x", arg: 1, scope: !9, file: !1, line: 3, type: !12)
!94 = !DILocation(line: 3, column: 19, scope: !9, inlinedAt: !95)
!95 = distinct !DILocation(line: 14, column: 12, scope: !89)
!96 = !DILocation(line: 4, column: 19, scope: !9, inlinedAt: !95)
!97 = !DILocation(line: 4, column: 9, scope: !9, inlinedAt: !95)
!98 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "half_", scope: !9, file: !1, line: 4, type: !12)
!99 = !DILocation(line: 5, column: 3, scope: !9, inlinedAt: !95)
!100 = !DILocation(line: 14, column: 9, scope: !89)
!101 = !DILocation(line: 14, column: 5, scope: !89)
!102 = !DILocation(line: 13, column: 28, scope: !89)
!103 = !DILocation(line: 13, column: 22, scope: !89)
!104 = !DILocation(line: 16, column: 29, scope: !4)
!105 = !DILocation(line: 16, column: 13, scope: !4)
!106 = !DILocation(line: 16, column: 36, scope: !4)
!107 = !DILocation(line: 16, column: 11, scope: !4)
!108 = !DILocation(line: 17, column: 1, scope: !4)

