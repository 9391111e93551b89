//! `dxil-op-lower`: intrinsics become `dx.op.*` calls.

mod buffers;
mod handles;
mod operands;
mod results;
mod textures;

use diagnostics::{Diagnostic, Diagnostics};
use dxil::intrinsics::{Intrinsic, Source};
use dxil::ops::{Op, Ty};
use dxil::target::ShaderStage;
use ir::{Func, Inst, Module, Opcode, Type, Value};
use rustc_hash::FxHashMap;
use shader::{BindingCall, Entry, Pass, Resources, Settings, Shader};
use smallvec::SmallVec;

use self::buffers::elements;
use crate::Flavor;
use crate::op_builder::{OpBuilder, OpError, OpErrorKind};

pub static PASS: Pass = Pass {
    name: "dxil-op-lower",
    summary: "Turns each intrinsic into a call to a dx.op function, whose first operand is the opcode, and each \
              resource handle into a dx.types.Handle. An operation that the shader model, the stage or the operand \
              type does not allow is an error here.",
    run: |shader, diagnostics| run(shader, Flavor::Dxc, diagnostics),
};

pub static AS_IN_LLVM: Pass = Pass { run: |shader, diagnostics| run(shader, Flavor::Llvm, diagnostics), ..PASS };

enum Failure {
    Op(OpError),
    Invalid(&'static str),
    Unsupported(String),
}

impl From<OpError> for Failure {
    fn from(op_error: OpError) -> Failure {
        Failure::Op(op_error)
    }
}

type Lowered = Result<(), Failure>;
type Operands = SmallVec<[Value; 20]>;

struct Lowerer<'m> {
    module: &'m mut Module,
    ops: OpBuilder,
    settings: Settings,
    handles: handles::Handles,
}

fn run(shader: &mut Shader, flavor: Flavor, diagnostics: &mut Diagnostics) {
    let settings = shader.settings;
    let module = &shader.module;
    if module.functions().any(|func| is_intrinsic(module, func) && module.has_uses(func)) {
        let ops = match OpBuilder::new(&settings, flavor) {
            Ok(ops) => ops,
            Err(error) => return diagnostics.push(error),
        };
        let handles = handles::Handles::of(shader);
        Lowerer { module: &mut shader.module, ops, settings, handles }.lower_module(&shader.entries, diagnostics);
    }
    let module = &mut shader.module;
    for func in module.functions().collect::<Vec<_>>() {
        if is_intrinsic(module, func) && !module.is_used_by_code(func) {
            module.erase_global(func);
        }
    }
    if flavor == Flavor::Dxc && shader.is_translated && diagnostics.error_count() == 0 {
        update_shader_flags(shader);
    }
}

/// The validator derives the flags from operations and their handles, which exist only from here on.
fn update_shader_flags(shader: &mut Shader) {
    let before = shader.flags;
    shader.update_flags(&Resources::of(shader));
    if shader.flags != before {
        shader_metadata::export_entries(shader);
    }
}

fn is_intrinsic(module: &Module, func: Func) -> bool {
    module.name(func).starts_with("llvm.")
}

