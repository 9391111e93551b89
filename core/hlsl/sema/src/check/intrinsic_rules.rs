//! What some intrinsics and methods ask of their arguments beyond their types.

use super::calls::Call;
use super::*;
use crate::intrinsics::lowering::Lowering;
use crate::intrinsics::{Intrinsic, Method};

impl Checker<'_> {
    /// Returns whether the call is valid.
    pub(super) fn check_intrinsic(&mut self, intrinsic: Intrinsic, args: &[ExprId], call: &Call) -> bool {
        use Intrinsic::*;
        let problem = match intrinsic {
            _ if matches!(intrinsic.lowering(), Lowering::Atomic(_)) => self.atomic_problem(args[0]),
            AddUint64 if !self.types().scalar_count(self.ty(args[0])).is_multiple_of(2) => {
                Some("takes only uint2 and uint4".into())
            }
            TraceRay | CallShader | ReportHit | DispatchMesh => args.last().and_then(|&payload| {
                let holds_object = self.types().contains_object(self.ty(payload));
                holds_object.then(|| "needs a struct that holds only numbers".into())
            }),
            Barrier => self.barrier_problem(args),
            Printf if args.iter().skip(1).any(|&arg| self.numeric(arg).is_none()) => {
                Some("prints only scalars, vectors and matrices".into())
            }
            // The call is valid all the same, so that the driver can let a run go ahead.
            Printf => {
                let message = "'printf' does not exist in DXIL; it works only in a run";
                self.reporter.error(crate::PRINTF_ERROR, call.name.span, message.into());
                None
            }
            _ => None,
        };
        self.accept(problem, call)
    }

    pub(super) fn check_method(
        &mut self,
        method: Method,
        object: Object,
        result: TypeId,
        args: &[ExprId],
        call: &Call,
    ) -> bool {
        use Method::*;
        let texel = self.types().numeric(self.leaf(object.element, 0)).map_or(Scalar::Float, |texel| texel.scalar);
        let is_filterable = texel.is_float() && texel.bits() < 64;
        let is_readable = match method {
            Sample | SampleBias | SampleGrad | SampleLevel => {
                is_filterable || texel.is_integer() && self.options.profile.model.at_least(6, 7)
            }
            SampleCmp | SampleCmpLevel | SampleCmpLevelZero => is_filterable,
            GatherRaw => texel.is_unsigned() && self.types().scalar_count(object.element) == 1,
            _ => true,
        };
        if !is_readable {
            let name = self.text(call.name.symbol);
            let element = self.type_name(object.element);
            self.reporter.error(
                "sampled-type",
                call.name.span,
                format!("'{name}' cannot be used on a texture of '{element}'"),
            );
            return false;
        }
        let moved = if method == Store { self.ty(args[1]) } else { result };
        let problem = match method {
            Load | Store
                if object.element == TypeId::VOID && (moved == TypeId::VOID || self.types().contains_object(moved)) =>
            {
                Some(format!("needs a type that holds only numbers, not '{}'", self.type_name(moved)))
            }
            FinishedCrossGroupSharing
                if self.types().as_struct(object.element).is_some_and(|it| !it.tracks_sharing) =>
            {
                Some("needs a record whose type has the attribute [NodeTrackRWInputSharing]".into())
            }
            Load | Store if call.template_args.is_some() && self.options.version < 2018 => {
                Some("takes a template argument only from HLSL 2018 on".into())
            }
            _ => None,
        };
        self.accept(problem, call)
    }

    fn accept(&mut self, problem: Option<String>, call: &Call) -> bool {
        let Some(problem) = problem else { return true };
        self.reporter.error("invalid-argument", call.name.span, format!("'{}' {problem}", self.text(call.name.symbol)));
        false
    }

    fn atomic_problem(&self, place: ExprId) -> Option<String> {
        if let ExprKind::Field(base, index) = self.program[place].kind
            && self.types().as_struct(self.ty(base))?.fields[index as usize].bit_width.is_some()
        {
            return Some("cannot be used on a bit-field".into());
        }
        self.write_problem(place).map(|problem| format!("cannot write to its first argument: {problem}"))
    }

    fn barrier_problem(&self, args: &[ExprId]) -> Option<String> {
        args.iter().zip([(0xf, "memory"), (0x7, "semantic")]).find_map(|(&arg, (valid, what))| {
            self.numeric(arg)?;
            match self.evaluate(arg)?.first()?.as_int() & !valid {
                0 => None,
                _ => Some(format!("has {what} flags that do not exist")),
            }
        })
    }
}
