//! The flags that decide what an application sees.

use diagnostics::Span;
use dxil::target::Profile;

#[derive(Clone, Debug)]
pub struct Options {
    pub profile: Profile,
    /// `-auto-binding-space`.
    pub auto_binding_space: Option<u32>,
    /// The text of the macro that `-rootsig-define` names, and where that is defined.
    pub root_signature: Option<(String, Span)>,
    pub root_signature_version: root_signature::Version,
    /// `-default-linkage external`: a library exports every function that is not `static`.
    pub exports_by_default: bool,
    /// `-export-shaders-only`.
    pub exports_only_shaders: bool,
    /// Each `-exports`, in the form `name[[,name...]=function][;...]`.
    pub exports: Vec<String>,
    /// The main file's name, after which a library's constructor is named.
    pub file_name: String,
    /// Whether the `read` and `write` qualifiers of ray payloads are in force.
    pub payload_qualifiers: bool,
    /// `-Gec`: the names that Direct3D 9 had for system values keep their meaning.
    pub legacy_semantics: bool,
    /// `-pack-optimized`
    pub packs_optimized: bool,
    /// `-flegacy-resource-reservation`
    pub reserves_unused_registers: bool,
}

impl Options {
    /// With no flag but the target.
    pub fn new(profile: Profile) -> Options {
        Options {
            profile,
            auto_binding_space: None,
            root_signature: None,
            root_signature_version: root_signature::Version::default(),
            exports_by_default: false,
            exports_only_shaders: false,
            exports: Vec::new(),
            file_name: String::new(),
            payload_qualifiers: false,
            legacy_semantics: false,
            packs_optimized: false,
            reserves_unused_registers: false,
        }
    }
}
