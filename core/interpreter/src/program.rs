//! Where each value and variable of a module lives while it runs.
//!
//! A value is a run of scalars, whatever its type. Shaders cannot recurse, so each function has one fixed frame.

use std::rc::Rc;

use diagnostics::{Diagnostic, limits};
use dxil::eval::Scalar;
use dxil::ops::{Op, OpCall};
use dxil::resource::is_handle_type;
use ir::{Attr, AttrSlot, Constant, Func, Global, Inst, Module, Opcode, Type, TypeData, Value, View};
use rustc_hash::FxHashMap;
use shader::{BufferMember, Entry, Shader};

use crate::Fallible;
use crate::stages::arrays::ArrayLayout;

/// The scalars of a value: the same for all lanes if it is a constant, and otherwise a row of lanes for each.
#[derive(Clone, Copy, Default)]
pub struct Register {
    pub start: u32,
    pub len: u32,
    pub varying: bool,
    /// Whether each scalar takes two rows, since a row has 32 bits for each lane.
    pub wide: bool,
}

/// One scalar of a type, as it lies in memory.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub offset: u64,
    /// A handle or a pointer is held as 32 bits.
    pub ty: Scalar,
    pub is_pointer: bool,
}

/// What a pointer points into. An access outside it reads 0 and writes nothing.
#[derive(Clone, Copy)]
pub enum Region {
    Null,
    Memory {
        space: Space,
        start: usize,
        size: usize,
        /// The global or the `alloca`.
        variable: Value,
    },
    /// One of [`Program::arrays`].
    Array(usize),
    /// A member of the constant buffer whose handle is at `handle`.
    Member {
        handle: Pointer,
        offset: u32,
    },
}

#[derive(Clone, Copy)]
pub enum Space {
    Thread,
    Group,
    Constant,
}

/// A region's number above a byte offset. The numbers after the program's regions are views of resources.
#[derive(Clone, Copy)]
pub struct Pointer(pub u64);

pub struct Program {
    /// The entry's functions, and those that they call.
    pub functions: Vec<Func>,
    pub constants: Vec<u64>,
    /// How many scalars a lane's registers hold.
    pub rows: u32,
    pub regions: Vec<Region>,
    /// The first contents of each [`Space`].
    pub memory: [Vec<u8>; 3],
    /// The address of each global.
    pub variables: Vec<Pointer>,
    pub arrays: Vec<ArrayLayout>,
    /// Where a mesh shader finds its payload, and the payload's type.
    pub payload: Option<(Pointer, Type)>,
    insts: Vec<Register>,
    others: FxHashMap<Value, Register>,
    results: FxHashMap<Func, Register>,
    leaves: Vec<Option<Rc<[Leaf]>>>,
    /// The members and scalars of all the types in `leaves`.
    leaf_count: usize,
}

impl Pointer {
    pub const OFFSET_BITS: u32 = 44;

    pub fn new(region: usize, offset: u64) -> Pointer {
        Pointer((region as u64) << Pointer::OFFSET_BITS).plus(offset)
    }

    pub fn region(self) -> usize {
        (self.0 >> Pointer::OFFSET_BITS) as usize
    }

    pub fn offset(self) -> u64 {
        self.0 & ((1 << Pointer::OFFSET_BITS) - 1)
    }

    /// The offset wraps, and never leaves the region for another.
    pub fn plus(self, bytes: u64) -> Pointer {
        Pointer(self.0 - self.offset() + Pointer(self.0.wrapping_add(bytes)).offset())
    }
}

impl Register {
    /// The constants start with the numbers below 256, for operands that an intrinsic implies.
    pub fn small_constant(value: u8) -> Register {
        Register { start: value.into(), len: 1, ..Register::default() }
    }

    pub fn part(self, start: u32, len: u32) -> Register {
        Register { start: self.row(start), len, ..self }
    }

    /// The first row of a scalar, or its place among the constants.
    #[inline]
    pub fn row(self, index: u32) -> u32 {
        self.start + (index << u32::from(self.wide))
    }
}

