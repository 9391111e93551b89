//! `!dx.rootsignatures`: a list of `{ function, { element... }, version }`, in the shapes of LLVM 21 and 22.

use diagnostics::{Diagnostic, Span, limits};
use dxil::resource::ResourceClass;
use ir::{Func, Md, Metadata, Module, Type};
use root_signature::*;
use shader::Shader;

use crate::layout;

/// The name of the module's list of root signatures.
pub const ROOT_SIGNATURES: &str = "dx.rootsignatures";

/// The operands of a static sampler's node after its state: register, space, visibility and, from LLVM 22, flags.
const SAMPLER_TAIL: usize = 4;

/// Reads LLVM's list, or else DXC's `!dx.rootSignature`, which has the bytes of one.
pub(crate) fn import(shader: &mut Shader, errors: &mut Vec<Diagnostic>) {
    let Some(nodes) = shader.module.named_metadata(ROOT_SIGNATURES) else {
        return errors.extend(import_bytes(shader).err());
    };
    shader.root_signatures.clear();
    let mut count = 0;
    for &node in nodes {
        match read_definition(&shader.module, node, &mut count) {
            Ok(definition) => shader.root_signatures.push(definition),
            Err(error) => errors.push(*error),
        }
        if count > limits::ROOT_ELEMENTS {
            break;
        }
    }
}

fn import_bytes(shader: &mut Shader) -> Result<(), Diagnostic> {
    let nodes = layout::ROOT_SIGNATURE.read(&shader.module)?;
    if let Some((node, entry)) = nodes.first().zip(shader.entry()) {
        let signature = RootSignature::from_bytes(&node.as_bytes())
            .map_err(|error| Diagnostic { span: node.span(), ..layout::ROOT_SIGNATURE.malformed(&error.message) })?;
        shader.root_signatures = vec![(entry.function, signature)];
    }
    Ok(())
}

/// Whether the module's own metadata holds its root signatures.
pub(crate) fn are_in(module: &Module) -> bool {
    module.named_metadata(ROOT_SIGNATURES).is_some() || layout::ROOT_SIGNATURE.is_in(module)
}

pub(crate) fn write(module: &mut Module, entry: Func, signature: &RootSignature) {
    let mut elements = Vec::new();
    if !signature.flags.is_empty() {
        elements.push(write_element(module, "RootFlags", &[signature.flags.bits()], &[], signature.flags_span));
    }
    elements.extend(signature.parameters.iter().map(|parameter| write_parameter(module, parameter)));
    elements.extend(signature.static_samplers.iter().map(|sampler| write_sampler(module, sampler)));
    let definition =
        [module.md_value(entry.into()), module.md_node(&elements), module.md_i32(signature.version as u32)];
    let definition = module.md_node(&definition.map(Some));
    module.push_named_metadata(ROOT_SIGNATURES, definition);
}

fn write_parameter(module: &mut Module, parameter: &Parameter) -> Option<Md> {
    let visibility = parameter.visibility as u32;
    let span = parameter.span;
    match parameter.kind {
        ParameterKind::Table(ref ranges) => {
            let write = |range: &Range| {
                let numbers = [range.count, range.register, range.space, range.offset, range.flags.bits()];
                write_element(module, range.class.name(), &numbers, &[], range.span)
            };
            let ranges: Vec<_> = ranges.iter().map(write).collect();
            write_element(module, "DescriptorTable", &[visibility], &ranges, span)
        }
        ParameterKind::Constants { register, space, count } => {
            write_element(module, "RootConstants", &[visibility, register, space, count], &[], span)
        }
        ParameterKind::Descriptor { class, register, space, flags } => {
            let tag = format!("Root{}", class.name());
            write_element(module, &tag, &[visibility, register, space, flags.bits()], &[], span)
        }
    }
}

fn write_sampler(module: &mut Module, sampler: &StaticSampler) -> Option<Md> {
    let mut operands = Vec::new();
    for (field, bits) in SAMPLER_FIELDS.iter().zip(sampler.state) {
        let value = module.const_bits(type_of(field.domain), bits.into());
        operands.push(Some(module.md_value(value)));
    }
    let tail: [u32; SAMPLER_TAIL] = [sampler.register, sampler.space, sampler.visibility as u32, sampler.flags];
    operands.extend(tail.map(|number| Some(module.md_i32(number))));
    write_element(module, "StaticSampler", &[], &operands, sampler.span)
}

