//! The built-in functions and methods: one row for each, with its overloads, a line of help and its lowering.
//!
//! An overload is written `result(parameter, ...)`, and `;` stands between two. In a type:
//! - `any`, `numeric`, `floating`, `real`, `integer`, `unsigned` and the like are classes of scalars. All the uses of
//!   one class in an overload are the same scalar. `floating` has no `double`; `real` has.
//! - `<>` is any shape, the same for all its uses. `<N>` is a vector and `<R,C>` a matrix, whose letters are deduced.
//! - In a method, `T` is the object's element type and `texel` that type's scalar. `<D>` is the object's dimensions,
//!   `<P>` adds an array's slice, and `<L>` also a mip level. `<O>` is an offset, a parameter that cube maps lack.
//! - `U` is the template argument of a call, `struct` is any struct, `uav` is any writable resource, and `records` is
//!   any input or output records of a node.
//! - The parameters after `[` may be left out, from the last one back. A `ref` parameter takes a place as it is.

mod functions;
pub mod lowering;
mod methods;
pub(crate) mod signature;

pub use functions::Intrinsic;
pub use methods::Method;

use crate::objects::{Object, ObjectKind};
use crate::types::Types;

/// A built-in name, for completion and hover.
pub struct Description {
    pub name: &'static str,
    pub kind: DescriptionKind,
    /// One line for each overload, as in `numeric<> abs(numeric<> x)`.
    pub signatures: Vec<String>,
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescriptionKind {
    Function,
    Method,
    Type,
}

/// Every built-in function, method and object type.
pub fn describe_all() -> Vec<Description> {
    let functions = Intrinsic::ALL.iter().map(|function| Description {
        name: function.name(),
        kind: DescriptionKind::Function,
        signatures: function.overloads().map(|overload| signature_text(function.name(), overload)).collect(),
        help: function.help(),
    });
    let methods = Method::ALL.iter().map(|method| {
        let mut signatures = vec![];
        for overload in ObjectKind::ALL.iter().flat_map(|&kind| method.overloads(kind)) {
            let text = signature_text(method.name(), overload);
            if !signatures.contains(&text) {
                signatures.push(text);
            }
        }
        Description { name: method.name(), kind: DescriptionKind::Method, signatures, help: method.help() }
    });
    let types = ObjectKind::ALL.iter().map(|kind| Description {
        name: kind.name(),
        kind: DescriptionKind::Type,
        signatures: vec![],
        help: kind.help(),
    });
    functions.chain(methods).chain(types).collect()
}

/// A method's overload with the types that it has for one object, in the same notation.
pub fn spell_for(overload: &str, object: Object, types: &Types) -> String {
    let mut text = overload.to_owned();
    if object.kind.is_cube() {
        text = text.replace("int<O> offset, ", "").replace(", [int<O> offset", "").replace(", int<O> offset", "");
    }
    for letter in *b"DOPL" {
        let size = signature::object_size(letter, object.kind).filter(|&size| size > 1);
        text = text.replace(&format!("<{}>", char::from(letter)), &size.map_or(String::new(), |size| size.to_string()));
    }
    let texel = types.numeric(object.element).map_or("float", |texel| texel.scalar.name());
    let words = text.split_inclusive([' ', '(', '[', '<']).map(|word| match word.split_at(word.len() - 1) {
        ("T", end) => types.name(object.element) + end,
        ("texel", end) => [texel, end].concat(),
        _ => word.into(),
    });
    (2..=4).fold(words.collect(), |text: String, size| text.replace(&format!("<{size}>"), &size.to_string()))
}

pub(crate) fn signature_text(name: &str, overload: &str) -> String {
    let text = overload.replacen('(', &format!(" {name}("), 1);
    if text.contains('[') { text.replace(')', "])") } else { text }
}

#[cfg(test)]
mod tests {
    use super::signature::Overload;
    use super::*;

    #[test]
    fn every_row_is_well_formed() {
        for function in Intrinsic::ALL {
            function.overloads().for_each(|text| drop(Overload::parse(text, None)));
        }
        for (method, &kind) in Method::ALL.iter().flat_map(|method| ObjectKind::ALL.iter().map(move |k| (method, k))) {
            method.overloads(kind).for_each(|text| drop(Overload::parse(text, Some(kind))));
        }
        let unowned = |entry: &&Description| entry.kind != DescriptionKind::Type && entry.signatures.is_empty();
        assert!(describe_all().iter().find(unowned).is_none());
    }
}
