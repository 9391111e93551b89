//! The shader as it was written, in a form that analyses can read: inlined, in SSA form and scalar, but not optimised.
//!
//! The optimiser takes an unset variable for whatever suits it, drops accesses that are out of bounds and forwards
//! stores to loads, so the final DXIL no longer shows such faults. This form is made from the first module by the few
//! passes that only change its shape, after marks are put in that those passes carry along:
//!
//! - a variable that is not set where it is declared starts as a copy of an external variable of its own;
//! - each read of such a variable goes through a `freeze`, which keeps the place of the read;
//! - a *probe* is a call that is handed a value of interest, such as an index.

use diagnostics::{SourceMap, Span};
use driver::pipeline::Step;
use driver::{Report, steps};
use dxil::eval::Scalar;
use dxil::intrinsics::Intrinsic;
use ir::cfg::{Cfg, Dominators};
use ir::debug::{Anchor, Location, Subscript};
use ir::{Dialect, Func, Global, Inst, Module, Opcode, Position, Type, Value, View};
use rustc_hash::FxHashMap;
use shader::Shader;

use super::operations::{AccessKind, Barrier, accesses, is_shared};

const PASSES: [&str; 7] =
    ["pre-isel-intrinsic-lowering", "mem2reg", "inline", "dxil-signature-access", "globalopt", "sroa", "scalarizer"];

/// A local that has no value where it is declared.
pub struct Unset {
    /// Empty for a temporary.
    pub name: String,
    pub span: Span,
    pub ty: Type,
}

pub struct SourceForm {
    pub shader: Shader,
    /// By the external variable that stands for its first contents.
    pub unset: FxHashMap<Global, Unset>,
    pub subscripts: Vec<Subscript>,
    /// By the type of value that it is handed.
    probes: FxHashMap<Type, Func>,
}

impl SourceForm {
    /// With a probe on each subscript, numbered as `subscripts` is, and with the marks on unset variables.
    /// None if it could show no hazard.
    pub fn for_hazards(first: &Shader, sources: &SourceMap) -> Option<SourceForm> {
        let mut form = SourceForm::copy_of(first);
        let module = &mut form.shader.module;
        form.subscripts =
            module.debug_info_mut().map(|debug| std::mem::take(&mut debug.subscripts)).unwrap_or_default();
        // All positions come first, since after each insertion a block is renumbered to tell its order.
        let subscripts = form.subscripts.clone();
        let positions: Vec<_> = subscripts.iter().map(|it| form.probe_position(it.anchor, it.index)).collect();
        for (number, (subscript, position)) in subscripts.iter().zip(positions).enumerate() {
            if let Some(position) = position {
                form.add_probe(position, subscript.location, subscript.index, number);
            }
        }
        if form.shader.module.dialect() != Dialect::Dxil37 {
            let module = &form.shader.module;
            let mentions = module.debug_info().into_iter().flat_map(|debug| debug.mentions.iter().rev());
            let mentions = mentions.filter(|mention| module.is_pointer(module.type_of(mention.value)));
            let names = mentions.map(|mention| (mention.value, mention.location.span)).collect();
            module.defined_functions().into_iter().for_each(|func| form.mark_unset_locals(func, &names, sources));
        }
        form.has_suspects().then(|| form.run_passes())?
    }

    /// In HLSL, each hazard of this form needs a subscript, an unset local, groupshared memory or a barrier.
    fn has_suspects(&self) -> bool {
        let module = &self.shader.module;
        let mut insts = module.functions().flat_map(|func| module.function_insts(func));
        module.debug_info().is_none()
            || !self.subscripts.is_empty()
            || !self.unset.is_empty()
            || module.variables().any(|variable| is_shared(module, variable.into()))
            || insts.any(|inst| Barrier::of(module, inst).is_some())
    }

    /// With one probe, of which inlining may make several.
    pub fn with_probe(first: &Shader, anchor: Anchor, location: Location, value: Value) -> Option<SourceForm> {
        let mut form = SourceForm::copy_of(first);
        let position = form.probe_position(anchor, value)?;
        form.add_probe(position, location, value, 0);
        form.run_passes()
    }

    /// The value that a probe is handed, and the probe's number.
    pub fn probe(&self, inst: Inst) -> Option<(Value, usize)> {
        let module = &self.shader.module;
        let View::Call { callee, args: &[value, number] } = module.view(inst) else { return None };
        (self.probes.get(&module.type_of(value)) == Some(&callee)).then_some(())?;
        Some((value, module.int_value(number)? as usize))
    }

    /// The local whose first contents a pointer leads into.
    pub fn unset_at(&self, pointer: Value) -> Option<&Unset> {
        self.unset.get(&self.shader.module.underlying_object(pointer).as_global()?)
    }

    fn copy_of(first: &Shader) -> SourceForm {
        SourceForm { shader: first.clone(), unset: Default::default(), subscripts: vec![], probes: Default::default() }
    }

    fn run_passes(mut self) -> Option<SourceForm> {
        let mut report = Report::default();
        // HLSL is spoken of by the names in its source, and those in the IR would cost a quarter of the passes' time.
        if self.shader.module.debug_info().is_some() {
            self.shader.module.discard_local_names();
        }
        if self.shader.module.dialect() != Dialect::Dxil37 {
            let steps = PASSES.map(|name| Step::named(name).expect("it is in the pipeline"));
            steps::run_steps(&steps, &mut self.shader, &mut report);
        }
        report.is_ok().then_some(self)
    }

