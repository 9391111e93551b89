//! What the flags ask of a compile.

mod flags;
mod inert;
mod parse;

use diagnostics::{Diagnostic, Severity, Span, warnings};
use dxil::target::{Profile, Version};
pub use flags::{FLAGS, Flag};
pub(crate) use parse::flag_pairs;
pub use parse::split_flags;

use crate::{Language, TextEncoding, UsageError};

/// The code of the warning about a flag that has no effect. It is Clang's.
const UNUSED_FLAG: &str = "unused-command-line-argument";

/// How to compile. Make one with [`Options::parse`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The arguments that are not flags.
    pub inputs: Vec<String>,
    /// `-Fo`
    pub object_file: Option<String>,
    /// `-Fc`
    pub listing_file: Option<String>,
    /// `-Fh`
    pub header_file: Option<String>,
    /// `-Vn`
    pub header_variable: Option<String>,
    /// `-MF`, or the file that `-MD` implies
    pub dependency_file: Option<String>,
    /// `-Fd`
    pub pdb_file: Option<String>,
    /// `-Fe`
    pub messages_file: Option<String>,
    /// `-Fi`
    pub preprocessed_file: Option<String>,
    /// `-Frs`
    pub root_signature_file: Option<String>,
    /// `-Fre`
    pub reflection_file: Option<String>,
    /// `-Fsh`
    pub hash_file: Option<String>,
    /// `-getprivate`
    pub private_data_file: Option<String>,
    /// `-ftime-trace`
    pub time_trace_file: Option<String>,
    /// `-ftime-report`
    pub time_report: bool,
    /// `-print-before`. `*` stands for every pass.
    pub print_before: Vec<String>,
    /// `-print-after`. `*` stands for every pass.
    pub print_after: Vec<String>,
    /// `-H`
    pub shows_includes: bool,
    /// `-M`, which implies `preprocess_only`
    pub dependencies_only: bool,
    /// `-encoding`
    pub encoding: TextEncoding,
    /// `-verifyrootsignature`
    pub root_signature_to_verify: Option<String>,
    /// `-P`
    pub preprocess_only: bool,
    /// `-dumpbin`
    pub dump_binary: bool,
    /// `-x`. Without it, the language is told from the input.
    pub language: Option<Language>,

    #[doc(hidden)]
    pub profile: Option<Profile>,
    /// Whether `-T` is `rootsig_1_x`: the output is the root signature in the macro that `-E` names.
    pub(crate) is_root_signature_target: bool,
    pub(crate) root_signature_version: root_signature::Version,
    pub(crate) entry: Option<String>,
    pub(crate) defines: Vec<String>,
    pub(crate) include_folders: Vec<String>,
    pub(crate) language_version: Option<u32>,
    pub(crate) unoptimized: bool,
    pub(crate) row_major: bool,
    pub(crate) ieee_strict: bool,
    /// The value of `"fp32-denorm-mode"`.
    pub(crate) denormals: Option<&'static str>,
    pub(crate) legacy_semantics: bool,
    pub(crate) native_16bit: bool,
    pub(crate) warnings_are_errors: bool,
    pub(crate) no_warnings: bool,
    /// What `-W` flags make of the warnings with a code, in order. `None` hides them.
    pub(crate) warning_levels: Vec<(String, Option<Severity>)>,
    /// What to say of each flag that has no effect.
    pub(crate) unused_flags: Vec<String>,
    pub(crate) writes_dependencies: bool,
    pub(crate) skip_validation: bool,
    pub(crate) validator: Option<Version>,
    pub(crate) all_resources_bound: bool,
    pub(crate) resources_may_alias: bool,
    pub(crate) strips_root_signature: bool,
    /// All that was parsed, except the inputs.
    pub(crate) arguments: Vec<String>,
    pub(crate) debug_info: bool,
    pub(crate) stepping: crate::Stepping,
    pub(crate) source_only_debug_info: bool,
    pub(crate) embeds_debug_info: bool,
    pub(crate) hashes_sources: bool,
    pub(crate) strips_debug_info: bool,
    pub(crate) strips_reflection: bool,
    pub(crate) keeps_reflection: bool,
    pub(crate) strips_private_data: bool,
    pub(crate) private_data_to_set: Option<String>,
    pub(crate) root_signature_to_set: Option<String>,
    pub(crate) extracts_root_signature: bool,
    pub(crate) preprocesses_to_file: bool,
    pub(crate) packs_optimized: bool,
    pub(crate) reserves_unused_registers: bool,
    /// 0 for no limit.
    pub(crate) error_limit: usize,
    pub(crate) expands_pasted_arguments: bool,
    pub(crate) root_signature_macro: Option<String>,
    pub(crate) auto_binding_space: Option<u32>,
    /// Whether `-default-linkage` is `external`, if it is given.
    pub(crate) external_by_default: Option<bool>,
    pub(crate) exports: Vec<String>,
    pub(crate) exports_only_shaders: bool,
    pub(crate) payload_qualifiers: Option<bool>,
    pub(crate) start_after: Option<String>,
    /// `-passes`, which takes the place of the pipeline.
    pub(crate) passes: Option<Vec<&'static str>>,
    pub(crate) pass_variant: crate::pass_list::Variant,
    pub(crate) triple: Option<String>,
    #[doc(hidden)]
    pub part: Option<String>,
}

