//! The names that no file declares, from the compiler's tables.

use dxil::semantic::{Semantic, split_index};
use hlsl_sema::attributes::AttributeInfo;
use hlsl_sema::intrinsics::{Intrinsic, Method, spell_for};
use hlsl_sema::objects::{Object, ObjectKind};
use hlsl_sema::types::{Type, TypeId, Types};
use hlsl_syntax::builtin::{BuiltinType, NumericType, Shape};

use super::Signature;

pub const HEAPS: [&str; 2] = ["ResourceDescriptorHeap", "SamplerDescriptorHeap"];

/// Code and help.
pub type Description = (String, String);

pub fn is_type(name: &str) -> bool {
    NumericType::from_name(name).is_some() || BuiltinType::NAMES.contains(&name)
}

/// An intrinsic, a type, a constant or a heap.
pub fn describe(name: &str) -> Option<Description> {
    if let Some(intrinsic) = Intrinsic::from_name(name) {
        return Some((labels(&intrinsic_signatures(intrinsic)), intrinsic.help().into()));
    }
    if let Some(&(_, value)) = hlsl_sema::BUILTIN_CONSTANTS.iter().find(|(each, _)| *each == name) {
        return Some((format!("static const uint {name} = {value:#x}"), String::new()));
    }
    let help = match (ObjectKind::from_name(name), NumericType::from_name(name).map(|numeric| numeric.shape)) {
        (Some(kind), _) => kind.help().into(),
        (_, Some(Shape::Scalar)) => "A scalar.".into(),
        (_, Some(Shape::Vector(length))) => format!("A vector of {length}."),
        (_, Some(Shape::Matrix(rows, columns))) => format!("A matrix, {rows} high and {columns} wide."),
        _ if HEAPS.contains(&name) => "A descriptor heap. An index gives the resource or sampler there.".into(),
        _ if is_type(name) => "A built-in type.".into(),
        _ => return None,
    };
    Some((name.into(), help))
}

/// A method, a swizzle or a field of a built-in type.
pub fn describe_member(types: &Types, ty: TypeId, name: &str) -> Option<Description> {
    let owner = types.name(ty);
    match types[ty] {
        Type::Object(object) if let Some(method) = Method::from_name(name) => {
            let signatures = method_signatures(types, object, method);
            (!signatures.is_empty())
                .then(|| (labels(&signatures), format!("{}\n\nA method of {owner}.", method.help())))
        }
        Type::Numeric(numeric) => {
            let count = if let Shape::Matrix(..) = numeric.shape { name.matches('_').count() } else { name.len() };
            let length = if count == 1 { String::new() } else { count.to_string() };
            Some((format!("{}{length} {name}", numeric.scalar.name()), format!("A swizzle of {owner}.")))
        }
        _ => Some((name.into(), format!("A member of {owner}."))),
    }
}

pub fn describe_semantic(name: &str) -> Description {
    match Semantic::from_name(split_index(name).0).filter(|semantic| semantic.name().starts_with("SV_")) {
        Some(semantic) => {
            (format!("{} : {}", semantic.info().components.example(), semantic.name()), semantic.info().help.into())
        }
        None => (name.into(), "A semantic of the program's own. It links an output to the next stage's input.".into()),
    }
}

/// A word in `register`, `packoffset`, or the qualifiers of a payload.
pub fn describe_annotation(word: &str) -> Description {
    let help = match split_index(word) {
        ("t", number) => format!("Register {number} of the read-only resources."),
        ("u", number) => format!("Register {number} of the writable resources."),
        ("b", number) => format!("Register {number} of the constant buffers."),
        ("s", number) => format!("Register {number} of the samplers."),
        ("c", number) => format!("The row of a constant buffer at byte {}.", u64::from(number) * 16),
        ("space", number) => format!("Register space {number}."),
        _ => String::new(),
    };
    (word.into(), help)
}

pub fn attribute_signature(attribute: &AttributeInfo) -> Signature {
    let parameters = attribute.parameters.iter().map(|&name| name.into()).collect();
    Signature { head: attribute.name.into(), parameters, help: attribute.help.into() }
}

pub fn intrinsic_signatures(intrinsic: Intrinsic) -> Vec<Signature> {
    intrinsic.overloads().map(|overload| signature(intrinsic.name(), overload, intrinsic.help())).collect()
}

pub fn method_signatures(types: &Types, object: Object, method: Method) -> Vec<Signature> {
    let overloads = method.overloads(object.kind).map(|overload| spell_for(overload, object, types));
    overloads.map(|overload| signature(method.name(), &overload, method.help())).collect()
}

/// `float3(float x, float y, float z)`.
pub fn constructor_signature(name: &str) -> Option<Signature> {
    let Shape::Vector(length) = NumericType::from_name(name)?.shape else { return None };
    let scalar = &name[..name.len() - 1];
    let parameters = "xyzw".chars().take(length.into()).map(|letter| format!("{scalar} {letter}")).collect();
    Some(Signature {
        head: name.into(),
        parameters,
        help: "A vector among the arguments gives several elements.".into(),
    })
}

/// From a row's notation. Each parameter that may be left out is in brackets.
fn signature(name: &str, overload: &str, help: &str) -> Signature {
    let overload = overload.replace("<>", "");
    let (result, list) = overload.trim_end_matches(')').split_once('(').unwrap_or_default();
    let mut is_optional = false;
    let parameters = list.split(", ").filter(|parameter| !parameter.is_empty()).map(|parameter| {
        is_optional |= parameter.starts_with('[');
        if is_optional { format!("[{}]", parameter.trim_start_matches('[')) } else { parameter.into() }
    });
    Signature { head: format!("{result} {name}"), parameters: parameters.collect(), help: help.into() }
}

fn labels(signatures: &[Signature]) -> String {
    signatures.iter().map(Signature::label).collect::<Vec<_>>().join("\n")
}
