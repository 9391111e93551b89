//! dxc's flags, as one table that the parser and the help text read.

use std::fmt;

use diagnostics::Severity;
use dxil::target::{Profile, Version};

use crate::{Language, Status};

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
    /// `-MF`
    pub dependency_file: Option<String>,
    /// `-Fi`
    pub preprocessed_file: Option<String>,
    /// `-P`
    pub preprocess_only: bool,
    /// `-dumpbin`
    pub dump_binary: bool,
    /// `-x`. Without it, the language is told from the input.
    pub language: Option<Language>,

    pub(crate) profile: Option<Profile>,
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
    pub(crate) native_16bit: bool,
    pub(crate) warnings_are_errors: bool,
    pub(crate) no_warnings: bool,
    /// What `-W` flags make of the warnings with a code, in order. `None` hides them.
    pub(crate) warning_levels: Vec<(String, Option<Severity>)>,
    pub(crate) skip_validation: bool,
    pub(crate) all_resources_bound: bool,
    pub(crate) resources_may_alias: bool,
    pub(crate) strips_root_signature: bool,
    pub(crate) expands_pasted_arguments: bool,
    pub(crate) root_signature_macro: Option<String>,
    pub(crate) auto_binding_space: Option<u32>,
    /// Whether `-default-linkage` is `external`, if it is given.
    pub(crate) external_by_default: Option<bool>,
    pub(crate) exports: Vec<String>,
    pub(crate) exports_only_shaders: bool,
    pub(crate) payload_qualifiers: Option<bool>,
    pub(crate) start_after: Option<String>,
}

/// Flags that cannot be understood or are not supported.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UsageError {
    pub message: String,
    /// [`Status::Usage`], or [`Status::Unsupported`] for a flag that dxc has and we lack.
    pub status: Status,
}

/// A row of [`FLAGS`].
pub struct Flag {
    /// Without the leading `-` or `/`.
    pub name: &'static str,
    /// What its value is called; empty if it takes none.
    pub value: &'static str,
    pub help: &'static str,
    apply: fn(&mut Options, &str) -> Result<(), UsageError>,
}

macro_rules! flags {
    (|$options:ident, $value:ident| $($name:literal $value_name:literal $help:literal => $effect:expr;)*) => {
        &[$(Flag {
            name: $name,
            value: $value_name,
            help: $help,
            apply: |$options, #[allow(unused_variables, reason = "most flags take no value")] $value| {
                $effect;
                Ok(())
            },
        },)*]
    };
}

