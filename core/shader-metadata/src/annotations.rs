//! Writes `!dx.typeAnnotations`: the names, offsets and source types of fields and parameters.

use dxil::resource::ResourceKind;
use dxil::target::Version;
use ir::{Md, Module, Type};
use rustc_hash::FxHashSet;
use shader::layout::{DataType, Declaration, Form, Member, Number, Shape};
use shader::{Entry, FunctionAnnotation, Parameter, Shader};

use crate::buffer_types::fields_of;
use crate::layout::{self, field_tag};
use crate::reflection::unqualified;
use crate::schema::field;
use crate::{Datum, recorded_types};

/// Annotates a shader's own module, whose records must have the types that [`BufferTypes`](crate::BufferTypes) gives.
pub fn export_reflection(shader: &mut Shader) {
    let used = shader::used_members(shader);
    annotate(shader, &used, shader.settings.container_version());
}

/// `used` is as [`shader::used_members`] gives it. `validator` is the oldest that must understand the tags.
pub(crate) fn annotate(shader: &mut Shader, used: &[Vec<bool>], validator: Version) {
    let types: Vec<Option<Type>> = recorded_types(&shader.module).collect();
    let Shader { module, resources, declarations, entries, function_annotations, .. } = shader;
    let mut annotator = Annotator { module, validator, seen: FxHashSet::default(), structs: Vec::new() };
    let declarations = Declaration::of_each(declarations, resources);
    // A struct in both kinds of buffer is annotated with its size in rows.
    let kinds = [ResourceKind::CBuffer, ResourceKind::TBuffer, ResourceKind::StructuredBuffer];
    let of_kind = |kind| resources.iter().enumerate().filter(move |(_, it)| it.properties.kind == kind);
    for (index, resource) in kinds.into_iter().flat_map(of_kind) {
        let (Some(declaration), Some(&Some(ty))) = (declarations[index], types.get(index)) else { continue };
        let Some(contents) = declaration.contents.as_deref() else { continue };
        let ty = innermost(annotator.module, ty);
        match resource.properties.kind {
            ResourceKind::StructuredBuffer => annotator.wrapper(ty, "h", contents),
            _ if declaration.is_block() => annotator.record(ty, contents, &used[index]),
            _ => annotator.wrapper(ty, &declaration.name, contents),
        }
    }
    let structs = std::mem::take(&mut annotator.structs);
    let lists = [structs, annotator.functions(entries, function_annotations)]
        .into_iter()
        .zip(0..)
        .filter(|(list, _)| !list.is_empty());
    let nodes: Vec<Datum> =
        lists.map(|(list, subject)| Datum::node([subject.into()].into_iter().chain(list))).collect();
    layout::TYPE_ANNOTATIONS.write(module, &nodes);
}

fn innermost(module: &Module, mut ty: Type) -> Type {
    while let Some(element) = module.member_type(ty, 0).filter(|_| module.is_array(ty)) {
        ty = element;
    }
    ty
}

struct Annotator<'m, 'a> {
    module: &'m mut Module,
    validator: Version,
    seen: FxHashSet<Type>,
    /// Each struct's type, and then its annotation.
    structs: Vec<Datum<'a>>,
}

