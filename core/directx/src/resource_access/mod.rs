//! Loads, stores and atomic operations through `getpointer` become calls on the resource's handle.

mod atomic;
mod constant;
mod raw;
mod typed;

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use dxil::resource::{HandleType, Properties, ResourceKind};
use ir::{Builder, Constant, Func, Inst, Module, Opcode, Pass, Type, Value};
use smallvec::SmallVec;

use crate::calls::{Declarations, erase_unused_declarations};
use crate::memory::{Address, Offset, PointerUses, access_of, separate_merged_pointers};
use crate::split_aggregates::split_aggregates;

pub static PASS: Pass = Pass {
    name: "dxil-resource-access",
    summary: "Resources are not memory that a pointer can address. Loads, stores and atomics through getpointer become \
              calls that name the handle: by element for typed buffers, by element and byte offset for raw and \
              structured ones, and by 16-byte row for constant buffers.",
    run,
};

/// One access, and the place in a resource that it reaches.
struct Access<'a, 'm> {
    b: &'a mut Builder<'m>,
    declarations: &'a mut Declarations,
    handle: Value,
    properties: Properties,
    element: Type,
    /// What `getpointer` was given: an element, coordinates or a byte offset.
    index: Value,
    /// In bytes from there.
    offset: Offset,
}

/// Why an access cannot be lowered, as the end of a sentence.
type Lowered<T> = Result<T, &'static str>;

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let is_getpointer = |intrinsic| intrinsic == Intrinsic::GetPointer;
    let mut declarations = Declarations::default();
    let mut uses = PointerUses::default();
    let mut irregular: Vec<Func> = Vec::new();
    for call in Intrinsic::calls(module, is_getpointer) {
        uses.find(module, call.into());
        let is_aggregate = |&access: &Inst| access_of(module, access).is_some_and(|(_, ty)| module.is_aggregate(ty));
        if uses.escape.is_some() || uses.accesses.iter().any(is_aggregate) {
            irregular.push(module.function_of(call));
        } else {
            lower_pointer(module, call, &uses, &mut declarations, diagnostics);
        }
    }
    irregular.sort_unstable();
    irregular.dedup();
    for func in irregular {
        if let Err(error) = split_aggregates(module, func).and_then(|()| separate_merged_pointers(module, func)) {
            return diagnostics.push(error);
        }
        let calls =
            module.function_insts(func).filter(|&inst| Intrinsic::of(module, inst) == Some(Intrinsic::GetPointer));
        for call in calls.collect::<Vec<_>>() {
            uses.find(module, call.into());
            let message = "a pointer into a resource can only be loaded from and stored to, and this is not inlined or \
                           folded to that";
            match uses.escape {
                Some(user) => diagnostics.push(module.unsupported_at(user, message)),
                None => lower_pointer(module, call, &uses, &mut declarations, diagnostics),
            }
        }
    }
    erase_unused_declarations(module, is_getpointer);
}

fn lower_pointer(
    module: &mut Module,
    call: Inst,
    uses: &PointerUses,
    declarations: &mut Declarations,
    diagnostics: &mut Diagnostics,
) {
    let handle = module.operand(call, 0);
    let index = module.operand(call, 1);
    let Some(HandleType { properties, element }) = HandleType::of(module, module.type_of(handle)) else {
        return diagnostics.push(module.error_at(call, "resource-access", "getpointer needs the handle of a resource"));
    };
    for &inst in &uses.accesses {
        let Some((operand, ty)) = access_of(module, inst) else { continue };
        if let Some(error) = module.growth_error(inst, 0) {
            return diagnostics.extend((!diagnostics.has_errors()).then_some(error));
        }
        if !properties.is_uav() && !matches!(module.opcode(inst), Opcode::Load(_)) {
            diagnostics.push(module.error_at(inst, "resource-access", "this writes to a resource that is read-only"));
            continue;
        }
        let offset = Address::of(module, module.operand(inst, operand)).offset;
        let b = &mut module.build_before(inst);
        match (Access { b, declarations, handle, properties, element, index, offset }).lower(inst, ty) {
            Ok(Some(value)) => {
                module.take_name(value, inst);
                module.replace_and_erase(inst, value);
            }
            Ok(None) => module.erase(inst),
            Err(reason) => {
                diagnostics.push(module.unsupported_at(inst, format!("this access is not supported: {reason}")))
            }
        }
    }
    for &pointer in uses.steps.iter().rev().chain([&call]) {
        if !module.has_uses(pointer) {
            module.erase(pointer);
        }
    }
}

impl Access<'_, '_> {
    /// Gives the value that replaces `inst`, which reads or writes a `ty`.
    fn lower(&mut self, inst: Inst, ty: Type) -> Lowered<Option<Value>> {
        let kind = self.properties.kind;
        if self.b.bit_width(self.b.scalar_type(ty)).is_none() {
            return Err("a resource can hold only numbers");
        }
        match (self.b.opcode(inst), kind) {
            (Opcode::Load(_), ResourceKind::CBuffer | ResourceKind::TBuffer) => self.load_constant(ty).map(Some),
            _ if !kind.is_typed() && !kind.is_raw_or_structured() => Err("this kind of resource has no elements"),
            (Opcode::Load(_), _) if kind.is_typed() => self.load_typed(ty).map(Some),
            (Opcode::Load(_), _) => Ok(Some(self.load_raw(ty))),
            (Opcode::Store(_), _) => {
                let value = self.without_poison(self.b.operand(inst, 0));
                if kind.is_typed() {
                    self.store_typed(value)?
                } else {
                    self.store_raw(value)
                }
                Ok(None)
            }
            _ => self.atomic(inst, ty).map(Some),
        }
    }

    /// Clang folds an out-of-range conversion to poison, and the validator refuses to see that written. Zero will do.
    fn without_poison(&mut self, value: Value) -> Value {
        let mut lanes = SmallVec::<[Value; 4]>::from_slice(self.b.const_operands(value));
        match self.b.constant(value) {
            Some(Constant::Poison) => {
                let ty = self.b.type_of(value);
                self.b.zero(ty)
            }
            Some(Constant::Aggregate(_)) => {
                lanes.iter_mut().for_each(|lane| *lane = self.without_poison(*lane));
                self.b.const_vector(&lanes)
            }
            _ => value,
        }
    }

    fn call(&mut self, intrinsic: Intrinsic, result: Type, args: &[Value]) -> Value {
        self.declarations.call(self.b, intrinsic, result, args)
    }

    /// Calls an intrinsic that gives a value and a status, and takes the value.
    fn call_for_value(&mut self, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Value {
        let result = self.b.struct_type(&[ty, Type::I1], false);
        let loaded = self.call(intrinsic, result, args);
        self.b.extract_value(loaded, &[0])
    }

    /// The scalar or vector `ty` that has these elements.
    fn assemble(&mut self, ty: Type, lanes: &[Value]) -> Value {
        if self.b.is_vector(ty) { self.b.vector(lanes) } else { lanes[0] }
    }
}
