//! HLSL to its first module: preprocess, parse, check and generate.

use diagnostics::{Diagnostic, Severity, Span};
use dxil::flags::ShaderFlags;
use dxil::target::{Profile, ShaderStage, Version};
use hlsl_sema::hir::Program;
use hlsl_syntax::Preprocessed;
use ir::AttrSlot;
use shader::Shader;

use crate::encoding::EncodedFiles;
use crate::json::EntrySuggestion;
use crate::preamble::{LaterPhases, PreambleCache, Settings};
use crate::report::USAGE;
use crate::steps::{Detail, Start, assert_valid};
use crate::{Files, Input, Options, Report, suggest};

/// The flags, as the preprocessor and the checker take them.
pub fn settings(options: &Options) -> Settings<'_> {
    let profile = options.profile.unwrap_or(Profile { stage: ShaderStage::Library, model: Version::LATEST_MODEL });
    Settings {
        syntax: hlsl_syntax::Options {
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
            is_for_editor: false,
        },
        sema: hlsl_sema::Options {
            profile,
            entry: options.entry(),
            version: options.language_version(),
            native_16bit: options.native_16bit,
            default_row_major: options.row_major,
            writable_uniforms: options.legacy_semantics,
            exports_by_default: options.external_by_default == Some(true),
            payload_qualifiers: has_payload_qualifiers(options, profile),
            is_for_editor: false,
        },
    }
}

pub(crate) fn generate(
    input: Input<'_>,
    options: &Options,
    files: &mut dyn Files,
    cache: &mut PreambleCache,
    detail: Detail,
    report: &mut Report,
) -> Start {
    let input = Input { bytes: &options.encoding.to_utf8(input.bytes), ..input };
    if input.load(report).is_none() {
        return Start::default();
    }
    let files = &mut EncodedFiles(files, options.encoding);
    let (mut tokens, phases) = cache.preprocess(&settings(options), files, report);
    let start = from_tokens(&mut tokens, phases, options, detail, report);
    let is_shown = options.preprocess_only || detail == Detail::EveryStage;
    Start { preprocessed: is_shown.then_some(tokens), ..start }
}

fn from_tokens(
    tokens: &mut Preprocessed,
    mut phases: LaterPhases,
    options: &Options,
    detail: Detail,
    report: &mut Report,
) -> Start {
    let settings = settings(options);
    let mut start = Start::default();
    let was_stopped = tokens.tokens.len() == 1 && !report.is_ok();
    if was_stopped {
        hlsl_syntax::explain_foreign_source(&report.sources, &mut report.diagnostics);
    }
    if options.preprocess_only || was_stopped {
        apply_warning_levels(tokens, options, report);
        return start;
    }
    if let Some(name) = settings.syntax.root_signature_macro.filter(|_| tokens.root_signature.is_none()) {
        report.diagnostics.push(missing_root_signature(name, options));
    }
    if options.is_root_signature_target {
        start.container = root_signature_alone(tokens, options, report);
        apply_warning_levels(tokens, options, report);
        return start;
    }
    let ast = phases.parse(tokens, report);
    let lacks_target = options.profile.is_none();
    if lacks_target || detail == Detail::EveryStage {
        let model = options.profile.map(|profile| profile.model);
        start.entries = suggest::entries(&ast, &tokens.interner, options.entry(), model);
    }
    if !lacks_target {
        let program = phases.check(&ast, tokens, &settings, report);
        drop(ast);
        apply_warning_levels(tokens, options, report);
        if detail == Detail::EveryStage {
            start.deferred = take_printf_errors(report);
        }
        start.shader = report.is_ok().then(|| translate(&program, tokens, options, detail, report));
        tokens.interner = program.names;
    } else if report.is_ok() {
        report.diagnostics.push(missing_target(&start.entries));
    }
    apply_warning_levels(tokens, options, report);
    if !report.is_ok() {
        hlsl_syntax::explain_foreign_source(&report.sources, &mut report.diagnostics);
        start.shader = None;
    }
    start
}

/// A shader with `printf` can be run, so a trace takes it through the passes if it has no other error.
fn take_printf_errors(report: &mut Report) -> Vec<Diagnostic> {
    let is_printf = |diagnostic: &Diagnostic| diagnostic.code == hlsl_sema::PRINTF_ERROR;
    if report.is_ok() || !report.diagnostics.iter().all(|it| is_printf(it) || !it.is_error()) {
        return Vec::new();
    }
    let (errors, warnings): (Vec<_>, Vec<_>) =
        std::mem::take(&mut report.diagnostics).into_vec().into_iter().partition(is_printf);
    report.diagnostics.extend(warnings);
    errors
}

fn apply_warning_levels(tokens: &Preprocessed, options: &Options, report: &mut Report) {
    let level = |code: &str| options.front_end_warning_level(code);
    report.pragmas = tokens.diagnostic_pragmas();
    report.pragmas.apply(&report.sources, &level, &mut report.diagnostics);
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
    program: &Program,
    tokens: &Preprocessed,
    options: &Options,
    detail: Detail,
    report: &mut Report,
) -> Shader {
    let settings = generation_options(tokens, settings(options).sema.profile, options, detail);
    let checked = report.diagnostics.len();
    let mut shader = hlsl_codegen::generate(program, &settings, &mut report.diagnostics);
    report.interleave(checked);
    apply_settings(&mut shader, options);
    shader_metadata::export_as_clang(&mut shader);
    if cfg!(debug_assertions) && report.is_ok() {
        assert_valid(&shader.module, "codegen");
    }
    shader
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
        stepping: options.stepping,
        leaks_loop_variables: options.language_version() < 2021,
        keeps_scopes: detail == Detail::EveryStage,
        discards_value_names: detail == Detail::ContainerOnly,
    }
}
