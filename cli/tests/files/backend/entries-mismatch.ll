; RUN: opt -S -passes=dxil-translate-metadata
target triple = "dxil-pc-shadermodel6.5-compute"

define void @first() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="32,0,0" {
  ret void
}

define void @second() "hlsl.shader"="miss" {
  ret void
}
