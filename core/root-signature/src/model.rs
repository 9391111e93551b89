//! A root signature, whatever form it came in.

use diagnostics::Span;
use dxil::resource::ResourceClass;
use dxil::target::ShaderStage;

use crate::keywords::{self, SAMPLER_FIELDS};

/// A range's `count` when it reaches the last register.
pub const UNBOUNDED: u32 = u32::MAX;
/// A range's `offset` when it follows the range before it.
pub const APPEND: u32 = u32::MAX;

/// The numbers are those of the metadata and of the `RTS0` part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V1_0 = 1,
    #[default]
    V1_1 = 2,
    V1_2 = 3,
}

impl Version {
    pub fn from_number(number: u32) -> Option<Version> {
        [Version::V1_0, Version::V1_1, Version::V1_2].into_iter().find(|&version| version as u32 == number)
    }

    pub fn name(self) -> &'static str {
        ["1.0", "1.1", "1.2"][self as usize - 1]
    }

    /// The flags of a range or root descriptor that states none. Version 1.0 cannot state any, and all is volatile.
    pub fn default_flags(self, class: ResourceClass, in_table: bool) -> DescriptorFlags {
        let mut flags = DescriptorFlags::empty();
        if self == Version::V1_0 {
            flags.set(DescriptorFlags::DESCRIPTORS_VOLATILE, in_table);
            flags.set(DescriptorFlags::DATA_VOLATILE, class != ResourceClass::Sampler);
        }
        flags
    }
}

bitflags::bitflags! {
    /// The names are the keywords of the language.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RootFlags: u32 {
        const ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT = 0x1;
        const DENY_VERTEX_SHADER_ROOT_ACCESS = 0x2;
        const DENY_HULL_SHADER_ROOT_ACCESS = 0x4;
        const DENY_DOMAIN_SHADER_ROOT_ACCESS = 0x8;
        const DENY_GEOMETRY_SHADER_ROOT_ACCESS = 0x10;
        const DENY_PIXEL_SHADER_ROOT_ACCESS = 0x20;
        const ALLOW_STREAM_OUTPUT = 0x40;
        const LOCAL_ROOT_SIGNATURE = 0x80;
        const DENY_AMPLIFICATION_SHADER_ROOT_ACCESS = 0x100;
        const DENY_MESH_SHADER_ROOT_ACCESS = 0x200;
        const CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED = 0x400;
        const SAMPLER_HEAP_DIRECTLY_INDEXED = 0x800;
    }

    /// The flags of ranges and root descriptors. The names are the keywords of the language.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DescriptorFlags: u32 {
        const DESCRIPTORS_VOLATILE = 0x1;
        const DATA_VOLATILE = 0x2;
        const DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4;
        const DATA_STATIC = 0x8;
        const DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS = 0x10000;
    }
}

impl DescriptorFlags {
    /// The flags about the data, which are all that a root descriptor may have.
    pub const DATA: DescriptorFlags =
        Self::DATA_VOLATILE.union(Self::DATA_STATIC_WHILE_SET_AT_EXECUTE).union(Self::DATA_STATIC);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    All,
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Amplification,
    Mesh,
}

impl Visibility {
    pub const EACH: [Visibility; 8] = {
        use Visibility::*;
        [All, Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh]
    };

    pub fn from_number(number: u32) -> Option<Visibility> {
        Visibility::EACH.get(number as usize).copied()
    }

    /// Compute and ray-tracing shaders have no visibility of their own, and see only what all stages see.
    pub fn of(stage: ShaderStage) -> Visibility {
        match stage {
            ShaderStage::Vertex => Visibility::Vertex,
            ShaderStage::Hull => Visibility::Hull,
            ShaderStage::Domain => Visibility::Domain,
            ShaderStage::Geometry => Visibility::Geometry,
            ShaderStage::Pixel => Visibility::Pixel,
            ShaderStage::Amplification => Visibility::Amplification,
            ShaderStage::Mesh => Visibility::Mesh,
            _ => Visibility::All,
        }
    }

    pub fn keyword(self) -> &'static str {
        keywords::VISIBILITIES[self as usize].0
    }

    fn deny_flag(self) -> RootFlags {
        match self {
            Visibility::All => RootFlags::empty(),
            Visibility::Vertex => RootFlags::DENY_VERTEX_SHADER_ROOT_ACCESS,
            Visibility::Hull => RootFlags::DENY_HULL_SHADER_ROOT_ACCESS,
            Visibility::Domain => RootFlags::DENY_DOMAIN_SHADER_ROOT_ACCESS,
            Visibility::Geometry => RootFlags::DENY_GEOMETRY_SHADER_ROOT_ACCESS,
            Visibility::Pixel => RootFlags::DENY_PIXEL_SHADER_ROOT_ACCESS,
            Visibility::Amplification => RootFlags::DENY_AMPLIFICATION_SHADER_ROOT_ACCESS,
            Visibility::Mesh => RootFlags::DENY_MESH_SHADER_ROOT_ACCESS,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RootSignature {
    pub version: Version,
    pub flags: RootFlags,
    pub parameters: Vec<Parameter>,
    pub static_samplers: Vec<StaticSampler>,
    /// Where the flags are given, or else the whole signature.
    pub flags_span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub kind: ParameterKind,
    pub visibility: Visibility,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    Table(Vec<Range>),
    /// `count` 32-bit values, which the shader sees as a constant buffer.
    Constants {
        register: u32,
        space: u32,
        count: u32,
    },
    /// The class is never `Sampler`.
    Descriptor {
        class: ResourceClass,
        register: u32,
        space: u32,
        flags: DescriptorFlags,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub class: ResourceClass,
    pub register: u32,
    pub space: u32,
    /// The number of descriptors, or [`UNBOUNDED`].
    pub count: u32,
    /// In descriptors from the start of the table, or [`APPEND`].
    pub offset: u32,
    pub flags: DescriptorFlags,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaticSampler {
    /// The filter, address modes and so on, in the order of `D3D12_STATIC_SAMPLER_DESC`. Floats are held as bits.
    pub state: [u32; SAMPLER_FIELDS.len()],
    pub register: u32,
    pub space: u32,
    pub visibility: Visibility,
    /// `D3D12_SAMPLER_FLAGS`, from version 1.2.
    pub flags: u32,
    pub span: Span,
}

impl Parameter {
    /// The 32-bit words that the parameter takes of the [`RootSignature::BUDGET`].
    pub fn cost(&self) -> u32 {
        match self.kind {
            ParameterKind::Table(_) => 1,
            ParameterKind::Constants { count, .. } => count,
            ParameterKind::Descriptor { .. } => 2,
        }
    }
}

impl RootSignature {
    /// The 32-bit words of root arguments that Direct3D 12 allows a global root signature.
    pub const BUDGET: u64 = 64;

    /// The size of the root arguments, in 32-bit words. Static samplers are free.
    pub fn cost(&self) -> u64 {
        self.parameters.iter().map(|parameter| u64::from(parameter.cost())).sum()
    }

    /// Whether a flag keeps the stage from all root bindings.
    pub fn denies(&self, stage: ShaderStage) -> bool {
        self.flags.intersects(Visibility::of(stage).deny_flag())
    }
}
