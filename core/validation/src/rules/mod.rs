//! The table of rules: a row for each, in files by subject.

mod bindings;
mod code;
mod examples;
mod module;
mod nodes;
mod operations;
mod resources;
mod signatures;
mod stages;

pub(crate) use {bindings::*, code::*, module::*, nodes::*, operations::*, resources::*, signatures::*, stages::*};

pub struct Rule {
    /// The code of its diagnostics.
    pub code: &'static str,
    /// What DXC calls it. Where DXC splits it further, the names have commas between them.
    pub dxc_name: &'static str,
    pub explanation: &'static str,
    pub fix: &'static str,
    /// A small input that breaks it, and the flags to compile that with.
    pub example: &'static str,
    pub example_args: &'static str,
    /// The playground's picture that explains it, such as the layout of buffers.
    pub picture: Option<&'static str>,
}

/// Declares rows, and a list of them:
/// `NAME "code" ["DXC's name" ...] in "picture" { "explanation", "fix", "flags", example }`.
macro_rules! rules {
    ($list:ident: $($name:ident $code:literal [$first:literal $($other:literal)*] $(in $picture:literal)? {
        $explanation:literal, $fix:literal, $args:literal, $example:expr
    })*) => {
        $(pub(crate) static $name: super::Rule = super::Rule {
            code: $code,
            dxc_name: concat!($first $(, ", ", $other)*),
            explanation: $explanation,
            fix: $fix,
            example: $example,
            example_args: $args,
            picture: [$(Some($picture),)? None][0],
        };)*

        pub(super) static $list: &[&super::Rule] = &[$(&$name),*];
    };
}
use rules;

pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    let lists = [
        BINDING_RULES,
        RESOURCE_RULES,
        SIGNATURE_RULES,
        STAGE_RULES,
        NODE_RULES,
        OPERATION_RULES,
        CODE_RULES,
        MODULE_RULES,
    ];
    lists.into_iter().flatten().copied()
}

pub fn rule(code: &str) -> Option<&'static Rule> {
    all_rules().find(|rule| rule.code == code)
}

/// DXC's names for the rules of its validator 1.8 that are not checked.
pub static MISSING_RULES: &[&str] = &[
    // A container's other parts are regenerated from its module, so they cannot disagree with it.
    "Container.PartInvalid",
    "Container.PartMatches",
    "Container.PartMissing",
    "Container.PartRepeated",
    "Sm.ProgramVersion",
    // The validator lists these, but never reports them.
    "Decl.RayQueryInFnSig",
    "Instr.ResourceKindForTraceRay",
    "Instr.Status",
    "Instr.TGSMRaceCond",
    "Sm.AppendAndConsumeOnSameUAV",
    // A warning.
    "Uni.NoWaveSensitiveGradient",
];
