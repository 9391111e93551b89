//! The warning about a variable that one expression modifies, and also reads or modifies, in no defined order.

use diagnostics::Span;
use hlsl_syntax::Symbol;
use rustc_hash::FxHashMap;

use super::Warnings;
use crate::hir::{BinaryOp, ExprId, ExprKind};
use crate::intrinsics::Intrinsic;
use crate::intrinsics::lowering::Lowering;
use crate::types::{Scalar, Type};

const MODIFIED: &str = "multiple unsequenced modifications to";
const ACCESSED: &str = "unsequenced modification and access to";

/// What the operands so far have done to a variable.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_read: bool,
    write: Option<Span>,
    /// If the write is a postfix `++` or `--`, how many calls and conditions are around it. Each completes it.
    postfix_level: Option<u32>,
    is_reported: bool,
}

/// Walks operands that are not sequenced with each other.
struct Walk<'w, 'a> {
    warnings: &'w mut Warnings<'a>,
    /// By the key of [`Walk::variable`].
    usages: FxHashMap<u64, Usage>,
    /// The operands that are sequenced, each of which gets a walk of its own.
    sequenced: Vec<ExprId>,
}

impl Warnings<'_> {
    /// `expr` is a full expression.
    pub fn unsequenced(&mut self, expr: ExprId) {
        let mut walk = Walk { warnings: self, usages: FxHashMap::default(), sequenced: vec![expr] };
        while let Some(operand) = walk.sequenced.pop() {
            walk.usages = FxHashMap::default();
            walk.visit(operand, true, 0);
        }
    }
}

impl Walk<'_, '_> {
    /// A key and a name for what DXC follows: a whole variable, or a field of `this`.
    fn variable(&self, expr: ExprId) -> Option<(u64, Symbol)> {
        let program = self.warnings.program;
        program.numeric(expr)?;
        let (class, index, name) = match program[expr].kind {
            ExprKind::Local(id) => (0, id.0, program[id].name),
            ExprKind::Global(id) => (1, id.0, program[id].name),
            ExprKind::Field(this, index) if matches!(program[this].kind, ExprKind::This(_)) => {
                (2, index, program.types.as_struct(program.ty(this))?.fields.get(index as usize)?.name)
            }
            _ => return None,
        };
        Some((class << 32 | u64::from(index), name))
    }

    /// `is_read` is false for a place that is only named. `level` counts the calls and conditions around `expr`.
    fn visit(&mut self, expr: ExprId, is_read: bool, level: u32) {
        let program = self.warnings.program;
        let kind = program[expr].kind;
        if let Some(variable) = self.variable(expr) {
            if is_read {
                self.read(variable);
            }
            return;
        }
        let operands = program.operands(expr);
        let is_logical = match kind {
            // Before HLSL 2021, these are what `&&`, `||` and `?:` become.
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => {
                program.numeric(expr).is_some_and(|it| it.scalar == Scalar::Bool)
            }
            _ => matches!(
                kind,
                ExprKind::Intrinsic(Intrinsic::Select, _)
                    | ExprKind::ShortCircuit { .. }
                    | ExprKind::Conditional { .. }
            ),
        };
        let (is_first_read, inner) = match kind {
            _ if !self.warnings.evaluator.budget.spend(1) => return,
            _ if is_logical => {
                if self.warnings.evaluator.known_truth(operands[0]).is_none() {
                    self.sequenced.extend(&operands[1..]);
                }
                return self.visit(operands[0], true, level + 1);
            }
            ExprKind::Comma(..) => return self.sequenced.extend(operands),
            ExprKind::Assign(place, _) | ExprKind::CompoundAssign { place, .. } | ExprKind::Step { place, .. } => {
                if let Some(variable) = self.variable(place) {
                    return self.write(variable, expr, operands.get(1).copied(), level);
                }
                (false, level)
            }
            ExprKind::Convert(_) => (is_read, level),
            ExprKind::Swizzle(..) | ExprKind::OutArgument { .. } => (false, level),
            // Only an array's subscript is not a call to DXC.
            ExprKind::Index(base, _) => {
                (false, level + u32::from(!matches!(program.types[program.ty(base)], Type::Array(..))))
            }
            ExprKind::Intrinsic(intrinsic, _) => (!matches!(intrinsic.lowering(), Lowering::Atomic(_)), level + 1),
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Construct(_) | ExprKind::Field(..) => (true, level),
            _ => (true, level + 1),
        };
        for (at, &operand) in operands.iter().enumerate() {
            // DXC sees no read of a vector in an initialiser list.
            let is_flattened =
                matches!(kind, ExprKind::Construct(_)) && program.types.scalar_count(program.ty(operand)) > 1;
            self.visit(operand, (at > 0 || is_first_read) && !is_flattened, inner);
        }
    }

    fn usage(&mut self, (key, _): (u64, Symbol)) -> &mut Usage {
        self.usages.entry(key).or_default()
    }

    fn read(&mut self, variable: (u64, Symbol)) {
        let usage = self.usage(variable);
        usage.is_read = true;
        if let Some(write) = usage.write {
            self.report(variable, write, ACCESSED);
        }
    }

    /// An assignment comes after its value has been computed, though not after a postfix `++` in that value.
    fn write(&mut self, variable: (u64, Symbol), expr: ExprId, value: Option<ExprId>, level: u32) {
        let crate::hir::Expr { kind, span, .. } = self.warnings.program[expr];
        match *self.usage(variable) {
            Usage { write: Some(earlier), .. } => self.report(variable, earlier, MODIFIED),
            Usage { is_read: true, .. } => self.report(variable, span, ACCESSED),
            _ => {}
        }
        self.usage(variable).is_read |= matches!(kind, ExprKind::CompoundAssign { .. });
        if let Some(value) = value {
            self.visit(value, true, level);
        }
        let usage = self.usage(variable);
        let postfix_level = matches!(kind, ExprKind::Step { is_postfix: true, .. }).then_some(level);
        let is_incomplete = std::mem::replace(&mut usage.postfix_level, postfix_level) == Some(level);
        if let Some(inner) = usage.write.replace(span).filter(|_| is_incomplete) {
            self.report(variable, inner, MODIFIED);
        }
    }

    #[cold]
    fn report(&mut self, variable: (u64, Symbol), span: Span, problem: &str) {
        if !std::mem::replace(&mut self.usage(variable).is_reported, true) {
            let message = format!("{problem} '{}'", self.warnings.program.name(variable.1));
            self.warnings.reporter.warn("unsequenced", span, message);
        }
    }
}
