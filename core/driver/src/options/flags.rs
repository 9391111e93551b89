//! dxc's flags that have an effect, as a table that the parser and the help text read.

use diagnostics::Severity;
use dxil::target::{Profile, Version};

use crate::pass_list::{self, Variant};
use crate::{Language, Options, TextEncoding, UsageError};

/// A row of [`FLAGS`].
pub struct Flag {
    /// Without the leading `-` or `/`.
    pub name: &'static str,
    /// What its value is called; empty if it takes none.
    pub value: &'static str,
    pub help: &'static str,
    pub(super) apply: fn(&mut Options, &str) -> Result<(), UsageError>,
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
    "HV" "YEAR" "The version of HLSL: 2016, 2017, 2018, 2021 or 202x (2021)" => o.language_version = Some(language_version(value)?);
    "Od" "" "Runs only the passes that legal DXIL needs" => o.unoptimized = true;
    "O0" "" "The same as -Od" => o.unoptimized = true;
    "O1" "" "Optimises" => o.unoptimized = false;
    "O2" "" "Optimises" => o.unoptimized = false;
    "O3" "" "Optimises (the default)" => o.unoptimized = false;
    "Zpr" "" "Stores matrices by rows" => o.row_major = true;
    "Zpc" "" "Stores matrices by columns (the default)" => o.row_major = false;
    "Gis" "" "Keeps to IEEE arithmetic, with no fast math" => o.ieee_strict = true;
    "denorm" "any|preserve|ftz" "What 32-bit arithmetic does with denormals, from shader model 6.2" => o.denormals = Some(denormal_mode(value)?);
    "Gec" "" "Takes HLSL 2016, with COLOR, DEPTH, POSITION and VPOS as in Direct3D 9" => o.legacy_semantics = true;
    "WX" "" "Makes warnings errors" => o.warnings_are_errors = true;
    "W" "no-GROUP|error=GROUP|no-error=GROUP" "Hides a group of warnings, or decides whether they are errors" => o.set_warning_level(value);
    "no-warnings" "" "Hides warnings" => o.no_warnings = true;
    "Qunused-arguments" "" "Ignores unknown flags, and hides the warnings about those that have no effect" => o.warning_levels.push((super::UNUSED_FLAG.into(), None));
    "validator-version" "1.N" "Writes for an older validator (1.8)" => o.validator = Some(validator_version(value)?);
    "Vd" "" "Skips validation" => o.skip_validation = true;
    "P" "" "Only preprocesses" => o.preprocess_only = true;
    "Po" "" "The same, to the file that follows or else to one named after the input and ending in .i" => o.preprocesses_to_file = true;
    "Fi" "FILE" "Where -P writes (standard output)" => o.preprocessed_file = Some(value.into());
    "Fo" "FILE" "Writes the container" => o.object_file = Some(value.into());
    "Fc" "FILE" "Writes the disassembly" => o.listing_file = Some(value.into());
    "Fh" "FILE" "Writes the container as a C array" => o.header_file = Some(value.into());
    "Vn" "NAME" "The name of that array (g_ and the entry point)" => o.header_variable = Some(c_identifier(value)?);
    "MF" "FILE" "Writes the included files as a Makefile rule" => o.dependency_file = Some(value.into());
    "MD" "" "The same, to a file named after the input and ending in .d" => o.writes_dependencies = true;
    "M" "" "Only lists the included files, as a Makefile rule" => o.dependencies_only = true;
    "H" "" "Prints each included file" => o.shows_includes = true;
    "Vi" "" "The same as -H" => o.shows_includes = true;
    "Frs" "FILE" "Writes the root signature, as a container" => o.root_signature_file = Some(value.into());
    "Fre" "FILE" "Writes the reflection data" => o.reflection_file = Some(value.into());
    "Fsh" "FILE" "Writes the shader's hash" => o.hash_file = Some(value.into());
    "encoding" "utf8|utf16|utf32|wide" "The encoding of text outputs, and of sources without a byte-order mark (utf8)" => o.encoding = encoding(value)?;
    "ferror-limit" "N" "Shows at most N errors; 0 shows all" => o.error_limit = number(value)? as usize;
    "Fe" "FILE" "Writes the errors and warnings (standard error)" => o.messages_file = Some(value.into());
    "dumpbin" "" "Takes a container as it is: disassembles it, or edits its parts" => o.dump_binary = true;
    "enable-16bit-types" "" "Makes half and the minimum precision types 16 bits wide" => o.native_16bit = true;
    "all_resources_bound" "" "Promises that every resource is bound" => o.all_resources_bound = true;
    "res-may-alias" "" "Lets UAVs overlap in memory" => o.resources_may_alias = true;
    "flegacy-macro-expansion" "" "Expands a macro's arguments before ## joins them, as FXC does" => o.expands_pasted_arguments = true;
    "Qstrip_rootsignature" "" "Checks the root signature, and leaves it out of the container" => o.strips_root_signature = true;
    "Zi" "" "Makes debug information, with the sources" => o.debug_info = true;
    "Zs" "" "Makes a small PDB, with only the sources and the flags" => o.source_only_debug_info = true;
    "Zss" "" "Makes the shader's hash depend on its sources" => o.hashes_sources = true;
    "Zsb" "" "Makes the shader's hash depend on its code alone (the default)" => o.hashes_sources = false;
    "Fd" "FILE" "Writes the PDB; in a FOLDER/, under a name made from the hash" => o.pdb_file = Some(value.into());
    "Qembed_debug" "" "Keeps the debug information in the container although there is a PDB" => o.embeds_debug_info = true;
    "Qstrip_debug" "" "Leaves the debug information out of the container" => o.strips_debug_info = true;
    "Qstrip_reflect" "" "Leaves the reflection data out of the container" => o.strips_reflection = true;
    "Qkeep_reflect_in_dxil" "" "Keeps names and layouts in the program too" => o.keeps_reflection = true;
    "Qstrip_priv" "" "Leaves the private data out of the container" => o.strips_private_data = true;
    "setprivate" "FILE" "Adds a file to the container as private data" => o.private_data_to_set = Some(value.into());
    "getprivate" "FILE" "Writes the container's private data" => o.private_data_file = Some(value.into());
    "setrootsignature" "FILE" "Attaches the root signature of another container, if the shader fits it" => o.root_signature_to_set = Some(value.into());
    "verifyrootsignature" "FILE" "Checks that the shader fits the root signature of another container" => o.root_signature_to_verify = Some(value.into());
    "extractrootsignature" "" "Makes -Fo write only the root signature" => o.extracts_root_signature = true;
    "rootsig-define" "MACRO" "Takes the root signature from a macro" => o.root_signature_macro = Some(value.into());
    "force-rootsig-ver" "rootsig_1_0|rootsig_1_1" "The version of root signatures (rootsig_1_1)" => o.root_signature_version = root_signature_version(value)?;
    "pack-optimized" "" "Packs signatures tightly, which needs the same signature in both stages" => o.packs_optimized = true;
    "pack-prefix-stable" "" "Packs signatures so that later elements never move earlier ones (the default)" => o.packs_optimized = false;
    "auto-binding-space" "N" "The space for automatic registers; binds a library's too" => o.auto_binding_space = Some(number(value)?);
    "flegacy-resource-reservation" "" "Keeps the registers of unused resources from being given to others" => o.reserves_unused_registers = true;
    "default-linkage" "internal|external" "Whether a library exports its plain functions" => o.external_by_default = Some(is_external(value)?);
    "exports" "NAMES" "The only functions that a library exports" => o.exports.push(value.into());
    "export-shaders-only" "" "Makes a library export nothing but its entries" => o.exports_only_shaders = true;
    "enable-payload-qualifiers" "" "Records who reads and writes ray payloads (from shader model 6.7)" => o.payload_qualifiers = Some(true);
    "disable-payload-qualifiers" "" "Ignores the qualifiers of ray payloads" => o.payload_qualifiers = Some(false);
    "print-before" "PASS" "Prints the IR before a pass" => o.print_before.push(value.into());
    "print-after" "PASS" "Prints the IR after a pass" => o.print_after.push(value.into());
    "print-before-all" "" "Prints the IR before each pass" => o.print_before.push("*".into());
    "print-after-all" "" "Prints the IR after each pass" => o.print_after.push("*".into());
    "ftime-report" "" "Prints the time that each pass takes" => o.time_report = true;
    "ftime-trace" "" "Prints those times in Chrome's Trace Event format" => o.time_trace_file = Some("-".into());
    "ftime-trace=" "FILE" "Writes them to a file" => o.time_trace_file = Some(value.into());
    "x" "hlsl|ir" "The input's language (told from its name and text)" => o.language = Some(language(value)?);
    "start-after" "STAGE" "Takes the input as that stage's IR, and runs the rest" => o.start_after = Some(value.into());
    "passes" "A,B,..." "Runs these passes and printers in place of the pipeline" => pass_list::parse(value, o.passes.get_or_insert_default())?;
    "as-in-llvm" "" "Gives the passes in -passes the quirks that they have in opt" => o.pass_variant = Variant::Llvm;
    "mtriple" "TRIPLE" "Takes the place of the target triple of IR" => o.triple = Some(value.into());
    "part" "NAME" "Reads only the IR after the line ';--- NAME', as split-file does" => o.part = Some(value.into());
};

