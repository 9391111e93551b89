//! The `target("dx.*")` types of handles.
//!
//! | Type | Numbers |
//! |---|---|
//! | `dx.TypedBuffer`, element | writable, rasterizer-ordered, signed |
//! | `dx.RawBuffer`, element (`i8` for bytes) | writable, rasterizer-ordered |
//! | `dx.Texture`, element | writable, rasterizer-ordered, signed, kind |
//! | `dx.MSTexture`, element | writable, samples, signed, kind |
//! | `dx.FeedbackTexture` | feedback kind, kind |
//! | `dx.CBuffer` and `dx.TBuffer`, layout | |
//! | `dx.Sampler` | sampler kind |
//! | `dx.AccelerationStructure` | |
//!
//! LLVM has neither `dx.TBuffer` nor `dx.AccelerationStructure`. What else its types cannot say goes into one more
//! number, which is left out when it is 0: the sum of 2 for `unorm`, 4 for `snorm`, 8 for `globallycoherent`, 16 for a
//! buffer that always has a counter, and 32 or 64 for signed or unsigned packed bytes.

use ir::{Module, Type};
use smallvec::{SmallVec, smallvec};

use super::{ComponentType, FeedbackKind, Properties, ResourceClass, ResourceKind, SamplerKind};

const UNORM: u32 = 2;
const SNORM: u32 = 4;
const COHERENT: u32 = 8;
const COUNTER: u32 = 16;
const PACKED_SIGNED: u32 = 32;
const PACKED_UNSIGNED: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandleType {
    pub properties: Properties,
    /// The element of a buffer or texture, or the layout of a constant buffer. Otherwise `void`.
    pub element: Type,
}

impl HandleType {
    /// `None` for a type that is no handle, or whose parameters make no sense.
    pub fn of(module: &Module, ty: Type) -> Option<HandleType> {
        use ResourceKind as Kind;
        let (name, types, numbers) = module.target_parts(ty)?;
        let element = types.first().copied().unwrap_or(Type::VOID);
        let number = |index: usize| numbers.get(index).copied().unwrap_or(0);
        let view = |kind| Properties::new(if number(0) != 0 { ResourceClass::Uav } else { ResourceClass::Srv }, kind);
        let ordered = |kind| Properties { rasterizer_ordered: number(1) != 0, ..view(kind) };
        let (mut properties, extras) = match name.strip_prefix("dx.")? {
            "TypedBuffer" => (ordered(Kind::TypedBuffer), number(3)),
            "RawBuffer" if matches!(element, Type::I8 | Type::VOID) => (ordered(Kind::RawBuffer), number(2)),
            "RawBuffer" => (ordered(Kind::StructuredBuffer), number(2)),
            "Texture" => (ordered(Kind::from_code(number(3)).filter(|kind| kind.is_texture())?), number(4)),
            "MSTexture" => {
                let kind = Kind::from_code(number(3)).filter(|kind| kind.is_multisampled())?;
                (Properties { sample_count: number(1), ..view(kind) }, number(4))
            }
            "FeedbackTexture" => {
                let kind = Kind::from_code(number(1)).filter(|kind| kind.is_feedback())?;
                let feedback = FeedbackKind::from_code(number(0))?;
                (Properties { feedback, ..Properties::new(ResourceClass::Uav, kind) }, number(2))
            }
            "CBuffer" => (Properties::new(ResourceClass::Cbv, Kind::CBuffer), 0),
            "TBuffer" => (Properties::new(ResourceClass::Srv, Kind::TBuffer), 0),
            "Sampler" => {
                let sampler = SamplerKind::from_code(number(0))?;
                (Properties { sampler, ..Properties::new(ResourceClass::Sampler, Kind::Sampler) }, 0)
            }
            "AccelerationStructure" => (Properties::new(ResourceClass::Srv, Kind::AccelerationStructure), 0),
            _ => return None,
        };
        properties.globally_coherent = extras & COHERENT != 0;
        properties.has_counter = extras & COUNTER != 0;
        match properties.kind {
            Kind::StructuredBuffer => {
                let layout = module.layout(element);
                properties.stride = layout.size.try_into().ok()?;
                properties.align_log2 = if module.is_struct(element) { layout.align.ilog2() } else { 0 };
            }
            Kind::CBuffer | Kind::TBuffer => properties.size = layout_size(module, element)?,
            kind if kind.is_typed() => {
                let scalar = first_scalar(module, element);
                properties.component = component_type(scalar, number(2) != 0, extras)?;
                let count = module.vector_len(element).map(u64::from);
                properties.components = count.unwrap_or(module.size_of(element) / module.size_of(scalar)) as u32;
            }
            _ => {}
        }
        Some(HandleType { properties, element })
    }