fn write_element(module: &mut Module, tag: &str, numbers: &[u32], rest: &[Option<Md>], span: Span) -> Option<Md> {
    let mut operands = vec![Some(module.md_string(tag))];
    operands.extend(numbers.iter().map(|&number| Some(module.md_i32(number))));
    operands.extend(rest);
    let node = module.md_node(&operands);
    module.set_md_span(node, span);
    Some(node)
}

fn type_of(domain: Domain) -> Type {
    if matches!(domain, Domain::FloatBetween(..)) { Type::F32 } else { Type::I32 }
}

type Read<T> = Result<T, Box<Diagnostic>>;

/// `count` is of the elements read so far. Nodes can be shared, so it is not bounded by the size of the module.
fn read_definition(module: &Module, md: Md, count: &mut usize) -> Read<(Func, RootSignature)> {
    let mut node = Node::new(module, md, Span::NONE);
    let &[function, elements, _] = node.operands else {
        return node.malformed("Invalid Root Signature metadata - expected function, signature, and version.");
    };
    if function.is_some_and(|function| !matches!(module[function], Metadata::Value(_))) {
        return node.malformed("First element of root signature is not a Value");
    }
    let Some(function) = function.and_then(|function| module.md_as_value(function)) else {
        return node.malformed("Function associated with Root Signature definition is null.");
    };
    let Some(entry) = function.as_global().filter(|&global| module.is_function(global)) else {
        return node.malformed("First element of root signature is not a Function");
    };
    node.span = node.span.or(module.global_span(entry));
    let Some(elements) = elements else { return node.malformed("Root Element mdnode is null.") };
    let Some(elements) = module.md_operands(elements) else {
        return node.malformed("Root Element is not a metadata node.");
    };
    let version = node.decode(2, "Version", Version::from_number)?;
    let mut signature = RootSignature { version, flags_span: node.span, ..RootSignature::default() };
    for &element in elements {
        node.child(element)?.read_element(&mut signature, count)?;
    }
    Ok((entry, signature))
}

struct Node<'m> {
    module: &'m Module,
    operands: &'m [Option<Md>],
    span: Span,
}

impl<'m> Node<'m> {
    fn new(module: &'m Module, md: Md, parent: Span) -> Node<'m> {
        Node { module, operands: module.md_operands(md).unwrap_or_default(), span: module.md_span(md).or(parent) }
    }

    fn child(&self, md: Option<Md>) -> Read<Node<'m>> {
        match md.filter(|&md| self.module.md_operands(md).is_some()) {
            Some(md) => Ok(Node::new(self.module, md, self.span)),
            None => self.malformed("Missing Root Element Metadata Node."),
        }
    }

    fn read_element(&self, signature: &mut RootSignature, count: &mut usize) -> Read<()> {
        count_element(count, self.span)?;
        let Some(tag) = self.tag() else { return self.malformed("Invalid format for Root Element") };
        let kind = match tag {
            "RootFlags" => {
                let [flags] = self.numbers("RootFlag Element", ["RootFlags"])?;
                signature.flags = RootFlags::from_bits_retain(flags);
                signature.flags_span = self.span;
                return Ok(());
            }
            "StaticSampler" => {
                signature.static_samplers.push(self.static_sampler()?);
                return Ok(());
            }
            "RootConstants" => {
                let names = ["ShaderVisibility", "ShaderRegister", "RegisterSpace", "Num32BitValues"];
                let [_, register, space, count] = self.numbers("RootConstants Element", names)?;
                ParameterKind::Constants { register, space, count }
            }
            "DescriptorTable" => {
                let ranges = self.operands.iter().skip(2).map(|&range| {
                    count_element(count, self.span)?;
                    self.child(range)?.range()
                });
                ParameterKind::Table(ranges.collect::<Read<_>>()?)
            }
            _ => {
                let class =
                    tag.strip_prefix("Root").and_then(class_named).filter(|&class| class != ResourceClass::Sampler);
                let Some(class) = class else {
                    return self.malformed(format!("Invalid Root Signature Element: {tag}"));
                };
                let names = ["ShaderVisibility", "ShaderRegister", "RegisterSpace", "Root Descriptor Flags"];
                let [_, register, space, flags] = self.numbers("Root Descriptor Element", names)?;
                ParameterKind::Descriptor { class, register, space, flags: DescriptorFlags::from_bits_retain(flags) }
            }
        };
        signature.parameters.push(Parameter { kind, visibility: self.visibility(1)?, span: self.span });
        Ok(())
    }

