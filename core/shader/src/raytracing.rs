//! What a library says about ray-tracing pipelines: subobjects, and who may touch each field of a payload.

use diagnostics::Span;
use dxil::numbered;
use dxil::target::ShaderStage;
use ir::Type;
use serde::{Deserialize, Serialize};

/// A piece of a state object that is described in the shader's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subobject {
    pub name: String,
    pub value: SubobjectValue,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SubobjectValue {
    StateObjectConfig {
        flags: u32,
    },
    RootSignature {
        local: bool,
        bytes: Vec<u8>,
        text: String,
    },
    Association {
        subobject: String,
        exports: Vec<String>,
    },
    ShaderConfig {
        max_payload_size: u32,
        max_attribute_size: u32,
    },
    /// With `flags`, a `RaytracingPipelineConfig1`.
    PipelineConfig {
        max_depth: u32,
        flags: Option<u32>,
    },
    HitGroup {
        procedural: bool,
        intersection: String,
        any_hit: String,
        closest_hit: String,
    },
}

numbered! {
    pub enum SubobjectKind {
        StateObjectConfig = 0, "StateObjectConfig";
        GlobalRootSignature = 1, "GlobalRootSignature";
        LocalRootSignature = 2, "LocalRootSignature";
        Association = 8, "SubobjectToExportsAssociation";
        ShaderConfig = 9, "RaytracingShaderConfig";
        PipelineConfig = 10, "RaytracingPipelineConfig";
        HitGroup = 11, "HitGroup";
        PipelineConfig1 = 12, "RaytracingPipelineConfig1";
    }
}

impl SubobjectValue {
    pub fn kind(&self) -> SubobjectKind {
        match self {
            SubobjectValue::StateObjectConfig { .. } => SubobjectKind::StateObjectConfig,
            SubobjectValue::RootSignature { local: false, .. } => SubobjectKind::GlobalRootSignature,
            SubobjectValue::RootSignature { local: true, .. } => SubobjectKind::LocalRootSignature,
            SubobjectValue::Association { .. } => SubobjectKind::Association,
            SubobjectValue::ShaderConfig { .. } => SubobjectKind::ShaderConfig,
            SubobjectValue::PipelineConfig { flags: None, .. } => SubobjectKind::PipelineConfig,
            SubobjectValue::PipelineConfig { flags: Some(_), .. } => SubobjectKind::PipelineConfig1,
            SubobjectValue::HitGroup { .. } => SubobjectKind::HitGroup,
        }
    }
}

numbered! {
    /// Those who handle a ray's payload.
    pub enum PayloadStage {
        Caller = 0, "caller";
        ClosestHit = 1, "closesthit";
        Miss = 2, "miss";
        AnyHit = 3, "anyhit";
    }
}

impl PayloadStage {
    pub fn of(stage: ShaderStage) -> Option<PayloadStage> {
        match stage {
            ShaderStage::ClosestHit => Some(PayloadStage::ClosestHit),
            ShaderStage::Miss => Some(PayloadStage::Miss),
            ShaderStage::AnyHit => Some(PayloadStage::AnyHit),
            _ => None,
        }
    }

    /// The bit of an access mask that lets this stage read a field.
    pub fn read_bit(self) -> u32 {
        1 << (4 * self.code())
    }

    pub fn write_bit(self) -> u32 {
        self.read_bit() << 1
    }

    pub fn bit_name(bit: u32) -> Option<&'static str> {
        const NAMES: [[&str; 2]; 4] = [
            ["read(caller)", "write(caller)"],
            ["read(closesthit)", "write(closesthit)"],
            ["read(miss)", "write(miss)"],
            ["read(anyhit)", "write(anyhit)"],
        ];
        NAMES.get(bit as usize / 4)?.get(bit as usize % 4).copied()
    }
}

/// The qualifiers of a `[raypayload]` struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PayloadQualifiers {
    pub payload: Type,
    /// For each field, a mask of [`PayloadStage::read_bit`] and [`PayloadStage::write_bit`].
    pub fields: Vec<u32>,
}
