//! The rules that a shader must keep, as plain functions that work on a module at any stage.

pub mod bindings;
