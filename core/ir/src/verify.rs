//! The verifier. Text and bitcode pass through it, after which passes may trust that:
//!
//! - every block ends in its only terminator, and nothing branches to the entry block;
//! - phis come first, with one entry for each edge, and entries for one block agree;
//! - operands are alive, belong to the function, and are defined before each use;
//! - operand and result types fit each opcode, call and initialiser, with pointees too in the DXIL dialect.

use diagnostics::Diagnostic;
use smallvec::SmallVec;

use crate::cfg::{Cfg, Dominators};
use crate::*;

const CODE: &str = "invalid-ir";
const MOST_ERRORS: usize = 20;

type Check = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Check {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub fn verify(module: &Module) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for global in module.globals() {
        if module.initializer(global).is_some_and(|value| module.type_of(value) != module.value_type(global)) {
            errors.push(Diagnostic::error(CODE, module.global_span(global), "the initialiser has the wrong type"));
        }
        if module.entry_block(global).is_some() {
            verify_function(module, global, &mut errors);
        }
    }
    errors.truncate(MOST_ERRORS);
    errors
}

fn verify_function(module: &Module, func: Func, errors: &mut Vec<Diagnostic>) {
    let known = errors.len();
    for inst in module.function_insts(func) {
        // Checking a phi that is wrong can cost far more than its own size.
        if errors.len() >= MOST_ERRORS {
            return;
        }
        if let Err(why) = check_place(module, func, inst).and_then(|()| check_types(module, inst)) {
            errors.push(module.error_at(inst, CODE, format!("invalid '{}': {why}", module.opcode(inst).keyword())));
        }
    }
    for block in module.blocks(func).filter(|&block| module.terminator(block).is_none()) {
        let span = module.last_inst(block).map_or(module.global_span(func), |last| module.span(last));
        errors.push(Diagnostic::error(CODE, span, "a block does not end in a terminator"));
    }
    if errors.len() > known {
        return;
    }
    let cfg = Cfg::new(module, func);
    let dominators = Dominators::new(&cfg);
    for inst in module.function_insts(func) {
        let is_reachable = |slot| cfg.node(module.block_of_use(slot)).is_some();
        for slot in
            module.uses(inst).filter(|&slot| is_reachable(slot) && !dominators.dominates_use(module, inst, slot))
        {
            if errors.len() >= MOST_ERRORS {
                return;
            }
            let error = module.error_at(module.user(slot), CODE, "an operand is not defined on every path to this use");
            errors.push(error.with_note(module.span(inst), "it is defined here"));
        }
    }
}

fn check_place(module: &Module, func: Func, inst: Inst) -> Check {
    for &operand in module.operands(inst) {
        require(
            !module.is_erased(module.base_global(operand).map_or(operand, Value::from)),
            "an operand does not exist",
        )?;
        let owner = match operand {
            Value::Inst(other) => module.function_of(other),
            Value::Arg(arg) => module.function_of_arg(arg),
            Value::Block(block) => module.function_of_block(block),
            _ => func,
        };
        require(owner == func, "an operand belongs to another function")?;
        require(operand != inst.into() || module.is_phi(inst), "only a phi may use its own value")?;
        if let Value::Block(target) = operand {
            require(module.opcode(inst).is_terminator(), "only a terminator can name a block")?;
            require(module.entry_block(func) != Some(target), "nothing may branch to the entry block")?;
        }
    }
    require(!module.opcode(inst).is_terminator() || module.next_inst(inst).is_none(), "it must end its block")?;
    if module.is_phi(inst) { check_phi(module, inst) } else { Ok(()) }
}

fn check_phi(module: &Module, phi: Inst) -> Check {
    require(module.prev_inst(phi).is_none_or(|prev| module.is_phi(prev)), "phis must come first in their block")?;
    let mut edges: SmallVec<[Block; 8]> = module.predecessors(module.block_of(phi)).collect();
    let mut entries: SmallVec<[(Block, Value); 8]> = module.incoming(phi).map(|(value, from)| (from, value)).collect();
    edges.sort_unstable();
    entries.sort_unstable();
    require(entries.iter().map(|entry| entry.0).eq(edges), "it needs one entry for each edge into its block")?;
    require(
        entries.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0] == pair[1]),
        "two entries for one block differ",
    )
}

