//! The line of an instruction.

use ir::text::type_text;
use ir::{BinaryOp, FloatPredicate, Func, Global, Inst, Type, Value, View};

use super::Speller;

impl Speller<'_> {
    /// None for an instruction that is spelled out in its uses, and for a note to a debugger.
    pub fn line(&mut self, inst: Inst) -> Option<String> {
        let module = self.module;
        let is_debug_note = module.callee(inst).is_some_and(|callee| module.name(callee).starts_with("llvm.dbg."));
        if is_debug_note || self.folded(inst).is_some() {
            return None;
        }
        let text = self.expression(inst);
        let ty = module.type_of(inst);
        if ty == Type::VOID {
            return Some(text);
        }
        let result = self.result(inst.into());
        let is_usual = [Type::F32, Type::I32, Type::I1].contains(&ty) || module.is_struct(ty) || module.is_pointer(ty);
        Some(if is_usual {
            [&result, " = ", &text].concat()
        } else {
            format!("{result}: {} = {text}", type_text(module, ty))
        })
    }

    /// The first line of a function.
    pub fn function(&mut self, func: Func) -> String {
        let module = self.module;
        let parameters: Vec<String> = module.args(func).map(|arg| self.printer.typed_value(arg)).collect();
        let result = type_text(module, module.result_type(func));
        format!("define {result} {}({}) {{", self.value(func.into()), parameters.join(", "))
    }

    /// The line of a variable that holds numbers.
    pub fn variable(&mut self, global: Global) -> Option<String> {
        /// A longer table is read in the exact text.
        const MOST_ELEMENTS: usize = 64;
        let module = self.module;
        let initializer = module.initializer(global).filter(|_| module.is_used_by_code(global));
        let kind = match module.address_space_of(global) {
            dxil::target::GROUP_SHARED_SPACE => "groupshared",
            _ if module.props(global).constant => initializer.map(|_| "const")?,
            _ => initializer.map(|_| "static")?,
        };
        let mut text =
            format!("{kind} {}: {}", self.value(global.into()), type_text(module, module.value_type(global)));
        if let elements @ [_, ..] = initializer.map_or(&[][..], |values| module.const_operands(values)) {
            let rest = if elements.len() > MOST_ELEMENTS { ", ..." } else { "" };
            text += &format!(" = {{{}{rest}}}", self.list(&elements[..elements.len().min(MOST_ELEMENTS)]));
        }
        Some(text)
    }

    pub(super) fn list(&mut self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    fn infix(&mut self, left: Value, operator: &str, right: Value) -> String {
        [&self.value(left), " ", operator, " ", &self.value(right)].concat()
    }

    fn expression(&mut self, inst: Inst) -> String {
        let module = self.module;
        let operands = module.operands(inst);
        let keyword = module.opcode(inst).keyword();
        match module.view(inst) {
            View::Binary { op: BinaryOp::FSub, left, right } if module.float_value(left) == Some(0.0) => {
                format!("-{}", self.value(right))
            }
            View::Binary { op: BinaryOp::Xor, left, right } if module.signed_value(right) == Some(-1) => {
                format!("{}{}", if module.type_of(inst) == Type::I1 { "!" } else { "~" }, self.value(left))
            }
            View::Binary { op, left, right } if self.is_anonymous && op.is_commutative() => {
                let (left, right) = (self.value(left), self.value(right));
                format!("{} {} {}", (&left).min(&right), BINARY_OPERATORS[op as usize], (&left).max(&right))
            }
            View::Binary { op, left, right } => self.infix(left, BINARY_OPERATORS[op as usize], right),
            View::ICmp { predicate, left, right } => self.infix(left, INT_COMPARISONS[predicate as usize], right),
            View::FCmp { predicate, left, right } => self.infix(left, float_comparison(predicate), right),
            View::Select { condition, if_true, if_false } => {
                format!("{} ? {}", self.value(condition), self.infix(if_true, ":", if_false))
            }
            View::Cast { operand, .. } => {
                format!("{keyword} {} to {}", self.value(operand), type_text(module, module.type_of(inst)))
            }
            View::Phi => {
                let incoming =
                    module.incoming(inst).map(|(value, from)| format!("[{}]", self.list(&[value, from.into()])));
                format!("phi {}", incoming.collect::<Vec<_>>().join(", "))
            }
            View::Switch { value, default, cases } => {
                let cases: Vec<String> = cases.chunks(2).map(|case| self.infix(case[0], "->", case[1])).collect();
                format!("switch {} [{}], default {}", self.value(value), cases.join(", "), self.value(default.into()))
            }
            View::Alloca { allocated, .. } => format!("alloca {}", type_text(module, allocated)),
            View::Store { value, pointer } => format!("store {}", self.infix(pointer, "=", value)),
            View::AtomicRmw { op, .. } => format!("atomicrmw {} {}", op.keyword(), self.list(operands)),
            View::ExtractValue { indices, .. } | View::InsertValue { indices, .. } => {
                format!("{keyword} {}, {indices:?}", self.list(operands))
            }
            View::Gep { source, .. } => format!("{keyword} {}, {}", type_text(module, source), self.list(operands)),
            View::Call { callee, args } => match self.call(inst) {
                Some(call) => self.operation(call),
                None => format!("{}({})", self.value(callee.into()), self.list(args)),
            },
            _ if operands.is_empty() => keyword.into(),
            _ => format!("{keyword} {}", self.list(operands)),
        }
    }
}

/// In the order of [`BinaryOp`]. As in LLVM's comments, `u` and `s` tell unsigned from signed.
const BINARY_OPERATORS: [&str; 18] =
    ["+", "-", "*", "u/", "s/", "u%", "s%", "<<", "u>>", "s>>", "&", "|", "^", "+", "-", "*", "/", "%"];

/// In the order of [`ir::IntPredicate`].
const INT_COMPARISONS: [&str; 10] = ["==", "!=", "u>", "u>=", "u<", "u<=", "s>", "s>=", "s<", "s<="];

/// HLSL's operator where there is one, and otherwise LLVM's word.
fn float_comparison(predicate: FloatPredicate) -> &'static str {
    match predicate {
        FloatPredicate::Oeq => "==",
        FloatPredicate::Une => "!=",
        FloatPredicate::Ogt => ">",
        FloatPredicate::Oge => ">=",
        FloatPredicate::Olt => "<",
        FloatPredicate::Ole => "<=",
        other => other.keyword(),
    }
}