    fn probe_position(&mut self, anchor: Anchor, value: Value) -> Option<Position> {
        let module = &mut self.shader.module;
        let position = match anchor {
            _ if module.is_erased(value) => return None,
            Anchor::Start(block) if !module.is_erased(block) => module.start_of(block),
            Anchor::After(inst) if !module.is_erased(inst) && !module.opcode(inst).is_terminator() => {
                module.build_after(inst).position()
            }
            _ => return None,
        };
        // The front end hoists some values to the entry block, where they may come after the anchor.
        let later = value.as_inst().filter(|&defined| {
            matches!(position, Position::Before(next)
                if module.block_of(next) == module.block_of(defined) && !module.comes_before(defined, next))
        });
        Some(later.map_or(position, |defined| module.build_after(defined).position()))
    }

    fn add_probe(&mut self, position: Position, location: Location, value: Value, number: usize) {
        let module = &mut self.shader.module;
        let ty = module.type_of(value);
        let probe = *self.probes.entry(ty).or_insert_with(|| {
            let signature = module.function_type(Type::VOID, &[ty, Type::I32]);
            module.add_function("probe", signature, Span::NONE)
        });
        let number = module.const_i32(number as u32);
        module.debug_info_mut().into_iter().for_each(|debug| debug.current_scope = location.scope);
        module.build_at(position, location.span).call(probe, &[value, number]);
        module.debug_info_mut().into_iter().for_each(|debug| debug.current_scope = None);
    }

    /// `names` has the span of the name of each variable of HLSL.
    fn mark_unset_locals(&mut self, func: Func, names: &FxHashMap<Value, Span>, sources: &SourceMap) {
        let module = &mut self.shader.module;
        let mut locals: Vec<(Inst, Type)> = Vec::new();
        for inst in module.entry_block(func).into_iter().flat_map(|entry| module.insts(entry)) {
            if let View::Alloca { allocated, count: None } = module.view(inst)
                && (module.is_aggregate(allocated) || Scalar::of(module, allocated).is_some())
                && module.size_of(allocated) > 0
            {
                locals.push((inst, allocated));
            }
        }
        if locals.is_empty() {
            return;
        }
        let cfg = Cfg::new(module, func);
        let dominators = Dominators::new(&cfg);
        locals.retain(|&(alloca, ty)| !is_set_first(module, &dominators, alloca, ty));
        for (alloca, ty) in locals {
            mark_reads(module, alloca);
            let contents = module.add_variable("", ty, 0, Span::NONE);
            let (name, span) = match names.get(&alloca.into()) {
                Some(&span) => (sources.text(sources.spelled(span)), span),
                None if module.debug_info().is_some() => ("", module.span(alloca)),
                None => (module.name(alloca), module.span(alloca)),
            };
            self.unset.insert(contents, Unset { name: name.into(), span, ty });
            let mut builder = module.build_after(alloca);
            if builder.is_aggregate(ty) {
                let bytes = builder.size_of(ty) as u32;
                let args = [alloca.into(), contents.into(), builder.const_i32(bytes), builder.const_bool(false)];
                Intrinsic::MemCpy.call(&mut builder, Type::VOID, &args);
            } else {
                let value = builder.load(ty, contents.into());
                builder.store(value, alloca.into());
            }
        }
    }
}

/// Whether a local is written whole before any other use.
fn is_set_first(module: &Module, dominators: &Dominators<'_>, alloca: Inst, ty: Type) -> bool {
    let is_hint = |user| matches!(Intrinsic::of(module, user), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd));
    let users = || module.users(alloca).filter(|&user| !is_hint(user));
    let Some(first) = users().min() else { return true };
    let fills = accesses(module, first).iter().any(|access| {
        (access.kind, access.pointer) == (AccessKind::Write, alloca.into())
            && access.bytes.is_some_and(|bytes| bytes >= module.store_size_of(ty))
    });
    fills && users().all(|user| user == first || dominators.inst_dominates(module, first, user))
}

fn mark_reads(module: &mut Module, alloca: Inst) {
    let mut pending = vec![alloca];
    while let Some(pointer) = pending.pop() {
        for user in module.users(pointer).collect::<Vec<_>>() {
            let ty = module.type_of(user);
            match module.opcode(user) {
                Opcode::Gep { .. } => pending.push(user),
                Opcode::Load(_) if Scalar::of(module, ty).is_some() && !is_partly_replaced(module, user) => {
                    let nothing = module.poison(ty);
                    let read = module.build_after(user).inst(Opcode::Freeze, ty, &[nothing]);
                    module.replace_all_uses(user, read);
                    module.set_operand(read, 0, user);
                }
                _ => {}
            }
        }
    }
}

/// Whether a vector is loaded only to have some elements assigned.
fn is_partly_replaced(module: &Module, load: Inst) -> bool {
    module.only_user(load).is_some_and(|user| module.opcode(user) == Opcode::InsertElement)
        && module.is_vector(module.type_of(load))
}
