//! HLSL to its first module: preprocess, parse, check and generate.

use diagnostics::{Diagnostic, Severity, Span};
use dxil::flags::ShaderFlags;
use dxil::target::{Profile, ShaderStage, Version};
use hlsl_syntax::Preprocessed;
use hlsl_syntax::ast::Ast;
use ir::AttrSlot;
use shader::Shader;

use crate::encoding::EncodedFiles;
use crate::json::EntrySuggestion;
use crate::report::USAGE;
use crate::steps::{Detail, Start, assert_valid};
use crate::{Files, Input, Options, Report, suggest};

pub fn generate(
    input: Input<'_>,
    options: &Options,
    files: &mut dyn Files,
    detail: Detail,
    report: &mut Report,
) -> Start {
    let files = &mut EncodedFiles(files, options.encoding);
    let input = Input { bytes: &options.encoding.to_utf8(input.bytes), ..input };
    let Some(main) = input.load(report) else { return Start::default() };
    let profile = options.profile.unwrap_or(Profile { stage: ShaderStage::Library, model: Version::LATEST_MODEL });
    let settings = preprocessor_options(options, profile);
    let mut tokens = hlsl_syntax::preprocess(main, &settings, files, &mut report.sources, &mut report.diagnostics);
    let is_shown = options.preprocess_only || detail == Detail::EveryStage;
    let mut start = Start {
        preprocessed: is_shown.then(|| tokens.print(&report.sources, options.preprocess_only)),
        ..Start::default()
    };
    let was_stopped = tokens.tokens.len() == 1 && !report.is_ok();
    if was_stopped {
        hlsl_syntax::explain_foreign_source(&report.sources, &mut report.diagnostics);
    }
    if options.preprocess_only || was_stopped {
        return start;
    }
    if let Some(name) = settings.root_signature_macro.filter(|_| tokens.root_signature.is_none()) {
        report.diagnostics.push(missing_root_signature(name, options));
    }
    if options.is_root_signature_target {
        return Start { container: root_signature_alone(&tokens, options, report), ..start };
    }
    let preprocessed = report.diagnostics.len();
    let ast = hlsl_syntax::parse(&mut tokens, &mut report.diagnostics);
    report.interleave(preprocessed);
    let lacks_target = options.profile.is_none();
    if lacks_target || detail == Detail::EveryStage {
        let model = options.profile.map(|profile| profile.model);
        start.entries = suggest::entries(&ast, &tokens.interner, options.entry(), model);
    }
    if !lacks_target {
        start.shader = translate(&ast, &mut tokens, profile, options, detail, report);
    } else if report.is_ok() {
        report.diagnostics.push(missing_target(&start.entries));
    }
    apply_warning_levels(&tokens, options, report);
    if !report.is_ok() {
        hlsl_syntax::explain_foreign_source(&report.sources, &mut report.diagnostics);
        start.shader = None;
    }
    start
}

fn apply_warning_levels(tokens: &Preprocessed, options: &Options, report: &mut Report) {
    let level = |code: &str| options.front_end_warning_level(code);
    tokens.apply_diagnostic_pragmas(&report.sources, &level, &mut report.diagnostics);
}

fn root_signature_alone(tokens: &Preprocessed, options: &Options, report: &mut Report) -> Option<Vec<u8>> {
    let string = tokens.root_signature.as_ref()?;
    let version = options.root_signature_version;
    let locate = |start, end| string.span(start, end);
    let signature =
        root_signature::parse(&string.text, version, root_signature::Scope::Either, &locate, &mut report.diagnostics)?;
    Some(container::write_root_signature(&signature))
}

/// Engines pass `-rootsig-define` for all their shaders, and DXC lets those that lack the macro go without.
fn missing_root_signature(name: &str, options: &Options) -> Diagnostic {
    let severity = if options.is_root_signature_target { Severity::Error } else { Severity::Warning };
    let message = format!("undeclared identifier {name}: no macro holds the root signature");
    Diagnostic { severity, ..Diagnostic::error("root-signature-macro", Span::NONE, message) }
}

fn missing_target(entries: &[EntrySuggestion]) -> Diagnostic {
    let example = entries.first().map_or("-T cs_6_6".into(), |entry| format!("-T {} -E {}", entry.target, entry.name));
    Diagnostic::error(USAGE, Span::NONE, format!("HLSL needs a target, such as '{example}'"))
}

