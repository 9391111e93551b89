//! How a value is spelled where it is used.

use dxil::ops::{Op, OpCall, Ty};
use dxil::semantic::Semantic;
use ir::{BinaryOp, Inst, Opcode, Type, Value, View};
use shader::layout::{DataType, ROW_BYTES};

use super::members::{Index, contents_of, path_at};
use super::{Speller, component, is_identifier};
use crate::analysis::sites::unmangled;

impl<'a> Speller<'a> {
    pub fn value(&mut self, value: Value) -> String {
        match value {
            Value::Inst(inst) => self.folded(inst).unwrap_or_else(|| self.result(value)),
            Value::Block(_) => self.result(value),
            Value::Global(global) if !self.module.name(global).is_empty() => {
                let name = self.module.name(global);
                // DXC splits an array of structs or vectors into several, which only their suffixes tell apart.
                let suffix = name.find('.').filter(|_| unmangled(name) != name).map_or("", |at| &name[at..]);
                format!("{}{suffix}", unmangled(name)).replace(".1dim", "")
            }
            _ => self.number(value).or_else(|| self.address(value)).unwrap_or_else(|| self.printer.value(value)),
        }
    }

    pub(super) fn result(&mut self, value: Value) -> String {
        if self.is_anonymous { "%".into() } else { self.printer.value(value) }
    }

    /// What is written in place of an instruction that has no line of its own.
    pub fn folded(&mut self, inst: Inst) -> Option<String> {
        match self.module.view(inst) {
            View::ExtractValue { aggregate: Value::Inst(whole), indices: &[index] } => self.member(whole, index),
            View::Gep { .. } if self.module.attachment(inst, "dx.nonuniform").is_none() => self.address(inst.into()),
            // A library loads a resource from its variable to make a handle.
            View::Load { .. } if self.module.users(inst).any(|user| self.is(user, Op::CreateHandleForLib)) => {
                Some(self.module.underlying_object(self.module.operand(inst, 0)).as_global()?)
                    .map(|it| self.value(it.into()))
            }
            View::Call { .. } => self.folded_call(self.call(inst)?),
            _ => None,
        }
    }

    pub(super) fn call(&self, inst: Inst) -> Option<OpCall> {
        OpCall::of(self.module, inst).filter(|call| call.intrinsic.is_none())
    }

    fn is(&self, inst: Inst, op: Op) -> bool {
        Op::of(self.module, inst) == Some(op)
    }

    fn folded_call(&mut self, call: OpCall) -> Option<String> {
        let module = self.module;
        let has_constant_operands = module.call_args(call.inst).iter().all(|arg| arg.is_constant());
        match call.op {
            Op::AnnotateHandle => {
                let inner = call.arg(module, 0)?;
                inner.as_inst().is_none_or(|inner| !self.is(inner, Op::AnnotateHandle)).then(|| self.value(inner))
            }
            Op::CreateHandle | Op::CreateHandleFromBinding | Op::CreateHandleFromHeap if has_constant_operands => {
                self.handle(call)
            }
            Op::CreateHandleForLib if self.library_index(call).is_none_or(Value::is_constant) => self.handle(call),
            Op::CBufferLoadLegacy => {
                let row = call.const_arg(module, 1)?;
                let handle = self.value(call.arg(module, 0)?);
                Some(format!("{handle}.c{row}"))
            }
            Op::LoadInput | Op::LoadPatchConstant | Op::LoadOutputControlPoint if has_constant_operands => {
                Some(format!("%{}", self.signature_cell(call)?))
            }
            Op::ThreadId | Op::GroupId | Op::ThreadIdInGroup | Op::FlattenedThreadIdInGroup => {
                let axis = call.const_arg(module, 0).map_or("", component);
                Some(format!("%{}{axis}", thread_semantic(call.op)?))
            }
            _ => None,
        }
    }

    /// A member of the struct that a call gives.
    fn member(&mut self, whole: Inst, index: u32) -> Option<String> {
        let call = self.call(whole)?;
        let count = self.module.member_count(self.module.type_of(whole));
        let suffix = match call.op.info().class.result {
            Ty::ResRet if index == 4 => ".status".into(),
            _ if count > 5 => format!("[{index}]"),
            _ => component(index.into()).to_owned(),
        };
        self.constant(call, index * ROW_BYTES / count).or_else(|| Some(self.value(whole.into()) + &suffix))
    }

