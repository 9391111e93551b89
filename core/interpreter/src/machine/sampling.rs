//! Sampling and gathering. A texture that is given is filtered, and one that is generated is a smooth function.

use dxil::eval::Scalar;
use dxil::ops::{Op, Traits};
use smallvec::SmallVec;
use texture::{Detail, Lookup};

use super::calls::Call;
use super::resources::{MAPPED, convert};
use super::{Lane, Machine};
use crate::generate::{Key, Wave};

const SAMPLE_STEPS: u64 = 100;
/// The handles of the texture and the sampler come first, and numbers after them.
const FIRST_NUMBER: usize = 2;

/// Where an operation has each of its operands. Those that come in threes and fours are found by the first.
struct Operands {
    coordinates: usize,
    offsets: usize,
    gradients: Option<usize>,
    level: Option<usize>,
    bias: Option<usize>,
    clamp: Option<usize>,
    reference: Option<usize>,
    channel: Option<usize>,
}

impl Operands {
    fn of(op: Op) -> Operands {
        let class = op.info().class;
        let count = |stem: &str| class.params.iter().filter(|param| param.name.starts_with(stem)).count();
        Operands {
            coordinates: count("coord"),
            offsets: count("offset"),
            gradients: class.param_index("ddx0"),
            level: class.param_index("lod"),
            bias: class.param_index("bias"),
            clamp: class.param_index("clamp"),
            reference: class.param_index("compareValue"),
            channel: class.param_index("channel"),
        }
    }
}

impl Machine<'_> {
    /// Runs the operation if it samples a texture, and tells whether it did.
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
        let types: SmallVec<[Scalar; 20]> = (0..class.params.len()).map(|index| call.operand_type(index)).collect();
        let number = |m: &Self, index: usize, lane: Lane| match (types[index], m.arg(call, index, lane)) {
            (ty, bits) if ty.is_float() => ty.float(bits),
            (ty, bits) => ty.signed(bits) as f64,
        };
        let operands = Operands::of(op);
        // Most lanes sample the same texture as the one before.
        let mut generated: Option<(Key, [Wave; 4])> = None;
        for &lane in lanes {
            let values =
                match self.environment.generated_texture(self.handle(call, 0, lane), self.handle(call, 1, lane)) {
                    Some(key) => {
                        let names = || class.params[FIRST_NUMBER..].iter().map(|param| param.name);
                        generated.take_if(|known| known.0 != key);
                        let (_, waves) = generated.get_or_insert_with(|| {
                            (key, [0u32, 1, 2, 3].map(|channel| key.with(op.opcode()).with(channel).wave(names())))
                        });
                        let numbers: SmallVec<[f64; 18]> =
                            (FIRST_NUMBER..types.len()).map(|index| number(self, index, lane)).collect();
                        waves.each_ref().map(|wave| Key::smooth_bits(wave.at(numbers.iter().copied()), ty))
                    }
                    None => {
                        let lookup = self.lookup(op, &operands, lane, &|index, lane| number(self, index, lane) as f32);
                        self.sample_given(op, call, &operands, &lookup, lane, ty)
                    }
                };
            for (bits, index) in values.into_iter().chain([MAPPED]).zip(0..) {
                self.set(call.result, index, lane, bits);
            }
        }
        true
    }

    fn lookup(&self, op: Op, operands: &Operands, lane: Lane, number: &dyn Fn(usize, Lane) -> f32) -> Lookup {
        let own = |index: usize| number(index, lane);
        let coordinate =
            |axis: usize, lane: Lane| if axis < operands.coordinates { number(FIRST_NUMBER + axis, lane) } else { 0.0 };
        let first = lane & !3;
        let detail = match operands.gradients {
            Some(start) => Detail::Gradients([0, 3].map(|skip| [0, 1, 2].map(|axis| own(start + skip + axis)))),
            None if op.info().traits.contains(Traits::DERIVATIVE) && first + 2 < self.threads.len() => {
                Detail::Gradients(
                    [1, 2].map(|step| [0, 1, 2].map(|axis| coordinate(axis, first + step) - coordinate(axis, first))),
                )
            }
            None => Detail::Level(operands.level.map_or(0.0, own)),
        };
        let offset = |axis: usize| {
            if axis < operands.offsets { own(FIRST_NUMBER + operands.coordinates + axis) as i32 } else { 0 }
        };
        Lookup {
            coordinates: [0, 1, 2, 3].map(|axis| coordinate(axis, lane)),
            detail,
            offset: [0, 1, 2].map(offset),
            bias: operands.bias.map_or(0.0, own),
            clamp: operands.clamp.map_or(0.0, own),
            reference: operands.reference.map(own),
        }
    }

    fn sample_given(
        &self,
        op: Op,
        call: &Call,
        operands: &Operands,
        lookup: &Lookup,
        lane: Lane,
        ty: Scalar,
    ) -> [u64; 4] {
        let Some(texture) = self.environment.given_texture(self.handle(call, 0, lane)) else { return [0; 4] };
        let sampler = self.environment.sampler(self.handle(call, 1, lane));
        let values = match (op, operands.channel) {
            (Op::TextureGatherRaw, _) => return texture.gather_raw(&sampler, lookup).map(|bits| ty.truncate(bits)),
            (Op::CalculateLOD, _) => {
                [texture.level_of_detail(&sampler, lookup, self.arg(call, FIRST_NUMBER + 3, lane) != 0); 4]
            }
            (_, Some(channel)) => texture.gather(&sampler, lookup, self.arg(call, channel, lane) as usize % 4),
            (_, None) => texture.sample(&sampler, lookup),
        };
        values.map(|value| convert(Scalar::F32, ty, value.to_bits().into()))
    }
}
