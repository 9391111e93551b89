//! Which defined functions call which, and from which entries each is reached.

use dxil::target::ShaderStage;
use ir::{Func, Inst, Module};
use shader::Entry;
use smallvec::SmallVec;

use crate::operations::forms_quads;

/// An entry from which a function is reached.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub entry: usize,
    /// The entry's own function, or its patch-constant function.
    pub function: Func,
}

/// The call graph of the defined functions. Both tables are indexed by global.
pub(crate) struct CallGraph {
    calls: Vec<Vec<(Inst, Func)>>,
    roots: Vec<SmallVec<[Root; 1]>>,
}

impl CallGraph {
    pub fn new(module: &Module, entries: &[Entry]) -> CallGraph {
        let mut calls = vec![Vec::new(); module.global_ids()];
        for callee in module.defined_functions() {
            for call in module.users(callee).filter(|&user| module.callee(user) == Some(callee)) {
                calls[module.function_of(call).index()].push((call, callee));
            }
        }
        calls.iter_mut().for_each(|calls| calls.sort_unstable());
        let mut roots = vec![SmallVec::<[Root; 1]>::new(); module.global_ids()];
        let mut kinds = vec![0u64; module.global_ids()];
        for (index, entry) in entries.iter().enumerate() {
            let role = entry.launch().map_or(entry.stage.kind(), |launch| ShaderStage::Node.kind() + launch.code());
            let kind = 1 << (2 * role + u32::from(entry.threads.is_none_or(forms_quads)));
            for function in entry.functions() {
                let root = Root { entry: index, function };
                roots[function.index()].push(root);
                let mut pending = Vec::from_iter(calls[function.index()].iter().map(|call| call.1));
                while let Some(func) = pending.pop() {
                    // Entries of one kind find the same errors in a callee, so only the first is recorded.
                    if kinds[func.index()] & kind == 0 {
                        kinds[func.index()] |= kind;
                        roots[func.index()].push(root);
                        pending.extend(calls[func.index()].iter().map(|call| call.1));
                    }
                }
            }
        }
        CallGraph { calls, roots }
    }

    /// The calls that a function makes to defined functions, each with its callee.
    pub fn calls(&self, func: Func) -> &[(Inst, Func)] {
        &self.calls[func.index()]
    }

    pub fn roots(&self, func: Func) -> &[Root] {
        &self.roots[func.index()]
    }

    /// Whether the runtime calls the function.
    pub fn is_root(&self, func: Func) -> bool {
        self.roots(func).iter().any(|root| root.function == func)
    }
}
