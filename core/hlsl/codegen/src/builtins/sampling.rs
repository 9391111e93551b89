//! The methods that take a sampler.

use dxil::ops::Op;
use hlsl_sema::intrinsics::lowering::SampleArgument;
use ir::{Type, Value};

use super::Arguments;
use crate::emit::Values;
use crate::generator::Generator;
use crate::handle::Resource;
use crate::types::{memory_scalar, scalar_type};

/// The range of a mip bias, which the validator enforces on constants.
const BIAS_RANGE: (f64, f64) = (-16.0, 15.99f32 as f64);

impl Generator<'_> {
    pub(super) fn sample_position(&mut self, op: Op, operands: &[Value]) -> Value {
        let position = self.op(op, Type::VOID, operands);
        self.fields_as_vector(position, 2)
    }

    pub(super) fn level_of_detail(&mut self, is_clamped: bool, texture: Resource, args: &Arguments) -> Value {
        let mut operands = Values::from_slice(&[texture.handle, args[0]]);
        operands.extend(self.padded_lanes(args[1], 3));
        operands.push(self.module.const_bool(is_clamped));
        self.op(Op::CalculateLOD, Type::F32, &operands)
    }

    pub(super) fn sample(&mut self, op: Op, extras: &[SampleArgument], texture: Resource, args: &Arguments) -> Value {
        let kind = texture.object.kind.resource_kind();
        let handles = 1 + usize::from(kind.is_feedback());
        let mut operands: Values =
            std::iter::once(texture.handle).chain(args.values[..handles].iter().copied()).collect();
        operands.extend(self.padded_lanes(args[handles], 4));
        let (given, optional) = args.values[handles + 1..].split_at(extras.len());
        let mut optional = optional.iter().copied();
        if !kind.is_feedback() {
            let offset = if kind.is_cube() { None } else { optional.next() };
            operands.extend(self.offset_operands(offset, kind.offsets(), 3));
        }
        for (&extra, &value) in extras.iter().zip(given) {
            match (extra, self.module.float_value(value)) {
                (SampleArgument::Gradient, _) => operands.extend(self.padded_lanes(value, 3)),
                (SampleArgument::Bias, Some(bias)) => {
                    operands.push(self.float_like(value, bias.clamp(BIAS_RANGE.0, BIAS_RANGE.1)))
                }
                _ => operands.push(value),
            }
        }
        if operands.len() < op.info().class.params.len() {
            operands.push(optional.next().unwrap_or_else(|| self.module.undef(Type::F32)));
        }
        if kind.is_feedback() {
            return self.op(op, Type::VOID, &operands);
        }
        let result = self.op(op, self.channel_overload(args.result), &operands);
        self.write_status(args, result);
        self.result_value(result, args.result)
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

    /// With four offsets, each texel comes from a gather of its own.
    pub(super) fn gather_texels(&mut self, op: Op, channel: Option<u32>, texture: Resource, args: &Arguments) -> Value {
        let (compared, offsets) = args.values[2..].split_at(usize::from(op == Op::TextureGatherCmp));
        let scalar = self.numeric(args.result).scalar;
        let coordinates = self.padded_lanes(args[1], 4);
        let mut results = Values::new();
        for position in 0..offsets.len().max(1) {
            let mut operands = Values::from_slice(&[texture.handle, args[0]]);
            operands.extend_from_slice(&coordinates);
            operands.extend(self.offset_operands(
                offsets.get(position).copied(),
                texture.object.kind.resource_kind().offsets(),
                2,
            ));
            operands.extend(channel.map(|channel| self.int(channel)));
            operands.extend_from_slice(compared);
            results.push(self.op(op, scalar_type(memory_scalar(scalar)), &operands));
        }
        self.write_status(args, results[0]);
        let texels: Values =
            results.iter().cycle().zip(0..4).map(|(&result, field)| self.b().extract_value(result, &[field])).collect();
        let texels = self.vector(&texels);
        self.cast(texels, memory_scalar(scalar), scalar)
    }
}
