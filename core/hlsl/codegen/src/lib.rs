//! LLVM IR from checked HLSL, in the forms that Clang uses.
