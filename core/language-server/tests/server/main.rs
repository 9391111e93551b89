//! The server as a client sees it.

mod completion;
mod editor;
mod information;
mod navigation;
mod problems;
mod random_edits;
mod rename;
mod session;
