//! The decorated names of a library's functions. They follow DXC, which follows Microsoft's C++ compiler.

use hlsl_sema::hir::{FunctionId, Modifiers, Program};
use hlsl_sema::objects::Object;
use hlsl_sema::types::{Argument, Numeric, Scalar, Shape, Struct, Type, TypeId, Types, name_segments};
use rustc_hash::FxHashMap;

/// How many names, and how many parameter types, can be referred back to by one digit.
const BACK_REFERENCES: usize = 10;
/// An instance whose decoration is longer keeps its name as written, since each level of nesting can double it.
const LONGEST_INSTANCE: usize = 4096;

/// The decorated name of a function, with `alias` in place of its own name if it is given.
pub fn function_name(program: &Program, id: FunctionId, alias: Option<&str>) -> String {
    let declared = &program[id];
    let types = &program.types;
    let name = program.name(declared.name);
    let qualifier = program.name(declared.qualifier);
    let mut mangler = Mangler { types, out: "\x01?".into(), names: Vec::new(), instances: &mut FxHashMap::default() };
    mangler.names.push(name.into());
    mangler.out += alias.unwrap_or(name);
    mangler.out.push('@');
    mangler.scopes(qualifier.trim_end_matches(':'), None);
    mangler.out += match declared.this {
        Some(_) => "QAA",
        None if qualifier.strip_suffix("::").and_then(|name| struct_named(types, name)).is_some() => "SA",
        None => "YA",
    };
    match types[declared.result] {
        _ if declared.result_modifiers.contains(Modifiers::CONST) => mangler.out += "?B",
        Type::Void | Type::Numeric(Numeric { shape: Shape::Scalar, .. }) => {}
        _ => mangler.out += "?A",
    }
    mangler.ty(declared.result, "");
    let mut earlier = Vec::new();
    for &param in &declared.params {
        let ty = types.canonical(program[param].ty);
        let modifiers = program[param].modifiers;
        let key = (ty, modifiers & Modifiers::CONST, modifiers.contains(Modifiers::OUT));
        if let Some(position) = earlier.iter().position(|&other| other == key) {
            mangler.out += &position.to_string();
            continue;
        }
        let start = mangler.out.len();
        mangler.parameter(ty, modifiers);
        if mangler.out.len() > start + 1 && earlier.len() < BACK_REFERENCES {
            earlier.push(key);
        }
    }
    mangler.out + if declared.params.is_empty() { "XZ" } else { "@Z" }
}

/// The function's own name within a decorated name, or any other name as it is.
pub fn plain_name(name: &str) -> &str {
    name.trim_start_matches('\x01').strip_prefix('?').and_then(|rest| rest.split('@').next()).unwrap_or(name)
}

fn struct_named<'a>(types: &'a Types, name: &str) -> Option<&'a Struct> {
    (0..types.count() as u32).filter_map(|ty| types.as_struct(TypeId(ty))).find(|it| it.name == name)
}

struct Mangler<'a, 'm> {
    types: &'a Types,
    out: String,
    names: Vec<String>,
    /// The decoration of each instance so far.
    instances: &'m mut FxHashMap<*const Struct, String>,
}

impl Mangler<'_, '_> {
    fn name(&mut self, name: &str) {
        match self.names.iter().position(|other| other == name) {
            Some(position) => self.out += &position.to_string(),
            None => {
                self.names.extend((self.names.len() < BACK_REFERENCES).then(|| name.into()));
                self.out += name;
                self.out.push('@');
            }
        }
    }

    /// A qualified name, from the inside out. `named` is the struct that it names, if that is at hand.
    fn scopes(&mut self, mut qualified: &str, mut named: Option<&Struct>) {
        for segment in name_segments(qualified) {
            let find = || segment.ends_with('>').then(|| struct_named(self.types, qualified))?;
            match named.take().or_else(find).filter(|declared| !declared.arguments.is_empty()) {
                Some(instance) => self.instance(instance, segment),
                None => self.name(segment),
            }
            qualified = qualified.strip_suffix(segment).unwrap_or_default().trim_end_matches(':');
        }
        self.out.push('@');
    }

    fn instance(&mut self, declared: &Struct, written: &str) {
        let decorated = self.instances.get(&std::ptr::from_ref(declared)).cloned().unwrap_or_else(|| {
            let decorated = self.with_arguments(declared.identifier(), &declared.arguments);
            if decorated.len() > LONGEST_INSTANCE { written.into() } else { decorated }
        });
        self.name(&decorated);
        self.instances.insert(declared, decorated);
    }