fn check_types(module: &Module, inst: Inst) -> Check {
    const RESULT: &str = "the result has the wrong type";
    const SAME: &str = "the operands must have one type";
    const INTEGERS: &str = "the operands must be integers";
    const FLOATS: &str = "the operands must be floating-point numbers";
    let ty = module.type_of(inst);
    let of = |value: Value| module.type_of(value);
    let is_int = |ty| module.is_int(module.scalar_type(ty));
    let is_float = |ty| module.scalar_type(ty).is_float();
    let is_mask_for =
        |mask, ty| module.scalar_type(mask) == Type::I1 && module.vector_len(mask) == module.vector_len(ty);
    let points_at = |pointer, pointee| {
        require(module.is_pointer(of(pointer)), "the address must be a pointer")?;
        require(module.pointee(of(pointer)).is_none_or(|actual| actual == pointee), "the pointer is to another type")
    };
    let lane_access = |vector, element, index| {
        require(module.is_vector(of(vector)) && module.is_int(of(index)), "it needs a vector and an integer index")?;
        require(module.scalar_type(of(vector)) == element, "the element has the wrong type")
    };
    let member =
        |aggregate, path: &[u32]| path.iter().try_fold(of(aggregate), |ty, &index| module.member_type(ty, index));
    match module.view_of(module.opcode(inst), module.operands(inst)).ok_or("the operands do not fit it")? {
        View::Ret(value) => {
            let expected = module.result_type(module.function_of(inst));
            require(value.map_or(Type::VOID, of) == expected, "the function returns another type")
        }
        View::Jump(_) | View::Unreachable | View::Fence => Ok(()),
        View::Branch { condition, .. } => require(of(condition) == Type::I1, "the condition must be an 'i1'"),
        View::Switch { value, cases, .. } => check_switch(module, value, cases),
        View::FNeg(operand) => require(is_float(ty) && of(operand) == ty, FLOATS),
        View::Freeze(operand) => require(of(operand) == ty, RESULT),
        View::Binary { op, left, right } => {
            require(of(left) == ty && of(right) == ty, SAME)?;
            if op.is_float() { require(is_float(ty), FLOATS) } else { require(is_int(ty), INTEGERS) }
        }
        View::Cast { op, operand } => {
            require(is_valid_cast(module, op, of(operand), ty), "it cannot convert between these types")
        }
        View::ICmp { left, right, .. } => {
            require(is_int(of(left)) || module.is_pointer(of(left)), INTEGERS)?;
            require(of(left) == of(right), SAME).and(require(is_mask_for(ty, of(left)), RESULT))
        }
        View::FCmp { left, right, .. } => {
            require(is_float(of(left)), FLOATS)?;
            require(of(left) == of(right), SAME).and(require(is_mask_for(ty, of(left)), RESULT))
        }
        View::Select { condition, if_true, if_false } => {
            require(
                of(condition) == Type::I1 || is_mask_for(of(condition), ty),
                "the condition must be an 'i1', or one for each element",
            )?;
            require(of(if_true) == ty && of(if_false) == ty, "the two choices must have one type")
        }
        View::Phi => require(module.operands(inst).iter().all(|&value| of(value) == ty), SAME),
        View::ExtractElement { vector, index } => lane_access(vector, ty, index),
        View::InsertElement { vector, element, index } => {
            lane_access(vector, of(element), index).and(require(of(vector) == ty, RESULT))
        }
        View::ShuffleVector { left, right, mask } => check_shuffle(module, ty, [left, right], mask),
        View::ExtractValue { aggregate, indices } => require(member(aggregate, indices) == Some(ty), RESULT),
        View::InsertValue { aggregate, element, indices } => require(
            member(aggregate, indices) == Some(of(element)) && of(aggregate) == ty,
            "the member has the wrong type",
        ),
        View::Alloca { allocated, count } => {
            require(count.is_none_or(|count| module.is_int(of(count))), "the count must be an integer")?;
            points_at(inst.into(), allocated)
        }
        View::Load { pointer } => points_at(pointer, ty),
        View::Store { value, pointer } => points_at(pointer, of(value)),
        View::Gep { source, pointer, indices } => {
            points_at(pointer, source)?;
            require(indices.iter().all(|&index| module.is_int(of(index))), "the indices must be integers")?;
            points_at(inst.into(), module.gep_result_type(source, indices).ok_or("the indices do not fit the type")?)?;
            require(module.address_space_of(inst) == module.address_space_of(pointer), RESULT)
        }
        View::AtomicRmw { pointer, value, .. } => points_at(pointer, ty)
            .and(require(of(value) == ty && module.bit_width(ty).is_some(), "the operand must be a number")),
        View::CmpXchg { pointer, expected, replacement } => {
            points_at(pointer, of(expected))?;
            require(of(expected) == of(replacement), SAME).and(require(module.is_int(of(expected)), INTEGERS))?;
            require(module.fields(ty) == [of(expected), Type::I1], RESULT)
        }
        View::Call { callee, args } => {
            require(module.is_function(callee), "the callee is not a function")?;
            let params = module.param_types(callee);
            let args = match args.split_last() {
                Some((&token, others)) if of(token) == Type::TOKEN => others,
                _ => args,
            };
            require(args.len() == params.len(), "the callee takes another number of arguments")?;
            require(
                args.iter().map(|&arg| of(arg)).eq(params.iter().copied()),
                "the callee takes arguments of other types",
            )?;
            require(module.result_type(callee) == ty, "the callee returns another type")
        }
    }
}