/// Every flag that has an effect.
pub static FLAGS: &[Flag] = flags! { |o, value|
    "T" "PROFILE" "The target, from ps_6_0 to lib_6_8" => o.set_target(value)?;
    "E" "NAME" "The entry point (main)" => o.entry = Some(value.into());
    "D" "NAME[=VALUE]" "Defines a macro" => o.defines.push(value.into());
    "I" "FOLDER" "Looks for includes in a folder" => o.include_folders.push(value.into());
    "HV" "YEAR" "The version of HLSL: 2016, 2017, 2018 or 2021 (2021)" => o.language_version = Some(language_version(value)?);
    "Od" "" "Runs only the passes that legal DXIL needs" => o.unoptimized = true;
    "O0" "" "The same as -Od" => o.unoptimized = true;
    "O1" "" "Optimises" => o.unoptimized = false;
    "O2" "" "Optimises" => o.unoptimized = false;
    "O3" "" "Optimises (the default)" => o.unoptimized = false;
    "Zpr" "" "Stores matrices by rows" => o.row_major = true;
    "Zpc" "" "Stores matrices by columns (the default)" => o.row_major = false;
    "Gis" "" "Keeps to IEEE arithmetic, with no fast math" => o.ieee_strict = true;
    "WX" "" "Makes warnings errors" => o.warnings_are_errors = true;
    "W" "no-CODE|error=CODE|no-error=CODE" "Hides one kind of warning, or decides whether it is an error" => o.set_warning_level(value);
    "no-warnings" "" "Hides warnings" => o.no_warnings = true;
    "Vd" "" "Skips validation" => o.skip_validation = true;
    "P" "" "Only preprocesses" => o.preprocess_only = true;
    "Fi" "FILE" "Where -P writes (standard output)" => o.preprocessed_file = Some(value.into());
    "Fo" "FILE" "Writes the container" => o.object_file = Some(value.into());
    "Fc" "FILE" "Writes the disassembly" => o.listing_file = Some(value.into());
    "Fh" "FILE" "Writes the container as a C array" => o.header_file = Some(value.into());
    "Vn" "NAME" "The name of that array (g_ and the entry point)" => o.header_variable = Some(value.into());
    "MF" "FILE" "Writes the included files as a Makefile rule" => o.dependency_file = Some(value.into());
    "dumpbin" "" "Disassembles a container" => o.dump_binary = true;
    "enable-16bit-types" "" "Makes half and the minimum precision types 16 bits wide" => o.native_16bit = true;
    "all_resources_bound" "" "Promises that every resource is bound" => o.all_resources_bound = true;
    "res-may-alias" "" "Lets UAVs overlap in memory" => o.resources_may_alias = true;
    "flegacy-macro-expansion" "" "Expands a macro's arguments before ## joins them, as FXC does" => o.expands_pasted_arguments = true;
    "Qstrip_rootsignature" "" "Checks the root signature, and leaves it out of the container" => o.strips_root_signature = true;
    "rootsig-define" "MACRO" "Takes the root signature from a macro" => o.root_signature_macro = Some(value.into());
    "force-rootsig-ver" "rootsig_1_0|rootsig_1_1" "The version of root signatures (rootsig_1_1)" => o.root_signature_version = root_signature_version(value)?;
    "auto-binding-space" "N" "The space for automatic registers; binds a library's too" => o.auto_binding_space = Some(number(value)?);
    "default-linkage" "internal|external" "Whether a library exports its plain functions" => o.external_by_default = Some(is_external(value)?);
    "exports" "NAMES" "The only functions that a library exports" => o.exports.push(value.into());
    "export-shaders-only" "" "Makes a library export nothing but its entries" => o.exports_only_shaders = true;
    "enable-payload-qualifiers" "" "Records who reads and writes ray payloads (from shader model 6.7)" => o.payload_qualifiers = Some(true);
    "disable-payload-qualifiers" "" "Ignores the qualifiers of ray payloads" => o.payload_qualifiers = Some(false);
    "x" "hlsl|ir" "The input's language (told from its name and text)" => o.language = Some(language(value)?);
    "start-after" "STAGE" "Takes the input as that stage's IR, and runs the rest" => o.start_after = Some(value.into());
};

/// dxc's flags that change nothing here. Names are compared with `_` read as `-`.
const INERT_FLAGS: &[&str] = &[
    "nologo",
    "Qstrip-debug",
    "Qstrip-priv",
    "Qstrip-reflect",
    "Qunused-arguments",
    "Ges",
    "MD",
    "Zsb",
    "pack-prefix-stable",
    "enable-unbounded-descriptor-tables",
    "disable-lifetime-markers",
    "fdiagnostics-show-option",
];

/// dxc's flags that we lack and that build scripts pass. Some would otherwise be read as another flag and its value.
const MISSING_FLAGS: &[&str] = &[
    "Zi",
    "Zs",
    "Zss",
    "Qembed-debug",
    "Qsource-in-debug-module",
    "Fd",
    "Fe",
    "Fre",
    "Frs",
    "Fsh",
    "Gec",
    "Gfa",
    "Gfp",
    "spirv",
    "fcgl",
    "ast-dump",
    "Odump",
    "denorm",
    "flegacy-resource-reservation",
    "no-legacy-cbuf-layout",
    "enable-lifetime-markers",
    "ignore-line-directives",
    "setrootsignature",
    "extractrootsignature",
    "verifyrootsignature",
    "encoding",
    "pack-optimized",
    "validator-version",
];

