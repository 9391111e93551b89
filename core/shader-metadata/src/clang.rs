//! What Clang says of a shader: attributes on its entries, module flags, `!dx.valver` and `!hlsl.cbs`.

use diagnostics::Diagnostic;
use dxil::flags::ShaderFlags;
use dxil::target::{ShaderStage, Version};
use ir::{AttrSlot, Func, Md, Module};
use rustc_hash::FxHashMap;
use shader::{ConstantBuffer, Entry, Shader, WaveSize};

use crate::{decode, encode, layout, root_signatures};

/// Each of its nodes is `{ handle global, member globals... }`, any of which may be null.
pub const CONSTANT_BUFFERS: &str = "hlsl.cbs";

const STAGE: &str = "hlsl.shader";
const THREADS: &str = "hlsl.numthreads";
const WAVE_SIZE: &str = "hlsl.wavesize";

const MODULE_FLAGS: &str = "llvm.module.flags";
const MAY_ALIAS: &str = "dx.resmayalias";
/// The module flags that stand for a shader flag.
const OPTIONS: [(&str, ShaderFlags); 3] = [
    ("dx.nativelowprec", ShaderFlags::NATIVE_LOW_PRECISION),
    ("dx.allresourcesbound", ShaderFlags::ALL_RESOURCES_BOUND),
    ("dx.disable_optimizations", ShaderFlags::DISABLE_OPTIMIZATIONS),
];

/// Gives the front end's module the attributes and metadata that Clang would, so that its text is LLVM's input too.
pub fn export_as_clang(shader: &mut Shader) {
    let Shader { module, settings, .. } = shader;
    let options = OPTIONS.iter().filter(|(_, flag)| settings.options.contains(*flag)).map(|&(name, _)| name);
    options.chain(settings.resources_may_alias.then_some(MAY_ALIAS)).for_each(|name| set_module_flag(module, name));
    let version = module.md_i32_node(&[settings.validator.major, settings.validator.minor]);
    module.set_named_metadata(layout::VALIDATOR_VERSION.name, &[version]);

    for (entry, signature) in &shader.root_signatures {
        root_signatures::write(module, *entry, signature);
    }
    shader.entries.iter().for_each(|entry| write_attributes(module, entry));
    encode::write_payloads(module, &shader.payloads);
    for buffer in &shader.constant_buffers {
        let globals = std::iter::once(&buffer.handle).chain(&buffer.members);
        let operands: Vec<Option<Md>> = globals.map(|&global| Some(module.md_value(global?.into()))).collect();
        let node = module.md_node(&operands);
        module.push_named_metadata(CONSTANT_BUFFERS, node);
    }
}

fn write_attributes(module: &mut Module, entry: &Entry) {
    let list = |[a, b, c]: [u32; 3]| format!("{a},{b},{c}");
    let values = [
        (STAGE, Some(entry.stage.name().to_owned())),
        (THREADS, entry.threads.map(list)),
        (WAVE_SIZE, entry.wave_size.map(|size| list([size.min, size.max, size.preferred]))),
    ];
    let attributes: Vec<_> =
        values.iter().filter_map(|(key, value)| Some(module.quoted_attr(key, value.as_ref()?))).collect();
    module.add_attrs(entry.function, AttrSlot::Function, &attributes);
}

/// Whether the attributes of its function say all that there is to say of an entry.
pub(crate) fn fits_attributes(entry: &Entry) -> bool {
    let bare = Entry::new(entry.function, entry.name.as_str(), entry.stage);
    *entry == Entry { threads: entry.threads, wave_size: entry.wave_size, ..bare }
}

fn set_module_flag(module: &mut Module, key: &str) {
    const ERROR_ON_CONFLICT: u32 = 1;
    let flag = [module.md_i32(ERROR_ON_CONFLICT), module.md_string(key), module.md_i32(1)];
    let flag = module.md_node(&flag.map(Some));
    module.push_named_metadata(MODULE_FLAGS, flag);
}

/// The integer under a key of `!llvm.module.flags`.
fn module_flag(module: &Module, key: &str) -> Option<u64> {
    let has_key = |&&flag: &&_| module.md_operand(flag, 1).and_then(|name| module.md_as_str(name)) == Some(key);
    module.md_as_int(module.md_operand(*module.named_metadata(MODULE_FLAGS)?.iter().find(has_key)?, 2)?)
}

pub(crate) fn import_settings(shader: &mut Shader) {
    let Shader { module, settings, .. } = shader;
    if settings.target.stage.is_none() {
        settings.target = decode::target(module).unwrap_or(settings.target);
    }
    let version = module.named_metadata(layout::VALIDATOR_VERSION.name).and_then(<[_]>::first);
    let number = |position| Some(module.md_as_int(module.md_operand(*version?, position)?)? as u32);
    settings.names_validator = version.is_some();
    settings.validator = Version::new(number(0).unwrap_or(0), number(1).unwrap_or(0));
    let is_set = |name| module_flag(module, name).is_some_and(|value| value != 0);
    settings.options = OPTIONS.iter().filter(|(name, _)| is_set(name)).map(|&(_, flag)| flag).collect();
    settings.resources_may_alias = is_set(MAY_ALIAS);
}

/// The attributes decide which functions are entries. Those that `shader` already has keep their signatures and state.
pub(crate) fn import_entries(shader: &mut Shader) -> Result<(), Diagnostic> {
    let module = &shader.module;
    let mut known: FxHashMap<Func, Entry> = shader.entries.drain(..).map(|entry| (entry.function, entry)).collect();
    for function in module.functions() {
        let Some(name) = module.fn_attr(function, STAGE) else { continue };
        let stage = ShaderStage::from_name(name)
            .ok_or_else(|| bad_attribute(module, function, STAGE, "the name of a stage"))?;
        let wave_size = three_numbers(module, function, WAVE_SIZE)?.filter(|size| size[0] != 0);
        shader.entries.push(Entry {
            name: module.name(function).into(),
            stage,
            threads: three_numbers(module, function, THREADS)?,
            wave_size: wave_size.map(|[min, max, preferred]| WaveSize { min, max, preferred }),
            ..known.remove(&function).unwrap_or_else(|| Entry::new(function, "", stage))
        });
    }
    Ok(())
}

pub(crate) fn import_constant_buffers(shader: &mut Shader) -> Result<(), Diagnostic> {
    let module = &shader.module;
    let variable = |md: &Option<Md>| module.md_as_value((*md)?)?.as_global().filter(|&it| !module.is_function(it));
    for &node in module.named_metadata(CONSTANT_BUFFERS).unwrap_or_default() {
        let span = module.md_span(node);
        let Some([handle, members @ ..]) = module.md_operands(node) else {
            let message = format!("in !{CONSTANT_BUFFERS}, a buffer must list its handle and then its members");
            return Err(Diagnostic::error("cbuffer-metadata", span, message));
        };
        let members = members.iter().map(variable).collect();
        shader.constant_buffers.push(ConstantBuffer { handle: variable(handle), members, span });
    }
    Ok(())
}

fn three_numbers(module: &Module, function: Func, key: &str) -> Result<Option<[u32; 3]>, Diagnostic> {
    let Some(text) = module.fn_attr(function, key) else { return Ok(None) };
    let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.map(Some).ok_or_else(|| bad_attribute(module, function, key, "three numbers with commas between them"))
}

fn bad_attribute(module: &Module, function: Func, key: &str, wanted: &str) -> Diagnostic {
    let message = format!("the attribute \"{key}\" of '{}' must be {wanted}", module.name(function));
    Diagnostic::error("entry-attribute", module.global_span(function), message)
}
