//! A resource as a row of the table of bindings that disassemblers print.

use super::{Resource, ResourceClass, ResourceKind};

impl Resource {
    /// The name, type, format, dimension, id, register and count.
    pub fn table_row(&self) -> [String; 7] {
        let Resource { id, binding, properties, .. } = self;
        let (class, prefix) = match properties.class {
            ResourceClass::Srv => ("texture", "t"),
            ResourceClass::Uav => ("UAV", "u"),
            ResourceClass::Cbv => ("cbuffer", "cb"),
            ResourceClass::Sampler => ("sampler", "s"),
        };
        let format = match properties.kind {
            ResourceKind::CBuffer | ResourceKind::Sampler => "NA",
            ResourceKind::StructuredBuffer => "struct",
            ResourceKind::RawBuffer => "byte",
            _ => properties.component.name(),
        };
        let samples = if properties.sample_count == 0 { String::new() } else { properties.sample_count.to_string() };
        let space = if binding.space == 0 { String::new() } else { format!(",space{}", binding.space) };
        [
            self.name.clone(),
            class.into(),
            format.into(),
            [self.dimension(), &samples].concat(),
            format!("{}{id}", prefix.to_ascii_uppercase()),
            format!("{prefix}{}{space}", binding.lower_bound),
            if binding.is_unbounded() { "unbounded".into() } else { binding.size.to_string() },
        ]
    }

    fn dimension(&self) -> &'static str {
        use ResourceKind::*;
        match self.properties.kind {
            Texture1D => "1d",
            Texture2D => "2d",
            Texture2DMS => "2dMS",
            Texture3D => "3d",
            TextureCube => "cube",
            Texture1DArray => "1darray",
            Texture2DArray => "2darray",
            Texture2DMSArray => "2darrayMS",
            TextureCubeArray => "cubearray",
            TypedBuffer => "buf",
            RawBuffer | StructuredBuffer if self.properties.has_counter => "r/w+cnt",
            RawBuffer | StructuredBuffer if self.properties.is_uav() => "r/w",
            RawBuffer | StructuredBuffer => "r/o",
            CBuffer | Sampler => "NA",
            TBuffer => "tbuffer",
            AccelerationStructure => "ras",
            FeedbackTexture2D => "fbtex2d",
            FeedbackTexture2DArray => "fbtex2darray",
        }
    }
}
