//! An interface before it is translated: Clang's function attributes, and `!hlsl.entries` for what Clang lacks.

use diagnostics::Diagnostic;
use ir::{AttrSlot, Func, Module};
use rustc_hash::FxHashMap;

use super::encode::{Context, entry_node, library_node, write_payloads};
use super::{Entry, Interface, WaveSize, write_subobjects};
use crate::metadata::layout::DECLARED_ENTRIES;
use crate::target::Stage;

const STAGE: &str = "hlsl.shader";
const THREADS: &str = "hlsl.numthreads";
const WAVE_SIZE: &str = "hlsl.wavesize";

impl Interface {
    /// Records the interface in a module that the front end made, for [`Interface::declared`].
    pub fn declare(&self, module: &mut Module) {
        let mut described = Vec::new();
        for entry in &self.entries {
            let list = |[a, b, c]: [u32; 3]| format!("{a},{b},{c}");
            let values = [
                (STAGE, Some(entry.stage.name().to_owned())),
                (THREADS, entry.threads.map(list)),
                (WAVE_SIZE, entry.wave_size.map(|size| list([size.min, size.max, size.preferred]))),
            ];
            let attributes: Vec<_> =
                values.iter().filter_map(|(key, value)| Some(module.quoted_attr(key, value.as_ref()?))).collect();
            module.add_attrs(entry.function, AttrSlot::Function, &attributes);
            let bare = Entry::new(entry.function, entry.name.as_str(), entry.stage);
            if *entry != (Entry { threads: entry.threads, wave_size: entry.wave_size, ..bare }) {
                described.push(entry);
            }
        }
        let whole = Context { auto_binding_space: self.auto_binding_space, ..Context::default() };
        let each = Context { names_stage: true, has_wave_ranges: true, ..Context::default() };
        let library = self.auto_binding_space.map(|_| library_node(whole));
        let nodes: Vec<_> = library.into_iter().chain(described.iter().map(|entry| entry_node(entry, each))).collect();
        if !nodes.is_empty() {
            DECLARED_ENTRIES.write(module, &nodes);
        }
        write_subobjects(module, &self.subobjects);
        write_payloads(module, &self.payloads);
    }

    /// The interface of a module that has no `!dx.entryPoints` yet, with the entries in the order of their functions.
    pub fn declared(module: &Module) -> Result<Interface, Diagnostic> {
        let mut interface = Interface::decode(module, &DECLARED_ENTRIES, &DECLARED_ENTRIES.read(module)?, None)?;
        let mut described: FxHashMap<Func, Entry> =
            interface.entries.drain(..).map(|entry| (entry.function, entry)).collect();
        for function in module.functions() {
            let Some(name) = module.fn_attr(function, STAGE) else { continue };
            let stage =
                Stage::from_name(name).ok_or_else(|| bad_attribute(module, function, STAGE, "the name of a stage"))?;
            let mut entry = described.remove(&function).unwrap_or_else(|| Entry::new(function, "", stage));
            (entry.name, entry.stage) = (module.name(function).into(), stage);
            entry.threads = three_numbers(module, function, THREADS)?;
            let size = three_numbers(module, function, WAVE_SIZE)?.filter(|size| size[0] != 0);
            entry.wave_size = size.map(|[min, max, preferred]| WaveSize { min, max, preferred });
            interface.entries.push(entry);
        }
        Ok(interface)
    }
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
