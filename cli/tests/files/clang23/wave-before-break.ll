; RUN: run --inputs wave-before-break.json
; Each lane leaves the loop in the iteration for its own key, and counts only the lanes that leave with it.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.0-pc-shadermodel6.0-compute"

@name = private constant [5 x i8] c"Keys\00"

define void @main() convergent "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  %keys = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %at = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t.i32(target("dx.RawBuffer", i32, 1, 0) %keys, i32 %id) [ "convergencectrl"(token %all) ]
  %key = load i32, ptr %at
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %next = add i32 %i, 1
  %is.mine = icmp eq i32 %i, %key
  br i1 %is.mine, label %done, label %loop

done:
  %together = call i32 @llvm.dx.wave.reduce.usum.i32(i32 10) [ "convergencectrl"(token %iteration) ]
  %everyone = call i32 @llvm.dx.wave.reduce.usum.i32(i32 1) [ "convergencectrl"(token %all) ]
  %sum = add i32 %together, %everyone
  store i32 %sum, ptr %at
  ret void
}
