//! The `Process*TessFactors` functions, which round factors as the hull shader's partitioning demands.

use dxil::intrinsics::Intrinsic as Ir;
use hlsl_sema::hir::{Function, Partitioning};
use hlsl_sema::intrinsics::Intrinsic as Hlsl;
use hlsl_sema::intrinsics::lowering::Reduction;
use ir::{CastOp, FloatPredicate, Type, Value};

use super::BuiltinArguments;
use crate::emit::Emitter;
use crate::generator::Generator;
use crate::place::swizzle_of;

/// With odd fractional partitioning, an inside factor below this leaves a patch with no interior.
const SMALLEST_INTERIOR: f64 = 3.0;

impl Generator<'_> {
    pub(super) fn tess_factors(
        &mut self,
        intrinsic: Hlsl,
        reduction: Option<Reduction>,
        args: &BuiltinArguments,
    ) -> Value {
        match (self.partitioning(), reduction) {
            (None, _) => self.error("no-partitioning", format!("'{}' works only in a hull shader", intrinsic.name())),
            (Some(partitioning), Some(reduction)) => self.process_factors(partitioning, reduction, args),
            (Some(partitioning), None) => {
                let rounded = [args[0], args[1]].map(|factor| self.ir.legal_factor(factor, partitioning).1);
                self.write_outputs(args, &rounded);
            }
        }
        self.ir.void_value()
    }

    /// That of the entry point, or in a library that of the hull shader that this function belongs to.
    fn partitioning(&self) -> Option<Partitioning> {
        let attributes = |function: &'_ Function| {
            let attributes = function.attributes.as_ref()?;
            Some((attributes.partitioning?.0, attributes.patch_constant_function.map(|(function, _)| function)))
        };
        let mut hull_shaders = self.program.functions.iter().filter_map(attributes);
        let entry = self.program.entry.and_then(|entry| attributes(&self.program[entry]));
        let found = entry.or_else(|| hull_shaders.clone().find(|&(_, function)| function == self.frame.call.function));
        found.or_else(|| hull_shaders.next()).map(|(partitioning, _)| partitioning)
    }

    fn process_factors(&mut self, partitioning: Partitioning, reduction: Reduction, args: &BuiltinArguments) {
        let (_, edges) = self.ir.legal_factor(args[0], partitioning);
        let scale = self.ir.clamp_to(args[1], 0.0, 1.0);
        let raw = self.ir.bound(Ir::MaxNum, args[0], 1.0);
        let axes = self.ir.lane_count(scale);
        let combined = self.ir.combine_edges(raw, reduction, axes);
        let scaled = self.ir.b().fmul(combined, scale);
        let (clamped, mut inside) = self.ir.legal_factor(scaled, partitioning);
        let mut unrounded = clamped;
        if partitioning == Partitioning::FractionalOdd {
            // Fractional partitioning does not round. A factor that scaling made too small falls back on the unscaled one.
            let unscaled = self.ir.combine_edges(
                raw,
                if reduction == Reduction::Max { reduction } else { Reduction::Average },
                axes,
            );
            let (unscaled, _) = self.ir.legal_factor(unscaled, partitioning);
            inside = self.ir.raise_small_factor(inside, unscaled);
            if axes == 2 {
                let other_axis = self.ir.swizzle(inside, swizzle_of([1, 0]));
                let larger = self.ir.apply(Ir::MaxNum, &[inside, other_axis]);
                inside = self.ir.raise_small_factor(inside, larger);
            }
            unrounded = inside;
        }
        let count = self.numeric(args.outputs[1].1).shape.count();
        let [inside, unrounded] =
            [inside, unrounded].map(|factor| if axes == 1 { self.ir.splat(factor, count) } else { factor });
        self.write_outputs(args, &[edges, inside, unrounded]);
    }
}

impl Emitter {
    fn raise_small_factor(&mut self, factor: Value, fallback: Value) -> Value {
        let fallback = self.bound(Ir::MinNum, fallback, SMALLEST_INTERIOR);
        let smallest = self.float_like(factor, SMALLEST_INTERIOR);
        let is_small = self.b().fcmp(FloatPredicate::Olt, factor, smallest);
        self.b().select(is_small, fallback, factor)
    }

    /// Reduces the edges to one factor for each axis.
    fn combine_edges(&mut self, edges: Value, reduction: Reduction, axes: u32) -> Value {
        let each = self.lane_count(edges) / axes;
        let mut combined = self.swizzle(edges, swizzle_of((0..axes).map(|axis| axis * each)));
        for edge in 1..each {
            let next = self.swizzle(edges, swizzle_of((0..axes).map(|axis| axis * each + edge)));
            combined = match reduction {
                Reduction::Average => self.b().fadd(combined, next),
                Reduction::Min => self.apply(Ir::MinNum, &[combined, next]),
                Reduction::Max => self.apply(Ir::MaxNum, &[combined, next]),
            };
        }
        let share = self.float_like(combined, 1.0 / f64::from(each));
        if reduction == Reduction::Average { self.b().fmul(combined, share) } else { combined }
    }

    /// A factor kept in the partitioning's range, and that rounded up as the partitioning does.
    fn legal_factor(&mut self, factor: Value, partitioning: Partitioning) -> (Value, Value) {
        let clamped = match partitioning {
            Partitioning::Integer | Partitioning::Pow2 => self.clamp_to(factor, 1.0, 64.0),
            Partitioning::FractionalOdd => self.clamp_to(factor, 1.0, 63.0),
            Partitioning::FractionalEven => self.clamp_to(factor, 2.0, 64.0),
        };
        let rounded = match partitioning {
            Partitioning::Integer => self.apply(Ir::Ceil, &[clamped]),
            Partitioning::Pow2 => {
                // Filling the mantissa carries into the exponent, unless the mantissa was 0.
                const MANTISSA: u64 = 0x007f_ffff;
                let ty = self.module.type_of(clamped);
                let word = self.module.with_scalar_type(ty, Type::I32);
                let [mantissa, exponent] = [MANTISSA, !MANTISSA].map(|bits| self.module.const_bits(word, bits));
                let b = &mut self.b();
                let bits = b.cast(CastOp::Bitcast, clamped, word);
                let carried = b.add(bits, mantissa);
                let power = b.and(carried, exponent);
                b.cast(CastOp::Bitcast, power, ty)
            }
            Partitioning::FractionalOdd | Partitioning::FractionalEven => clamped,
        };
        (clamped, rounded)
    }

    fn clamp_to(&mut self, value: Value, low: f64, high: f64) -> Value {
        let raised = self.bound(Ir::MaxNum, value, low);
        self.bound(Ir::MinNum, raised, high)
    }

    fn bound(&mut self, choice: Ir, value: Value, limit: f64) -> Value {
        let limit = self.float_like(value, limit);
        self.apply(choice, &[value, limit])
    }
}