impl Options {
    /// Reads dxc's flags, with `-` or `/`, and with values joined or apart.
    pub fn parse<S: AsRef<str>>(args: &[S]) -> Result<Options, UsageError> {
        Options::parse_all(&mut args.iter().map(AsRef::as_ref))
    }

    fn parse_all(args: &mut dyn Iterator<Item = &str>) -> Result<Options, UsageError> {
        let mut options = Options::default();
        while let Some(arg) = args.next() {
            let Some(text) = flag_text(arg) else {
                options.inputs.push(arg.into());
                continue;
            };
            if INERT_FLAGS.iter().any(|name| same_name(name, text)) {
                continue;
            }
            if MISSING_FLAGS.iter().any(|name| same_name(name, text)) {
                return Err(UsageError::unsupported(format!("dxc's flag '{arg}' is not supported")));
            }
            match find_flag(text) {
                Some((flag, "")) if !flag.value.is_empty() => {
                    let value =
                        args.next().ok_or_else(|| UsageError::new(format!("'{arg}' needs a value: {}", flag.value)))?;
                    (flag.apply)(&mut options, value)?;
                }
                Some((flag, value)) => (flag.apply)(&mut options, value.strip_prefix('=').unwrap_or(value))?,
                None if arg.starts_with('/') && text.contains(['.', '/']) => options.inputs.push(arg.into()),
                None => return Err(UsageError::new(format!("unknown flag '{arg}'"))),
            }
        }
        options.check()?;
        Ok(options)
    }

    /// The name of the entry point.
    pub fn entry(&self) -> &str {
        self.entry.as_deref().unwrap_or("main")
    }

    pub(crate) fn language_version(&self) -> u32 {
        self.language_version.unwrap_or(2021)
    }

    /// Every warning is on from the start, so `-Wall` and a bare code can only undo an earlier `-Wno-`.
    fn set_warning_level(&mut self, text: &str) {
        let (code, level) = match text.split_once('=') {
            None if text == "error" || text == "no-error" => return self.warnings_are_errors = text == "error",
            Some(("error", code)) => (code, Some(Severity::Error)),
            Some(("no-error", code)) => (code, Some(Severity::Warning)),
            _ if let Some(code) = text.strip_prefix("no-") => (code, None),
            _ => return self.warning_levels.retain(|(code, level)| code != text || level.is_some()),
        };
        self.warning_levels.push((code.into(), level));
    }

    /// What becomes of a warning with this code. `None` hides it.
    pub(crate) fn warning_level(&self, code: &str) -> Option<Severity> {
        let usual = if self.warnings_are_errors { Severity::Error } else { Severity::Warning };
        let chosen = self.warning_levels.iter().rfind(|(named, _)| named == code || named == "everything");
        chosen.map_or(Some(usual), |&(_, level)| level).filter(|_| !self.no_warnings)
    }

    fn set_target(&mut self, text: &str) -> Result<(), UsageError> {
        self.is_root_signature_target = text.starts_with("rootsig");
        self.profile = Profile::parse(text);
        match self.profile {
            Some(profile) if profile.exists() => Ok(()),
            None if self.is_root_signature_target => {
                root_signature_version(text).map(|version| self.root_signature_version = version)
            }
            Some(profile) if profile.model < Version::new(6, 0) || profile.model > Version::LATEST_MODEL => {
                let latest = Version::LATEST_MODEL;
                Err(UsageError::unsupported(format!(
                    "'{text}' is not supported: shader models go from 6.0 to {latest}"
                )))
            }
            Some(profile) => Err(UsageError::new(format!(
                "there is no '{text}': the stage starts at shader model {}",
                profile.stage.first_model()
            ))),
            None if text == "lib_6_x" => {
                Err(UsageError::unsupported("libraries for offline linking are not supported"))
            }
            None => Err(UsageError::new(format!("'{text}' is not a target; write one such as cs_6_6 or ps_6_0"))),
        }
    }

