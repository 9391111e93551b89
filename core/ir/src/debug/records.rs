//! Variable records, and how they follow the code as passes change it.
//!
//! A variable in memory has a [`Declaration`] on its `alloca`. When that is promoted, each store leaves a [`Record`] for
//! each scalar. A record is not updated when its value is replaced or split: [`Module::resolve`] follows that trail later.

use diagnostics::limits::VARIABLE_RECORDS;

use super::{DebugInfo, Location};
use crate::{Block, CastOp, Func, Global, Inst, Module, Opcode, Position, Type, Value, Variable, View};

/// How far a value is followed through replacements, insertions and shuffles, which keeps long chains linear.
const RESOLVE_STEPS: usize = 1024;

/// Where records stand between instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    Start(Block),
    After(Inst),
}

/// A scalar value, or one lane of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    pub value: Value,
    pub lane: Option<u32>,
}

/// From here on, some bytes of a variable hold a value.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub variable: Variable,
    pub location: Location,
    /// The bytes of the variable. They are none in the record that only marks where it comes into scope.
    pub offset: u64,
    pub bytes: u64,
    /// None if the value is no longer computed.
    pub element: Option<Element>,
}

impl Record {
    /// Stands in for the variable of a record that marks the start of a statement. Only a debugger asks for those.
    const STATEMENT: Variable = Variable::from_index(u32::MAX as usize - 1);

    pub fn is_statement(&self) -> bool {
        self.variable == Record::STATEMENT
    }
}

/// A variable lives in some memory.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub variable: Variable,
    pub location: Location,
    /// The byte of the variable at the start of the memory. It is negative if the variable starts further in.
    pub offset: i64,
    /// The size of the memory when it was declared. Memory that has another size since has another layout.
    pub bytes: u64,
}

impl DebugInfo {
    pub fn records(&self, anchor: Anchor) -> &[Record] {
        self.records.get(&anchor).map_or(&[], Vec::as_slice)
    }

    pub fn declarations(&self, memory: Value) -> &[Declaration] {
        self.declarations.get(&memory).map_or(&[], Vec::as_slice)
    }

    /// Whether records were left out because of [`VARIABLE_RECORDS`].
    pub fn is_past_limit(&self) -> bool {
        self.record_count > VARIABLE_RECORDS
    }

    fn add_record(&mut self, anchor: Anchor, record: Record) {
        self.record_count += 1;
        if !self.is_past_limit() {
            self.records.entry(anchor).or_default().push(record);
        }
    }

    /// Puts the records at `from` after those at `to`.
    fn move_records(&mut self, from: Anchor, to: Anchor) {
        if let Some(mut moved) = self.records.remove(&from) {
            let kept = self.records.entry(to).or_default();
            if kept.is_empty() { *kept = moved } else { kept.append(&mut moved) }
        }
    }
}

/// Making records.
impl Module {
    /// Records that a variable holds a scalar or a vector from its byte `offset` on. What lies outside it is ignored.
    pub fn record_value(&mut self, at: Position, variable: Variable, location: Location, offset: i64, value: Value) {
        for lane in 0..self.vector_len(self.type_of(value)).unwrap_or(1) {
            let offset = offset.saturating_add(i64::from(lane) * self.element_bytes(value) as i64);
            self.record_element(at, variable, location, offset, value, lane);
        }
    }

    /// Records that a variable's elements are these lanes of `value`, in order.
    pub fn record_swizzle(
        &mut self,
        at: Position,
        variable: Variable,
        location: Location,
        value: Value,
        lanes: &[u32],
    ) {
        for (&lane, index) in lanes.iter().zip(0..) {
            self.record_element(at, variable, location, index * self.element_bytes(value) as i64, value, lane);
        }
    }