    /// The scalar at a byte of the row that a load from a constant buffer gives.
    fn constant(&mut self, load: OpCall, byte: u32) -> Option<String> {
        let row = load.arg(self.module, 1).filter(|_| load.op == Op::CBufferLoadLegacy)?;
        let (row, index) = match self.module.int_value(row) {
            Some(row) => (row, None),
            None => self.indexed_row(row).map(|(first, index)| (first, Some(index)))?,
        };
        let handle = load.arg(self.module, 0)?;
        let offset = u32::try_from(row).ok()?.checked_mul(ROW_BYTES)?.checked_add(byte)?;
        let path = path_at(self.contents(handle)?, offset, index, false)?;
        let buffer = self.value(handle);
        Some(if buffer == "$Globals" { path.trim_start_matches('.').into() } else { buffer + &path })
    }

    /// Takes a row apart as `first + index * rows`.
    fn indexed_row(&mut self, row: Value) -> Option<(u64, Index)> {
        let module = self.module;
        let split = |value: Value, wanted: BinaryOp| match module.definition(value)? {
            View::Binary { op, left, right } if op == wanted => Some((left, module.int_value(right)?)),
            _ => None,
        };
        let (scaled, first) = split(row, BinaryOp::Add).unwrap_or((row, 0));
        let shifted = || split(scaled, BinaryOp::Shl).map(|(index, bits)| (index, 1 << (bits % 32)));
        let (index, rows) = split(scaled, BinaryOp::Mul).or_else(shifted).unwrap_or((scaled, 1));
        // An index that is itself spelled out with an index could nest without end.
        let source = index.as_inst().and_then(|index| module.operands(index).first()?.as_inst());
        let is_nested = source
            .and_then(|source| self.call(source))
            .is_some_and(|source| source.op == Op::CBufferLoadLegacy && source.const_arg(module, 1).is_none());
        let stride = u32::try_from(rows).ok()?.checked_mul(ROW_BYTES).filter(|_| !is_nested)?;
        Some((first, Index { text: self.value(index), stride }))
    }

