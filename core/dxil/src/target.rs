//! What a module is compiled for: shader stage, shader model and versions.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::semantic::Point;
use crate::signature::SignatureKind;

/// The address space of constant buffers, until their loads are lowered.
pub const CONSTANT_SPACE: u32 = 2;

/// The address space of `groupshared` memory.
pub const GROUP_SHARED_SPACE: u32 = 3;

/// Declares [`ShaderStage`], with a row and a constant of [`ShaderStages`] for each.
macro_rules! stages {
    ($($stage:ident $set:ident $name:literal $prefix:literal $minor:literal [$($traits:ident)*]
        ($($parameters:ident)?) [$($signatures:ident)*])*) => {
        /// A shader stage. The discriminant is DXIL's shader kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum ShaderStage { $($stage),* }

        const STAGES: &[Row] = &[$(Row {
            stage: ShaderStage::$stage,
            name: $name,
            prefix: $prefix,
            first_minor: $minor,
            traits: 0 $(| $traits)*,
            parameters: &[$(Point::$parameters)?],
            signatures: &[$(Point::$signatures),*],
        }),*];

        bitflags::bitflags! {
            /// A set of stages. Each stage's bit is its shader kind, as in a library's RDAT part.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct ShaderStages: u32 { $(const $set = 1 << ShaderStage::$stage.kind();)* }
        }
    };
}

struct Row {
    stage: ShaderStage,
    name: &'static str,
    prefix: &'static str,
    first_minor: u32,
    traits: u8,
    /// Empty for a stage whose parameters have no semantics.
    parameters: &'static [Point],
    /// In the order of [`SignatureKind`].
    signatures: &'static [Point],
}

/// Runs in thread groups, and so has `numthreads` and groupshared memory.
const GROUPS: u8 = 1;
/// May ask for a size of wave.
const WAVE_SIZE: u8 = 1 << 1;
/// Belongs to the mesh pipeline, where groups are smaller and pass a payload.
const MESHES: u8 = 1 << 2;
/// Belongs to the ray-tracing pipeline.
const RAYS: u8 = 1 << 3;

// Stage, its set, long name, profile prefix, first minor shader model, traits, the point of its plain inputs, and the
// points of its signatures.
stages! {
    Pixel PIXEL "pixel" "ps" 0 [] (PixelIn) [PixelIn PixelOut]
    Vertex VERTEX "vertex" "vs" 0 [] (VertexIn) [VertexIn VertexOut]
    Geometry GEOMETRY "geometry" "gs" 0 [] (GeometryIn) [GeometryVertexIn GeometryOut]
    Hull HULL "hull" "hs" 0 [] (HullIn) [HullPointIn HullPointOut PatchOut]
    Domain DOMAIN "domain" "ds" 0 [] (DomainIn) [DomainPointIn DomainOut DomainIn]
    Compute COMPUTE "compute" "cs" 0 [GROUPS WAVE_SIZE] (ComputeIn) [ComputeIn]
    Library LIBRARY "library" "lib" 1 [] () []
    RayGeneration RAY_GENERATION "raygeneration" "lib" 3 [RAYS] () []
    Intersection INTERSECTION "intersection" "lib" 3 [RAYS] () []
    AnyHit ANY_HIT "anyhit" "lib" 3 [RAYS] () []
    ClosestHit CLOSEST_HIT "closesthit" "lib" 3 [RAYS] () []
    Miss MISS "miss" "lib" 3 [RAYS] () []
    Callable CALLABLE "callable" "lib" 3 [RAYS] () []
    Mesh MESH "mesh" "ms" 5 [GROUPS MESHES] (MeshIn) [MeshIn MeshVertexOut MeshPrimitiveOut]
    Amplification AMPLIFICATION "amplification" "as" 5 [GROUPS MESHES] (AmplificationIn) [AmplificationIn]
    Node NODE "node" "lib" 8 [GROUPS WAVE_SIZE] (ComputeIn) []
}

impl ShaderStage {
    pub fn all() -> impl Iterator<Item = ShaderStage> {
        STAGES.iter().map(|row| row.stage)
    }