    fn range(&self) -> Read<Range> {
        let names = ["NumDescriptors", "BaseShaderRegister", "RegisterSpace", "Offset", "Descriptor Range Flags"];
        let [count, register, space, offset, flags] = self.numbers("Descriptor Range", names)?;
        let Some(tag) = self.tag() else { return self.malformed("Descriptor Range, first element is not a string.") };
        let Some(class) = class_named(tag) else {
            return self.malformed(format!("Invalid Descriptor Range type: {tag}"));
        };
        Ok(Range {
            class,
            register,
            space,
            count,
            offset,
            flags: DescriptorFlags::from_bits_retain(flags),
            span: self.span,
        })
    }

    fn static_sampler(&self) -> Read<StaticSampler> {
        let tail = 1 + SAMPLER_FIELDS.len();
        let has_flags = self.operands.len() == tail + SAMPLER_TAIL;
        if !has_flags && self.operands.len() != tail + SAMPLER_TAIL - 1 {
            return self.malformed("Invalid format for Static Sampler");
        }
        let mut state = [0; SAMPLER_FIELDS.len()];
        for (index, field) in SAMPLER_FIELDS.iter().enumerate() {
            state[index] = self.bits(1 + index, type_of(field.domain), field.name)?;
        }
        Ok(StaticSampler {
            state,
            register: self.bits(tail, Type::I32, "ShaderRegister")?,
            space: self.bits(tail + 1, Type::I32, "RegisterSpace")?,
            visibility: self.visibility(tail + 2)?,
            flags: if has_flags { self.bits(tail + 3, Type::I32, "Static Sampler Flags")? } else { 0 },
            span: self.span,
        })
    }

    fn tag(&self) -> Option<&'m str> {
        self.module.md_as_str((*self.operands.first()?)?)
    }

    /// All the operands after the tag.
    fn numbers<const N: usize>(&self, element: &str, names: [&str; N]) -> Read<[u32; N]> {
        if self.operands.len() != 1 + N {
            return self.malformed(format!("Invalid format for {element}"));
        }
        let mut numbers = [0; N];
        for (index, name) in names.into_iter().enumerate() {
            numbers[index] = self.bits(1 + index, Type::I32, name)?;
        }
        Ok(numbers)
    }

    fn visibility(&self, index: usize) -> Read<Visibility> {
        self.decode(index, "ShaderVisibility", Visibility::from_number)
    }

    fn decode<T>(&self, index: usize, name: &str, decode: fn(u32) -> Option<T>) -> Read<T> {
        let number = self.bits(index, Type::I32, name)?;
        decode(number).ok_or_else(|| Box::new(invalid_value(self.span, name, &number)))
    }

    fn bits(&self, index: usize, ty: Type, name: &str) -> Read<u32> {
        let value = self.operands.get(index).and_then(|&md| self.module.md_as_value(md?));
        match value.filter(|&value| self.module.type_of(value) == ty).and_then(|value| self.module.bits_value(value)) {
            Some(bits) => Ok(bits as u32),
            None => self.malformed(format!("Invalid value for {name}")),
        }
    }

    fn malformed<T>(&self, message: impl Into<String>) -> Read<T> {
        Err(Box::new(Diagnostic::error("root-signature-metadata", self.span, message)))
    }
}

fn class_named(name: &str) -> Option<ResourceClass> {
    ResourceClass::ALL.iter().copied().find(|class| class.name() == name)
}
