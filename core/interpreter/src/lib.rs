//! Runs a module at any stage.
