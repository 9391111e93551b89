//! The HLSL preprocessor and parser.
