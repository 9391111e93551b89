//! `dxil-signature-access`: loads from patches and stores to a mesh become operations on signature elements.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::intrinsics::{Intrinsic, call_op};
use dxil::ops::{Op, OpCall};
use dxil::target::ShaderStage;
use ir::{Builder, Global, Inst, Module, Type, TypeData, Value, View};
use rustc_hash::FxHashSet;
use shader::{ArrayLeaf, Pass, Shader, StageArray};
use smallvec::SmallVec;

use crate::mem_intrinsics;
use crate::memory::{Address, Offset, PointerUses, fields_between, in_reverse_block_order};

pub static PASS: Pass = Pass {
    name: "dxil-signature-access",
    summary: "The front end treats a patch, a geometry shader's primitive and a mesh's outputs as arrays in memory. \
              This turns each access into an operation that names a vertex, and a signature element's row and column.",
    run,
};

fn run(shader: &mut Shader, diagnostics: &mut Diagnostics) {
    let arrays = std::mem::take(&mut shader.stage_arrays);
    let module = &mut shader.module;
    let lowered = split_copies(module, &arrays).and_then(|()| arrays.iter().try_for_each(|array| lower(module, array)));
    diagnostics.extend(lowered.err());
    fold_helper_lane_queries(shader);
}

/// Only pixel shaders have helper lanes, and drivers refuse the query in other stages.
fn fold_helper_lane_queries(shader: &mut Shader) {
    let module = &mut shader.module;
    for query in OpCall::all(module, &[Op::IsHelperLane]) {
        let own = shader.entries.binary_search_by_key(&module.function_of(query.inst), |entry| entry.function);
        let stage = own.map_or(shader.settings.target.stage, |index| Some(shader.entries[index].stage));
        if !matches!(stage, None | Some(ShaderStage::Pixel | ShaderStage::Library)) {
            let no = module.const_bool(false);
            module.replace_and_erase(query.inst, no);
        }
    }
}

/// The scalar or vector that an offset leads into.
struct Target {
    vertex: Value,
    leaf: usize,
    /// Which of the leaf's instances, where it is in arrays.
    instance: Offset,
    ty: Type,
    lane: Value,
}

fn unsupported(module: &Module, inst: Inst) -> Diagnostic {
    module.unsupported_at(inst, "this use of a patch, a primitive or a mesh's output is not supported")
}

