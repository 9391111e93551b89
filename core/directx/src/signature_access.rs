//! `dxil-signature-access`: loads from patches and stores to a mesh become operations on signature elements.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::intrinsics::{Intrinsic, call_op};
use dxil::ops::Op;
use dxil::signature::{ArrayLeaf, StageArray};
use ir::{Builder, Inst, Module, Pass, Type, TypeData, Value, View};
use smallvec::SmallVec;

pub static PASS: Pass = Pass {
    name: "dxil-signature-access",
    summary: "The front end treats a patch, a geometry shader's primitive and a mesh's outputs as arrays in memory. \
              This turns each access into an operation that names a vertex, and a signature element's row and column.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let lower_all =
        |module: &mut Module| StageArray::take_all(module)?.iter().try_for_each(|array| lower(module, array));
    diagnostics.extend(lower_all(module).err());
}

/// Bytes from the start of the array: a constant, and indices with their strides.
#[derive(Clone, Default)]
struct Offset {
    constant: u64,
    scaled: SmallVec<[(Value, u64); 2]>,
}

/// The scalar or vector that an offset leads into.
struct Target {
    vertex: Value,
    leaf: usize,
    /// Which of the leaf's instances, where it is in arrays.
    instance: Value,
    ty: Type,
    lane: Value,
}

fn unsupported(module: &Module, inst: Inst) -> Diagnostic {
    module.unsupported_at(inst, "this use of a patch, a primitive or a mesh's output is not supported")
}

fn lower(module: &mut Module, array: &StageArray) -> Result<(), Diagnostic> {
    module.expand_expressions_on(array.variable);
    let accesses = accesses(module, array)?;
    let is_store = |module: &Module, inst| matches!(module.view(inst), View::Store { .. });
    let is_partial = |inst| array.op == Op::EmitIndices && !module.is_vector(module.type_of(module.operand(inst, 0)));
    // Outputs cannot be read, and indices are sent whole. A function that was handed one as an `out` argument
    // does not know that, so it works on a copy that this thread keeps.
    let keeps_copy = !array.is_input() && accesses.iter().any(|&(inst, _)| !is_store(module, inst) || is_partial(inst));
    let contents = module.value_type(array.variable);
    for (inst, offset) in &accesses {
        if is_store(module, *inst) == array.is_input() {
            if array.is_input() {
                return Err(unsupported(module, *inst));
            }
            continue;
        }
        let target = locate(&mut module.build_before(*inst), contents, offset.clone())
            .ok_or_else(|| unsupported(module, *inst))?;
        let pointer = module.operand(*inst, usize::from(!array.is_input()));
        match array.leaves.get(target.leaf) {
            Some(&leaf) if array.is_input() => load(module, *inst, array.op, leaf, &target),
            Some(&leaf) => store(module, *inst, array.op, leaf, &target),
            None if array.op == Op::EmitIndices => emit_indices(module, *inst, array, &target),
            None => None,
        }
        .ok_or_else(|| unsupported(module, *inst))?;
        if !keeps_copy {
            module.erase(*inst);
            module.erase_if_dead(pointer);
        }
    }
    // What is left is address arithmetic, and the accesses of the copy.
    let first_user = module.users(array.variable).next();
    if let Some(user) = first_user {
        let (function, span) = (module.function_of(user), module.global_span(array.variable));
        if let Some(elsewhere) = module.users(array.variable).find(|&other| module.function_of(other) != function) {
            return Err(unsupported(module, elsewhere));
        }
        let start = module.start_of(module.entry_block(function).expect("a function with instructions has a block"));
        let copy = module.build_at(start, span).alloca(contents);
        module.replace_all_uses(array.variable, copy);
    }
    module.erase_global(array.variable);
    Ok(())
}

/// Every load and store of the array. Copies are split on the way.
fn accesses(module: &mut Module, array: &StageArray) -> Result<Vec<(Inst, Offset)>, Diagnostic> {
    let (mut found, mut pointers) = (Vec::new(), vec![(Value::from(array.variable), Offset::default())]);
    let contents = module.value_type(array.variable);
    while let Some((pointer, offset)) = pointers.pop() {
        let mut copies: Vec<_> =
            module.users(pointer).filter(|&user| Intrinsic::of(module, user) == Some(Intrinsic::MemCpy)).collect();
        copies.dedup();
        for copy in copies {
            split_copy(module, copy, contents, offset.constant).ok_or_else(|| unsupported(module, copy))?;
        }
        for user in module.users(pointer) {
            match module.view(user) {
                View::Gep { source, indices, .. } => {
                    let mut moved = offset.clone();
                    let constant =
                        module.gep_offset(source, indices, |index, stride| moved.scaled.push((index, stride)));
                    moved.constant = moved.constant.wrapping_add_signed(constant);
                    pointers.push((user.into(), moved));
                }
                View::Load { .. } => found.push((user, offset.clone())),
                View::Store { value, .. } if value != pointer => found.push((user, offset.clone())),
                _ => return Err(unsupported(module, user)),
            }
        }
    }
    Ok(found)
}