    /// The number that metadata and containers hold.
    pub const fn kind(self) -> u32 {
        self as u32
    }

    pub fn from_kind(kind: u32) -> Option<ShaderStage> {
        STAGES.get(kind as usize).map(|row| row.stage)
    }

    /// The name in a triple, in `"hlsl.shader"` and in `[shader("...")]`, such as `compute`.
    pub const fn name(self) -> &'static str {
        STAGES[self as usize].name
    }

    pub fn from_name(name: &str) -> Option<ShaderStage> {
        ShaderStage::all().find(|stage| stage.name() == name)
    }

    /// The prefix of the profiles that can hold the stage, such as `cs`. It is `lib` for those found only in libraries.
    pub const fn short_name(self) -> &'static str {
        STAGES[self as usize].prefix
    }

    pub fn from_short_name(name: &str) -> Option<ShaderStage> {
        ShaderStage::all().find(|stage| stage.short_name() == name)
    }

    pub const fn first_model(self) -> ShaderModel {
        Version::new(6, STAGES[self as usize].first_minor)
    }

    /// Whether the stage has no profile but `lib`.
    pub fn is_library_only(self) -> bool {
        self.short_name() == ShaderStage::Library.short_name()
    }

    pub const fn is_ray_tracing(self) -> bool {
        ShaderStages::RAY_TRACING.has(self)
    }

    /// Whether the stage runs in thread groups, and so has `numthreads` and groupshared memory.
    pub const fn has_thread_groups(self) -> bool {
        ShaderStages::THREAD_GROUPS.has(self)
    }

    pub const fn has_wave_size(self) -> bool {
        ShaderStages::WAVE_SIZED.has(self)
    }

    pub const fn is_mesh_pipeline(self) -> bool {
        ShaderStages::MESH_PIPELINE.has(self)
    }

    /// The point of the inputs that are no part of a patch or a primitive.
    pub fn parameter_point(self) -> Option<Point> {
        STAGES[self as usize].parameters.first().copied()
    }

    /// The point of a signature, if the stage has that signature.
    pub fn signature_point(self, signature: SignatureKind) -> Option<Point> {
        STAGES[self as usize].signatures.get(signature as usize).copied()
    }
}

impl ShaderStages {
    pub const RAY_TRACING: ShaderStages = ShaderStages::with_trait(RAYS);
    pub const THREAD_GROUPS: ShaderStages = ShaderStages::with_trait(GROUPS);
    pub const WAVE_SIZED: ShaderStages = ShaderStages::with_trait(WAVE_SIZE);
    pub const MESH_PIPELINE: ShaderStages = ShaderStages::with_trait(MESHES);

    const fn with_trait(wanted: u8) -> ShaderStages {
        let mut bits = 0;
        let mut kind = 0;
        while kind < STAGES.len() {
            if STAGES[kind].traits & wanted != 0 {
                bits |= 1 << kind;
            }
            kind += 1;
        }
        ShaderStages::from_bits_retain(bits)
    }

    pub const fn of(stages: &[ShaderStage]) -> ShaderStages {
        let mut bits = 0;
        let mut index = 0;
        while index < stages.len() {
            bits |= 1 << stages[index].kind();
            index += 1;
        }
        ShaderStages::from_bits_retain(bits)
    }

    pub const fn has(self, stage: ShaderStage) -> bool {
        self.bits() & (1 << stage.kind()) != 0
    }

    pub fn stages(self) -> impl Iterator<Item = ShaderStage> {
        ShaderStage::all().filter(move |&stage| self.has(stage))
    }
}

impl From<ShaderStage> for ShaderStages {
    fn from(stage: ShaderStage) -> ShaderStages {
        ShaderStages::of(&[stage])
    }
}

/// A version of the shader model, of DXIL or of the validator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

pub type ShaderModel = Version;

impl Version {
    /// The newest shader model whose operations are all known.
    pub const LATEST_MODEL: ShaderModel = Version::new(6, 8);
    /// The validator whose rules and container layout are followed by default.
    pub const VALIDATOR: Version = Version::new(1, 8);

    pub const fn new(major: u32, minor: u32) -> Version {
        Version { major, minor }
    }

