//! What a module is compiled for: shader stage, shader model and versions.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The address space of constant buffers, until their loads are lowered.
pub const CONSTANT_SPACE: u32 = 2;

/// The address space of `groupshared` memory.
pub const GROUP_SHARED_SPACE: u32 = 3;

/// A shader stage. The discriminant is DXIL's shader kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ShaderStage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    Library,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
    Node,
}

/// Each stage with its long name, its profile prefix and the first minor shader model that has it.
const STAGES: [(ShaderStage, &str, &str, u32); 16] = [
    (ShaderStage::Pixel, "pixel", "ps", 0),
    (ShaderStage::Vertex, "vertex", "vs", 0),
    (ShaderStage::Geometry, "geometry", "gs", 0),
    (ShaderStage::Hull, "hull", "hs", 0),
    (ShaderStage::Domain, "domain", "ds", 0),
    (ShaderStage::Compute, "compute", "cs", 0),
    (ShaderStage::Library, "library", "lib", 1),
    (ShaderStage::RayGeneration, "raygeneration", "lib", 3),
    (ShaderStage::Intersection, "intersection", "lib", 3),
    (ShaderStage::AnyHit, "anyhit", "lib", 3),
    (ShaderStage::ClosestHit, "closesthit", "lib", 3),
    (ShaderStage::Miss, "miss", "lib", 3),
    (ShaderStage::Callable, "callable", "lib", 3),
    (ShaderStage::Mesh, "mesh", "ms", 5),
    (ShaderStage::Amplification, "amplification", "as", 5),
    (ShaderStage::Node, "node", "lib", 8),
];

impl ShaderStage {
    pub fn all() -> impl Iterator<Item = ShaderStage> {
        STAGES.iter().map(|row| row.0)
    }

    /// The number that metadata and containers hold.
    pub const fn kind(self) -> u32 {
        self as u32
    }

    pub fn from_kind(kind: u32) -> Option<ShaderStage> {
        STAGES.get(kind as usize).map(|row| row.0)
    }

    /// The name in a triple, in `"hlsl.shader"` and in `[shader("...")]`, such as `compute`.
    pub const fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<ShaderStage> {
        ShaderStage::all().find(|stage| stage.name() == name)
    }

    /// The prefix of the profiles that can hold the stage, such as `cs`. It is `lib` for those found only in libraries.
    pub const fn short_name(self) -> &'static str {
        STAGES[self as usize].2
    }

    pub fn from_short_name(name: &str) -> Option<ShaderStage> {
        ShaderStage::all().find(|stage| stage.short_name() == name)
    }

    pub const fn first_model(self) -> ShaderModel {
        Version::new(6, STAGES[self as usize].3)
    }

    pub const fn is_ray_tracing(self) -> bool {
        ShaderStages::RAY_TRACING.has(self)
    }

    /// Whether the stage runs in thread groups, and so has `numthreads` and groupshared memory.
    pub const fn has_thread_groups(self) -> bool {
        ShaderStages::THREAD_GROUPS.has(self)
    }
}

bitflags::bitflags! {
    /// A set of stages. Each stage's bit is its shader kind, as in a library's RDAT part.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ShaderStages: u32 {
        const PIXEL = 1 << ShaderStage::Pixel.kind();
        const VERTEX = 1 << ShaderStage::Vertex.kind();
        const GEOMETRY = 1 << ShaderStage::Geometry.kind();
        const HULL = 1 << ShaderStage::Hull.kind();
        const DOMAIN = 1 << ShaderStage::Domain.kind();
        const COMPUTE = 1 << ShaderStage::Compute.kind();
        const LIBRARY = 1 << ShaderStage::Library.kind();
        const RAY_GENERATION = 1 << ShaderStage::RayGeneration.kind();
        const INTERSECTION = 1 << ShaderStage::Intersection.kind();
        const ANY_HIT = 1 << ShaderStage::AnyHit.kind();
        const CLOSEST_HIT = 1 << ShaderStage::ClosestHit.kind();
        const MISS = 1 << ShaderStage::Miss.kind();
        const CALLABLE = 1 << ShaderStage::Callable.kind();
        const MESH = 1 << ShaderStage::Mesh.kind();
        const AMPLIFICATION = 1 << ShaderStage::Amplification.kind();
        const NODE = 1 << ShaderStage::Node.kind();
    }
}

impl ShaderStages {
    pub const RAY_TRACING: ShaderStages = ShaderStages::of(&[
        ShaderStage::RayGeneration,
        ShaderStage::Intersection,
        ShaderStage::AnyHit,
        ShaderStage::ClosestHit,
        ShaderStage::Miss,
        ShaderStage::Callable,
    ]);
    pub const THREAD_GROUPS: ShaderStages =
        ShaderStages::of(&[ShaderStage::Compute, ShaderStage::Mesh, ShaderStage::Amplification, ShaderStage::Node]);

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
