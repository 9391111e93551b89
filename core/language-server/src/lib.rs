//! A language server for HLSL, on the compiler's own front end.
//!
//! [`Server`] takes the protocol's messages as JSON and does no I/O, so `dxilc lsp` and the page's worker share it.
//!
//! | Module | Job |
//! |---|---|
//! | `workspace` | Open documents over the disk, their flags, and which shaders include a header |
//! | `analysis` | One translation unit: its declarations, what each written name means, and its build |
//! | `features` | One file for each kind of request |

mod analysis;
mod features;
mod protocol;
mod server;
mod text;
mod uri;
mod workspace;

pub use protocol::{Error, Notification};
pub use server::Server;
pub use uri::to_uri;