fn translate(
    ast: &Ast,
    tokens: &mut Preprocessed,
    profile: Profile,
    options: &Options,
    detail: Detail,
    report: &mut Report,
) -> Option<Shader> {
    let settings = checker_options(options, profile);
    let parsed = report.diagnostics.len();
    let program = hlsl_sema::check(ast, std::mem::take(&mut tokens.interner), &settings, &mut report.diagnostics);
    report.interleave(parsed);
    apply_warning_levels(tokens, options, report);
    if !report.is_ok() {
        return None;
    }
    let settings = generation_options(tokens, profile, options, detail);
    let checked = report.diagnostics.len();
    let mut shader = hlsl_codegen::generate(&program, &settings, &mut report.diagnostics);
    report.interleave(checked);
    apply_settings(&mut shader, options);
    shader_metadata::export_as_clang(&mut shader);
    if cfg!(debug_assertions) && report.is_ok() {
        assert_valid(&shader.module, "codegen");
    }
    Some(shader)
}

/// Records the flags that mean nothing to the language.
fn apply_settings(shader: &mut Shader, options: &Options) {
    let Shader { module, settings, .. } = shader;
    settings.resources_may_alias = options.resources_may_alias;
    settings.validator = options.validator.unwrap_or(settings.validator);
    if let Some(mode) = options.denormals {
        let attr = module.quoted_attr("fp32-denorm-mode", mode);
        module.defined_functions().into_iter().for_each(|func| module.add_attrs(func, AttrSlot::Function, &[attr]));
    }
}

pub fn preprocessor_options(options: &Options, profile: Profile) -> hlsl_syntax::Options<'_> {
    hlsl_syntax::Options {
        language_version: options.language_version(),
        stage: profile.stage.kind(),
        shader_model: (profile.model.major, profile.model.minor),
        enable_16bit_types: options.native_16bit,
        expands_pasted_arguments: options.expands_pasted_arguments,
        defines: &options.defines,
        include_folders: &options.include_folders,
        root_signature_macro: options
            .root_signature_macro
            .as_deref()
            .or(options.is_root_signature_target.then(|| options.entry())),
    }
}

pub fn checker_options(options: &Options, profile: Profile) -> hlsl_sema::Options<'_> {
    hlsl_sema::Options {
        profile,
        entry: options.entry(),
        version: options.language_version(),
        native_16bit: options.native_16bit,
        default_row_major: options.row_major,
        writable_uniforms: options.legacy_semantics,
        exports_by_default: options.external_by_default == Some(true),
        payload_qualifiers: has_payload_qualifiers(options, profile),
    }
}

fn has_payload_qualifiers(options: &Options, profile: Profile) -> bool {
    options.payload_qualifiers.unwrap_or(profile.model.at_least(6, 7))
}

fn generation_options(
    tokens: &Preprocessed,
    profile: Profile,
    options: &Options,
    detail: Detail,
) -> hlsl_codegen::Options {
    let mut flags = ShaderFlags::empty();
    flags.set(ShaderFlags::NATIVE_LOW_PRECISION, options.native_16bit);
    flags.set(ShaderFlags::ALL_RESOURCES_BOUND, options.all_resources_bound);
    flags.set(ShaderFlags::DISABLE_OPTIMIZATIONS, options.unoptimized);
    let root_signature = tokens.root_signature.as_ref();
    hlsl_codegen::Options {
        interface: hlsl_interface::Options {
            profile,
            auto_binding_space: options.auto_binding_space,
            root_signature: root_signature.map(|string| (string.text.clone(), string.span(0, string.text.len()))),
            exports_by_default: options.external_by_default == Some(true),
            exports: options.exports.clone(),
            file_name: tokens
                .files_read
                .first()
                .and_then(|path| path.rsplit(['/', '\\']).next())
                .unwrap_or_default()
                .into(),
            root_signature_version: options.root_signature_version,
            exports_only_shaders: options.exports_only_shaders,
            payload_qualifiers: has_payload_qualifiers(options, profile),
            legacy_semantics: options.legacy_semantics,
            packs_optimized: options.packs_optimized,
            reserves_unused_registers: options.reserves_unused_registers,
        },
        flags,
        ieee_strict: options.ieee_strict,
        debug_info: options.debug_info,
        discards_value_names: detail == Detail::ContainerOnly,
    }
}