/// The member of an aggregate that holds the byte at `offset`: its index, its type and the offset within it.
fn member_at(module: &Module, ty: Type, offset: u64) -> Option<(u64, Type, u64)> {
    if let TypeData::Array { element, .. } | TypeData::Vector { element, .. } = module[ty] {
        let stride = module.size_of(element);
        return Some((offset.checked_div(stride)?, element, offset % stride));
    }
    let mut fields = (0..).zip(module.fields(ty)).zip(module.field_offsets(ty));
    let ((index, &field), start) =
        fields.find(|&((_, &field), start)| (start..start + module.size_of(field)).contains(&offset))?;
    Some((index, field, offset - start))
}

/// Replaces a `memcpy` of the part of `ty` at `offset` by a load and a store for each scalar or vector.
fn split_copy(module: &mut Module, copy: Inst, mut ty: Type, mut offset: u64) -> Option<()> {
    let &[to, from, size, ..] = module.call_args(copy) else { return None };
    let size = module.int_value(size)?;
    while offset != 0 || module.size_of(ty) != size {
        (_, ty, offset) = member_at(module, ty, offset).filter(|_| module.is_aggregate(ty))?;
    }
    let b = &mut module.build_before(copy);
    let mut parts = vec![(ty, to, from)];
    while let Some((ty, to, from)) = parts.pop() {
        if !b.is_aggregate(ty) {
            let value = b.load(ty, from);
            b.store(value, to);
        } else if b.size_of(ty) > 0 {
            for member in (0..b.member_count(ty)).rev() {
                let index = b.const_i32(member);
                parts.push((
                    b.member_type(ty, member)?,
                    b.member_pointer(ty, to, index),
                    b.member_pointer(ty, from, index),
                ));
            }
        }
    }
    module.erase(copy);
    Some(())
}

fn leaf_count(module: &Module, ty: Type) -> usize {
    match module[ty] {
        TypeData::Array { element, .. } => leaf_count(module, element),
        _ if module.is_struct(ty) => module.fields(ty).iter().map(|&field| leaf_count(module, field)).sum(),
        _ => 1,
    }
}

/// `value * factor + addend`, with no instructions for what is constant.
fn scale_and_add(b: &mut Builder, value: Value, factor: u32, addend: Value) -> Value {
    let product = match b.int_value(value) {
        Some(constant) => b.const_i32((constant as u32).wrapping_mul(factor)),
        None if factor == 1 => value,
        None => {
            let factor = b.const_i32(factor);
            b.mul(value, factor)
        }
    };
    match (b.int_value(product), b.int_value(addend)) {
        (Some(left), Some(right)) => b.const_i32((left + right) as u32),
        (Some(0), _) => addend,
        (_, Some(0)) => product,
        _ => b.add(product, addend),
    }
}

impl Offset {
    /// Splits off the index into an array or vector, and leaves the offset within its element.
    fn take_index(&mut self, b: &mut Builder, ty: Type) -> Option<(Value, Type)> {
        let (constant, element, rest) = member_at(b, ty, self.constant)?;
        let (mut index, stride) = (b.const_i32(constant as u32), b.size_of(element));
        self.constant = rest;
        for (value, step) in std::mem::take(&mut self.scaled) {
            if step % stride == 0 {
                let value = b.resize_int(value, Type::I32, true);
                index = scale_and_add(b, value, (step / stride) as u32, index);
            } else {
                self.scaled.push((value, step));
            }
        }
        Some((index, element))
    }
}

