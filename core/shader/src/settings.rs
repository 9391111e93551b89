//! How a shader is compiled: its target, its validator and its options.

use dxil::flags::ShaderFlags;
use dxil::target::{Target, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub target: Target,
    /// Where none is named, 0.0 until the metadata is translated, and then 1.0 as the validator assumes.
    pub validator: Version,
    pub names_validator: bool,
    /// The shader flags that come from options and not from code, which are among [`Settings::OPTIONS`].
    pub options: ShaderFlags,
    pub resources_may_alias: bool,
    /// `-Qkeep_reflect_in_dxil`
    pub keeps_reflection: bool,
}

impl Settings {
    pub const OPTIONS: ShaderFlags = ShaderFlags::NATIVE_LOW_PRECISION
        .union(ShaderFlags::ALL_RESOURCES_BOUND)
        .union(ShaderFlags::DISABLE_OPTIMIZATIONS);

    /// The defaults for a target.
    pub fn new(target: Target) -> Settings {
        Settings {
            target,
            validator: Version::VALIDATOR,
            names_validator: true,
            options: ShaderFlags::empty(),
            resources_may_alias: false,
            keeps_reflection: false,
        }
    }

    /// Takes on what the flags of a translated shader imply.
    pub fn adopt_flags(&mut self, flags: ShaderFlags) {
        if !self.names_validator {
            self.validator = Version::new(1, 0);
        }
        self.options |= flags & Settings::OPTIONS;
        self.resources_may_alias |= !flags.contains(ShaderFlags::RES_MAY_NOT_ALIAS);
    }

    /// The validator whose container layout is written. Version 0.0 asks for no validation, and gets the newest.
    pub fn container_version(&self) -> Version {
        if self.validator == Version::default() { Version::VALIDATOR } else { self.validator }
    }

    /// Whether `half` and `i16` are 16 bits wide, as opposed to minimum-precision types held in 32.
    pub fn has_native_16_bit_types(&self) -> bool {
        self.options.contains(ShaderFlags::NATIVE_LOW_PRECISION)
    }
}
