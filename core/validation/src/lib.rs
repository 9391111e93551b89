//! The rules that a shader must keep.
