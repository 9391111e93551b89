//! The methods that take a sampler.

use dxil::intrinsics::Intrinsic as Ir;
use dxil::ops::Op;
use dxil::resource::ResourceKind;
use hlsl_sema::intrinsics::lowering::SampleArgument;
use ir::{Type, Value};

use super::BuiltinArguments;
use crate::emit::{Emitter, Values};
use crate::generator::Generator;
use crate::handle::ResourceValue;
use crate::types::{lanes_type, memory_scalar, scalar_type};

/// The range of a mip bias, which the validator enforces on constants.
const BIAS_RANGE: (f64, f64) = (-16.0, 15.99f32 as f64);

impl Generator<'_> {
    pub(super) fn sample(
        &mut self,
        op: Op,
        extras: &[SampleArgument],
        texture: ResourceValue,
        args: &BuiltinArguments,
    ) -> Value {
        let kind = texture.object.kind.resource_kind();
        if let Some(value) = self.sample_as_clang(op, extras, texture, args) {
            return value;
        }
        let handles = 1 + usize::from(kind.is_feedback());
        let mut operands: Values =
            std::iter::once(texture.handle).chain(args.values[..handles].iter().copied()).collect();
        operands.extend(self.ir.padded_lanes(args[handles], 4));
        let (given, optional) = args.values[handles + 1..].split_at(extras.len());
        let mut optional = optional.iter().copied();
        if !kind.is_feedback() {
            let offset = if kind.is_cube() { None } else { optional.next() };
            operands.extend(self.ir.offset_operands(offset, kind.offsets(), 3));
        }
        for (&extra, &value) in extras.iter().zip(given) {
            match extra {
                SampleArgument::Gradient => operands.extend(self.ir.padded_lanes(value, 3)),
                _ => operands.push(self.ir.sample_argument(extra, value)),
            }
        }
        if operands.len() < op.info().class.params.len() {
            operands.push(optional.next().unwrap_or_else(|| self.ir.module.undef(Type::F32)));
        }
        if kind.is_feedback() {
            return self.ir.op(op, Type::VOID, &operands);
        }
        let result = self.ir.op(op, self.channel_overload(args.result), &operands);
        self.write_status(args, result);
        self.result_value(result, args.result)
    }

    /// Calls LLVM's intrinsic, if it has one for the operation. Those give no status.
    fn sample_as_clang(
        &mut self,
        op: Op,
        extras: &[SampleArgument],
        texture: ResourceValue,
        args: &BuiltinArguments,
    ) -> Option<Value> {
        let kind = texture.object.kind.resource_kind();
        let (given, optional) = args.values[2..].split_at(extras.len());
        let (offset, clamp) = optional.split_at(optional.len().min(usize::from(!kind.is_cube())));
        let intrinsic = Ir::on_vectors(op, 4 + given.len() + clamp.len()).filter(|_| args.outputs.is_empty())?;
        let ty = self.texel_type(args.result)?;
        let mut operands = Values::from_slice(&[texture.handle, args[0], args[1]]);
        operands.extend(extras.iter().zip(given).map(|(&extra, &value)| self.ir.sample_argument(extra, value)));
        operands.push(self.ir.offset_vector(offset.first().copied(), kind));
        operands.extend_from_slice(clamp);
        let texel = self.ir.intrinsic(intrinsic, ty, &operands);
        Some(self.texel_value(texel, args.result))
    }

    /// With four offsets, each texel comes from a gather of its own.
    pub(super) fn gather_texels(
        &mut self,
        op: Op,
        channel: Option<u32>,
        texture: ResourceValue,
        args: &BuiltinArguments,
    ) -> Value {
        let (compared, offsets) = args.values[2..].split_at(usize::from(op == Op::TextureGatherCmp));
        let scalar = self.numeric(args.result).scalar;
        if let Some(channel) = channel.filter(|_| offsets.len() <= 1 && args.outputs.is_empty())
            && let Some(ty) = self.texel_type(args.result)
        {
            let mut operands = Values::from_slice(&[texture.handle, args[0], args[1]]);
            operands.extend_from_slice(compared);
            operands.push(self.ir.int(channel));
            operands.push(self.ir.offset_vector(offsets.first().copied(), texture.object.kind.resource_kind()));
            let texels = self.ir.intrinsic(if compared.is_empty() { Ir::Gather } else { Ir::GatherCmp }, ty, &operands);
            return self.texel_value(texels, args.result);
        }
        let coordinates = self.ir.padded_lanes(args[1], 4);
        let mut results = Values::new();
        for position in 0..offsets.len().max(1) {
            let mut operands = Values::from_slice(&[texture.handle, args[0]]);
            operands.extend_from_slice(&coordinates);
            operands.extend(self.ir.offset_operands(
                offsets.get(position).copied(),
                texture.object.kind.resource_kind().offsets(),
                2,
            ));
            operands.extend(channel.map(|channel| self.ir.int(channel)));
            operands.extend_from_slice(compared);
            results.push(self.ir.op(op, scalar_type(memory_scalar(scalar)), &operands));
        }
        self.write_status(args, results[0]);
        let texels: Values = results
            .iter()
            .cycle()
            .zip(0..4)
            .map(|(&result, field)| self.ir.b().extract_value(result, &[field]))
            .collect();
        let texels = self.ir.vector(&texels);
        self.ir.cast(texels, memory_scalar(scalar), scalar)
    }
}

impl Emitter {
    pub(super) fn sample_position(&mut self, op: Op, operands: &[Value]) -> Value {
        let position = self.op(op, Type::VOID, operands);
        self.fields_as_vector(position, 2)
    }

    pub(super) fn level_of_detail(
        &mut self,
        is_clamped: bool,
        texture: ResourceValue,
        args: &BuiltinArguments,
    ) -> Value {
        let intrinsic = if is_clamped { Ir::CalculateLod } else { Ir::CalculateLodUnclamped };
        self.intrinsic(intrinsic, Type::F32, &[texture.handle, args[0], args[1]])
    }

    fn sample_argument(&mut self, extra: SampleArgument, value: Value) -> Value {
        match (extra, self.module.float_value(value)) {
            (SampleArgument::Bias, Some(bias)) => self.float_like(value, bias.clamp(BIAS_RANGE.0, BIAS_RANGE.1)),
            _ => value,
        }
    }

    /// The offset that LLVM's intrinsics always take.
    pub fn offset_vector(&mut self, offset: Option<Value>, kind: ResourceKind) -> Value {
        offset.unwrap_or_else(|| {
            let ty = lanes_type(&mut self.module, Type::I32, kind.dimensions());
            self.module.zero(ty)
        })
    }

    /// An offset that is left out is 0 in each of the texture's dimensions.
    fn offset_operands(&mut self, offset: Option<Value>, dimensions: u32, count: usize) -> Values {
        let zero = self.int(0);
        let undef = self.module.undef(Type::I32);
        match offset {
            Some(offset) => self.padded_lanes(offset, count),
            None => (0..count as u32).map(|axis| if axis < dimensions { zero } else { undef }).collect(),
        }
    }
}
