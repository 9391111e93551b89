//! The `dx.*` metadata: its layout as tables, and an encoder, a decoder and an explainer that those tables drive.

mod datum;
mod explain;
pub mod layout;
mod schema;

pub use datum::Datum;
pub use explain::{Explained, explain};
pub use schema::{Field, Kind, Node, Rest};