    fn check(&self) -> Result<(), UsageError> {
        let is_old =
            self.profile.is_some_and(|profile| !profile.model.at_least(6, 2)) || self.language_version() < 2018;
        if self.native_16bit && is_old {
            return Err(UsageError::new("'-enable-16bit-types' needs shader model 6.2 and HLSL 2018, or later"));
        }
        Ok(())
    }
}

/// Splits a line of flags at white space. Quotes keep a value whole, and are dropped.
pub fn split_flags(line: &str) -> Vec<String> {
    let (mut args, mut current, mut quote) = (Vec::new(), None::<String>, None);
    for c in line.chars() {
        match (c, quote) {
            ('"' | '\'', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            (_, None) if c.is_whitespace() => args.extend(current.take()),
            _ => current.get_or_insert_default().push(c),
        }
    }
    args.extend(current);
    args
}

/// What follows the `-` or `/` of a flag. A path from the root is no flag, unless it can only be `/I` or `/F..` joined
/// to another.
fn flag_text(arg: &str) -> Option<&str> {
    let text =
        arg.strip_prefix("--").or(arg.strip_prefix('-')).or(arg.strip_prefix('/')).filter(|text| !text.is_empty())?;
    let is_path = arg.starts_with('/') && [".hlsl", ".ll", ".fx"].iter().any(|ending| text.ends_with(ending));
    (!is_path).then_some(text)
}

/// The flag with the longest name that fits, and the value that is joined to it.
fn find_flag(text: &str) -> Option<(&'static Flag, &str)> {
    let fits = |flag: &'static Flag| {
        let (name, rest) = text.split_at_checked(flag.name.len())?;
        (same_name(name, flag.name) && (rest.is_empty() || !flag.value.is_empty())).then_some((flag, rest))
    };
    FLAGS.iter().filter_map(fits).max_by_key(|(flag, _)| flag.name.len())
}

fn same_name(a: &str, b: &str) -> bool {
    a.split(['-', '_']).eq(b.split(['-', '_']))
}

fn number(text: &str) -> Result<u32, UsageError> {
    text.parse().map_err(|_| UsageError::new(format!("'{text}' is not a number")))
}

fn language_version(text: &str) -> Result<u32, UsageError> {
    match text {
        "2016" | "2017" | "2018" | "2021" => number(text),
        "2015" | "202x" => Err(UsageError::unsupported(format!("HLSL {text} is not supported"))),
        _ => Err(UsageError::new(format!("'{text}' is not a version of HLSL; use 2016, 2017, 2018 or 2021"))),
    }
}

fn root_signature_version(text: &str) -> Result<root_signature::Version, UsageError> {
    match text {
        "rootsig_1_0" => Ok(root_signature::Version::V1_0),
        "rootsig_1_1" => Ok(root_signature::Version::V1_1),
        _ => {
            Err(UsageError::new(format!("a root signature's version is 'rootsig_1_0' or 'rootsig_1_1', not '{text}'")))
        }
    }
}

fn is_external(text: &str) -> Result<bool, UsageError> {
    match text {
        "external" | "internal" => Ok(text == "external"),
        _ => Err(UsageError::new(format!("the default linkage is 'internal' or 'external', not '{text}'"))),
    }
}

fn language(text: &str) -> Result<Language, UsageError> {
    match text {
        "hlsl" => Ok(Language::Hlsl),
        "ir" => Ok(Language::Ir),
        _ => Err(UsageError::new(format!("the language is 'hlsl' or 'ir', not '{text}'"))),
    }
}

impl UsageError {
    pub fn new(message: impl Into<String>) -> UsageError {
        UsageError { message: message.into(), status: Status::Usage }
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> UsageError {
        UsageError { message: message.into(), status: Status::Unsupported }
    }
}

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for UsageError {}
