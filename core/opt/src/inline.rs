//! Inlines calls, from the top of the call graph down, so that the cost is that of the result.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::resource::is_handle_type;
use dxil::target::Target;
use ir::cfg::{Cfg, Node};
use ir::debug::Anchor;
use ir::{Block, Func, Inst, Module, Opcode, Pass, Position, Type, Value, Visibility};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::budget::too_many_steps;
use crate::cloner::{Cloner, Edge, Edges};
use crate::simplify::Operands;

pub static PASS: Pass = Pass {
    name: "inline",
    summary: "Replaces each call by the body of its callee, since a shader has no call stack, and removes the functions \
              that are left unused. Only a library keeps calls to `noinline` functions. Recursion is an error.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    if let Err(diagnostic) = inline_all(module) {
        diagnostics.push(diagnostic);
    }
}

fn inline_all(module: &mut Module) -> Result<(), Diagnostic> {
    let functions = module.defined_functions();
    let is_library = Target::parse(&module.triple).is_library();
    let mut inliner = Inliner {
        calls: vec![Vec::new(); module.global_ids()],
        is_root: vec![false; module.global_ids()],
        is_library,
        ..Inliner::default()
    };
    for &callee in &functions {
        module.users(callee).filter(|&user| module.callee(user) == Some(callee)).for_each(|call| {
            inliner.calls[module.function_of(call).index()].push(call);
        });
    }
    let constructors = listed_constructors(module);
    let is_root = |module: &Module, func| constructors.contains(&func) || is_visible_outside(module, func);
    let mut roots: Vec<Func> = functions.iter().copied().filter(|&func| is_root(module, func)).collect();
    roots.iter().for_each(|root| inliner.is_root[root.index()] = true);
    for func in inliner.callees_first(module, &roots)? {
        let is_root = inliner.is_root[func.index()];
        if is_root || inliner.stays_a_call(module, func) {
            inliner.flatten(module, func)?;
            roots.extend((!is_root).then_some(func));
        }
    }
    roots.sort_unstable();
    let unused: Vec<Func> = functions.into_iter().filter(|func| roots.binary_search(func).is_err()).collect();
    unused.iter().for_each(|&func| module.erase_body(func));
    unused.iter().for_each(|&func| module.erase_global(func));
    Ok(())
}

/// The functions that a library runs when it is loaded or unloaded.
fn listed_constructors(module: &Module) -> Vec<Func> {
    let lists = ["llvm.global_ctors", "llvm.global_dtors"].map(|name| module.initializer(module.find_global(name)?));
    let entries = lists.into_iter().flatten().flat_map(|list| module.const_operands(list));
    entries.filter_map(|&entry| module.const_operands(entry).get(1)?.as_global()).collect()
}

/// Whether something other than a call may need the function.
fn is_visible_outside(module: &Module, func: Func) -> bool {
    let props = module.props(func);
    !props.linkage.is_discardable() && props.visibility != Visibility::Hidden
        || module.users(func).any(|user| module.callee(user) != Some(func))
        || ["hlsl.shader", "hlsl.export"].iter().any(|key| module.has_fn_attr(func, key))
}

#[derive(Default)]
struct Inliner {
    /// By function: the calls that it made at first to functions with a body.
    calls: Vec<Vec<Inst>>,
    /// By function: whether it must outlive its callers.
    is_root: Vec<bool>,
    is_library: bool,
    graphs: FxHashMap<Func, (Cfg, Vec<Node>)>,
    cloner: Cloner,
}

impl Inliner {
    fn stays_a_call(&self, module: &Module, callee: Func) -> bool {
        // DXIL cannot tell which resource a function is handed, so such a function is inlined regardless.
        let mut types = module.param_types(callee).iter().copied().chain([module.result_type(callee)]);
        module.is_declaration(callee)
            || self.is_library && module.has_fn_attr(callee, "noinline") && !types.any(|ty| is_handle_type(module, ty))
    }