    fn number(&mut self, value: u64) {
        match value {
            1..=10 => self.out += &(value - 1).to_string(),
            _ => {
                self.out.extend(
                    format!("{value:x}")
                        .chars()
                        .filter_map(|digit| char::from_u32(u32::from('A') + digit.to_digit(16)?)),
                );
                self.out.push('@');
            }
        }
    }

    /// Arguments of a template refer back only to each other.
    fn with_arguments(&mut self, name: &str, arguments: &[Argument]) -> String {
        let mut inner = Mangler { types: self.types, out: "?$".into(), names: Vec::new(), instances: self.instances };
        inner.name(name);
        for argument in arguments {
            match *argument {
                Argument::Type(ty) => {
                    inner.out += if matches!(inner.types[ty], Type::Array(..)) { "$$B" } else { "" };
                    inner.ty(ty, "");
                }
                Argument::Value(value) => {
                    inner.out += if value < 0 { "$0?" } else { "$0" };
                    inner.number(value.unsigned_abs());
                }
                Argument::Template(ref name) => {
                    inner.out.push('U');
                    inner.scopes(name, None);
                }
            }
        }
        inner.out
    }

    /// An instance of a built-in template.
    fn template(&mut self, name: &str, element: TypeId, numbers: &[u32]) {
        let numbers = numbers.iter().map(|&number| Argument::Value(number.into()));
        let arguments: Vec<Argument> = [Argument::Type(element)].into_iter().chain(numbers).collect();
        let decorated = self.with_arguments(name, &arguments);
        self.out.push('V');
        self.name(&decorated);
        self.out.push('@');
    }

    fn parameter(&mut self, ty: TypeId, modifiers: Modifiers) {
        let is_out = modifiers.contains(Modifiers::OUT);
        if is_out && self.types.numeric(ty).is_some() {
            self.out += "AIA";
        }
        self.ty(
            ty,
            if is_out {
                "$$CA"
            } else if modifiers.contains(Modifiers::CONST) {
                "$$CB"
            } else {
                ""
            },
        );
    }

    /// `qualifiers` go on the elements of an array.
    fn ty(&mut self, ty: TypeId, qualifiers: &str) {
        match self.types[ty] {
            Type::Numeric(Numeric { scalar, shape, .. }) => match shape {
                Shape::Scalar => self.out += scalar_code(scalar),
                Shape::Vector(length) => self.template("vector", TypeId::scalar(scalar), &[length.into()]),
                Shape::Matrix(rows, columns) => {
                    self.template("matrix", TypeId::scalar(scalar), &[rows.into(), columns.into()])
                }
            },
            Type::Array(..) => {
                let mut lengths = Vec::new();
                let mut element = ty;
                while let Type::Array(inner, length) = self.types[element] {
                    lengths.push(length.unwrap_or(0));
                    element = inner;
                }
                self.out.push('Y');
                [lengths.len() as u32].into_iter().chain(lengths).for_each(|number| self.number(number.into()));
                self.out += qualifiers;
                self.ty(element, "");
            }
            Type::Struct(id) => {
                self.out.push(if self.types[id].is_class { 'V' } else { 'U' });
                self.scopes(&self.types[id].name, Some(&self.types[id]));
            }
            Type::Enum(id) => {
                self.out += "W4";
                self.scopes(&self.types[id].name, None);
            }
            Type::Object(Object { kind, element: TypeId::VOID, .. }) => {
                self.out.push('U');
                self.scopes(kind.name(), None);
            }
            Type::Object(Object { kind, element, count, .. }) => {
                self.template(kind.name(), element, &[count][..usize::from(count > 0)])
            }
            Type::Void | Type::Error | Type::String => self.out.push('X'),
        }
    }
}

fn scalar_code(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "_N",
        Scalar::Min12Int => "$min12i@",
        Scalar::Min16Int => "$min16i@",
        Scalar::Min16UInt => "$min16ui@",
        Scalar::Int16 => "F",
        Scalar::UInt16 => "G",
        Scalar::Int | Scalar::LiteralInt => "H",
        Scalar::UInt => "I",
        Scalar::Int8x4 => "$i8_4pk@",
        Scalar::UInt8x4 => "$ui8_4pk@",
        Scalar::Int64 => "_J",
        Scalar::UInt64 => "_K",
        Scalar::Min10Float => "$min10f@",
        Scalar::Min16Float => "$min16f@",
        Scalar::Float16 => "$f16@",
        Scalar::Half32 => "$halff@",
        Scalar::Float | Scalar::LiteralFloat => "M",
        Scalar::Double => "N",
    }
}
