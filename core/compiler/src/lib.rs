//! Compiles HLSL or LLVM IR to DXIL, and shows every step.
