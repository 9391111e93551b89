//! The LLVM types that DXC gives to buffers. Reflection takes strides, offsets and the names of structs from them.

use dxil::resource::{ComponentType, Resource, ResourceKind};
use ir::{Module, Type};
use rustc_hash::FxHashMap;
use shader::layout::{DataType, Declaration, Form, Member, Number, Shape};

/// Starts the name of a struct whose matrices became arrays, or whose minimum-precision numbers became 32 bits wide.
const HOST_LAYOUT: &str = "hostlayout.";

pub struct BufferTypes {
    has_16_bit_types: bool,
    /// Each struct that was made, and whether it has a host layout.
    structs: FxHashMap<*const DataType, (Type, bool)>,
}

/// The members that each field of the LLVM struct holds: one, or a run of bit-fields.
pub(crate) fn fields_of(ty: &DataType) -> impl Iterator<Item = &[Member]> {
    ty.members().chunk_by(|a, b| a.bits.is_some() && b.bits.is_some() && a.offset == b.offset)
}

impl BufferTypes {
    pub fn new(has_16_bit_types: bool) -> BufferTypes {
        BufferTypes { has_16_bit_types, structs: FxHashMap::default() }
    }

    /// The struct that stands for one constant or texture buffer, or one buffer of structs. None for other resources.
    pub fn of(&mut self, module: &mut Module, resource: &Resource, declaration: &Declaration) -> Option<Type> {
        let contents = declaration.contents.as_deref()?;
        let name = match resource.properties.kind {
            ResourceKind::CBuffer | ResourceKind::TBuffer if declaration.is_block() => {
                return Some(self.record(module, &declaration.name, contents).0);
            }
            ResourceKind::CBuffer | ResourceKind::TBuffer => declaration.name.clone(),
            kind if kind == ResourceKind::StructuredBuffer || matches!(contents.form, Form::Struct(_)) => {
                let end = declaration.type_name.rfind('>').map_or(0, |at| at + 1);
                ["class.", &clang_spelling(&declaration.type_name[..end])].concat()
            }
            _ => return None,
        };
        let (field, is_host) = self.data_type(module, contents);
        Some(named_struct(module, &name, is_host, &[field]))
    }

    fn data_type(&mut self, module: &mut Module, ty: &DataType) -> (Type, bool) {
        match &ty.form {
            Form::Number(number) => self.number(module, *number),
            Form::Array { element, length, .. } => {
                let (element, is_host) = self.data_type(module, element);
                (module.array_type(element, *length), is_host)
            }
            Form::Struct(_) => {
                if let Some(&known) = self.structs.get(&std::ptr::from_ref(ty)) {
                    return known;
                }
                let keyword = if ty.is_class { "class." } else { "struct." };
                let name = if ty.name.starts_with('(') { "anon".into() } else { clang_spelling(&ty.name) };
                let made = self.record(module, &[keyword, &name].concat(), ty);
                self.structs.insert(ty, made);
                made
            }
        }
    }

    fn record(&mut self, module: &mut Module, name: &str, ty: &DataType) -> (Type, bool) {
        let (fields, are_host): (Vec<Type>, Vec<bool>) =
            fields_of(ty).map(|members| self.data_type(module, &members[0].ty)).unzip();
        let is_host = are_host.contains(&true);
        (named_struct(module, name, is_host, &fields), is_host)
    }

    fn number(&self, module: &mut Module, number: Number) -> (Type, bool) {
        let scalar = scalar_type(module, number.component);
        let Number { rows, columns, shape, .. } = number;
        let is_widened = number.declared.bits() == 16 && !self.has_16_bit_types;
        match shape {
            Shape::Scalar => (scalar, is_widened),
            Shape::Vector => (module.vector_type(scalar, columns), is_widened),
            _ if self.has_16_bit_types => (matrix_type(module, scalar, number), false),
            _ => {
                let (count, length) = if shape == Shape::RowMajor { (rows, columns) } else { (columns, rows) };
                let vector = module.vector_type(scalar, length);
                (if count == 1 { vector } else { module.array_type(vector, count) }, true)
            }
        }
    }
}

/// DXC's struct for a matrix. It looks like an array of rows, whichever way the elements lie.
pub fn matrix_type(module: &mut Module, scalar: Type, number: Number) -> Type {
    use ComponentType::*;
    let Number { rows, columns, .. } = number;
    let row = module.vector_type(scalar, columns);
    let field = module.array_type(row, rows);
    let element = match (number.declared, number.component.bits()) {
        (I1, _) => "bool",
        (I16, 16) => "short",
        (U16, 16) => "unsigned short",
        (F16, 16) => "half",
        (I16, _) => "min16int",
        (U16, _) => "min16uint",
        (F16, _) => "min16float",
        (I32, _) => "int",
        (U32, _) => "unsigned int",
        (I64, _) => "long long",
        (U64, _) => "unsigned long long",
        (_, 64) => "double",
        _ => "float",
    };
    named_struct(module, &format!("class.matrix.{element}.{rows}.{columns}"), false, &[field])
}

pub(crate) fn scalar_type(module: &mut Module, component: ComponentType) -> Type {
    match (component.is_float(), component.bits()) {
        (true, 16) => Type::F16,
        (true, 32) => Type::F32,
        (true, _) => Type::F64,
        (false, bits @ (16 | 64)) => module.int_type(bits),
        (false, _) => Type::I32,
    }
}

/// The struct of this name, unless the module has another by that name.
pub(crate) fn named_struct(module: &mut Module, name: &str, is_host: bool, fields: &[Type]) -> Type {
    let name = [if is_host { HOST_LAYOUT } else { "" }, name].concat();
    let known = module.find_struct(&name).filter(|&ty| module.fields(ty) == fields && !module.is_packed(ty));
    known.unwrap_or_else(|| module.add_struct(&name, fields, false))
}

/// A type's name with its template arguments as Clang prints them, such as `Light<vector<float, 3> >`.
fn clang_spelling(name: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let Some((template, arguments)) = name.split_once('<') else { return name.into() };
    let mut spelled = format!("{template}<");
    for piece in arguments.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        spelled += &numeric_spelling(word).unwrap_or_else(|| word.into());
        if &piece[word.len()..] == ">" && spelled.ends_with('>') {
            spelled.push(' ');
        }
        spelled += &piece[word.len()..];
    }
    spelled
}

fn numeric_spelling(word: &str) -> Option<String> {
    #[rustfmt::skip]
    const SCALARS: [(&str, &str); 10] = [
        ("uint16_t", "unsigned short"), ("uint64_t", "unsigned long long"), ("int16_t", "short"),
        ("int64_t", "long long"), ("uint", "unsigned int"), ("int", "int"), ("float", "float"), ("half", "half"),
        ("double", "double"), ("bool", "bool"),
    ];
    let (shape, scalar) = SCALARS.iter().find_map(|(name, scalar)| Some((word.strip_prefix(name)?, scalar)))?;
    match *shape.as_bytes() {
        [] => Some((*scalar).into()),
        [b'1'..=b'4'] => Some(format!("vector<{scalar}, {shape}>")),
        [b'1'..=b'4', b'x', b'1'..=b'4'] => Some(format!("matrix<{scalar}, {}>", shape.replace('x', ", "))),
        _ => None,
    }
}
