//! How LLVM spells types in the names of overloaded functions.

use std::fmt::Write;

use ir::{Module, Type, TypeData};

/// Appends `v4f32`, `p3`, `tdx.RawBuffer_i32_1_0t` and the like.
pub fn mangle_type(out: &mut String, module: &Module, ty: Type) {
    match module[ty] {
        TypeData::Void => out.push_str("isVoid"),
        TypeData::Int(bits) => push_number(out, 'i', bits),
        TypeData::Float(bits) => push_number(out, 'f', bits),
        TypeData::Ptr { space, .. } => push_number(out, 'p', space),
        TypeData::Vector { element, len } | TypeData::Array { element, len } => {
            push_number(out, if module.is_vector(ty) { 'v' } else { 'a' }, len);
            mangle_type(out, module, element);
        }
        TypeData::Named(_) => out.extend(["s_", module.struct_name(ty).unwrap_or(""), "s"]),
        TypeData::Struct { fields, .. } => {
            out.push_str("sl_");
            module[fields].iter().for_each(|&field| mangle_type(out, module, field));
            out.push('s');
        }
        TypeData::Target { name, types, numbers } => {
            out.extend(["t", &module[name]]);
            for &inner in &module[types] {
                out.push('_');
                mangle_type(out, module, inner);
            }
            module[numbers].iter().for_each(|&number| push_number(out, '_', number));
            out.push('t');
        }
        _ => out.push_str("Metadata"),
    }
}

/// The usual small numbers avoid the formatter, which is slow.
fn push_number(out: &mut String, prefix: char, number: u32) {
    let digit = |value: u32| char::from(b'0' + value as u8);
    match number {
        0..10 => out.extend([prefix, digit(number)]),
        10..100 => out.extend([prefix, digit(number / 10), digit(number % 10)]),
        _ => _ = write!(out, "{prefix}{number}"),
    }
}