impl Options {
    /// Every warning is on from the start, so `-Wall` and a bare code can only undo an earlier `-Wno-`.
    fn set_warning_level(&mut self, text: &str) {
        let (code, level) = match text.split_once('=') {
            None if text == "error" || text == "no-error" => return self.warnings_are_errors = text == "error",
            Some(("error", code)) => (code, Some(Severity::Error)),
            Some(("no-error", code)) => (code, Some(Severity::Warning)),
            _ if let Some(code) = text.strip_prefix("no-") => (code, None),
            _ => return self.warning_levels.retain(|(group, level)| group != text || level.is_some()),
        };
        self.warning_levels.push((code.into(), level));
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
}

fn number(text: &str) -> Result<u32, UsageError> {
    text.parse().map_err(|_| UsageError::new(format!("'{text}' is not a number")))
}

/// A name that C and C++ both take for a variable.
fn c_identifier(text: &str) -> Result<String, UsageError> {
    const KEYWORDS: &str = "\
        alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class \
        co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype \
        default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline \
        int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register \
        reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch \
        template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using \
        virtual void volatile wchar_t while xor xor_eq _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic \
        _Imaginary _Noreturn _Pragma _Static_assert _Thread_local";
    let is_identifier =
        text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_identifier || KEYWORDS.split(' ').any(|keyword| keyword == text) {
        return Err(UsageError::new(format!("'{text}' cannot name a variable in C and C++, so '-Vn' cannot take it")));
    }
    Ok(text.into())
}

fn language_version(text: &str) -> Result<u32, UsageError> {
    match text {
        "2016" | "2017" | "2018" | "2021" => number(text),
        // DXC's number for it, which is the value of `__HLSL_VERSION`.
        "202x" => Ok(2029),
        "2015" => Err(UsageError::unsupported(format!("HLSL {text} is not supported"))),
        _ => Err(UsageError::new(format!("'{text}' is not a version of HLSL; use 2016, 2017, 2018, 2021 or 202x"))),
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

fn encoding(text: &str) -> Result<TextEncoding, UsageError> {
    match &*text.to_ascii_lowercase() {
        "utf8" => Ok(TextEncoding::Utf8),
        "utf16" => Ok(TextEncoding::Utf16),
        "utf32" => Ok(TextEncoding::Utf32),
        "wide" => Ok(if cfg!(windows) { TextEncoding::Utf16 } else { TextEncoding::Utf32 }),
        _ => Err(UsageError::new(format!("the encoding is 'utf8', 'utf16', 'utf32' or 'wide', not '{text}'"))),
    }
}

fn denormal_mode(text: &str) -> Result<&'static str, UsageError> {
    let known = ["any", "preserve", "ftz"].into_iter().find(|mode| mode.eq_ignore_ascii_case(text));
    known.ok_or_else(|| UsageError::new(format!("denormals are 'any', 'preserve' or 'ftz', not '{text}'")))
}

fn validator_version(text: &str) -> Result<Version, UsageError> {
    match text.split_once('.') {
        Some((major, minor)) => Ok(Version::new(number(major)?, number(minor)?)),
        None => Err(UsageError::new(format!("'{text}' is not a validator's version; write one such as 1.7"))),
    }
}
