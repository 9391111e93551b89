//! A call to a DXIL operation, without its opcode and the operands that say nothing.

use dxil::ops::{Op, OpCall};
use dxil::resource::ResourceKind;
use ir::Value;

use super::Speller;
use super::members::path_at;

/// The words for the values of an operand that picks a variant of its operation.
const MODES: [(Op, &str, &[&str]); 9] = [
    (Op::AtomicBinOp, "atomicOp", &["add", "and", "or", "xor", "imin", "imax", "umin", "umax", "exchange"]),
    (Op::WaveActiveOp, "operation", &["sum", "product", "min", "max"]),
    (Op::WaveActiveOp, "unsigned", &["", "unsigned"]),
    (Op::WaveActiveBit, "operation", &["and", "or", "xor"]),
    (Op::WavePrefixOp, "operation", &["sum", "product"]),
    (Op::WavePrefixOp, "unsigned", &["", "unsigned"]),
    (Op::QuadOp, "direction", &["x", "y", "diagonal"]),
    (Op::QuadVote, "operation", &["any", "all"]),
    (Op::TextureGather, "channel", &["red", "green", "blue", "alpha"]),
];

/// The operations whose first two operands commute.
const COMMUTATIVE: [Op; 10] =
    [Op::FMad, Op::Fma, Op::IMad, Op::UMad, Op::FMin, Op::FMax, Op::IMin, Op::IMax, Op::UMin, Op::UMax];

/// The bits of a barrier's mode, from the lowest.
const BARRIER_BITS: [&str; 4] = ["sync", "device", "group UAVs", "groupshared"];

/// Operands that are named, since their place no longer tells them once others are left out.
const LABELLED: [&str; 9] =
    ["lod", "bias", "clamp", "compareValue", "mipLevelOrSample", "offset0", "ddx0", "ddy0", "row"];

impl Speller<'_> {
    pub(super) fn operation(&mut self, call: OpCall) -> String {
        self.special_form(call).unwrap_or_else(|| format!("{}({})", call.op.name(), self.operands(call).join(", ")))
    }

    fn special_form(&mut self, call: OpCall) -> Option<String> {
        let module = self.module;
        match call.op {
            Op::CreateHandle | Op::CreateHandleFromBinding | Op::CreateHandleFromHeap | Op::CreateHandleForLib => {
                self.handle(call)
            }
            Op::LoadInput | Op::LoadPatchConstant | Op::LoadOutputControlPoint => {
                Some(format!("%{}", self.signature_cell(call)?))
            }
            Op::StoreOutput | Op::StorePatchConstant | Op::StoreVertexOutput | Op::StorePrimitiveOutput => {
                Some(format!("{} = {}", self.signature_cell(call)?, self.value(call.named(module, "value")?)))
            }
            Op::Barrier => {
                let mode = call.const_arg(module, 0)?;
                let bits = BARRIER_BITS.into_iter().zip(0..).filter(|(_, bit)| mode >> bit & 1 == 1);
                Some(format!("Barrier({})", bits.map(|(word, _)| word).collect::<Vec<_>>().join(", ")))
            }
            _ => None,
        }
    }

    fn operands(&mut self, call: OpCall) -> Vec<String> {
        let module = self.module;
        let params = call.op.info().class.params;
        let operands: Vec<(&str, Value)> =
            params.iter().zip(0..).filter_map(|(param, at)| Some((param.name, call.arg(module, at)?))).collect();
        let is_texel_offset = |name: &str| matches!(name, "offset0" | "offset1" | "offset2");
        let is_nothing = |value| module.is_undefined(value) || module.is_zero(value);
        let has_offsets = operands.iter().any(|&(name, value)| is_texel_offset(name) && !is_nothing(value));
        let written = call.named(module, "mask").and_then(|mask| module.int_value(mask)).unwrap_or(0xf);

        let mut texts = Vec::from_iter(self.structured_element(call));
        let named_by_element = if texts.is_empty() { 0 } else { 3 };
        for &(name, value) in &operands[named_by_element..] {
            let lane = name.strip_prefix("value").and_then(|digit| digit.parse::<u32>().ok());
            let is_stored = lane.is_some_and(|lane| written >> lane & 1 == 1);
            let is_padding = (lane.is_some() || module.is_undefined(value)) && !is_stored
                || matches!(name, "mask" | "alignment")
                || is_texel_offset(name) && !has_offsets;
            let words = MODES.iter().find(|mode| (mode.0, mode.1) == (call.op, name)).map(|mode| mode.2);
            match words.and_then(|words| words.get(module.int_value(value)? as usize)) {
                Some(&word) => texts.extend((!word.is_empty()).then(|| word.into())),
                None if is_padding => {}
                None if LABELLED.contains(&name) => {
                    let label = name.trim_end_matches('0').replace("mipLevelOrSample", "level");
                    texts.push(format!("{label}: {}", self.value(value)));
                }
                None => texts.push(self.value(value)),
            }
        }
        if self.is_anonymous && COMMUTATIVE.contains(&call.op) && texts.len() >= 2 && texts[0] > texts[1] {
            texts.swap(0, 1);
        }
        texts
    }

    /// The handle, the index and the offset of an access to a structured buffer as one, such as `Lights[%3].color`.
    fn structured_element(&mut self, call: OpCall) -> Option<String> {
        let module = self.module;
        let offset = module.int_value(call.named(module, "elementOffset")?)?;
        let handle = call.arg(module, 0)?;
        self.resources.properties(module, handle).filter(|it| it.kind == ResourceKind::StructuredBuffer)?;
        let path = path_at(self.contents(handle)?, offset.try_into().ok()?, None, true)?;
        Some(format!("{}[{}]{path}", self.value(handle), self.value(call.arg(module, 1)?)))
    }
}
