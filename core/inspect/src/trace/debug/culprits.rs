//! Finds the operation that first makes a NaN, or an infinity.
//!
//! The code for an intrinsic may make one and then choose another value, as `refract` does. So a culprit counts only
//! once its result leaves the instructions that share its place in the source.

use diagnostics::Span;
use dxil::intrinsics::Intrinsic;
use dxil::ops::OpCall;
use dxil::resource::is_handle_type;
use interpreter::Probe;
use ir::{BinaryOp, CastOp, Inst, Module, Type, Value, View};
use rustc_hash::FxHashMap;

use super::symbols::Symbols;
use super::values::in_words;

#[derive(Clone)]
pub struct Suspect {
    /// Counts up through the run.
    number: usize,
    pub span: Span,
    pub step: Option<u32>,
    pub operation: String,
}

pub struct Search {
    is_sought: fn(f64) -> bool,
    /// The suspects whose values instructions now hold.
    held: FxHashMap<Inst, Suspect>,
    count: usize,
    pub culprit: Option<Suspect>,
}

impl Search {
    pub fn new(is_sought: fn(f64) -> bool) -> Search {
        Search { is_sought, held: FxHashMap::default(), count: 0, culprit: None }
    }

    /// How many scalars of a value are of the sought kind.
    fn count_in(&self, value: Value, wave: &Probe<'_, '_>) -> usize {
        let floats = wave.types(value).zip(0..).filter_map(|(ty, index)| Some((ty.filter(|ty| ty.is_float())?, index)));
        floats
            .filter(|&(ty, index)| {
                wave.scalar(value, index, wave.lane).is_some_and(|bits| (self.is_sought)(ty.float(bits)))
            })
            .count()
    }

    /// A value has gone into a variable, or into other code.
    pub fn escape(&mut self, value: Value) {
        let Some(suspect) = value.as_inst().and_then(|inst| self.held.get(&inst)) else { return };
        if self.culprit.as_ref().is_none_or(|known| suspect.number < known.number) {
            self.culprit = Some(suspect.clone());
        }
    }

    /// Looks at an instruction that has just run. A phi's `operands` are only the one that it took.
    pub fn observe(
        &mut self,
        module: &Module,
        symbols: &Symbols,
        inst: Inst,
        operands: &[Value],
        step: Option<u32>,
        wave: &Probe<'_, '_>,
    ) {
        let span = symbols.span(module, inst);
        let hands_on =
            module.type_of(inst) == Type::VOID || module.callee(inst).is_some_and(|it| !module.is_declaration(it));
        let mut inherited = None;
        for &operand in operands {
            match operand.as_inst().and_then(|operand| self.held.get(&operand)) {
                Some(suspect) if suspect.span == span && !hands_on => inherited = inherited.or(Some(suspect.clone())),
                Some(_) => self.escape(operand),
                None => {}
            }
        }
        self.held.remove(&inst);
        if self.culprit.is_some() {
            return;
        }
        let count = |is_constant: bool| -> usize {
            let operands = operands.iter().filter(|it| it.is_constant() == is_constant);
            operands.map(|&operand| self.count_in(operand, wave)).sum()
        };
        let is_found = if hands_on { count(true) } else { self.count_in(inst.into(), wave) } > 0;
        if is_found && inherited.is_none() && (hands_on || count(false) == 0 && !only_reads(module, inst)) {
            let constant = operands.iter().find(|it| it.is_constant() && self.count_in(**it, wave) > 0);
            let operation = match constant {
                Some(&constant) => format!("the constant {}", in_words(module, constant, wave)),
                None => format!("{} = {}", describe(module, inst, wave), in_words(module, inst.into(), wave)),
            };
            self.count += 1;
            inherited = Some(Suspect { number: self.count, span, step, operation });
        }
        self.held.extend(inherited.filter(|_| is_found).map(|suspect| (inst, suspect)));
        if hands_on {
            self.escape(inst.into());
            self.held.remove(&inst);
        }
    }
}

/// Whether an instruction only fetches what some memory, resource or input holds.
fn only_reads(module: &Module, inst: Inst) -> bool {
    match module.view(inst) {
        View::Load { .. } | View::AtomicRmw { .. } | View::CmpXchg { .. } => true,
        View::Call { args, .. } => {
            let names_element =
                OpCall::of(module, inst).is_some_and(|call| call.op.info().class.param_index("element").is_some());
            names_element || args.iter().any(|&arg| is_handle_type(module, module.type_of(arg)))
        }
        // A byte-address buffer gives floats as their bits.
        View::Cast { op: CastOp::Bitcast, operand } => match module.definition(operand) {
            Some(View::ExtractValue { .. }) => true,
            Some(View::Load { pointer }) => {
                matches!(module.definition(module.underlying_object(pointer)), Some(View::Call { .. }))
            }
            _ => false,
        },
        _ => false,
    }
}

/// An operation with the values of its operands.
fn describe(module: &Module, inst: Inst, wave: &Probe<'_, '_>) -> String {
    let list = |values: &[Value]| {
        let values = values.iter().filter(|&&value| module.type_of(value) != Type::TOKEN);
        values.map(|&value| in_words(module, value, wave)).collect::<Vec<_>>().join(", ")
    };
    match module.view(inst) {
        View::Binary { op, left, right } => {
            let sign = match op {
                BinaryOp::FAdd => "+",
                BinaryOp::FSub => "-",
                BinaryOp::FMul => "*",
                BinaryOp::FDiv => "/",
                _ => "%",
            };
            format!("{} {sign} {}", list(&[left]), list(&[right]))
        }
        View::Call { callee, args } => match (OpCall::of(module, inst), Intrinsic::of(module, inst)) {
            (Some(call), None) => format!("{}({})", call.op.name(), list(&args[1..])),
            _ => {
                let name = module.name(callee).trim_start_matches("llvm.").trim_start_matches("dx.");
                format!("{}({})", name.split('.').next().unwrap_or(name), list(args))
            }
        },
        View::Cast { op: CastOp::Bitcast, operand } => format!("asfloat({})", list(&[operand])),
        _ => format!("converting {}", list(module.operands(inst))),
    }
}
