//! What lies at a byte of a buffer, as the source would write it.

use shader::layout::{DataType, Declaration, Form, Member, Number};

use super::component;

/// An index that is not constant, which moves an access by `stride` bytes for each step.
pub struct Index {
    pub text: String,
    pub stride: u32,
}

/// What a resource holds. DXC's reflection wraps that of a `ConstantBuffer<T>` in one member with the buffer's name.
pub fn contents_of(declaration: &Declaration) -> Option<&DataType> {
    let contents = declaration.contents.as_deref()?;
    let is_wrapper = |only: &Member| only.name == declaration.name && matches!(only.ty.form, Form::Struct(_));
    Some(match &contents.form {
        Form::Struct(members) if members.len() == 1 && is_wrapper(&members[0]) => &members[0].ty,
        _ => contents,
    })
}

/// A base goes by the name of its type, which DXC gives without template arguments.
pub fn member_name(member: &Member) -> &str {
    member.name.split('<').next().unwrap_or_default()
}

/// The path to the scalar that starts at `offset`, such as `.lights[2].color.y`. With `is_start`, the scalar starts a
/// longer access, so a first component is left unsaid.
pub fn path_at(mut ty: &DataType, mut offset: u32, mut index: Option<Index>, is_start: bool) -> Option<String> {
    let mut path = String::new();
    loop {
        match &ty.form {
            Form::Number(_) if index.is_some() => return None,
            Form::Number(_) if is_start && offset == 0 => return Some(path),
            Form::Number(number) => return Some(path + &component_at(*number, offset)?),
            Form::Array { element, stride, length } => {
                let first = offset.checked_div(*stride).filter(|first| first < length)?;
                path += &match index.take_if(|index| index.stride == *stride) {
                    Some(index) if first == 0 => format!("[{}]", index.text),
                    Some(index) => format!("[{} + {first}]", index.text),
                    None => format!("[{first}]"),
                };
                offset %= stride;
                ty = element;
            }
            Form::Struct(members) => {
                // Only `packoffset` puts members out of order.
                let likely = members[..members.partition_point(|member| member.offset <= offset)].last();
                let mut candidates = likely.into_iter().chain(members);
                let member = candidates.find(|it| offset.checked_sub(it.offset).is_some_and(|at| at < it.ty.size))?;
                path.extend([".", member_name(member)]);
                offset -= member.offset;
                ty = &member.ty;
            }
        }
    }
}

fn component_at(number: Number, offset: u32) -> Option<String> {
    let count = number.rows * number.columns;
    let index = (0..count).find(|index| number.offset(index / number.columns, index % number.columns) == offset)?;
    let column = component((index % number.columns).into());
    Some(match (number.rows, count) {
        (_, 1) => String::new(),
        (1, _) => column.into(),
        _ => format!("[{}]{column}", index / number.columns),
    })
}
