//! Sampling and gathering. A texture that is given has one mip level, and one that is generated is a smooth function.

use dxil::eval::Scalar;
use dxil::ops::Op;
use smallvec::SmallVec;

use super::calls::Call;
use super::resources::{MAPPED, convert};
use super::{Lane, Machine};
use crate::environment::{Address, Handle};
use crate::generate::Key;

/// The operands of one lane that are numbers, by their names in the table of operations.
type Arguments = SmallVec<[(&'static str, f64); 16]>;

const SAMPLE_STEPS: u64 = 100;

/// The texels of a gather, in the order of its results, as steps from the top left one.
const GATHER_CORNERS: [[i64; 3]; 4] = [[0, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 0]];

/// The texels around a point of a given texture.
struct Footprint {
    texture: Handle,
    size: [u32; 4],
    /// The first texel, and how far the point is towards the next, along each axis.
    corner: [i64; 3],
    shares: [f64; 3],
    /// How many axes are filtered; the next one may be an array's slice.
    filtered: usize,
    wraps: bool,
}

fn named(arguments: &Arguments, name: &str) -> Option<f64> {
    arguments.iter().find(|argument| argument.0 == name).map(|argument| argument.1)
}

impl Machine<'_> {
    /// Whether the operation is one of these, and can be run.
    pub(super) fn sampling_op(&mut self, op: Op, call: &Call, lanes: &[Lane]) -> bool {
        let class = op.info().class;
        if op == Op::Texture2DMSGetSamplePosition {
            self.fill(call.result, lanes, |m, axis, lane| {
                m.environment.key().with(axis).with(m.arg(call, 1, lane)).value(Scalar::F32)
            });
            return true;
        }
        if class.param_index("sampler") != Some(1) {
            return false;
        }
        let ty = self.scalar_of(call.inst);
        self.environment.steps += SAMPLE_STEPS * lanes.len() as u64;
        for &lane in lanes {
            let number = |index: usize| match (call.operand_type(index), self.arg(call, index, lane)) {
                (ty, bits) if ty.is_float() => ty.float(bits),
                (ty, bits) => ty.signed(bits) as f64,
            };
            let arguments: Arguments =
                class.params.iter().enumerate().skip(2).map(|(index, param)| (param.name, number(index))).collect();
            let texture = self.handle(call, 0, lane);
            let sampler = self.handle(call, 1, lane);
            let values = match self.environment.generated_texture(texture, sampler) {
                Some(key) => [0u32, 1, 2, 3]
                    .map(|channel| Key::smooth_bits(key.with(op.opcode()).with(channel).smooth(&arguments), ty)),
                None if self.environment.kind(texture).is_cube() => return false,
                None => self.sample_given(op, texture, sampler, &arguments, ty),
            };
            values
                .into_iter()
                .chain([MAPPED])
                .zip(0..)
                .for_each(|(bits, index)| self.set(call.result, index, lane, bits));
        }
        true
    }

    fn sample_given(
        &mut self,
        op: Op,
        texture: Handle,
        sampler: Handle,
        arguments: &Arguments,
        ty: Scalar,
    ) -> [u64; 4] {
        let is_gather = matches!(op, Op::TextureGather | Op::TextureGatherCmp | Op::TextureGatherRaw);
        let footprint = self.footprint(texture, sampler, arguments, is_gather);
        let reference = named(arguments, "compareValue");
        let mut texel = |step: [i64; 3], channel: u32, ty: Scalar| {
            let Some(reference) = reference else { return self.environment.read(footprint.address(step, channel), ty) };
            // A comparison passes where the reference is no greater than the texel, as in shadow maps.
            let stored = Scalar::F32.float(self.environment.read(footprint.address(step, channel), Scalar::F32));
            convert(Scalar::F32, ty, Scalar::F32.round(if reference <= stored { 1.0 } else { 0.0 }))
        };
        match op {
            Op::CalculateLOD => [0; 4],
            _ if is_gather => {
                GATHER_CORNERS.map(|step| texel(step, named(arguments, "channel").unwrap_or(0.0) as u32, ty))
            }
            _ if !ty.is_float() => [0, 1, 2, 3].map(|channel| texel([0; 3], channel, ty)),
            _ => [0, 1, 2, 3].map(|channel| {
                let weighted = |corner: i64| {
                    let step = [0, 1, 2].map(|axis| corner >> axis & 1);
                    let weight: f64 = (0..3)
                        .map(|axis| if step[axis] == 1 { footprint.shares[axis] } else { 1.0 - footprint.shares[axis] })
                        .product();
                    if weight == 0.0 { 0.0 } else { weight * Scalar::F32.float(texel(step, channel, Scalar::F32)) }
                };
                ty.round((0..8).map(weighted).sum())
            }),
        }
    }

    fn footprint(&mut self, texture: Handle, sampler: Handle, arguments: &Arguments, is_gather: bool) -> Footprint {
        let size = self.environment.dimensions(texture, 0);
        let state = self.environment.given(sampler);
        let (is_point, wraps) = state.map_or((false, false), |state| (state.point && !is_gather, state.wrap));
        let filtered = self.environment.kind(texture).dimensions() as usize;
        let mut footprint = Footprint { texture, size, corner: [0; 3], shares: [0.0; 3], filtered, wraps };
        for (axis, names) in
            [["coord0", "offset0"], ["coord1", "offset1"], ["coord2", "offset2"]].into_iter().enumerate()
        {
            let [coordinate, offset] = names.map(|name| named(arguments, name).unwrap_or(0.0));
            let position = coordinate * f64::from(size[axis]) + offset;
            (footprint.corner[axis], footprint.shares[axis]) = match position - 0.5 {
                _ if axis >= filtered => (coordinate.round_ties_even() as i64, 0.0),
                _ if is_point => (position.floor() as i64, 0.0),
                from_centre => (from_centre.floor() as i64, from_centre - from_centre.floor()),
            };
        }
        footprint
    }
}

impl Footprint {
    fn address(&self, step: [i64; 3], channel: u32) -> Address {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let position = self.corner[axis].saturating_add(step[axis]);
            let size = i64::from(self.size[axis].max(1));
            (if self.wraps && axis < self.filtered { position.rem_euclid(size) } else { position.clamp(0, size - 1) })
                as u32
        });
        Address::Texel { handle: self.texture, coordinates: [x, y, z, 0], channel }
    }
}