impl Program {
    pub fn new(shader: &Shader, entry: &Entry) -> Fallible<Program> {
        let module = &shader.module;
        let functions = reached_from(module, entry)?;
        let mut program = Program {
            functions: functions.clone(),
            constants: (0..=255).collect(),
            rows: 0,
            regions: vec![Region::Null],
            memory: Default::default(),
            variables: Vec::new(),
            arrays: Vec::new(),
            payload: None,
            insts: vec![Register::default(); module.inst_ids()],
            others: FxHashMap::default(),
            results: FxHashMap::default(),
            leaves: vec![None; module.type_ids()],
            leaf_count: 0,
        };
        let variables = program.place_variables(shader).map_err(|global| too_large(module, global))?;
        for func in functions {
            program.place_function(module, func, &variables).ok_or_else(|| too_large(module, func))?;
        }
        program.variables = variables;
        Ok(program)
    }

    #[inline]
    pub fn register(&self, value: impl Into<Value>) -> Register {
        match value.into() {
            Value::Inst(inst) => self.insts[inst.index()],
            other => self.others.get(&other).copied().unwrap_or_default(),
        }
    }

    /// The scalars of a type that some value of the program has.
    pub fn leaves(&self, ty: Type) -> &[Leaf] {
        self.leaves[ty.index()].as_deref().unwrap_or_default()
    }