    /// The functions that the roots reach, each after its callees.
    fn callees_first(&self, module: &Module, roots: &[Func]) -> Result<Vec<Func>, Diagnostic> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            Unseen,
            Open,
            Done,
        }
        let mut states = vec![State::Unseen; module.global_ids()];
        let mut order = Vec::new();
        let mut stack = Vec::new();
        for &root in roots {
            if states[root.index()] == State::Unseen {
                stack.push((root, self.calls[root.index()].iter()));
            }
            while let Some((func, calls)) = stack.last_mut() {
                states[func.index()] = State::Open;
                let Some((call, callee)) = calls.find_map(|&call| Some((call, module.callee(call)?))) else {
                    states[func.index()] = State::Done;
                    order.extend(stack.pop().map(|(func, _)| func));
                    continue;
                };
                match states[callee.index()] {
                    State::Unseen => stack.push((callee, self.calls[callee.index()].iter())),
                    State::Open => {
                        let message =
                            format!("recursive functions are not allowed: '{}' calls itself", module.name(callee));
                        return Err(module.error_at(call, "recursion", message));
                    }
                    State::Done => {}
                }
            }
        }
        Ok(order)
    }

    fn flatten(&mut self, module: &mut Module, func: Func) -> Result<(), Diagnostic> {
        let Some(entry) = module.entry_block(func).filter(|_| !self.calls[func.index()].is_empty()) else {
            return Ok(());
        };
        // Taking the last call first means that splitting a block never moves an instruction twice.
        let mut pending: Vec<Inst> = module
            .function_insts(func)
            .filter(|&inst| module.callee(inst).is_some() && needs_visit(module, inst))
            .collect();
        while let Some(inst) = pending.pop() {
            match module.callee(inst) {
                Some(callee) if self.stays_a_call(module, callee) => {}
                Some(callee) if !self.is_root[callee.index()] && module.only_user(callee).is_some() => {
                    pending.extend(module.function_insts(callee).filter(|&inst| needs_visit(module, inst)));
                    move_body(module, inst, callee);
                }
                Some(callee) => {
                    self.inline(module, inst, callee)?;
                    pending.append(&mut self.cloner.calls_and_allocas);
                }
                None if module.operands(inst).is_empty() => module.move_inst(inst, module.start_of(entry)),
                None => {}
            }
        }
        Ok(())
    }

    fn inline(&mut self, module: &mut Module, call: Inst, callee: Func) -> Result<(), Diagnostic> {
        if self.cloner.budget.left() == 0 {
            return Err(too_many_steps(module, call, "inlining"));
        }
        self.cloner.budget.spend(1);
        self.cloner.args = Operands::from_slice(module.call_args(call));
        self.cloner.call = Some(module.location(call));
        declare_arguments(module, call, callee);
        let only_block = module.entry_block(callee).filter(|&entry| module.next_block(entry).is_none());
        let result = match only_block.zip(only_block.and_then(|block| module.terminator(block))) {
            Some((block, end)) if module.opcode(end) == Opcode::Ret => {
                self.cloner.copy_body(module, block, Position::Before(call));
                module.operands(end).first().map(|&result| self.cloner.value(module, result))
            }
            _ => self.inline_blocks(module, call, callee)?,
        };
        result.into_iter().for_each(|result| module.replace_all_uses(call, result));
        module.erase(call);
        Ok(())
    }

    fn inline_blocks(&mut self, module: &mut Module, call: Inst, callee: Func) -> Result<Option<Value>, Diagnostic> {
        let (cfg, nodes) = self.graphs.entry(callee).or_insert_with(|| {
            let cfg = Cfg::new(module, callee);
            let nodes = cfg.nodes().collect();
            (cfg, nodes)
        });
        let mut last = module.block_of(call);
        let rest = module.split_block(call, "exit");
        let entry = Edge { original: call, to: None, tail: last, slot: None, call: None };
        let exits = self.cloner.copy_region(module, cfg, nodes, Edges::from_elem(entry, 1), &mut last);
        exits.iter().for_each(|exit| exit.connect(module, rest));
        if let Some(stray) = exits.iter().find(|exit| exit.to.is_some()) {
            return Err(module.error_at(stray.original, "irreducible-flow", "a loop must have only one way in"));
        }

        let result =
            |exit: &Edge| Some((self.cloner.value(module, *module.operands(exit.original).first()?), exit.tail));
        let results: Results = exits.iter().filter_map(result).collect();
        Ok(merge_results(module, call, &results))
    }
}

/// Whether an instruction is a call to inline, or an alloca to move to the entry block.
#[inline]
fn needs_visit(module: &Module, inst: Inst) -> bool {
    matches!(module.opcode(inst), Opcode::Alloca { .. })
        || module.callee(inst).is_some_and(|callee| !module.is_declaration(callee))
}

/// A parameter that is passed by pointer lives where the call says.
fn declare_arguments(module: &mut Module, call: Inst, callee: Func) {
    if module.tracks_variables() {
        for (arg, index) in module.args(callee).zip(0..) {
            module.copy_declarations(arg.into(), 0, module.operand(call, index), Some(module.location(call)));
        }
    }
}

/// Inlines the last call to a function, for which no copy is needed.
fn move_body(module: &mut Module, call: Inst, callee: Func) {
    declare_arguments(module, call, callee);
    module.mark_body_inlined(callee, call);
    module.args(callee).zip(0..).for_each(|(arg, index)| module.replace_all_uses(arg, module.operand(call, index)));
    let (Some(entry), head) = (module.entry_block(callee), module.block_of(call)) else { return };
    let ends = module.blocks(callee).filter_map(|block| module.terminator(block));
    let returns: SmallVec<[Inst; 4]> = ends.filter(|&end| module.opcode(end) == Opcode::Ret).collect();
    if let (&[ret], None) = (&returns[..], module.next_block(entry)) {
        module.move_records(Anchor::Start(entry), Position::Before(call));
        while let Some(inst) = module.first_inst(entry).filter(|&inst| inst != ret) {
            module.move_inst_with_records(inst, Position::Before(call));
        }
        module.operands(ret).first().copied().into_iter().for_each(|result| module.replace_all_uses(call, result));
        module.erase(call);
        return module.erase_body(callee);
    }
    let rest = module.split_block(call, "exit");
    module.move_body(callee, head);
    let mut results = Results::new();
    for &ret in &returns {
        results.extend(module.operands(ret).first().map(|&result| (result, module.block_of(ret))));
        module.build_before(ret).jump(rest);
    }
    merge_results(module, call, &results).into_iter().for_each(|result| module.replace_all_uses(call, result));
    returns.iter().chain([&call]).for_each(|&inst| module.erase(inst));
    module.build_from(Position::End(head), call).jump(entry);
}

/// The values that a function returns, each with the block that does so.
type Results = SmallVec<[(Value, Block); 4]>;

/// The value of a call that stands first in the block to which the returns lead.
fn merge_results(module: &mut Module, call: Inst, results: &[(Value, Block)]) -> Option<Value> {
    let ty = Some(module.type_of(call)).filter(|&ty| ty != Type::VOID)?;
    Some(match results {
        [] => module.poison(ty),
        &[(only, _)] => only,
        _ => module.build_before(call).phi(ty, results).into(),
    })
}
