//! Metadata with every operand named and put into words.

use ir::{Md, Module};

use crate::schema::TAG;
use crate::{Datum, Field, Kind, layout};

/// One operand, with those of the node that it is.
#[derive(Clone, Debug)]
pub struct Explained {
    pub name: &'static str,
    pub help: &'static str,
    /// The position in the parent. That of a tag's value is one more than the tag's, which has no row of its own.
    pub position: usize,
    pub md: Option<Md>,
    /// Empty for a node.
    pub value: String,
    /// Why the operand does not fit its layout.
    pub problem: Option<String>,
    pub operands: Vec<Explained>,
}

/// Explains each operand of each `dx.*` list that the module has, however malformed.
pub fn explain(module: &Module) -> Vec<Explained> {
    let lists = module.all_named_metadata().iter();
    let known =
        lists.filter_map(|list| Some((*layout::NAMED.iter().find(|each| each.name == &module[list.name])?, list)));
    known
        .flat_map(|(field, list)| {
            list.operands.iter().enumerate().map(move |(at, &md)| field.explain(module, at, Some(md)))
        })
        .collect()
}

impl Field {
    pub fn explain(&'static self, module: &Module, position: usize, md: Option<Md>) -> Explained {
        let name = self.name;
        let help = self.help;
        let mut row = Explained { name, help, position, md, value: String::new(), problem: None, operands: Vec::new() };
        if let (Kind::Node(node), Some(operands)) = (self.kind, md.and_then(|md| module.md_operands(md))) {
            let integer = |position| Some(module.md_as_int((*operands.get(position)?)?)? as u32);
            row.problem = (!node.fits(operands.len(), &integer)).then(|| "wrong number of operands".into());
            for (position, &operand) in operands.iter().enumerate() {
                let field = node.field(position, &integer);
                if !std::ptr::eq(field, &TAG) || integer(position).is_none() {
                    row.operands.push(field.explain(module, position, operand));
                }
            }
        } else {
            match self.decode_leaf(module, md) {
                Ok(datum) => row.value = self.in_words(module, &datum),
                Err(problem) => row.problem = Some(problem),
            }
        }
        row
    }

    fn in_words(&self, module: &Module, datum: &Datum) -> String {
        match (datum, self.kind) {
            (&Datum::Int(value), Kind::Int(1)) => (value != 0).to_string(),
            (&Datum::Int(value), Kind::Signed(_)) => (value as i64).to_string(),
            (&Datum::Int(value), Kind::Code(_, name)) => format!("{value} ({})", name(value as u32).unwrap_or("?")),
            (&Datum::Int(value @ 1..), Kind::Mask(bits, name)) => {
                let set = (0..bits).filter(|bit| value >> bit & 1 != 0);
                format!("{value:#x} ({})", set.map(|bit| name(bit).unwrap_or("?")).collect::<Vec<_>>().join(", "))
            }
            (Datum::Int(value), _) => value.to_string(),
            (Datum::Float(value), _) => value.to_string(),
            (Datum::Text(text), _) => format!("\"{text}\""),
            (Datum::Symbol(_), _) => match datum.as_global(module) {
                Some(global) => format!("@{}", module.name(global).trim_start_matches('\x01')),
                None => "undef".into(),
            },
            (&Datum::Type(ty), _) => format!("%{}", module.struct_name(ty).unwrap_or("?")),
            (Datum::Array(bytes), Kind::Array(8)) => format!("{} bytes", bytes.len()),
            (Datum::Array(words), _) => words.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
            (Datum::Null, _) => "none".into(),
            (Datum::Node(..) | Datum::Raw(_), _) => "?".into(),
        }
    }
}