    /// The type of the first scalar of a type. Pointers are compared as 64-bit numbers.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Scalar {
        self.leaves(ty).first().filter(|leaf| !leaf.is_pointer).map_or(Scalar::Int(64), |leaf| leaf.ty)
    }

    /// Where the returns of a function leave its result.
    pub fn result(&self, func: Func) -> Register {
        self.results.get(&func).copied().unwrap_or_default()
    }

    /// The address of each variable, or the one that is too large.
    fn place_variables(&mut self, shader: &Shader) -> Result<Vec<Pointer>, Global> {
        let module = &shader.module;
        let mut pointers = vec![Pointer(0); module.global_ids()];
        for global in
            module.variables().filter(|&global| module.address_space_of(global) != 2 || !module.is_declaration(global))
        {
            let space = match module.address_space_of(global) {
                3 => Space::Group,
                _ if module.props(global).constant => Space::Constant,
                _ => Space::Thread,
            };
            pointers[global.index()] =
                self.allocate(space, module.size_of(module.value_type(global)), global.into()).ok_or(global)?;
        }
        for array in &shader.stage_arrays {
            pointers[array.variable.index()] = Pointer::new(self.regions.len(), 0);
            self.regions.push(Region::Array(self.arrays.len()));
            self.arrays.push(ArrayLayout::new(module, array));
        }
        for member in BufferMember::all(shader) {
            pointers[member.global.index()] = Pointer::new(self.regions.len(), 0);
            self.regions.push(Region::Member { handle: pointers[member.buffer.index()], offset: member.offset });
        }
        for global in module.variables() {
            let is_blank = |value: &Value| module.is_zero(*value) || module.is_undefined(*value);
            let Some(initializer) = module.initializer(global).filter(|value| !is_blank(value)) else { continue };
            let Region::Memory { space, start, size, .. } = self.regions[pointers[global.index()].region()] else {
                continue;
            };
            let register = self.place_constant(module, initializer, &pointers).ok_or(global)?;
            let leaves = self.leaves_of(module, module.type_of(initializer)).ok_or(global)?;
            for (leaf, &bits) in
                leaves.iter().zip(&self.constants[register.start as usize..]).filter(|(leaf, _)| !leaf.is_pointer)
            {
                write_bytes(&mut self.memory[space as usize][start..start + size], leaf.offset, leaf.ty, bits);
            }
        }
        Ok(pointers)
    }

    fn place_function(&mut self, module: &Module, func: Func, variables: &[Pointer]) -> Option<()> {
        let result = self.varying(module, module.result_type(func))?;
        self.results.insert(func, result);
        for arg in module.args(func) {
            let register = self.varying(module, module.type_of(arg))?;
            self.others.insert(arg.into(), register);
        }
        for inst in module.function_insts(func) {
            self.insts[inst.index()] = match module.view(inst) {
                View::Alloca { allocated, count } => {
                    let count = count.map_or(Some(1), |count| module.int_value(count))?;
                    let pointer =
                        self.allocate(Space::Thread, module.size_of(allocated).checked_mul(count)?, inst.into())?;
                    self.leaves_of(module, module.type_of(inst))?;
                    self.constants.push(pointer.0);
                    Register { start: self.constants.len() as u32 - 1, len: 1, ..Register::default() }
                }
                _ => self.varying(module, module.type_of(inst))?,
            };
            for &operand in module.operands(inst).iter().filter(|operand| operand.is_constant()) {
                self.place_constant(module, operand, variables)?;
            }
            if let Some(ty) = payload_type(module, inst) {
                self.leaves_of(module, ty)?;
                if self.payload.is_none() && module.is_pointer(module.type_of(inst)) {
                    self.payload = Some((self.allocate(Space::Group, module.size_of(ty), inst.into())?, ty));
                }
            }
        }
        Some(())
    }

    fn allocate(&mut self, space: Space, size: u64, variable: Value) -> Option<Pointer> {
        let start = self.memory[space as usize].len();
        let size = usize::try_from(size).ok()?;
        self.memory[space as usize].resize(start.checked_add(size).filter(|&end| end <= limits::RUN_THREAD_BYTES)?, 0);
        self.regions.push(Region::Memory { space, start, size, variable });
        Some(Pointer::new(self.regions.len() - 1, 0))
    }

    fn varying(&mut self, module: &Module, ty: Type) -> Option<Register> {
        let leaves = self.leaves_of(module, ty)?;
        let wide = leaves.iter().any(|leaf| leaf.is_pointer || leaf.ty.width() > 32);
        let register = Register { start: self.rows, len: leaves.len() as u32, varying: true, wide };
        self.rows = Some(register.row(register.len)).filter(|&rows| 8 * rows as usize <= limits::RUN_THREAD_BYTES)?;
        Some(register)
    }

    fn place_constant(&mut self, module: &Module, value: Value, variables: &[Pointer]) -> Option<Register> {
        if let Some(&known) = self.others.get(&value) {
            return Some(known);
        }
        let start = self.constants.len() as u32;
        self.push_constant(module, value, variables)?;
        let register = Register { start, len: self.constants.len() as u32 - start, ..Register::default() };
        self.others.insert(value, register);
        Some(register)
    }

    /// Undefined values are 0.
    fn push_constant(&mut self, module: &Module, value: Value, variables: &[Pointer]) -> Option<()> {
        let len = self.leaves_of(module, module.type_of(value))?.len();
        match module.constant(value) {
            Some(Constant::Aggregate(members)) => {
                module[members].iter().try_for_each(|&member| self.push_constant(module, member, variables))?
            }
            Some(Constant::Int(bits) | Constant::Float(bits)) => self.constants.push(bits),
            Some(Constant::Zero | Constant::Undef | Constant::Poison) => {
                self.constants.resize(self.constants.len() + len, 0)
            }
            Some(Constant::Expr { .. }) | None => {
                self.constants.extend(std::iter::repeat_n(address(module, value, variables).0, len))
            }
        }
        (8 * self.constants.len() <= limits::RUN_THREAD_BYTES).then_some(())
    }

    fn leaves_of(&mut self, module: &Module, ty: Type) -> Option<Rc<[Leaf]>> {
        if let Some(known) = &self.leaves[ty.index()] {
            return Some(known.clone());
        }
        let single = |ty, is_pointer| vec![Leaf { offset: 0, ty, is_pointer }];
        let leaves = match module[ty] {
            TypeData::Int(_) | TypeData::Float(_) => single(Scalar::of(module, ty)?, false),
            TypeData::Ptr { .. } => single(Scalar::I32, true),
            _ if is_handle_type(module, ty) => single(Scalar::I32, false),
            _ if module.size_of(ty) > limits::RUN_THREAD_BYTES as u64 => return None,
            _ => {
                let mut leaves = Vec::new();
                for index in 0..module.member_count(ty) {
                    let base = module.member_offset(ty, index);
                    let inner = self.leaves_of(module, module.member_type(ty, index)?)?;
                    self.leaf_count += inner.len().max(1);
                    if self.leaf_count > limits::RUN_THREAD_BYTES / 4 {
                        return None;
                    }
                    leaves.extend(inner.iter().map(|leaf| Leaf { offset: base + leaf.offset, ..*leaf }));
                }
                leaves
            }
        };
        Some(self.leaves[ty.index()].insert(leaves.into()).clone())
    }
}

