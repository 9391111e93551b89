//! The shape of a row in the table of operations.

use crate::flags::ShaderFlags;
use crate::target::{ShaderStage, ShaderStages, Version};

/// The type of an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Void,
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
    F32Ptr,
    /// The overload type.
    T,
    Handle,
    /// Four values of the overload type and a status.
    ResRet,
    /// One 16-byte row of the overload type.
    CBufRet,
    /// Four values of the overload type.
    FourT,
    FourI32,
    TwoI32,
    I32Carry,
    SplitDouble,
    Dimensions,
    SamplePos,
    ResBind,
    ResourceProperties,
    NodeHandle,
    NodeRecordHandle,
    NodeInfo,
    NodeRecordInfo,
}

impl Ty {
    pub const fn is_overloaded(self) -> bool {
        matches!(self, Ty::T | Ty::ResRet | Ty::CBufRet | Ty::FourT)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub ty: Ty,
    /// Whether the operand must be a constant.
    pub immediate: bool,
}

impl Param {
    pub(super) const fn new(name: &'static str, ty: Ty, immediate: bool) -> Param {
        Param { name, ty, immediate }
    }
}

/// What the operations that share one function name have in common.
#[derive(Debug)]
pub struct Class {
    /// The part of the function's name after `dx.op.`.
    pub name: &'static str,
    /// The operands after the opcode.
    pub params: &'static [Param],
    pub result: Ty,
}

impl Class {
    pub fn param_index(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }

    /// The first operand of the overload type.
    pub fn overloaded_param(&self) -> Option<usize> {
        self.params.iter().position(|param| param.ty == Ty::T)
    }
}

bitflags::bitflags! {
    /// The types that an operation can be overloaded on. It is empty for one that has no overloads.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Overloads: u16 {
        const F16 = 1;
        const F32 = 1 << 1;
        const F64 = 1 << 2;
        const I1 = 1 << 3;
        const I8 = 1 << 4;
        const I16 = 1 << 5;
        const I32 = 1 << 6;
        const I64 = 1 << 7;
        /// A pointer to one of the shader's structs.
        const USER = 1 << 8;
        /// The struct that stands for a resource in a library.
        const OBJECT = 1 << 9;
    }
}

/// What a call may do besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    Pure,
    /// The result depends on memory or on state that other calls change.
    Reads,
    /// It may read and write, so it is neither removed nor reordered.
    Writes,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Traits: u8 {
        /// It applies to each element, so its intrinsic takes vectors too.
        const ELEMENTWISE = 1;
        /// It communicates across a wave or a quad.
        const WAVE = 1 << 1;
        /// It takes differences across a quad.
        const DERIVATIVE = 1 << 2;
        const BARRIER = 1 << 3;
        /// It ends the shader.
        const NO_RETURN = 1 << 4;
        /// It writes a sampler feedback map.
        const FEEDBACK = 1 << 5;
    }
}

impl Traits {
    pub const CONVERGENT: Traits = Traits::WAVE.union(Traits::DERIVATIVE).union(Traits::BARRIER);
}

#[derive(Debug)]
pub struct OpInfo {
    /// The name in DXIL's specification.
    pub name: &'static str,
    /// The name in LLVM's diagnostics.
    pub llvm_name: &'static str,
    pub class: &'static Class,
    pub effect: Effect,
    pub traits: Traits,
    /// The shader flags that any use of it sets.
    pub flags: ShaderFlags,
    pub help: &'static str,
    overloads: Versioned<Overloads>,
    stages: Versioned<ShaderStages>,
    first_minor: u8,
}

/// A fact that changed at most once.
#[derive(Clone, Copy, Debug)]
struct Versioned<T> {
    first: T,
    later: T,
    changed_in_minor: u8,
}

impl<T: Copy> Versioned<T> {
    const fn always(value: T) -> Self {
        Versioned { first: value, later: value, changed_in_minor: 0 }
    }

    fn at(self, dxil: Version) -> T {
        if dxil.at_least(1, self.changed_in_minor.into()) { self.later } else { self.first }
    }
}

/// The stages that have quads, from shader model 6.6.
const QUAD_STAGES: ShaderStages =
    ShaderStages::THREAD_GROUPS.union(ShaderStages::of(&[ShaderStage::Pixel, ShaderStage::Library]));

impl OpInfo {
    /// The first DXIL version that has the operation.
    pub fn since(&self) -> Version {
        Version::new(1, self.first_minor.into())
    }

    /// `None` if the operation is newer than `dxil`.
    pub fn overloads(&self, dxil: Version) -> Option<Overloads> {
        (dxil >= self.since()).then(|| self.overloads.at(dxil))
    }

    /// `None` if the operation is newer than `dxil`, and empty if it has been removed. `ShaderStage::Library` stands for
    /// the functions of a library that are not entries.
    pub fn stages(&self, dxil: Version) -> Option<ShaderStages> {
        (dxil >= self.since()).then(|| self.stages.at(dxil))
    }

    /// The stages in which some version allows it.
    pub fn all_stages(&self) -> ShaderStages {
        self.stages.first | self.stages.later
    }