    /// What a number, or an element of a vector, takes in a variable. 0 for any other value.
    fn element_bytes(&self, value: Value) -> u64 {
        match self.bit_width(self.scalar_type(self.type_of(value))) {
            Some(1) => 4,
            bits => bits.map_or(0, |bits| bits.div_ceil(8).into()),
        }
    }

    fn record_element(
        &mut self,
        at: Position,
        variable: Variable,
        location: Location,
        offset: i64,
        value: Value,
        lane: u32,
    ) {
        let anchor = self.anchor_at(at);
        let bytes = self.element_bytes(value);
        let element = Some(Element { value, lane: self.is_vector(self.type_of(value)).then_some(lane) });
        if let (Some(debug), Ok(offset)) = (self.debug_info_mut(), u64::try_from(offset))
            && bytes > 0
            && offset + bytes <= debug[debug[variable].ty].bytes
        {
            debug.add_record(anchor, Record { variable, location, offset, bytes, element });
        }
    }

    /// Records where a variable comes into scope, so that it is known even if no value of it is left.
    pub fn record_variable(&mut self, at: Position, variable: Variable, location: Location) {
        let anchor = self.anchor_at(at);
        let record = Record { variable, location, offset: 0, bytes: 0, element: None };
        self.debug.iter_mut().for_each(|debug| debug.add_record(anchor, record));
    }

    /// Records where a statement starts, which its instructions do not tell: it may have none.
    pub fn record_statement(&mut self, at: Position, location: Location) {
        self.record_variable(at, Record::STATEMENT, location);
    }

    /// Records that `pointer` leads to the byte `offset` of a variable, if it is a fixed place in a local or a parameter.
    pub fn declare_variable(&mut self, pointer: Value, variable: Variable, location: Location, offset: i64) {
        let Some((memory, within)) = self.fixed_place(pointer) else { return };
        let Some(size) = self.debug_info().map(|debug| debug[debug[variable].ty].bytes) else { return };
        let bytes = match self.definition(memory) {
            Some(View::Alloca { allocated, .. }) => self.size_of(allocated),
            _ if memory.as_arg().is_some() => size.saturating_add_signed(within),
            _ => return,
        };
        let offset = offset.saturating_sub(within);
        if let Some(debug) = self.debug_info_mut().filter(|_| offset < size as i64 && offset + bytes as i64 > 0) {
            debug.record_count += 1;
            if !debug.is_past_limit() {
                debug.declarations.entry(memory).or_default().push(Declaration { variable, location, offset, bytes });
            }
        }
    }

    /// The object that a pointer leads into, and how many bytes.
    fn fixed_place(&self, mut pointer: Value) -> Option<(Value, i64)> {
        let mut offset = 0i64;
        let mut is_fixed = true;
        while let Some(View::Gep { source, pointer: base, indices }) = self.definition(pointer) {
            offset = offset.wrapping_add(self.gep_offset(source, indices, |_, _| is_fixed = false));
            pointer = base;
        }
        (is_fixed && i32::try_from(offset).is_ok()).then_some((pointer, offset))
    }

    pub fn anchor_at(&self, position: Position) -> Anchor {
        match position {
            Position::Before(inst) => self.prev_inst(inst).map_or(Anchor::Start(self.block_of(inst)), Anchor::After),
            Position::End(block) => self.last_inst(block).map_or(Anchor::Start(block), Anchor::After),
        }
    }
}

/// What passes call to keep records true.
impl Module {
    /// Records that `memory`, which is being promoted, holds `value` from a position on. `cause` is the store, if any.
    #[inline]
    pub fn record_promoted(&mut self, memory: Inst, value: Value, at: Position, cause: Option<Inst>) {
        let Some(debug) = self.debug_info().filter(|debug| debug.has_variables) else { return };
        for Declaration { variable, mut location, offset, .. } in debug.declarations(memory.into()).to_vec() {
            location =
                cause.map(|store| self.location(store)).filter(|own| own.scope == location.scope).unwrap_or(location);
            self.record_value(at, variable, location, offset, value);
        }
    }

