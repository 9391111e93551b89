//! The variable that stands for each resource in `!dx.resources`, with a struct type named as in HLSL.
//!
//! An opaque pointer cannot say that type by itself. Outside libraries, the variables go once pointers have types.

use dxil::resource::{Properties, Resource, ResourceKind, SamplerKind};
use ir::{Global, GlobalProps, Module, Type, TypeData};
use rustc_hash::FxHashMap;
use shader::Settings;
use shader::layout::Declaration;
use shader_metadata::BufferTypes;

use crate::Flavor;
use crate::op_builder::named_struct;

pub(super) struct Symbols {
    flavor: Flavor,
    buffers: BufferTypes,
    unpadded: FxHashMap<Type, Type>,
}

impl Symbols {
    pub fn new(settings: &Settings, flavor: Flavor) -> Symbols {
        Symbols {
            flavor,
            buffers: BufferTypes::new(settings.has_native_16_bit_types()),
            unpadded: FxHashMap::default(),
        }
    }

    pub fn add(
        &mut self,
        module: &mut Module,
        resource: &Resource,
        declaration: Option<&Declaration>,
        element: Type,
        is_array: bool,
    ) -> Global {
        let declared =
            declaration.filter(|_| self.flavor == Flavor::Dxc).and_then(|it| self.buffers.of(module, resource, it));
        let mut ty = declared.unwrap_or_else(|| self.class(module, resource, element));
        if is_array {
            ty = module.array_type(ty, if resource.binding.is_unbounded() { 0 } else { resource.binding.size });
        }
        let symbol = module.add_variable(&resource.name, ty, 0, resource.span);
        module.set_props(symbol, GlobalProps { constant: true, ..GlobalProps::default() });
        symbol
    }

    fn class(&mut self, module: &mut Module, resource: &Resource, element: Type) -> Type {
        let properties = &resource.properties;
        let access = match (properties.is_uav(), properties.rasterizer_ordered) {
            (false, _) => "",
            (true, false) => "RW",
            (true, true) => "RasterizerOrdered",
        };
        let kind = properties.kind.name();
        let (name, field) = match properties.kind {
            ResourceKind::CBuffer | ResourceKind::TBuffer => {
                let name = match self.flavor {
                    _ if resource.name.is_empty() => kind.into(),
                    Flavor::Dxc => resource.name.clone(),
                    Flavor::Llvm => [kind, ".", &resource.name].concat(),
                };
                let fields = match module.target_parts(element) {
                    Some((_, &[wrapped], _)) => self.unpadded_fields(module, wrapped),
                    _ if self.flavor == Flavor::Dxc && module.is_struct(element) => {
                        self.unpadded_fields(module, element)
                    }
                    _ => vec![self.without_padding(module, element)],
                };
                return named_struct(module, &name, &fields);
            }
            ResourceKind::RawBuffer => ([access, "ByteAddressBuffer"].concat(), Type::I32),
            ResourceKind::Sampler if self.flavor == Flavor::Llvm => {
                (format!("SamplerState<{}>", properties.sampler.code()), Type::I32)
            }
            ResourceKind::Sampler if properties.sampler == SamplerKind::Comparison => {
                ("SamplerComparisonState".into(), Type::I32)
            }
            ResourceKind::Sampler => ("SamplerState".into(), Type::I32),
            ResourceKind::AccelerationStructure => ("RaytracingAccelerationStructure".into(), Type::I32),
            _ if properties.kind.is_feedback() => (format!("{kind}<{}>", properties.feedback.code()), Type::I32),
            _ => ([access, kind, &template_argument(module, self.flavor, element, properties)].concat(), element),
        };
        // Readers of a library tell its resources by these prefixes.
        let prefix = match self.flavor {
            Flavor::Dxc if name.ends_with('>') => "class.",
            Flavor::Dxc => "struct.",
            Flavor::Llvm => "",
        };
        named_struct(module, &[prefix, &name].concat(), &[field])
    }

    fn unpadded_fields(&mut self, module: &mut Module, ty: Type) -> Vec<Type> {
        let is_data = |field: &Type| module.target_parts(*field).is_none_or(|(name, ..)| name == "dx.Layout");
        let fields: Vec<Type> = module.fields(ty).iter().copied().filter(is_data).collect();
        fields.into_iter().map(|field| self.without_padding(module, field)).collect()
    }

    /// A constant buffer's layout with no target type in it. The recursion is as deep as the type, which is bounded.
    fn without_padding(&mut self, module: &mut Module, ty: Type) -> Type {
        if let Some(&known) = self.unpadded.get(&ty) {
            return known;
        }
        let plain = match module[ty] {
            TypeData::Array { element, len } => {
                let element = self.without_padding(module, element);
                module.array_type(element, len)
            }
            TypeData::Target { types, .. } => {
                module[types].first().copied().map_or(Type::I32, |wrapped| self.without_padding(module, wrapped))
            }
            TypeData::Struct { .. } | TypeData::Named(_) => match self.unpadded_fields(module, ty)[..] {
                [only] => only,
                // A padded array is all its elements but the last, and then the last.
                [most, last] if module.is_array(most) && module.member_type(most, 0) == Some(last) => {
                    module.array_type(last, module.member_count(most).saturating_add(1))
                }
                ref fields => module.struct_type(fields, false),
            },
            _ => return ty,
        };
        self.unpadded.insert(ty, plain);
        plain
    }
}

/// `<float4>` for LLVM and `<vector<float, 4> >` for DXC, or nothing for a struct with no name.
fn template_argument(module: &Module, flavor: Flavor, mut element: Type, properties: &Properties) -> String {
    let mut suffix = String::new();
    while let TypeData::Array { element: inner, len } = module[element] {
        suffix += &format!("[{len}]");
        element = inner;
    }
    let sign = if properties.kind.is_typed() && !properties.component.is_signed_int() { "u" } else { "" };
    let name = match module[module.scalar_type(element)] {
        TypeData::Int(1) => "bool".into(),
        TypeData::Int(32) if flavor == Flavor::Dxc => if sign.is_empty() { "int" } else { "unsigned int" }.into(),
        TypeData::Int(bits) => format!("{sign}int{bits}_t"),
        TypeData::Float(16) => "half".into(),
        TypeData::Float(32) => "float".into(),
        TypeData::Float(_) => "double".into(),
        _ => match module.struct_name(element) {
            Some(name) => name.into(),
            None => return String::new(),
        },
    };
    match (module.vector_len(element), flavor) {
        (Some(len), Flavor::Dxc) => format!("<vector<{name}, {len}> {suffix}>"),
        (Some(len), Flavor::Llvm) => format!("<{name}{len}{suffix}>"),
        (None, _) => format!("<{name}{suffix}>"),
    }
}