fn lower(module: &mut Module, array: &StageArray) -> Result<(), Diagnostic> {
    let mut uses = PointerUses::default();
    uses.find(module, array.variable.into());
    uses.escape.map_or(Ok(()), |escape| Err(unsupported(module, escape)))?;
    let accesses = in_reverse_block_order(module, &uses.accesses);
    let is_store = |module: &Module, inst| matches!(module.view(inst), View::Store { .. });
    let is_partial = |inst| array.op == Op::EmitIndices && !module.is_vector(module.type_of(module.operand(inst, 0)));
    // Outputs cannot be read, and indices are sent whole. A function that was handed one as an `out` argument
    // does not know that, so it works on a copy that this thread keeps.
    let keeps_copy = !array.is_input() && accesses.iter().any(|&inst| !is_store(module, inst) || is_partial(inst));
    let contents = module.value_type(array.variable);
    for inst in accesses {
        module.growth_error(inst, 0).map_or(Ok(()), Err)?;
        let pointer = match module.view(inst) {
            View::Load { .. } if keeps_copy => continue,
            View::Load { pointer } => pointer,
            View::Store { pointer, .. } if !array.is_input() => pointer,
            _ => return Err(unsupported(module, inst)),
        };
        let target = locate(&mut module.build_before(inst), contents, pointer);
        let lowered = target.and_then(|target| match array.leaves.get(target.leaf) {
            Some(&leaf) if array.is_input() => load(module, inst, array.op, leaf, &target),
            Some(&leaf) => store(module, inst, array.op, leaf, &target),
            None if array.op == Op::EmitIndices => emit_indices(module, inst, array, &target),
            None => None,
        });
        lowered.ok_or_else(|| unsupported(module, inst))?;
        if !keeps_copy {
            module.erase(inst);
            module.erase_if_dead(pointer);
        }
    }
    module.expand_expressions_on(array.variable);
    // What is left is address arithmetic, and the accesses of the copy.
    let first_user = module.users(array.variable).next();
    if let Some(user) = first_user {
        let function = module.function_of(user);
        let span = module.global_span(array.variable);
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

/// Replaces each `memcpy` to or from one of the arrays by a load and a store for each scalar or vector.
fn split_copies(module: &mut Module, arrays: &[StageArray]) -> Result<(), Diagnostic> {
    if arrays.is_empty() {
        return Ok(());
    }
    let variables: FxHashSet<Global> = arrays.iter().map(|array| array.variable).collect();
    for copy in Intrinsic::calls(module, |intrinsic| intrinsic == Intrinsic::MemCpy) {
        let mut ends = module.call_args(copy).iter().take(2).map(|&pointer| Address::of(module, pointer));
        let in_array = |end: Address| Some((*variables.get(&end.base.as_global()?)?, end.offset));
        let Some((variable, offset)) = ends.find_map(in_array) else { continue };
        let fields = copied_fields(module, copy, module.value_type(variable), offset);
        module.growth_error(copy, 0).map_or(Ok(()), Err)?;
        mem_intrinsics::copy(module, copy, fields.ok_or_else(|| unsupported(module, copy))?);
    }
    Ok(())
}

/// The scalars and vectors of the part of `ty` at `offset` that a `memcpy` covers whole.
fn copied_fields(module: &Module, copy: Inst, mut ty: Type, mut offset: Offset) -> Option<Vec<(u64, Type)>> {
    let size = module.int_value(module.operand(copy, 2))?;
    while module.size_of(ty) != size {
        ty = offset.take_member(module, ty)?.1;
    }
    fields_between(module, ty, 0..size)
}

fn leaf_count(module: &Module, ty: Type) -> usize {
    match module[ty] {
        TypeData::Array { element, .. } => leaf_count(module, element),
        _ if module.is_struct(ty) => module.fields(ty).iter().map(|&field| leaf_count(module, field)).sum(),
        _ => 1,
    }
}

fn locate(b: &mut Builder, contents: Type, pointer: Value) -> Option<Target> {
    let (module, mut offset): (&Module, _) = (b, Address::of(b, pointer).offset);
    let (vertex, mut ty) = offset.take_member(module, contents)?;
    let mut leaf = 0;
    let mut instance = Offset::default();
    while module.is_aggregate(ty) {
        let (index, member) = offset.take_member(module, ty)?;
        if module.is_array(ty) {
            instance = instance.times_plus(module.member_count(ty), &index);
        } else {
            leaf += module.fields(ty)[..index.constant as usize]
                .iter()
                .map(|&field| leaf_count(module, field))
                .sum::<usize>();
        }
        ty = member;
    }
    let lane = if module.is_vector(ty) { offset.take_member(module, ty)?.0 } else { Offset::default() };
    offset.is_zero().then(|| Target { vertex: vertex.build(b), leaf, instance, ty, lane: lane.build(b) })
}

impl Target {
    /// The element, row and column of a lane.
    fn cell(&self, b: &mut Builder, leaf: ArrayLeaf, lane: u32) -> [Value; 3] {
        let (row, column) = leaf.footprint.cell(lane);
        let row = self.instance.times_plus(leaf.footprint.rows, &Offset::default()).plus(row.into()).build(b);
        [b.const_i32(leaf.element), row, b.const_bits(Type::I8, column.into())]
    }

    /// Whether an access of type `ty` covers all the lanes, or else one; `None` if it does neither.
    fn is_covered_by(&self, module: &Module, ty: Type) -> Option<bool> {
        let is_whole = ty == self.ty && module.is_zero(self.lane);
        (is_whole || ty == module.scalar_type(self.ty)).then_some(is_whole)
    }
}

fn load(module: &mut Module, inst: Inst, op: Op, leaf: ArrayLeaf, target: &Target) -> Option<()> {
    let is_whole = target.is_covered_by(module, module.type_of(inst))?;
    let scalar = module.scalar_type(target.ty);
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
    let is_whole = target.is_covered_by(module, module.type_of(value))?;
    let count = module.vector_len(target.ty);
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
            let before = module.block_of(inst);
            let span = module.span(inst);
            let after = module.split_block(inst, "column.end");
            let switch = module.build_at_end(before, span).switch(target.lane, after);
            for lane in (0..count?).rev() {
                let case = module.add_block_after(before, "column");
                let constant = module.const_i32(lane);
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
    let is_whole = target.is_covered_by(module, module.type_of(corners))?;
    let count = module.vector_len(target.ty)?;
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