    /// The sizes and counts in the properties are ignored, since they follow from the element.
    pub fn to_type(&self, module: &mut Module) -> Type {
        use ResourceKind as Kind;
        let Properties { kind, component, .. } = self.properties;
        let writable = self.properties.is_uav().into();
        let ordered = self.properties.rasterizer_ordered.into();
        // Clang counts floats as unsigned.
        let signed = component.is_signed_int().into();
        let element = &[self.element][..];
        let (name, types, mut numbers): (_, _, SmallVec<[u32; 5]>) = match kind {
            Kind::TypedBuffer => ("dx.TypedBuffer", element, smallvec![writable, ordered, signed]),
            Kind::RawBuffer => ("dx.RawBuffer", &[Type::I8], smallvec![writable, ordered]),
            Kind::StructuredBuffer => ("dx.RawBuffer", element, smallvec![writable, ordered]),
            Kind::CBuffer => ("dx.CBuffer", element, smallvec![]),
            Kind::TBuffer => ("dx.TBuffer", element, smallvec![]),
            Kind::Sampler => ("dx.Sampler", &[], smallvec![self.properties.sampler.code()]),
            Kind::AccelerationStructure => ("dx.AccelerationStructure", &[], smallvec![]),
            Kind::FeedbackTexture2D | Kind::FeedbackTexture2DArray => {
                ("dx.FeedbackTexture", &[], smallvec![self.properties.feedback.code(), kind.code()])
            }
            Kind::Texture2DMS | Kind::Texture2DMSArray => {
                ("dx.MSTexture", element, smallvec![writable, self.properties.sample_count, signed, kind.code()])
            }
            _ => ("dx.Texture", element, smallvec![writable, ordered, signed, kind.code()]),
        };
        let extras = [
            (UNORM, component.is_unorm()),
            (SNORM, component.is_snorm()),
            (COHERENT, self.properties.globally_coherent),
            (COUNTER, self.properties.has_counter),
            (PACKED_SIGNED, component == ComponentType::PackedS8x32),
            (PACKED_UNSIGNED, component == ComponentType::PackedU8x32),
        ];
        let extras: u32 = extras.iter().filter(|extra| extra.1).map(|extra| extra.0).sum();
        numbers.extend((extras != 0).then_some(extras));
        module.target_type(name, types, &numbers)
    }
}

/// Whether a type is one of the `target("dx.*")` handles, without describing it.
#[inline]
pub fn is_handle_type(module: &Module, ty: Type) -> bool {
    module
        .target_parts(ty)
        .is_some_and(|(name, ..)| name.starts_with("dx.") && !matches!(name, "dx.Padding" | "dx.Layout"))
}

/// Whether a field is `target("dx.Padding", N)`.
pub fn is_padding_type(module: &Module, ty: Type) -> bool {
    module.target_parts(ty).is_some_and(|(name, ..)| name == "dx.Padding")
}

/// LLVM 21 states the size in `target("dx.Layout", ...)`; LLVM 22 pads the struct.
fn layout_size(module: &Module, layout: Type) -> Option<u32> {
    match module.target_parts(layout) {
        Some(("dx.Layout", _, numbers)) => numbers.first().copied(),
        _ => module.size_of(layout).try_into().ok(),
    }
}

fn first_scalar(module: &Module, ty: Type) -> Type {
    std::iter::successors(Some(ty), |&ty| module.member_type(ty, 0)).last().unwrap_or(ty)
}

fn component_type(scalar: Type, signed: bool, extras: u32) -> Option<ComponentType> {
    use ComponentType::*;
    let integer = |when_signed, when_unsigned| if signed { when_signed } else { when_unsigned };
    let float = |plain, snorm, unorm| match (extras & SNORM != 0, extras & UNORM != 0) {
        (true, _) => snorm,
        (_, true) => unorm,
        _ => plain,
    };
    Some(match scalar {
        Type::I1 => I1,
        Type::I16 => integer(I16, U16),
        Type::I32 if extras & PACKED_SIGNED != 0 => PackedS8x32,
        Type::I32 if extras & PACKED_UNSIGNED != 0 => PackedU8x32,
        Type::I32 => integer(I32, U32),
        Type::I64 => integer(I64, U64),
        Type::F16 => float(F16, SNormF16, UNormF16),
        Type::F32 => float(F32, SNormF32, UNormF32),
        Type::F64 => float(F64, SNormF64, UNormF64),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use ir::Dialect;

    use super::*;

    #[test]
    fn every_kind_survives_its_type() {
        let mut module = Module::new(Dialect::Llvm22);
        let element = module.vector_type(Type::F32, 3);
        for &kind in ResourceKind::ALL {
            let class = match kind {
                ResourceKind::CBuffer => ResourceClass::Cbv,
                ResourceKind::Sampler => ResourceClass::Sampler,
                ResourceKind::TBuffer | ResourceKind::AccelerationStructure => ResourceClass::Srv,
                _ => ResourceClass::Uav,
            };
            let component = if kind.is_typed() { ComponentType::UNormF32 } else { ComponentType::Invalid };
            let globally_coherent = class == ResourceClass::Uav;
            let properties = Properties { component, globally_coherent, ..Properties::new(class, kind) };
            let ty = HandleType { properties, element }.to_type(&mut module);
            let read = HandleType::of(&module, ty).unwrap().properties;
            assert_eq!(Properties { components: 0, stride: 0, size: 0, ..read }, properties);
        }
    }
}
