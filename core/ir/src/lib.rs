//! LLVM IR: model, editing, text, verifier and control-flow analyses.
