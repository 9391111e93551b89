//! The compiler's own tables, as data for completion, hover and the manual.

use driver::FLAGS;
use driver::pipeline::Step;
use dxil::ops::Op;
use dxil::semantic::Semantic;
use dxil::target::{Profile, ShaderStage, Version};
use hlsl_sema::intrinsics::{Description, DescriptionKind, describe_all};

use crate::json::{Operation, Reference, Rule, Term};

/// The flags, passes, intrinsics, operations and rules that this compiler knows.
pub fn reference() -> Reference {
    let term =
        |name: &str, detail: &str, help: &str| Term { name: name.into(), detail: detail.into(), help: help.into() };
    let passes = Step::all().filter(|step| step.id() == step.name());
    let semantics = Semantic::ALL.iter().map(|semantic| semantic.info()).filter(|info| info.name.starts_with("SV_"));
    let names = describe_all();
    let describe = |name: &Description| term(name.name, &name.signatures.join("\n"), name.help);
    let built_in = |kind| names.iter().filter(|name| name.kind == kind).map(describe).collect();
    Reference {
        version: env!("CARGO_PKG_VERSION").into(),
        targets: targets(),
        flags: FLAGS.iter().map(|flag| term(&format!("-{}", flag.name), flag.value, flag.help)).collect(),
        passes: passes.map(|step| term(step.name(), "", step.pass.summary())).collect(),
        intrinsics: built_in(DescriptionKind::Function),
        methods: built_in(DescriptionKind::Method),
        types: built_in(DescriptionKind::Type),
        semantics: semantics.map(|info| term(info.name, info.components.example(), info.help)).collect(),
        operations: Op::ALL.iter().map(|&op| operation(op)).collect(),
        rules: validation::all_rules().map(Rule::from).collect(),
        missing_rules: validation::MISSING_RULES.iter().map(|&name| name.into()).collect(),
    }
}

fn targets() -> Vec<String> {
    let stages = ShaderStage::all().filter(|&stage| ShaderStage::from_short_name(stage.short_name()) == Some(stage));
    let profiles = stages.flat_map(|stage| {
        (0..=Version::LATEST_MODEL.minor).map(move |minor| Profile { stage, model: Version::new(6, minor) })
    });
    profiles.filter(|profile| profile.exists()).map(|profile| profile.to_string()).collect()
}

fn operation(op: Op) -> Operation {
    let info = op.info();
    let overloads = info.overloads(Version::VALIDATOR).into_iter().flat_map(|overloads| overloads.iter_names());
    Operation {
        opcode: op.opcode(),
        name: info.name.into(),
        function: format!("dx.op.{}", info.class.name),
        operands: info.class.params.iter().map(|param| param.name.into()).collect(),
        overloads: overloads.map(|(name, _)| name.to_ascii_lowercase()).collect(),
        since: Version::new(6, info.since().minor).to_string(),
        stages: info
            .all_stages()
            .stages()
            .filter(|_| !info.all_stages().is_all())
            .map(|stage| stage.name().into())
            .collect(),
        help: info.help.into(),
    }
}