    /// Says that what `old` holds from its byte `offset` on is at `new` too. `call` is the call being inlined, if any.
    #[inline]
    pub fn copy_declarations(&mut self, old: Value, offset: u64, new: Value, call: Option<Location>) {
        let Some(debug) = self.debug_info().filter(|debug| debug.has_variables) else { return };
        for declaration in debug.declarations(old).to_vec() {
            let location = self.inline_location(declaration.location, call);
            self.declare_variable(new, declaration.variable, location, declaration.offset + offset as i64);
        }
    }

    /// Says that a static variable now lives in a local of `func`.
    pub fn declare_localized(&mut self, global: Global, local: Value, func: Func) -> Option<()> {
        let debug = self.debug_info()?;
        let (variable, ..) = debug.globals[debug.globals.binary_search_by_key(&global, |it| it.1).ok()?];
        let location = Location { span: debug[variable].span, scope: debug.function_scope(func) };
        self.declare_variable(local, variable, location, 0);
        Some(())
    }

    /// Copies the records at `from` to a position, with their values mapped.
    pub fn copy_records(
        &mut self,
        from: Anchor,
        to: Position,
        call: Option<Location>,
        map: &dyn Fn(&Module, Value) -> Value,
    ) {
        let Some(debug) = self.debug_info().filter(|debug| debug.has_variables) else { return };
        let anchor = self.anchor_at(to);
        for record in debug.records(from).to_vec() {
            let element = record.element.and_then(|element| self.resolve(element));
            let element = element.map(|element| Element { value: map(self, element.value), ..element });
            let location = self.inline_location(record.location, call);
            self.debug.iter_mut().for_each(|debug| debug.add_record(anchor, Record { element, location, ..record }));
        }
    }

    /// Moves a callee's locations and records to a call, whose arguments are about to replace its parameters.
    pub fn mark_body_inlined(&mut self, callee: Func, call: Inst) {
        if self.debug.is_none() {
            return;
        }
        let args = self.call_args(call).to_vec();
        let call = self.location(call);
        let insts: Vec<Inst> = self.function_insts(callee).collect();
        if !self.tracks_variables() {
            return insts.into_iter().for_each(|inst| self.mark_inlined(inst, call));
        }
        let anchors = self.blocks(callee).map(Anchor::Start).chain(insts.iter().copied().map(Anchor::After));
        for anchor in anchors.collect::<Vec<_>>() {
            let mut records = self.debug.as_mut().and_then(|debug| debug.records.remove(&anchor)).unwrap_or_default();
            for record in &mut records {
                record.location = self.inline_location(record.location, Some(call));
                record.element = record.element.and_then(|element| self.resolve(element));
                if let Some(Element { value: value @ Value::Arg(_), .. }) = &mut record.element {
                    *value = value.as_arg().map_or(*value, |arg| args[self.arg_number(arg)]);
                }
            }
            if let Some(debug) = self.debug_info_mut().filter(|_| !records.is_empty()) {
                debug.records.insert(anchor, records);
            }
        }
        for inst in insts {
            self.mark_inlined(inst, call);
            let declarations = self.debug.as_mut().and_then(|debug| debug.declarations.remove(&inst.into()));
            for Declaration { variable, location, offset, .. } in declarations.into_iter().flatten() {
                let location = self.inline_location(location, Some(call));
                self.declare_variable(inst.into(), variable, location, offset);
            }
        }
    }

    fn inline_location(&mut self, location: Location, call: Option<Location>) -> Location {
        let Some((debug, call)) = self.debug_info_mut().zip(call) else { return location };
        Location { scope: debug.inline_scope(location.scope, call), ..location }
    }

    /// Puts the records at `from` at a position.
    #[inline]
    pub fn move_records(&mut self, from: Anchor, to: Position) {
        if self.tracks_variables() {
            let to = self.anchor_at(to);
            self.debug.iter_mut().for_each(|debug| debug.move_records(from, to));
        }
    }