impl Options {
    /// The name of the entry point.
    pub fn entry(&self) -> &str {
        self.entry.as_deref().unwrap_or("main")
    }

    /// The same flags, for another entry point of the file.
    #[doc(hidden)]
    pub fn for_entry(&self, name: &str, profile: Profile) -> Options {
        Options { profile: Some(profile), entry: Some(name.into()), ..self.clone() }
    }

    /// For compiling sources again that have been read and decoded, only to run them.
    #[doc(hidden)]
    pub fn for_running(&self, stepping: crate::Stepping) -> Options {
        let debug_info = stepping != crate::Stepping::Off;
        Options { stepping, debug_info, encoding: TextEncoding::default(), warnings_are_errors: false, ..self.clone() }
    }

    pub(crate) fn language_version(&self) -> u32 {
        self.language_version.unwrap_or(if self.legacy_semantics { 2016 } else { 2021 })
    }

    /// A warning for each flag that has no effect.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.unused_flags.iter().map(|message| Diagnostic::warning(UNUSED_FLAG, Span::NONE, message))
    }

    /// Like [`Options::warning_level`] for a warning of the front end, where some are errors by default.
    pub(crate) fn front_end_warning_level(&self, code: &str) -> Option<Severity> {
        let is_named = self.warning_levels.iter().any(|(named, _)| warnings::is_in_group(code, named));
        if warnings::is_error_by_default(code) && !is_named { Some(Severity::Error) } else { self.warning_level(code) }
    }

    /// What to say of `-Zi` when nothing tells of the input's source.
    pub(crate) fn debug_info_warning(&self) -> Option<Diagnostic> {
        let message =
            "'-Zi' has no effect, and no PDB is made: only HLSL, and IR from Clang's '-g', get debug information";
        self.debug_info.then(|| Diagnostic::warning(UNUSED_FLAG, Span::NONE, message))
    }

    /// What becomes of a warning with this code. `None` hides it.
    pub(crate) fn warning_level(&self, code: &str) -> Option<Severity> {
        // Builds that pass `-WX` mean it for faults in their shaders.
        let is_error = self.warnings_are_errors && code != UNUSED_FLAG && !warnings::is_exempt_from_wx(code);
        let usual = if is_error { Severity::Error } else { Severity::Warning };
        let chosen = self.warning_levels.iter().rfind(|(named, _)| warnings::is_in_group(code, named));
        chosen.map_or(Some(usual), |&(_, level)| level).filter(|_| !self.no_warnings)
    }

    /// Applies the defaults and the checks that depend on several flags.
    fn complete(&mut self) -> Result<(), UsageError> {
        let has_debug_info = self.debug_info || self.source_only_debug_info;
        let idle = [
            (self.pdb_file.take_if(|_| !has_debug_info).is_some(), "'-Fd' has no effect without '-Zi' or '-Zs'"),
            (self.hashes_sources && !has_debug_info, "'-Zss' has no effect without '-Zi' or '-Zs'"),
            (self.embeds_debug_info && !self.debug_info, "'-Qembed_debug' has no effect without '-Zi'"),
        ];
        self.unused_flags.extend(idle.into_iter().filter(|row| row.0).map(|row| row.1.into()));
        let input = self.inputs.first().map_or("", String::as_str);
        let stem = input.rsplit_once('.').filter(|(_, ending)| !ending.contains(['/', '\\'])).map_or(input, |it| it.0);
        if self.writes_dependencies {
            self.dependency_file.get_or_insert(format!("{stem}.d"));
        }
        if self.dependencies_only {
            self.dependency_file.get_or_insert("-".into());
        }
        if self.preprocesses_to_file {
            self.preprocessed_file.get_or_insert(format!("{stem}.i"));
        }
        self.preprocess_only |= self.dependencies_only || self.preprocesses_to_file;
        let model = self.profile.map_or(Version::new(6, 2), |profile| profile.model);
        let problem = match self.validator {
            _ if self.native_16bit && (!model.at_least(6, 2) || self.language_version() < 2018) => {
                "'-enable-16bit-types' needs shader model 6.2 and HLSL 2018, or later"
            }
            _ if self.extracts_root_signature && self.object_file.is_none() => "'-extractrootsignature' needs '-Fo'",
            _ if self.strips_private_data && self.private_data_to_set.is_some() => {
                "'-Qstrip_priv' and '-setprivate' contradict each other"
            }
            _ if self.dump_binary && self.preprocess_only => "'-dumpbin' takes a container, which has no source",
            _ if self.denormals.is_some() && !model.at_least(6, 2) => "'-denorm' needs shader model 6.2 or later",
            _ if self.legacy_semantics && self.language_version() > 2016 => "'-Gec' needs HLSL 2016",
            Some(version) if version.major != 1 || version > Version::VALIDATOR => {
                let message = format!("'-validator-version' is supported from 1.0 to {}", Version::VALIDATOR);
                return Err(UsageError::unsupported(message));
            }
            Some(version) if self.profile.is_some() && version.minor < model.minor => {
                "'-validator-version' is too old for the target: shader model 6.N needs validator 1.N or later"
            }
            _ => return Ok(()),
        };
        Err(UsageError::new(problem))
    }
}