impl Lowerer<'_> {
    fn lower_module(&mut self, entries: &[Entry], diagnostics: &mut Diagnostics) {
        let module_stage = self.ops.stage;
        // In a library each entry has a stage of its own.
        let entries = if module_stage == ShaderStage::Library { entries } else { &[] };
        let stages: FxHashMap<Func, ShaderStage> =
            entries.iter().flat_map(|entry| entry.functions().map(|func| (func, entry.stage))).collect();
        let errors = diagnostics.error_count();
        for func in self.module.defined_functions() {
            self.ops.stage = stages.get(&func).copied().unwrap_or(module_stage);
            let mut walk = self.module.walk(func);
            while let Some(inst) = walk.next(self.module) {
                if let Err(failure) = self.lower(inst) {
                    diagnostics.push(self.report(inst, failure));
                }
            }
        }
        if diagnostics.error_count() == errors {
            self.finish_handles(diagnostics);
        }
    }

    fn report(&self, inst: Inst, failure: Failure) -> Diagnostic {
        let module = &*self.module;
        let error = |code, text: &str| {
            module.error_at(inst, code, format!("in function {}: {text}", module.name(module.function_of(inst))))
        };
        match failure {
            Failure::Op(op_error) => {
                let error = error(op_error.code(), &op_error.message());
                let span = error.span;
                let advice = op_error.advice(self.ops.dxil);
                advice.into_iter().fold(error, |error, advice| error.with_note(span, advice))
            }
            Failure::Invalid(text) => error("operation-operands", text),
            Failure::Unsupported(text) => module.unsupported_at(inst, text),
        }
    }

    fn lower(&mut self, inst: Inst) -> Lowered {
        let Some(callee) = self.module.callee(inst) else { return Ok(()) };
        let Some(intrinsic) = Intrinsic::of_function(self.module, callee) else {
            let is_left = !is_intrinsic(self.module, callee) || self.module.name(callee).starts_with("llvm.dbg.");
            return if is_left { Ok(()) } else { Err(self.no_operation(callee)) };
        };
        match intrinsic {
            _ if BindingCall::is_intrinsic(intrinsic) => self.lower_binding(inst),
            Intrinsic::Op(Op::CreateHandleFromHeap) => self.lower_heap_handle(inst),
            Intrinsic::Op(op) if matches!(op.info().class.result, Ty::NodeHandle | Ty::NodeRecordHandle) => {
                self.lower_node_handle(inst, op)
            }
            Intrinsic::LoadTypedBuffer | Intrinsic::LoadRawBuffer => self.lower_buffer_load(inst),
            Intrinsic::StoreTypedBuffer | Intrinsic::StoreRawBuffer => self.lower_buffer_store(inst),
            Intrinsic::GetDimensionsX => self.lower_buffer_length(inst),
            Intrinsic::GetDimensionsXY | Intrinsic::GetDimensionsLevelsXY => self.lower_texture_size(inst),
            Intrinsic::WaveBallot => self.lower_ballot(inst),
            Intrinsic::CtPop => self.lower_bit_count(inst),
            Intrinsic::IsFpClass => self.lower_class_test(inst),
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => {
                self.lower_lifetime(inst);
                Ok(())
            }
            Intrinsic::NonUniformIndex | Intrinsic::ArithmeticFence | Intrinsic::PreciseInt => {
                self.module.replace_and_erase(inst, self.module.operand(inst, 0));
                Ok(())
            }
            Intrinsic::Assume | Intrinsic::NoAliasScopeDecl | Intrinsic::GetPointer if !self.module.has_uses(inst) => {
                self.module.erase(inst);
                Ok(())
            }
            _ => match intrinsic.op() {
                Some(op) if intrinsic.spreads_vectors() => self.lower_texture_access(inst, callee, intrinsic, op),
                Some(op) => self.lower_from_table(inst, intrinsic, op),
                None => Err(self.no_operation(callee)),
            },
        }
    }

    fn no_operation(&self, callee: Func) -> Failure {
        Failure::Unsupported(format!("Unsupported intrinsic {} for DXIL lowering", self.module.name(callee)))
    }

    /// The operands of the operation that a call becomes.
    fn operands_of(&mut self, inst: Inst, intrinsic: Intrinsic, op: Op) -> Result<Operands, Failure> {
        let b = &mut self.module.build_before(inst);
        let mut operands = Operands::new();
        let mut lanes = SmallVec::new();
        for (index, param) in op.info().class.params.iter().enumerate() {
            let ty = param.ty.scalar(Type::F32).unwrap_or(Type::I32);
            let operand = match intrinsic.source(index) {
                Source::Arg(position) => b.operand(inst, position.into()),
                Source::Const(value) => b.const_bits(ty, value.into()),
                Source::Undef => b.undef(ty),
                Source::Lane(position, lane) => {
                    let vector = b.operand(inst, position.into());
                    if b.vector_len(b.type_of(vector)) > Some(4) || b.scalar_type(b.type_of(vector)) != ty {
                        return Err(Failure::Invalid("coordinates and offsets must be at most four 32-bit numbers"));
                    } else if lane == 0 {
                        lanes = elements(b, vector);
                    }
                    let given = lanes.get(usize::from(lane)).copied().filter(|&lane| !b.is_undefined(lane));
                    given.unwrap_or_else(|| b.undef(ty))
                }
            };
            if param.immediate && !operand.is_constant() {
                return Err(Failure::Invalid("an operand that DXIL needs to be a constant is not one"));
            }
            operands.push(operand);
        }
        Ok(operands)
    }

    fn lower_from_table(&mut self, inst: Inst, intrinsic: Intrinsic, op: Op) -> Lowered {
        let mut args = self.operands_of(inst, intrinsic, op)?;
        let op = self.op_for_version(op, &mut args);
        self.conform_operands(inst, op, &mut args);
        let result = self.module.type_of(inst);
        if self.module.is_struct(result) {
            return self.rewrite_with_struct_result(inst, op, &args);
        }
        if self.module.is_vector(result) && !op.info().class.result.is_overloaded() {
            return Err(OpError { op, reason: OpErrorKind::InvalidOverload }.into());
        }
        Ok(self.ops.rewrite(self.module, inst, op, &args, Some(result))?)
    }

    /// `Countbits` always gives an `i32`, and `llvm.ctpop` the type of its operand.
    fn lower_bit_count(&mut self, inst: Inst) -> Lowered {
        let operand = self.module.operand(inst, 0);
        let ty = self.module.type_of(inst);
        if ty == Type::I32 {
            return Ok(self.ops.rewrite(self.module, inst, Op::Countbits, &[operand], None)?);
        }
        let count = self.ops.create(&mut self.module.build_before(inst), Op::Countbits, &[operand], None)?;
        for user in self.module.users(inst).collect::<SmallVec<[Inst; 4]>>() {
            use ir::CastOp::{SExt, Trunc, ZExt};
            if matches!(self.module.opcode(user), Opcode::Cast(ZExt | SExt | Trunc))
                && self.module.type_of(user) == Type::I32
            {
                self.module.replace_and_erase(user, count);
            }
        }
        if self.module.has_uses(inst) {
            let resized = self.module.build_before(inst).resize_int(count, ty, false);
            self.module.replace_all_uses(inst, resized);
        }
        self.module.erase(inst);
        Ok(())
    }

    fn lower_class_test(&mut self, inst: Inst) -> Lowered {
        let value = self.module.operand(inst, 0);
        let classes = self.module.int_value(self.module.operand(inst, 1));
        let Some(op) = classes.and_then(Op::testing_classes) else {
            return Err(Failure::Unsupported("no DXIL operation tests for this set of float classes".into()));
        };
        Ok(self.ops.rewrite(self.module, inst, op, &[value], None)?)
    }

    /// Containers get no lifetime markers. LLVM keeps them from DXIL 1.6, and before that writes a store for each: of
    /// zero, or of undef if the validator takes that.
    fn lower_lifetime(&mut self, inst: Inst) {
        if self.ops.flavor == Flavor::Dxc {
            let pointer = self.module.call_args(inst).last().copied();
            self.module.erase(inst);
            return pointer.into_iter().for_each(|pointer| self.module.erase_if_dead(pointer));
        }
        if self.ops.dxil.at_least(1, 6) {
            return;
        }
        let pointer = self.module.call_args(inst).last().copied();
        if let Some((pointer, Opcode::Alloca { allocated, .. })) =
            pointer.and_then(|pointer| Some((pointer, self.module.opcode(pointer.as_inst()?))))
        {
            let takes_undef = self.settings.validator.at_least(1, 6);
            let value = if takes_undef { self.module.undef(allocated) } else { self.module.zero(allocated) };
            self.module.build_before(inst).store(value, pointer);
        }
        self.module.erase(inst);
    }
}
