; RUN: -Fo /dev/null
target triple = "dxil-ms-dx"

define void @main() {
  %lane = call i32 @dx.op.waveGetLaneIndex(i32 111)
  %wide = zext i32 %lane to i64
  ret void
}

declare i32 @dx.op.waveGetLaneIndex(i32)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}

!0 = !{i32 1, i32 0}
!1 = !{!"ps", i32 6, i32 0}
!2 = !{void ()* @main, !"main", null, null, !{i32 0, i64 4}}