    /// The layout of what a handle leads to, where the source declares it.
    pub(super) fn contents(&self, handle: Value) -> Option<&'a DataType> {
        contents_of(self.declarations[*self.resources.behind(self.module, handle).first()?]?)
    }

    /// The resource that a call makes a handle to, such as `Textures[%3]`.
    pub fn handle(&mut self, call: OpCall) -> Option<String> {
        let module = self.module;
        let is_set = |name| call.named(module, name).is_some_and(|flag| !module.is_zero(flag));
        let mut is_marked = is_set("nonUniformIndex");
        let index = match call.op {
            Op::CreateHandleFromHeap => self.value(call.arg(module, 0)?),
            Op::CreateHandleForLib => {
                is_marked =
                    library_address(module, call).is_some_and(|it| module.attachment(it, "dx.nonuniform").is_some());
                self.library_index(call).map(|index| self.value(index)).unwrap_or_default()
            }
            _ => self.index_in_range(call)?,
        };
        let array = self.resource_name(call)?;
        Some(match (index.is_empty(), is_marked) {
            (true, _) => array,
            (false, true) => format!("{array}[NonUniformResourceIndex({index})]"),
            (false, false) => format!("{array}[{index}]"),
        })
    }

    /// The resource, array or heap that a call makes a handle from. One without a name goes by its register.
    pub fn resource_name(&self, call: OpCall) -> Option<String> {
        if call.op == Op::CreateHandleFromHeap {
            let is_sampler = call.const_arg(self.module, 1) == Some(1);
            return Some(if is_sampler { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" }.into());
        }
        let resource = &self.resources.list[self.resources.made_by(call.inst)?];
        let register = format!("{}{}", resource.properties.class.register_letter(), resource.binding.lower_bound);
        Some(match (&*resource.name, resource.binding.space) {
            ("", 0) => register,
            ("", space) => format!("{register}_space{space}"),
            (name, _) => name.into(),
        })
    }

    /// DXIL gives a register, where the source counts from the start of the array. Empty for a single resource.
    fn index_in_range(&mut self, call: OpCall) -> Option<String> {
        let module = self.module;
        let binding = self.resources.list[self.resources.made_by(call.inst)?].binding;
        let first = u64::from(binding.lower_bound);
        let register = call.named(module, "index")?;
        Some(match (module.int_value(register), module.definition(register)) {
            (Some(_), _) if binding.size == 1 => String::new(),
            (Some(register), _) => (register as i64 - first as i64).to_string(),
            (_, Some(View::Binary { op: BinaryOp::Add, left, right })) if module.int_value(right) == Some(first) => {
                self.value(left)
            }
            _ if first == 0 => self.value(register),
            _ => format!("{} - {first}", self.value(register)),
        })
    }

    fn library_index(&self, call: OpCall) -> Option<Value> {
        let View::Load { pointer } = self.module.definition(call.arg(self.module, 0)?)? else { return None };
        let View::Gep { indices, .. } = self.module.definition(pointer)? else { return None };
        indices.last().copied()
    }

    /// The component of a signature that a call names, such as `uv.x` or `SV_Target1.w`.
    pub fn signature_cell(&mut self, call: OpCall) -> Option<String> {
        let module = self.module;
        let func = module.function_of(call.inst);
        let entry = self.shader.entries.iter().find(|entry| entry.functions().any(|own| own == func))?;
        let signature = entry.signature(shader::accessed_signature(call.op)?);
        let element = signature.elements.get(call.const_arg(module, 0)? as usize)?;
        let is_input = call.op.info().class.result != Ty::Void;
        let declared = Some(self.report.sources.text(element.span))
            .filter(|text| is_input && !self.is_anonymous && is_identifier(text));
        let mut text = declared.map_or_else(|| element.name.clone(), String::from);
        if let Some(index) = element.indices.first().filter(|&&index| index > 0 && declared.is_none()) {
            text += &index.to_string();
        }
        if element.rows() > 1 {
            text += &format!("[{}]", self.value(call.arg(module, 1)?));
        }
        let vertex = ["vertex", "controlPoint", "primitive"].iter().find_map(|name| call.named(module, name));
        if let Some(vertex) = vertex.filter(|&vertex| !module.is_undefined(vertex)) {
            text += &format!("[{}]", self.value(vertex));
        }
        Some(if element.columns > 1 { text + component(call.const_arg(module, 2)?) } else { text })
    }

    /// An element of a variable, such as `Tile[%3]`.
    fn address(&mut self, pointer: Value) -> Option<String> {
        let module = self.module;
        let View::Gep { pointer: base, indices: [first, indices @ ..], .. } = module.definition(pointer)? else {
            return None;
        };
        let is_variable = base.as_inst().is_none_or(|base| !matches!(module.opcode(base), Opcode::Gep { .. }));
        if !is_variable || !module.is_zero(*first) || indices.is_empty() {
            return None;
        }
        let base = self.value(base);
        Some(indices.iter().fold(base, |text, &index| format!("{text}[{}]", self.value(index))))
    }

    /// A float in the fewest digits that tell it apart, or a large integer in hexadecimal.
    fn number(&self, value: Value) -> Option<String> {
        let module = self.module;
        if let Some(number) = module.float_value(value) {
            let is_double = module.type_of(value) == Type::F64;
            return Some(if is_double { format!("{number:?}") } else { format!("{:?}", number as f32) });
        }
        let is_mask = module.signed_value(value)?.unsigned_abs() >= 0xffff && module.int_value(value)? % 1000 != 0;
        is_mask.then(|| format!("{:#x}", module.int_value(value).unwrap_or(0)))
    }
}

/// The `getelementptr` by which a library picks a resource from an array, for a call that makes a handle of it.
pub fn library_address(module: &ir::Module, call: OpCall) -> Option<Inst> {
    let View::Load { pointer } = module.definition(call.arg(module, 0)?)? else { return None };
    pointer.as_inst()
}

/// The semantic whose value an operation gives.
pub fn thread_semantic(op: Op) -> Option<&'static str> {
    let semantic = match op {
        Op::ThreadId => Semantic::DispatchThreadId,
        Op::GroupId => Semantic::GroupId,
        Op::ThreadIdInGroup => Semantic::GroupThreadId,
        Op::FlattenedThreadIdInGroup => Semantic::GroupIndex,
        _ => return None,
    };
    Some(semantic.name())
}