    pub fn is_overloaded(&self) -> bool {
        !self.overloads.first.is_empty()
    }

    /// Whether the set of threads that reach a call matters, so that its control dependence must be kept.
    pub fn is_convergent(&self) -> bool {
        self.traits.intersects(Traits::CONVERGENT)
    }

    pub(super) const fn new(
        name: &'static str,
        class: &'static Class,
        overloads: Overloads,
        effect: Effect,
        help: &'static str,
    ) -> OpInfo {
        let overloads = Versioned::always(overloads);
        let stages = Versioned::always(ShaderStages::all());
        let traits = Traits::empty();
        let flags = ShaderFlags::empty();
        OpInfo { name, llvm_name: name, class, effect, traits, flags, help, overloads, stages, first_minor: 0 }
    }

    pub(super) const fn llvm(self, llvm_name: &'static str) -> OpInfo {
        OpInfo { llvm_name, ..self }
    }

    pub(super) const fn from(self, first_minor: u8) -> OpInfo {
        OpInfo { first_minor, ..self }
    }

    pub(super) const fn only(self, stages: ShaderStages) -> OpInfo {
        OpInfo { stages: Versioned::always(stages), ..self }
    }

    pub(super) const fn removed(self, changed_in_minor: u8) -> OpInfo {
        OpInfo { stages: Versioned { later: ShaderStages::empty(), changed_in_minor, ..self.stages }, ..self }
    }

    pub(super) const fn widened(self, changed_in_minor: u8, later: Overloads) -> OpInfo {
        OpInfo { overloads: Versioned { later, changed_in_minor, ..self.overloads }, ..self }
    }

    pub(super) const fn sets(self, flags: ShaderFlags) -> OpInfo {
        OpInfo { flags: self.flags.union(flags), ..self }
    }

    pub(super) const fn is(self, traits: Traits) -> OpInfo {
        OpInfo { traits: self.traits.union(traits), ..self }
    }

    pub(super) const fn each(self) -> OpInfo {
        self.is(Traits::ELEMENTWISE)
    }

    pub(super) const fn wave(self) -> OpInfo {
        self.is(Traits::WAVE).sets(ShaderFlags::WAVE_OPS)
    }

    pub(super) const fn quad(self) -> OpInfo {
        self.wave().only(QUAD_STAGES)
    }

    pub(super) const fn derivative(self) -> OpInfo {
        let first = ShaderStages::of(&[ShaderStage::Pixel, ShaderStage::Library]);
        let info = self.is(Traits::DERIVATIVE).sets(ShaderFlags::USES_DERIVATIVES);
        OpInfo { stages: Versioned { first, later: QUAD_STAGES, changed_in_minor: 6 }, ..info }
    }
}

/// Declares `Op` from classes, each with its signature and then its operations:
/// `opcode Name OVERLOADS Effect .modifiers() "help";`. An operand marked `!` must be a constant. Where two signatures
/// share a function name, the second is written `label as name`.
macro_rules! operations {
    ($($class:ident $(as $shared:ident)? ($($signature:tt)*) -> $result:ident {
        $($code:literal $name:ident $overloads:ident $effect:ident $(.$modifier:ident($($arg:expr),*))* $help:literal;)+
    })*) => {
        /// A DXIL operation. The discriminant is its opcode.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(non_camel_case_types, reason = "the names are those of DXIL's specification")]
        #[repr(u16)]
        pub enum Op {
            $($(#[doc = $help] $name = $code,)+)*
        }

        impl Op {
            pub const ALL: &[Op] = &[$($(Op::$name,)+)*];

            pub const fn from_opcode(opcode: u32) -> Option<Op> {
                match opcode {
                    $($($code => Some(Op::$name),)+)*
                    _ => None,
                }
            }

            pub fn info(self) -> &'static OpInfo {
                mod classes {
                    #![allow(non_upper_case_globals, reason = "the names are those of the `dx.op` functions")]
                    use super::*;
                    $(pub static $class: Class = Class {
                        name: [$(stringify!($shared),)? stringify!($class)][0],
                        params: operations!(@params $($signature)*),
                        result: Ty::$result,
                    };)*
                }
                match self {
                    $($(Op::$name => {
                        static INFO: OpInfo =
                            OpInfo::new(stringify!($name), &classes::$class, $overloads, Effect::$effect, $help)
                                $(.$modifier($($arg),*))*;
                        &INFO
                    })+)*
                }
            }
        }
    };
    (@params $($signature:tt)*) => { operations!(@groups [] $($signature)*,) };
    (@groups [$($done:tt)*] $(,)?) => { &[$($done)*] };
    (@groups [$($done:tt)*] $($param:ident)+: $ty:ident!, $($rest:tt)*) => {
        operations!(@groups [$($done)* $(Param::new(stringify!($param), Ty::$ty, true),)+] $($rest)*)
    };
    (@groups [$($done:tt)*] $($param:ident)+: $ty:ident, $($rest:tt)*) => {
        operations!(@groups [$($done)* $(Param::new(stringify!($param), Ty::$ty, false),)+] $($rest)*)
    };
}

pub(super) use operations;
