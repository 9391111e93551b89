//! Serialises a [`Global`] as `{"global": id}`, a shape that a printer can find and give a name to.

use ir::Global;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
struct Reference {
    global: usize,
}

pub fn serialize<S: Serializer>(global: &Global, serializer: S) -> Result<S::Ok, S::Error> {
    Reference { global: global.index() }.serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Global, D::Error> {
    Ok(Global::from_index(Reference::deserialize(deserializer)?.global))
}
