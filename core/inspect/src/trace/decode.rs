//! A line of IR in words.

use driver::Report;
use dxil::intrinsics::{Intrinsic, Source};
use dxil::ops::{Op, OpCall, Ty};
use dxil::resource::is_handle_type;
use ir::text::{Line, Printer};
use ir::{Inst, Md, Module, Value, View};
use shader::layout::ROW_BYTES;
use shader::{Resources, Shader};
use shader_metadata::Explained;

use super::Trace;
use super::metadata::describe_resource;
use super::pictures::{Buffer, display_name};
use crate::json::{Decoded, DecodedOperand};

struct Decoder<'a> {
    module: &'a Module,
    printer: Printer<'a>,
    resources: Resources,
    shader: &'a Shader,
    buffers: Vec<Buffer>,
    report: &'a Report,
}

impl Trace {
    /// What a line of a stage's text means, if there is more to say than it shows.
    pub fn decode(&mut self, index: usize, line: u32) -> Option<Decoded> {
        let snapshot = self.snapshot(index)?;
        let line = *snapshot.listing().lines.get((line as usize).checked_sub(1)?)?;
        let shader = &snapshot.shader;
        let module = &shader.module;
        let buffers = self.buffers();
        let printer = Printer::new(module);
        let resources = Resources::of(shader);
        let mut decoder = Decoder { module, printer, resources, shader, buffers, report: &self.report };
        match line {
            Line::Inst(inst) => decoder.call(inst).or_else(|| decoder.other_instruction(inst)),
            Line::Metadata(md) => decoder.node(md, &shader_metadata::explain(module)),
            _ => None,
        }
    }
}