    /// Like [`Module::move_inst`], which leaves the records after the instruction where they are, but takes them along.
    pub fn move_inst_with_records(&mut self, inst: Inst, to: Position) {
        let records = self.debug.as_mut().and_then(|debug| debug.records.remove(&Anchor::After(inst)));
        self.move_inst(inst, to);
        if let Some((debug, records)) = self.debug_info_mut().zip(records) {
            debug.records.insert(Anchor::After(inst), records);
        }
    }

    /// Says that a lane of a vector is at hand as a scalar.
    #[inline]
    pub fn record_lane(&mut self, vector: Value, lane: u32, scalar: Value) {
        if let (Some(debug), Value::Inst(vector)) = (&mut self.debug, vector)
            && debug.has_variables
        {
            debug.elements.insert((vector, lane), Some(Element { value: scalar, lane: None }));
        }
    }

    /// Says that an instruction is being changed to give another value, which no variable ever held.
    #[inline]
    pub fn forget_value(&mut self, inst: Inst) {
        if self.tracks_variables() {
            let lanes = self.vector_len(self.type_of(inst)).unwrap_or(1);
            self.debug.iter_mut().for_each(|debug| debug.elements.extend((0..lanes).map(|lane| ((inst, lane), None))));
        }
    }

    /// Before an instruction that only moves values loses its operands, notes where they came from.
    #[cold]
    pub(crate) fn salvage_elements(&mut self, inst: Inst) {
        if self.operands(inst).is_empty() {
            return;
        }
        let len = self.vector_len(self.type_of(inst));
        for lane in 0..len.unwrap_or(1) {
            if let Some(source) = self.moved_element(inst, len.map(|_| lane))
                && let Some(debug) = self.debug_info_mut()
            {
                debug.elements.entry((inst, lane)).or_insert(Some(source));
            }
        }
    }

    /// The operand that an element of a result is a copy of.
    fn moved_element(&self, inst: Inst, lane: Option<u32>) -> Option<Element> {
        let index = |operand: usize| self.int_value(self.operand(inst, operand)).map(|index| index as u32);
        let (operand, lane) = match self.opcode(inst) {
            Opcode::ExtractElement => (0, Some(index(1)?)),
            Opcode::InsertElement if index(2)? == lane? => (1, None),
            Opcode::InsertElement => (0, lane),
            Opcode::ShuffleVector => {
                let source = self.mask_lane(self.operand(inst, 2), lane?)?;
                let len = self.member_count(self.type_of(self.operand(inst, 0)));
                ((source / len) as usize, Some(source % len))
            }
            // A `bool` is widened only to be stored.
            Opcode::Cast(CastOp::ZExt) if self.scalar_type(self.type_of(self.operand(inst, 0))) == Type::I1 => {
                (0, lane)
            }
            _ => return None,
        };
        Some(Element { value: self.operand(inst, operand), lane })
    }

    /// What stands for an element now. None if it is no longer computed.
    pub fn resolve(&self, mut element: Element) -> Option<Element> {
        let debug = self.debug_info()?;
        for _ in 0..RESOLVE_STEPS {
            let Value::Inst(inst) = element.value else { return Some(element) };
            let noted = debug.elements.get(&(inst, element.lane.unwrap_or(0))).copied();
            element = match (noted, self.origin(inst).replaced_by) {
                (Some(None), _) => return None,
                (_, Some(value)) if self.is_erased(inst) => Element { value, ..element },
                (Some(Some(source)), _) if self.is_erased(inst) || element.lane.is_some() => source,
                _ if self.is_erased(inst) => return None,
                _ => match element.lane.and_then(|_| self.moved_element(inst, element.lane)) {
                    Some(source) => source,
                    None => return Some(element),
                },
            };
        }
        None
    }
}