    pub const fn at_least(self, major: u32, minor: u32) -> bool {
        self.major > major || (self.major == major && self.minor >= minor)
    }

    /// Reads `6.6`, or `6` for `6.0`.
    pub fn parse(text: &str) -> Option<Version> {
        let (major, minor) = text.split_once(['.']).unwrap_or((text, "0"));
        Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A stage and a shader model, written `cs_6_6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub stage: ShaderStage,
    pub model: ShaderModel,
}

impl Profile {
    /// Reads the form alone. [`Profile::exists`] tells whether the stage is in that model.
    pub fn parse(text: &str) -> Option<Profile> {
        let (stage, model) = text.split_once('_')?;
        let (major, minor) = model.split_once('_')?;
        let model = Version::new(major.parse().ok()?, minor.parse().ok()?);
        Some(Profile { stage: ShaderStage::from_short_name(stage)?, model })
    }

    pub fn exists(self) -> bool {
        (self.stage.first_model()..=Version::LATEST_MODEL).contains(&self.model)
    }

    /// The DXIL version that goes with the shader model.
    pub const fn dxil(self) -> Version {
        Version::new(1, self.model.minor)
    }

    /// The target triple, as Clang writes it.
    pub fn triple(self) -> String {
        format!("dxilv{}-unknown-shadermodel{}-{}", self.dxil(), self.model, self.stage.name())
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}_{}", self.stage.short_name(), self.model.major, self.model.minor)
    }
}

/// What a target triple says. LLVM lets a triple leave out the stage and either version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub stage: Option<ShaderStage>,
    /// 0.0 when the triple has none.
    pub model: ShaderModel,
    pub dxil: Version,
}

impl Target {
    /// Reads `dxilv1.6-pc-shadermodel6.6-compute`. Parts that are absent or unknown are left at their defaults.
    pub fn parse(triple: &str) -> Target {
        let mut stage = None;
        let mut model = Version::default();
        let mut dxil = None;
        for part in triple.split(['-']) {
            if let Some(version) = part.strip_prefix("dxilv") {
                dxil = Version::parse(version);
            } else if let Some(version) = part.strip_prefix("shadermodel") {
                model = if version == "6.x" { Version::LATEST_MODEL } else { Version::parse(version).unwrap_or(model) };
            } else {
                stage = ShaderStage::from_name(part).or(stage);
            }
        }
        let implied = Version::new(1, if model.major == 6 { model.minor } else { 0 });
        Target { stage, model, dxil: dxil.unwrap_or(implied) }
    }

    /// A triple with its DXIL version spelled out, as LLVM's tools make of `-mtriple`.
    pub fn normalize(triple: &str) -> String {
        match triple.strip_prefix("dxil-") {
            Some(rest) => format!("dxilv{}-{rest}", Target::parse(triple).dxil),
            None => triple.to_owned(),
        }
    }

    pub fn profile(self) -> Option<Profile> {
        Some(Profile { stage: self.stage?, model: self.model })
    }

    pub fn is_library(self) -> bool {
        self.stage == Some(ShaderStage::Library)
    }
}

impl From<Profile> for Target {
    fn from(profile: Profile) -> Target {
        Target { stage: Some(profile.stage), model: profile.model, dxil: profile.dxil() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn profiles_survive_their_triples() {
        for text in ["cs_6_6", "ps_6_0", "lib_6_3", "as_6_8"] {
            let profile = Profile::parse(text).unwrap();
            assert!(profile.exists());
            assert_eq!(Target::parse(&profile.triple()).profile().unwrap().to_string(), text);
        }
        assert!(!Profile::parse("ms_6_4").unwrap().exists());
    }

    #[test]
    fn the_model_implies_the_dxil_version() {
        assert_eq!(Target::parse("dxil-pc-shadermodel6.3-library").dxil, Version::new(1, 3));
        assert_eq!(Target::parse("dxilv1.5-pc-shadermodel6.8").dxil, Version::new(1, 5));
        assert_eq!(Target::parse("dxil-pc-shadermodel6.8").stage, None);
    }
}
