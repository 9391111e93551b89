// RUN: -T lib_6_3 -validator-version 1.3 -Fo /dev/null
RaytracingPipelineConfig config = { 1 };
export void nothing() {}
