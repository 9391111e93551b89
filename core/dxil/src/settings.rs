//! What a module says of how it is compiled.

use ir::Module;

use crate::flags::ShaderFlags;
use crate::metadata::layout::{self, entry_tag};
use crate::target::{Target, Version};

/// The module flags that stand for a shader flag.
const OPTIONS: [(&str, ShaderFlags); 3] = [
    ("dx.nativelowprec", ShaderFlags::NATIVE_LOW_PRECISION),
    ("dx.allresourcesbound", ShaderFlags::ALL_RESOURCES_BOUND),
    ("dx.disable_optimizations", ShaderFlags::DISABLE_OPTIMIZATIONS),
];

const MAY_ALIAS: &str = "dx.resmayalias";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub target: Target,
    /// For a module that names none, 0.0 until its metadata is translated, and then 1.0 as the validator assumes.
    pub validator: Version,
    /// The shader flags that come from options and not from code.
    pub options: ShaderFlags,
    pub resources_may_alias: bool,
}

impl Settings {
    /// Works at any stage: from the triple and the module flags, and from `dx.*` metadata where those are gone.
    pub fn of(module: &Module) -> Settings {
        let named = Target::parse(&module.triple);
        let target = if named.stage.is_some() { named } else { Target::read(module).unwrap_or(named) };
        let number = |position| {
            let node = *module.named_metadata(layout::VALIDATOR_VERSION.name)?.first()?;
            Some(module.md_as_int(module.md_operand(node, position)?)? as u32)
        };
        let declared = declared_flags(module);
        let is_set = |name| module_flag(module, name).is_some_and(|value| value != 0);
        let is_chosen = |&&(name, flag): &&(_, _)| is_set(name) || declared.is_some_and(|flags| flags.contains(flag));
        Settings {
            target,
            validator: Version::new(number(0).unwrap_or(declared.is_some().into()), number(1).unwrap_or(0)),
            options: OPTIONS.iter().filter(is_chosen).map(|option| option.1).collect(),
            resources_may_alias: is_set(MAY_ALIAS)
                || declared.is_some_and(|flags| !flags.contains(ShaderFlags::RES_MAY_NOT_ALIAS)),
        }
    }

    /// States the validator's version and the options in a new module, as Clang does.
    pub fn declare(module: &mut Module, validator: Version, options: ShaderFlags) {
        for &(name, _) in OPTIONS.iter().filter(|option| options.contains(option.1)) {
            set_module_flag(module, name);
        }
        let version = module.md_i32_node(&[validator.major, validator.minor]);
        module.set_named_metadata(layout::VALIDATOR_VERSION.name, &[version]);
    }

    pub fn let_resources_alias(module: &mut Module) {
        set_module_flag(module, MAY_ALIAS);
    }

    /// Whether `half` and `i16` are 16 bits wide, as opposed to minimum-precision types held in 32.
    pub fn has_native_16_bit_types(&self) -> bool {
        self.options.contains(ShaderFlags::NATIVE_LOW_PRECISION)
    }
}

fn set_module_flag(module: &mut Module, key: &str) {
    const ERROR_ON_CONFLICT: u32 = 1;
    let flag = [module.md_i32(ERROR_ON_CONFLICT), module.md_string(key), module.md_i32(1)];
    let flag = module.md_node(&flag.map(Some));
    module.push_named_metadata("llvm.module.flags", flag);
}

/// The integer under a key of `!llvm.module.flags`.
fn module_flag(module: &Module, key: &str) -> Option<u64> {
    let has_key = |&&flag: &&_| module.md_operand(flag, 1).and_then(|name| module.md_as_str(name)) == Some(key);
    module.md_as_int(module.md_operand(*module.named_metadata("llvm.module.flags")?.iter().find(has_key)?, 2)?)
}

/// The flags in `!dx.entryPoints`, if the module has that.
pub fn declared_flags(module: &Module) -> Option<ShaderFlags> {
    let first = *module.named_metadata(layout::ENTRY_POINTS.name)?.first()?;
    let tags = module.md_operand(first, 4).and_then(|tags| module.md_operands(tags)).unwrap_or_default();
    let integer = |md: Option<_>| module.md_as_int(md?);
    let pair = tags.chunks_exact(2).find(|pair| integer(pair[0]) == Some(entry_tag::FLAGS.into()));
    Some(ShaderFlags::from_bits_retain(pair.and_then(|pair| integer(pair[1])).unwrap_or(0)))
}