fn check_switch(module: &Module, value: Value, cases: &[Value]) -> Check {
    let fits = |case: &[Value]| matches!(*case, [constant, Value::Block(_)] if module.int_value(constant).is_some() && module.type_of(constant) == module.type_of(value));
    require(module.is_int(module.type_of(value)), "the value must be an integer")?;
    require(cases.chunks(2).all(fits), "each case must be a constant of the value's type")?;
    let mut constants: Vec<Value> = cases.iter().copied().step_by(2).collect();
    constants.sort_unstable();
    require(constants.windows(2).all(|pair| pair[0] != pair[1]), "two cases have one value")
}

fn check_shuffle(module: &Module, result: Type, [left, right]: [Value; 2], mask: Value) -> Check {
    let source = module.type_of(left);
    let mask_type = module.type_of(mask);
    let len = module
        .vector_len(source)
        .filter(|_| module.type_of(right) == source)
        .ok_or("it needs two vectors of one type")?;
    let is_mask = mask.as_const().is_some() && module.scalar_type(mask_type) == Type::I32;
    let lanes =
        module.vector_len(mask_type).filter(|_| is_mask).ok_or("the mask must be a constant vector of 'i32'")?;
    require(
        (0..lanes).filter_map(|lane| module.mask_lane(mask, lane)).all(|lane| lane < 2 * len),
        "the mask is out of range",
    )?;
    let expected = TypeData::Vector { element: module.scalar_type(source), len: lanes };
    require(module[result] == expected, "the result has the wrong type")
}

pub(crate) fn is_valid_cast(module: &Module, op: CastOp, from: Type, to: Type) -> bool {
    use {CastOp::*, TypeData::*};
    let bits = |ty| Some(module.bit_width(module.scalar_type(ty))? * module.vector_len(ty).unwrap_or(1));
    if op == Bitcast && bits(from).is_some() {
        return bits(from) == bits(to);
    }
    module.vector_len(from) == module.vector_len(to)
        && match (op, module[module.scalar_type(from)], module[module.scalar_type(to)]) {
            (Trunc, Int(from), Int(to)) | (FpTrunc, Float(from), Float(to)) => from > to,
            (ZExt | SExt, Int(from), Int(to)) | (FpExt, Float(from), Float(to)) => from < to,
            (FpToUi | FpToSi, Float(_), Int(_)) | (UiToFp | SiToFp, Int(_), Float(_)) => true,
            (PtrToInt, Ptr { .. }, Int(_)) | (IntToPtr, Int(_), Ptr { .. }) => true,
            (Bitcast, Ptr { space: from, .. }, Ptr { space: to, .. }) => from == to,
            (AddrSpaceCast, Ptr { space: from, .. }, Ptr { space: to, .. }) => from != to,
            _ => false,
        }
}