impl<'a> Annotator<'_, 'a> {
    /// A struct whose one field is the contents of a buffer.
    fn wrapper(&mut self, ty: Type, name: &'a str, contents: &'a DataType) {
        if let [field] = *self.module.fields(ty)
            && self.seen.insert(ty)
        {
            self.record(innermost(self.module, field), contents.innermost(), &[]);
            let annotation = self.tags(unqualified(name), Some(0), number_of(contents), false, Datum::Null);
            self.structs.extend([Datum::Type(ty), Datum::node([contents.size.into(), annotation])]);
        }
    }

    fn record(&mut self, ty: Type, data: &'a DataType, used: &[bool]) {
        let count = fields_of(data).count();
        if count == 0 || count != self.module.fields(ty).len() || !self.seen.insert(ty) {
            return;
        }
        let mut operands = vec![data.size.into()];
        for (index, members) in fields_of(data).enumerate() {
            let first = &members[0];
            self.record(innermost(self.module, self.module.fields(ty)[index]), first.ty.innermost(), &[]);
            let (name, bit_fields) =
                if first.bits.is_some() { ("", self.bit_fields(members)) } else { (&*first.name, Datum::Null) };
            // DXC keeps the namespace of a variable only in `$Globals`.
            let name = if data.name == "$Globals" { name } else { unqualified(name) };
            let is_used = count > 1 && used.get(index) == Some(&true);
            operands.push(self.tags(name, Some(first.row_offset), number_of(&first.ty), is_used, bit_fields));
        }
        self.structs.extend([Datum::Type(ty), Datum::node(operands)]);
    }

    fn bit_fields(&mut self, members: &'a [Member]) -> Datum<'a> {
        let encode = |member: &Member| -> Option<Md> {
            let (shift, width) = member.bits?;
            let tags = Datum::tags([
                (field_tag::NAME, member.name.as_str().into()),
                (field_tag::OFFSET, shift.into()),
                (field_tag::COMPONENT, number_of(&member.ty)?.declared.code().into()),
                (field_tag::BIT_WIDTH, width.into()),
            ]);
            field("", layout::ANNOTATION, "").encode(self.module, &tags)
        };
        let nodes: Vec<Option<Md>> = members.iter().map(encode).collect();
        self.validator.at_least(1, 7).then(|| Datum::Raw(self.module.md_node(&nodes))).into()
    }

    fn tags(
        &self,
        name: &'a str,
        offset: Option<u32>,
        number: Option<Number>,
        is_used: bool,
        bit_fields: Datum<'a>,
    ) -> Datum<'a> {
        let matrix = number.and_then(|Number { rows, columns, shape, .. }| match shape {
            Shape::RowMajor => Some(Datum::ints(&[rows, columns, layout::ROW_MAJOR])),
            Shape::ColumnMajor => Some(Datum::ints(&[rows, columns, layout::COLUMN_MAJOR])),
            Shape::Scalar | Shape::Vector => None,
        });
        let vector = number.filter(|number| number.shape == Shape::Vector && self.validator.at_least(1, 8));
        let tags = Datum::tags([
            (field_tag::NAME, (!name.is_empty()).then_some(name).into()),
            (field_tag::MATRIX, matrix.into()),
            (field_tag::OFFSET, offset.into()),
            (field_tag::COMPONENT, number.map(|number| number.declared.code()).into()),
            (field_tag::USED, (is_used && self.validator.at_least(1, 5)).then_some(1).into()),
            (field_tag::BIT_FIELDS, bit_fields),
            (field_tag::VECTOR_SIZE, vector.map(|number| number.columns).into()),
        ]);
        if tags == Datum::Null { Datum::node([]) } else { tags }
    }

    /// Each function that the runtime or a linker calls, and then its annotation.
    fn functions(&self, entries: &[Entry], annotations: &[FunctionAnnotation]) -> Vec<Datum<'a>> {
        let wrappers = entries.iter().flat_map(|entry| entry.functions());
        let no_result = [Parameter { direction: shader::Direction::In, number: None }];
        let annotated = annotations.iter().map(|it| (it.function, &it.parameters[..]));
        let mut seen = FxHashSet::default();
        let mut operands = Vec::new();
        for (function, parameters) in annotated.chain(wrappers.map(|function| (function, &no_result[..]))) {
            if parameters.len() == self.module.param_types(function).len() + 1 && seen.insert(function) {
                let node = |parameter: &Parameter| {
                    let tags = self.tags("", None, parameter.number, false, Datum::Null);
                    Datum::node([(parameter.direction as u32).into(), tags, Datum::node([])])
                };
                operands.extend([Datum::Symbol(function.into()), Datum::node(parameters.iter().map(node))]);
            }
        }
        operands
    }
}

fn number_of(ty: &DataType) -> Option<Number> {
    if let Form::Number(number) = ty.innermost().form { Some(number) } else { None }
}
