//! LLVM 3.7 bitcode and the DXBC container, both ways.
