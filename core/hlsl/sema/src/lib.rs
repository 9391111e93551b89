//! HLSL name resolution and type checking.