pub fn too_large(module: &Module, global: Global) -> Diagnostic {
    let message = format!("this is past the limit of {} bytes for one thread's values", limits::RUN_THREAD_BYTES);
    Diagnostic::limit(module.global_span(global), message)
}

/// The type of the payload that a call gets or dispatches. An opaque pointer leaves it to an attribute, and once
/// that is gone to the name of the overload.
pub fn payload_type(module: &Module, inst: Inst) -> Option<Type> {
    let call = OpCall::of(module, inst)?;
    let (pointer, slot) = match call.op {
        Op::GetMeshPayload => (inst.into(), AttrSlot::Result),
        Op::DispatchMesh => (call.arg(module, 3)?, AttrSlot::Param(module.call_args(inst).len() - 1)),
        _ => return None,
    };
    let Opcode::Call(attributes) = module.opcode(inst) else { return None };
    match module.find_attr(attributes, slot, "elementtype") {
        Some(Attr::Typed(_, ty)) => Some(ty),
        _ => module
            .pointee(module.type_of(pointer))
            .or_else(|| module.find_struct(module.name(module.callee(inst)?).splitn(4, '.').nth(3)?)),
    }
}

/// The value of a global, or of a constant expression on one.
pub fn address(module: &Module, value: Value, variables: &[Pointer]) -> Pointer {
    match module.definition(value) {
        Some(View::Gep { source, pointer, indices }) => {
            address(module, pointer, variables).plus(module.gep_offset(source, indices, |_, _| {}) as u64)
        }
        Some(View::Cast { operand, .. }) => address(module, operand, variables),
        _ => value.as_global().map_or(Pointer(0), |global| variables[global.index()]),
    }
}

/// The entry point and the defined functions that it calls, directly or not.
fn reached_from(module: &Module, entry: &Entry) -> Fallible<Vec<Func>> {
    let mut functions: Vec<Func> = entry.functions().collect();
    functions.dedup();
    let mut seen = vec![false; module.global_ids()];
    let mut next = 0;
    functions.iter().for_each(|func| seen[func.index()] = true);
    while let Some(&func) = functions.get(next) {
        for inst in module.function_insts(func) {
            if matches!(module.opcode(inst), Opcode::Alloca { .. })
                && module.operands(inst).iter().any(|count| !count.is_constant())
            {
                return Err(module
                    .unsupported_at(inst, "an 'alloca' of a size that is not constant cannot be run")
                    .into());
            }
            let callee = module.callee(inst).filter(|&callee| !module.is_declaration(callee));
            functions.extend(callee.filter(|callee| !std::mem::replace(&mut seen[callee.index()], true)));
        }
        next += 1;
    }
    Ok(functions)
}

#[inline]
pub fn byte_range(offset: u64, ty: Scalar) -> Option<std::ops::Range<usize>> {
    let start = usize::try_from(offset).ok()?;
    Some(start..start.checked_add(ty.width().div_ceil(8) as usize)?)
}

/// 0 unless all of it is inside.
#[inline]
pub fn read_bytes(memory: &[u8], offset: u64, ty: Scalar) -> u64 {
    ty.truncate(match byte_range(offset, ty).and_then(|range| memory.get(range)).unwrap_or_default() {
        &[a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        bytes => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    })
}

/// Whether all of it is inside, and so is written.
#[inline]
pub fn write_bytes(memory: &mut [u8], offset: u64, ty: Scalar, bits: u64) -> bool {
    let Some(bytes) = byte_range(offset, ty).and_then(|range| memory.get_mut(range)) else { return false };
    match <&mut [u8; 4]>::try_from(&mut *bytes) {
        Ok(word) => *word = (bits as u32).to_le_bytes(),
        Err(_) => bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]),
    }
    true
}
