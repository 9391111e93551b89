//! `dxil-attribute-evaluation`: finds the inputs that `EvaluateAttribute*` and `GetAttributeAtVertex` are given.
//!
//! The front end passes the input's value, but the operations take its element, row and column. Where the value may
//! be one of several inputs, the phis, selects and arrays that carry it are mirrored by ones that carry a number for
//! each input, and that number chooses among the results.

use diagnostics::Diagnostics;
use dxil::intrinsics::{Intrinsic, call_op};
use dxil::ops::{Op, OpCall};
use ir::{Builder, CastOp, Inst, IntPredicate, Module, Opcode, Pass, Type, Value, View};
use rustc_hash::{FxHashMap, FxHashSet};

pub static PASS: Pass = Pass {
    name: "dxil-attribute-evaluation",
    summary: "Traces the argument of each EvaluateAttribute call back to the input that it was loaded from, since the \
              operation names a signature element and not a value.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let mut mirrors = Mirrors::default();
    for call in Intrinsic::calls(module, |intrinsic| intrinsic == Intrinsic::EvaluateAttribute) {
        if let Some(error) = module.growth_error(call, 0) {
            return diagnostics.push(error);
        } else if resolve(module, call, &mut mirrors).is_none() {
            let message = "attribute evaluation can only be done on values taken directly from inputs";
            diagnostics.push(module.error_at(call, "attribute-evaluation", message));
        }
    }
}

/// For each value that carries inputs, the one that carries their numbers.
type Mirrors = FxHashMap<Value, Value>;

/// Where a value can come from.
#[derive(Default)]
struct HandleGraph {
    /// The calls that load an input.
    inputs: Vec<Inst>,
    /// The phis, selects, loads, stores, address computations and arrays between them and the value.
    carriers: Vec<Inst>,
}

fn resolve(module: &mut Module, call: Inst, mirrors: &mut Mirrors) -> Option<()> {
    let &[value, opcode, x, y] = module.call_args(call) else { return None };
    let ops = [Op::EvalSnapped, Op::EvalSampleIndex, Op::EvalCentroid, Op::AttributeAtVertex];
    let op = ops.into_iter().find(|op| Some(op.opcode().into()) == module.int_value(opcode))?;
    let graph = HandleGraph::behind(module, value)?;
    let (&first, others) = graph.inputs.split_first()?;
    let choice = (!others.is_empty()).then(|| graph.mirror(module, value, mirrors));
    let b = &mut module.build_before(call);
    let mut result = evaluate(b, op, first, [x, y], b.type_of(call))?;
    for &input in others {
        let candidate = evaluate(b, op, input, [x, y], b.type_of(call))?;
        let number = b.const_i32(input.index() as u32);
        let is_chosen = b.icmp(IntPredicate::Eq, choice?, number);
        result = b.select(is_chosen, candidate, result);
    }
    module.replace_and_erase(call, result);
    Some(())
}

fn evaluate(b: &mut Builder, op: Op, input: Inst, position: [Value; 2], ty: Type) -> Option<Value> {
    let load = OpCall::of(b, input)?;
    let mut args: Vec<Value> =
        (0..3).map(|index| load.arg(b, index).filter(|arg| arg.is_constant())).collect::<Option<_>>()?;
    for (param, value) in op.info().class.params[3..].iter().zip(position) {
        args.push(if param.name == "vertex" { b.resize_int(value, Type::I8, false) } else { value });
    }
    let value = call_op(b, op, b.type_of(input), &args);
    Some(b.cast(CastOp::FpExt, value, ty))
}

impl HandleGraph {
    fn behind(module: &Module, value: Value) -> Option<HandleGraph> {
        let mut graph = HandleGraph::default();
        let mut stack = vec![value];
        let mut seen = FxHashSet::default();
        while let Some(value) = stack.pop() {
            if module.is_undefined(value) {
                continue;
            }
            let inst = value.as_inst()?;
            if !seen.insert(inst) {
                continue;
            }
            let writers =
                || module.users(inst).filter(|&user| !matches!(module.view(user), View::Load { .. })).map(Value::from);
            match module.view(inst) {
                View::Call { .. } if OpCall::of(module, inst)?.op == Op::LoadInput => {
                    graph.inputs.push(inst);
                    continue;
                }
                View::Phi => stack.extend(module.operands(inst)),
                View::Select { if_true, if_false, .. } => stack.extend([if_true, if_false]),
                View::Load { pointer } => stack.push(pointer),
                View::Store { value, .. } => stack.push(value),
                View::Gep { pointer, .. } => stack.extend(writers().chain([pointer])),
                View::Alloca { .. } => stack.extend(writers()),
                View::Cast { op: CastOp::FpExt, operand } => stack.push(operand),
                _ => return None,
            }
            graph.carriers.push(inst);
        }
        Some(graph)
    }

    /// Builds the number of the input that `value` is.
    fn mirror(&self, module: &mut Module, value: Value, mirrors: &mut Mirrors) -> Value {
        mirrors.extend(self.inputs.iter().map(|&input| (input.into(), module.const_i32(input.index() as u32))));
        let unknown = module.undef(Type::I32);
        let mut copies = Vec::new();
        for &inst in &self.carriers {
            if mirrors.contains_key(&inst.into()) {
                continue;
            }
            let ty = module.type_of(inst);
            let mut operands = module.operands(inst).to_vec();
            let opcode = match module.opcode(inst) {
                Opcode::Alloca { allocated, align } => {
                    Opcode::Alloca { allocated: numbers_like(module, allocated), align }
                }
                Opcode::Gep { source } => Opcode::Gep { source: numbers_like(module, source) },
                Opcode::Cast(_) => Opcode::Freeze,
                opcode => opcode,
            };
            let ty = if ty == Type::VOID || module.is_pointer(ty) { ty } else { Type::I32 };
            if module.is_phi(inst) {
                operands.clear();
            }
            let copy = module.build_before(inst).inst(opcode, ty, &operands);
            mirrors.insert(inst.into(), copy.into());
            copies.push((inst, copy));
        }
        let mirror = |value| mirrors.get(&value).copied().unwrap_or(unknown);
        for (inst, copy) in copies {
            let carried = match module.view(inst) {
                View::Phi => {
                    let incoming: Vec<_> = module.incoming(inst).collect();
                    incoming.into_iter().for_each(|(value, block)| module.add_incoming(copy, mirror(value), block));
                    0..0
                }
                View::Select { .. } => 1..3,
                View::Store { .. } => 0..2,
                View::Alloca { .. } => 0..0,
                _ => 0..1,
            };
            carried.for_each(|index| module.set_operand(copy, index, mirror(module.operand(inst, index))));
        }
        mirror(value)
    }
}

/// `ty` with `i32` in place of its scalars.
fn numbers_like(module: &mut Module, ty: Type) -> Type {
    let Some(element) = module.member_type(ty, 0) else { return Type::I32 };
    let element = numbers_like(module, element);
    module.array_type(element, module.member_count(ty))
}