impl Decoder<'_> {
    fn call(&mut self, inst: Inst) -> Option<Decoded> {
        let module = self.module;
        let call = OpCall::of(self.module, inst);
        let intrinsic = Intrinsic::of(module, inst);
        let (title, help) = match intrinsic {
            Some(intrinsic) => (intrinsic.base_name(), intrinsic.help()),
            None => call.map(|call| (call.op.name().into(), call.op.info().help))?,
        };
        let mut operands = Vec::new();
        for (position, &value) in module.call_args(inst).iter().enumerate() {
            let params = call.map_or(&[][..], |call| call.op.info().class.params);
            let param = match intrinsic {
                Some(intrinsic) => (0..params.len())
                    .find(|&param| matches!(intrinsic.source(param), Source::Arg(at) | Source::Lane(at, _) if usize::from(at) == position)),
                None => position.checked_sub(1),
            };
            let (name, meaning) = match (call, param.filter(|&param| param < params.len())) {
                (Some(call), Some(param)) => (params[param].name.into(), self.operand_meaning(call, param, value)),
                (Some(call), None) if intrinsic.is_none() => ("opcode".into(), Some(call.op.name().into())),
                _ => (format!("operand {position}"), None),
            };
            operands.push(self.operand(name, value, meaning));
        }
        if let Some(resource) = self.resource_text(inst.into()) {
            operands.push(self.operand("result".into(), inst.into(), Some(resource)));
        }
        Some(Decoded { title, help: help.into(), operands })
    }

    fn operand_meaning(&self, call: OpCall, param: usize, value: Value) -> Option<String> {
        let number = self.module.int_value(value).map(|number| number as u32);
        let buffer = || self.buffer_behind(call);
        match (call.op, param) {
            _ if call.op.info().class.params[param].ty == Ty::Handle => self.resource_text(value),
            (Op::CBufferLoadLegacy, 1) => Some(member_list(buffer()?, number?.checked_mul(ROW_BYTES)?, ROW_BYTES)),
            (Op::RawBufferLoad | Op::RawBufferStore | Op::BufferLoad | Op::BufferStore, 2) => {
                Some(member_list(buffer()?, number?, 1))
            }
            (_, 0) => {
                let func = self.module.function_of(call.inst);
                let entry = self.shader.entries.iter().find(|entry| entry.functions().any(|own| own == func))?;
                let element = entry.signature(shader::accessed_signature(call.op)?).elements.get(number? as usize)?;
                Some(format!("{}{}", element.name, element.indices.first()?))
            }
            _ => None,
        }
    }

    /// An `extractvalue` of a constant buffer's row, or any instruction with a number that is hard to read.
    fn other_instruction(&mut self, inst: Inst) -> Option<Decoded> {
        let module = self.module;
        let mut operands: Vec<DecodedOperand> = module
            .operands(inst)
            .iter()
            .zip(0..)
            .map(|(&value, position)| self.operand(format!("operand {position}"), value, None))
            .collect();
        if let Some(member) = self.extracted_member(inst) {
            operands.push(self.operand("result".into(), inst.into(), Some(member)));
        }
        operands.retain(|operand| !operand.meaning.is_empty());
        (!operands.is_empty()).then(|| Decoded {
            title: module.opcode(inst).keyword().into(),
            help: String::new(),
            operands,
        })
    }

    fn extracted_member(&self, inst: Inst) -> Option<String> {
        let View::ExtractValue { aggregate, indices: &[lane] } = self.module.view(inst) else { return None };
        let call = OpCall::of(self.module, aggregate.as_inst()?).filter(|call| call.op == Op::CBufferLoadLegacy)?;
        let size = ROW_BYTES / self.module.member_count(self.module.type_of(aggregate));
        let offset =
            u32::try_from(call.const_arg(self.module, 1)?).ok()?.checked_mul(ROW_BYTES)?.checked_add(lane * size)?;
        Some(format!("{}, at byte {offset}", member_list(self.buffer_behind(call)?, offset, size)))
    }

    fn node(&mut self, md: Md, candidates: &[Explained]) -> Option<Decoded> {
        let Some(found) = candidates.iter().find(|field| field.md == Some(md)) else {
            return candidates.iter().find_map(|field| self.node(md, &field.operands));
        };
        let operand = |field: &Explained| DecodedOperand {
            name: field.name.into(),
            text: field.md.map_or("null".into(), |md| self.printer.metadata(md)),
            meaning: field.value.clone(),
        };
        Some(Decoded {
            title: found.name.into(),
            help: found.help.into(),
            operands: found.operands.iter().map(operand).collect(),
        })
    }

    fn operand(&mut self, name: String, value: Value, meaning: Option<String>) -> DecodedOperand {
        let text = self.printer.typed_value(value);
        let is_handle = is_handle_type(self.module, self.module.type_of(value));
        let meaning = meaning.or_else(|| {
            if is_handle { self.resource_text(value) } else { self.decimal(value).filter(|_| text.contains(" 0x")) }
        });
        DecodedOperand { name, text, meaning: meaning.unwrap_or_default() }
    }

    /// A floating-point constant, or a vector of them, in the fewest digits that tell it apart.
    fn decimal(&self, value: Value) -> Option<String> {
        let scalar = |value: Value| {
            let number = self.module.float_value(value)?;
            Some(if self.module.type_of(value) == ir::Type::F64 {
                format!("{number:?}")
            } else {
                format!("{:?}", number as f32)
            })
        };
        let lanes = || self.module.const_operands(value).iter().map(|&lane| scalar(lane)).collect::<Option<Vec<_>>>();
        scalar(value).or_else(|| Some(lanes()?.join(", ")))
    }

    fn resource_text(&self, handle: Value) -> Option<String> {
        let describe = |index: &usize| {
            let resource = describe_resource(&self.resources.list[*index], self.report);
            let name = display_name(&self.resources.list[*index], self.report);
            format!("{name}: {} at {}, space {}", resource.kind, resource.slot, resource.space)
        };
        let behind: Vec<String> = self.resources.behind(self.module, handle).iter().map(describe).collect();
        let from_heap =
            || Some(format!("{} from a descriptor heap", self.resources.properties(self.module, handle)?.kind.name()));
        if behind.is_empty() { from_heap() } else { Some(behind.join(" or ")) }
    }

    fn buffer_behind(&self, call: OpCall) -> Option<&Buffer> {
        let resource = &self.resources.list[*self.resources.behind(self.module, call.arg(self.module, 0)?).first()?];
        self.buffers.iter().find(|buffer| buffer.name == resource.name)
    }
}

fn member_list(buffer: &Buffer, offset: u32, size: u32) -> String {
    let members = buffer.members_within(offset, size);
    if members.is_empty() { "padding".into() } else { members.join(", ") }
}
