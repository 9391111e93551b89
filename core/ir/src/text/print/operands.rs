//! Types, values, attributes and metadata, as they are printed inside a line.

use std::fmt::Write;

use super::Printer;
use super::numbering::has_number;
use crate::text::{FLAG_KEYWORDS, is_name_byte, widen_float};
use crate::*;

impl Printer<'_> {
    pub(super) fn write_type(&mut self, ty: Type) {
        let module = self.module;
        match module[ty] {
            TypeData::Void => self.write("void"),
            TypeData::Label => self.write("label"),
            TypeData::Metadata => self.write("metadata"),
            TypeData::Token => self.write("token"),
            TypeData::Int(bits) => {
                self.write("i");
                self.write_number(bits);
            }
            TypeData::Float(16) => self.write("half"),
            TypeData::Float(32) => self.write("float"),
            TypeData::Float(_) => self.write("double"),
            TypeData::Ptr { space, pointee } => {
                match pointee {
                    Some(pointee) => self.write_type(pointee),
                    None => self.write("ptr"),
                }
                if space != 0 {
                    let _ = write!(self.out, " addrspace({space})");
                }
                self.write(if pointee.is_some() { "*" } else { "" });
            }
            TypeData::Vector { element, len } | TypeData::Array { element, len } => {
                let (open, close) = self.brackets(ty);
                let _ = write!(self.out, "{open}{len} x ");
                self.write_type(element);
                self.write(close);
            }
            TypeData::Struct { .. } => self.write_struct_body(ty),
            TypeData::Named(_) => {
                self.write_name('%', module.struct_name(ty), self.numbering.unnamed_structs.number(ty))
            }
            TypeData::Function { result, params } => {
                self.write_type(result);
                self.write(" (");
                self.write_list(module[params].iter().copied(), Self::write_type);
                self.write(")");
            }
            TypeData::Target { name, types, numbers } => {
                self.write("target(");
                self.write_string(&module[name]);
                for &ty in &module[types] {
                    self.write(", ");
                    self.write_type(ty);
                }
                module[numbers].iter().for_each(|number| _ = write!(self.out, ", {number}"));
                self.write(")");
            }
        }
    }

    pub(super) fn write_struct_body(&mut self, ty: Type) {
        if self.module.struct_body(ty).is_none() {
            return self.write("opaque");
        }
        let (open, close) = self.brackets(ty);
        self.write(open);
        self.write_list(self.module.fields(ty).iter().copied(), Self::write_type);
        self.write(close);
    }

    fn brackets(&self, ty: Type) -> (&'static str, &'static str) {
        match (self.module[ty], self.module.is_packed(ty), self.module.member_count(ty)) {
            (TypeData::Vector { .. }, ..) => ("<", ">"),
            (TypeData::Array { .. }, ..) => ("[", "]"),
            (_, true, 0) => ("<{", "}>"),
            (_, true, _) => ("<{ ", " }>"),
            (_, false, 0) => ("{", "}"),
            (_, false, _) => ("{ ", " }"),
        }
    }

    pub(super) fn write_typed_value(&mut self, value: Value) {
        self.write_type(self.module.type_of(value));
        self.write(" ");
        self.write_value(value);
    }

    pub(super) fn write_value(&mut self, value: Value) {
        let module = self.module;
        match value {
            Value::Const(constant) => self.write_constant(constant),
            Value::Metadata(md) => self.write_metadata(Some(md)),
            _ if module.is_erased(value) => self.write("undef"),
            _ => {
                let sigil = if matches!(value, Value::Global(_)) { '@' } else { '%' };
                self.write_name(
                    sigil,
                    module.name_symbol(value).map(|name| &module[name]),
                    self.numbering.value(value),
                );
            }
        }
    }

    fn write_name(&mut self, sigil: char, name: Option<&str>, number: Option<u32>) {
        self.out.push(sigil);
        match (name, number) {
            (Some(name), _) => self.write_bare_name(name),
            (None, Some(number)) => self.write_number(number),
            (None, None) => self.write("unnamed"),
        }
    }

    pub(super) fn write_bare_name(&mut self, name: &str) {
        let is_plain = name.bytes().all(|byte| is_name_byte(byte) && byte != b'$')
            && !name.starts_with(|c: char| c.is_ascii_digit());
        if is_plain { self.write(name) } else { self.write_string(name) }
    }

    pub(super) fn write_string(&mut self, text: &str) {
        self.write_quoted_bytes(bytes_of_name(text).iter().copied());
    }

    fn write_quoted_bytes(&mut self, bytes: impl Iterator<Item = u8>) {
        self.write("\"");
        for byte in bytes {
            match byte {
                b'\\' if self.module.dialect() == Dialect::Llvm22 => self.write("\\\\"),
                b' '..=b'~' if byte != b'"' && byte != b'\\' => self.out.push(byte.into()),
                _ => _ = write!(self.out, "\\{byte:02X}"),
            }
        }
        self.write("\"");
    }

    /// The name of named metadata or of an attachment kind, which cannot be quoted.
    pub(super) fn write_metadata_name(&mut self, name: Symbol) {
        self.write("!");
        for (index, &byte) in bytes_of_name(&self.module[name]).iter().enumerate() {
            if is_name_byte(byte) && (index > 0 || !byte.is_ascii_digit()) {
                self.out.push(byte.into());
            } else {
                let _ = write!(self.out, "\\{byte:02X}");
            }
        }
    }

    fn write_constant(&mut self, constant: Const) {
        let module = self.module;
        let ty = self.module.type_of(constant);
        match module[constant] {
            Constant::Int(bit) if ty == Type::I1 => self.write(if bit == 0 { "false" } else { "true" }),
            Constant::Int(_) => self.write_number(module.signed_value(constant.into()).unwrap_or_default()),
            Constant::Float(bits) => self.write_float(ty, bits),
            Constant::Zero => self.write(if module.is_pointer(ty) { "null" } else { "zeroinitializer" }),
            Constant::Undef => self.write("undef"),
            Constant::Poison => self.write("poison"),
            Constant::Aggregate(members) => self.write_aggregate(ty, &module[members]),
            Constant::Expr { opcode, flags, operands } => {
                self.write(opcode.keyword());
                self.write_flags(flags);
                self.write(" (");
                self.write_conversion(opcode, ty, &module[operands]);
                self.write(")");
            }
        }
    }

    /// What follows the keyword and flags of a `getelementptr` or cast.
    pub(super) fn write_conversion(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) {
        if let Opcode::Gep { source } = opcode {
            self.write_type(source);
            self.write(", ");
        }
        self.write_list(operands.iter().copied(), Self::write_typed_value);
        if let Opcode::Cast(_) = opcode {
            self.write(" to ");
            self.write_type(ty);
        }
    }

    fn write_aggregate(&mut self, ty: Type, members: &[Value]) {
        let module = self.module;
        let are_numbers = members.iter().all(|&member| module.bits_value(member).is_some());
        if are_numbers && module.is_array(ty) && module.member_type(ty, 0) == Some(Type::I8) {
            self.write("c");
            return self
                .write_quoted_bytes(members.iter().filter_map(|&byte| module.int_value(byte)).map(|byte| byte as u8));
        }
        let is_splat = are_numbers && module.is_vector(ty) && members.iter().all(|&member| member == members[0]);
        let (members, (open, close)) = match module.dialect() {
            Dialect::Llvm22 if is_splat => (&members[..1], ("splat (", ")")),
            _ => (members, self.brackets(ty)),
        };
        self.write(open);
        self.write_list(members.iter().copied(), Self::write_typed_value);
        self.write(close);
    }

    /// In decimal if that reads back exactly, and otherwise as the bits of a double.
    fn write_float(&mut self, ty: Type, bits: u64) {
        if ty == Type::F16 {
            return self.write(&format!("0xH{bits:04X}"));
        }
        let bits = if ty == Type::F32 { widen_float(bits as u32) } else { bits };
        // Both dialects show six decimals, but LLVM 22 works out only five.
        let decimals = if self.module.dialect() == Dialect::Llvm22 { 5 } else { 6 };
        let decimal = format!("{:.decimals$e}", f64::from_bits(bits));
        let exact = decimal.split_once('e').filter(|_| decimal.parse().map(f64::to_bits) == Ok(bits));
        let _ = match exact.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
            Some((digits, exponent)) => write!(self.out, "{digits}{}e{exponent:+03}", "0".repeat(6 - decimals)),
            None => write!(self.out, "0x{bits:X}"),
        };
    }

    /// Each flag after a space.
    pub(super) fn write_flags(&mut self, mut flags: Flags) {
        if flags.contains(Flags::INBOUNDS) {
            flags -= Flags::NUSW;
        }
        if flags.is_empty() {
            return;
        }
        for &(keyword, flag) in FLAG_KEYWORDS {
            if flags.contains(flag) {
                flags -= flag;
                self.write(" ");
                self.write(keyword);
            }
        }
    }

    /// Each attribute after a space.
    pub(super) fn write_attrs(&mut self, attrs: &[Attr]) {
        let module = self.module;
        for &attr in attrs {
            self.write(" ");
            let key = &module[attr.key()];
            match attr {
                Attr::Flag(_) => self.write(key),
                Attr::Arguments(_, bytes) if key == "align" => _ = write!(self.out, "align {}", &module[bytes]),
                Attr::Arguments(_, arguments) => _ = write!(self.out, "{key}({})", &module[arguments]),
                Attr::Typed(_, ty) => {
                    let _ = write!(self.out, "{key}(");
                    self.write_type(ty);
                    self.write(")");
                }
                Attr::Quoted(_, value) => {
                    self.write_string(key);
                    if !module[value].is_empty() {
                        self.write("=");
                        self.write_string(&module[value]);
                    }
                }
            }
        }
    }

    /// ` #N`, if the list has function attributes.
    pub(super) fn write_group_number(&mut self, attrs: AttrList) {
        if let Some(number) = self.numbering.groups.number(self.module.attrs_at(attrs, AttrSlot::Function)) {
            self.write(" #");
            self.write_number(number);
        }
    }

    pub(super) fn write_attachments(&mut self, separator: &str, attachments: &[(Symbol, Md)]) {
        for &(kind, md) in attachments {
            self.write(separator);
            self.write_metadata_name(kind);
            self.write(" ");
            self.write_metadata(Some(md));
        }
    }

    pub(super) fn write_metadata(&mut self, md: Option<Md>) {
        match md {
            Some(md) if has_number(self.module, md) => self.write_name('!', None, self.numbering.nodes.number(md)),
            Some(md) => self.write_metadata_body(md),
            None => self.write("null"),
        }
    }

    pub(super) fn write_metadata_body(&mut self, md: Md) {
        let module = self.module;
        match module[md] {
            Metadata::String(text) => {
                self.write("!");
                self.write_string(&module[text]);
            }
            Metadata::Value(_) => match module.md_as_value(md) {
                Some(value) => self.write_typed_value(value),
                None => self.write("null"),
            },
            Metadata::Node { operands, distinct } => {
                self.write_word_if(distinct, "distinct");
                self.write("!{");
                self.write_list(module[operands].iter().copied(), Self::write_metadata);
                self.write("}");
            }
            Metadata::Special { kind, fields, distinct } => {
                self.write_word_if(distinct, "distinct");
                let _ = write!(self.out, "!{}(", &module[kind]);
                self.write_list(module[fields].iter().copied(), Self::write_field);
                self.write(")");
            }
        }
    }

    fn write_field(&mut self, (key, field): (Option<Symbol>, Field)) {
        let module = self.module;
        if let Some(key) = key {
            let _ = write!(self.out, "{}: ", &module[key]);
        }
        match field {
            Field::Md(md) => self.write_metadata(Some(md)),
            Field::String(text) => self.write_string(&module[text]),
            Field::Text(text) => self.write(&module[text]),
        }
    }
}