fn locate(b: &mut Builder, contents: Type, mut offset: Offset) -> Option<Target> {
    let (vertex, mut ty) = offset.take_index(b, contents)?;
    let (mut leaf, mut instance) = (0, b.const_i32(0));
    while b.is_aggregate(ty) {
        if b.is_array(ty) {
            let (length, (index, element)) = (b.member_count(ty), offset.take_index(b, ty)?);
            (instance, ty) = (scale_and_add(b, instance, length, index), element);
        } else {
            let (index, field, rest) = member_at(b, ty, offset.constant)?;
            leaf += b.fields(ty)[..index as usize].iter().map(|&field| leaf_count(b, field)).sum::<usize>();
            (ty, offset.constant) = (field, rest);
        }
    }
    let lane = if b.is_vector(ty) { offset.take_index(b, ty)?.0 } else { b.const_i32(0) };
    (offset.constant == 0 && offset.scaled.is_empty()).then_some(Target { vertex, leaf, instance, ty, lane })
}

impl Target {
    /// The element, row and column of a lane.
    fn cell(&self, b: &mut Builder, leaf: ArrayLeaf, lane: u32) -> [Value; 3] {
        let (row, column) = leaf.footprint.cell(lane);
        let row = b.const_i32(row);
        [
            b.const_i32(leaf.element),
            scale_and_add(b, self.instance, leaf.footprint.rows, row),
            b.const_bits(Type::I8, column.into()),
        ]
    }

    /// Whether an access of type `ty` covers all the lanes, or else one; `None` if it does neither.
    fn is_covered_by(&self, module: &Module, ty: Type) -> Option<bool> {
        let is_whole = ty == self.ty && module.is_zero(self.lane);
        (is_whole || ty == module.scalar_type(self.ty)).then_some(is_whole)
    }
}

fn load(module: &mut Module, inst: Inst, op: Op, leaf: ArrayLeaf, target: &Target) -> Option<()> {
    let (is_whole, scalar) = (target.is_covered_by(module, module.type_of(inst))?, module.scalar_type(target.ty));
    let b = &mut module.build_before(inst);
    let read = |b: &mut Builder, lane| {
        let [element, row, column] = target.cell(b, leaf, lane);
        call_op(b, op, scalar, &[element, row, column, target.vertex])
    };
    let value = match (b.vector_len(target.ty), b.int_value(target.lane)) {
        (Some(count), lane) if is_whole || lane.is_none() => {
            let lanes: SmallVec<[Value; 4]> = (0..count).map(|lane| read(b, lane)).collect();
            let vector = b.vector(&lanes);
            if is_whole { vector } else { b.extract_element(vector, target.lane) }
        }
        (_, lane) => read(b, lane? as u32),
    };
    module.replace_all_uses(inst, value);
    Some(())
}

fn store(module: &mut Module, inst: Inst, op: Op, leaf: ArrayLeaf, target: &Target) -> Option<()> {
    let value = module.operand(inst, 0);
    let (is_whole, count) = (target.is_covered_by(module, module.type_of(value))?, module.vector_len(target.ty));
    let write = |b: &mut Builder, lane, value| {
        let [element, row, column] = target.cell(b, leaf, lane);
        call_op(b, op, Type::VOID, &[element, row, column, value, target.vertex]);
    };
    let b = &mut module.build_before(inst);
    match (count, b.int_value(target.lane)) {
        (Some(count), _) if is_whole => (0..count).for_each(|lane| {
            let component = b.extract_lane(value, lane);
            write(b, lane, component);
        }),
        (_, Some(lane)) => write(b, lane as u32, value),
        // A column must be constant, and the other columns may be another thread's.
        (count, None) => {
            let (before, span) = (module.block_of(inst), module.span(inst));
            let after = module.split_block(inst, "column.end");
            let switch = module.build_at_end(before, span).switch(target.lane, after);
            for lane in (0..count?).rev() {
                let (case, constant) = (module.add_block_after(before, "column"), module.const_i32(lane));
                module.add_case(switch, constant, case);
                let b = &mut module.build_at_end(case, span);
                write(b, lane, value);
                b.jump(after);
            }
        }
    }
    Some(())
}

fn emit_indices(module: &mut Module, store: Inst, array: &StageArray, target: &Target) -> Option<()> {
    let mut corners = module.operand(store, 0);
    let (is_whole, count) = (target.is_covered_by(module, module.type_of(corners))?, module.vector_len(target.ty)?);
    let b = &mut module.build_after(store);
    if !is_whole {
        let pointer = b.member_pointer(b.value_type(array.variable), array.variable.into(), target.vertex);
        corners = b.load(target.ty, pointer);
    }
    let [first, second, third] =
        [0, 1, 2].map(|lane| if lane < count { b.extract_lane(corners, lane) } else { b.const_i32(0) });
    call_op(b, Op::EmitIndices, Type::VOID, &[target.vertex, first, second, third]);
    Some(())
}
