//! The parts of a container.

use crate::json::{Container, ContainerPart};

/// None if the bytes are too damaged to have a list of parts.
pub fn describe_container(bytes: &[u8]) -> Option<Container> {
    let description = container::describe(bytes).ok()?;
    let part = |part: container::PartDescription| ContainerPart {
        name: part.name,
        help: part.summary.into(),
        offset: part.offset as u32,
        size: part.size as u32,
        fields: part.fields.into_iter().chain(part.error.map(|error| ("error".into(), error))).collect(),
    };
    Some(Container {
        size: description.size as u32,
        digest: description.digest_text,
        digest_ok: description.digest == container::Digest::Right,
        signed: description.digest != container::Digest::Missing,
        parts: description.parts.into_iter().map(part).collect(),
    })
}
