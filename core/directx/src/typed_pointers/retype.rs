//! Gives every type, constant, global and instruction its typed-pointer form.

use diagnostics::{Diagnostic, Diagnostics};
use ir::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::addresses::Addresses;
use super::parameters;

struct Retyper<'m> {
    module: &'m mut Module,
    /// The new form of each type and constant, by its id.
    types: Vec<Option<Type>>,
    constants: Vec<Option<Value>>,
    /// By instruction id, whether its own type has been dealt with.
    is_visited: Vec<bool>,
    /// Addresses that may have lost their last use.
    bypassed: Vec<Value>,
}

/// `insts` are all the instructions that may have to change.
pub fn module(module: &mut Module, insts: &[Inst], diagnostics: &mut Diagnostics) {
    let types = vec![None; module.type_ids()];
    let constants = vec![None; module.const_ids()];
    let mut retyper =
        Retyper { is_visited: vec![false; module.inst_ids()], module, types, constants, bypassed: Vec::new() };
    if ["llvm.global_ctors", "llvm.global_dtors"].iter().any(|list| retyper.module.find_global(list).is_some()) {
        retyper.type_function_lists();
    }
    retyper.struct_bodies();
    retyper.globals(diagnostics);
    insts.iter().for_each(|&inst| retyper.results_from(inst));
    for &inst in insts {
        let ty = retyper.module.type_of(inst);
        if let Some(message) = inexpressible(retyper.module, retyper.module.pointee(ty).unwrap_or(ty)) {
            diagnostics.push(retyper.module.unsupported_at(inst, message));
        }
        retyper.operands(inst);
    }
    retyper.bypassed.into_iter().for_each(|address| retyper.module.erase_if_dead(address));
}

/// Says why, if `ty` is a resource handle or an array of them.
fn inexpressible(module: &Module, mut ty: Type) -> Option<String> {
    while let TypeData::Array { element, .. } = module[ty] {
        ty = element;
    }
    let (name, ..) = module.target_parts(ty)?;
    Some(format!("a '{name}' handle that cannot be traced to one resource is not supported"))
}

impl Retyper<'_> {
    /// A pointer whose pointee nothing reveals points at bytes.
    fn ty(&mut self, ty: Type) -> Type {
        match self.types.get(ty.index()) {
            None => return ty,
            Some(&Some(known)) => return known,
            Some(None) => {}
        }
        let new = match (self.module[ty], self.module.target_parts(ty)) {
            (TypeData::Ptr { space, pointee: None }, _) => self.module.pointer_to(Type::I8, space),
            (TypeData::Array { element, len }, _) => {
                let element = self.ty(element);
                self.module.array_type(element, len)
            }
            (TypeData::Struct { packed, .. }, _) => {
                let fields = self.fields(ty);
                self.module.struct_type(&fields, packed)
            }
            (_, Some(("dx.Padding", _, &[bytes]))) => self.module.array_type(Type::I8, bytes),
            (_, Some(("dx.Layout", &[inner], _))) => self.ty(inner),
            _ => ty,
        };
        self.types[ty.index()] = Some(new);
        new
    }

    fn fields(&mut self, ty: Type) -> SmallVec<[Type; 8]> {
        SmallVec::<[Type; 8]>::from_slice(self.module.fields(ty)).into_iter().map(|field| self.ty(field)).collect()
    }

    fn struct_bodies(&mut self) {
        for ty in (0..self.types.len()).map(Type::from_index) {
            if matches!(self.module[ty], TypeData::Named(_)) {
                let fields = self.fields(ty);
                if fields[..] != *self.module.fields(ty) {
                    self.module.set_struct_body(ty, &fields, self.module.is_packed(ty));
                }
            }
        }
    }

    /// Declarations come before definitions, whose parameters may only be passed on to them.
    fn globals(&mut self, diagnostics: &mut Diagnostics) {
        let variables: Vec<Global> = self.module.variables().collect();
        for &variable in &variables {
            let ty = self.ty(self.module.value_type(variable));
            self.module.set_value_type(variable, ty);
            let span = self.module.global_span(variable);
            diagnostics.extend(inexpressible(self.module, ty).map(|message| Diagnostic::unsupported(span, message)));
        }
        let declarations = self.module.functions().filter(|&func| self.module.is_declaration(func));
        for func in declarations.chain(self.module.defined_functions()).collect::<Vec<_>>() {
            let old = self.module.value_type(func);
            let result = self.slot_type(func, None);
            let params: SmallVec<[Type; 16]> =
                (0..self.module.args(func).len()).map(|at| self.slot_type(func, Some(at))).collect();
            let is_same = result == self.module.result_type(func) && params[..] == *self.module.param_types(func);
            let ty = if is_same { old } else { self.module.function_type(result, &params) };
            self.module.set_value_type(func, ty);
        }
        for variable in variables {
            let ty = self.module.value_type(variable);
            let initializer = self.module.initializer(variable).map(|value| self.operand_as(None, value, ty));
            self.module.set_initializer(variable, initializer);
        }
        self.constructors();
    }

    /// Each record of `llvm.global_ctors` must hold its function as it is, and not cast to bytes.
    fn constructors(&mut self) -> Option<()> {
        let module = &mut *self.module;
        let list = module.find_global("llvm.global_ctors")?;
        let mut records = module.const_operands(module.initializer(list)?).to_vec();
        for record in &mut records {
            let mut fields = module.const_operands(*record).to_vec();
            fields[1] = module.base_global(*fields.get(1)?)?.into();
            let types: Vec<Type> = fields.iter().map(|&field| module.type_of(field)).collect();
            let ty = module.struct_type(&types, false);
            *record = module.const_aggregate(ty, &fields);
        }
        let record_type = module.type_of(*records.first()?);
        records.iter().all(|&record| module.type_of(record) == record_type).then(|| {
            let ty = module.array_type(record_type, records.len() as u32);
            let initializer = module.const_aggregate(ty, &records);
            module.set_value_type(list, ty);
            module.set_initializer(list, Some(initializer));
        })
    }

    /// In the lists of constructors and destructors, the second field of each record points at a `void ()`.
    fn type_function_lists(&mut self) {
        let [opaque, function] = [
            self.module.struct_type(&[Type::I32, Type::PTR, Type::PTR], false),
            self.module.function_type(Type::VOID, &[]),
        ];
        let fields = [Type::I32, self.module.pointer_to(function, 0), self.module.pointer_to(Type::I8, 0)];
        if let Some(known) = self.types.get_mut(opaque.index()) {
            *known = Some(self.module.struct_type(&fields, false));
        }
    }

    fn slot_type(&mut self, func: Func, param: Option<usize>) -> Type {
        let ty = param.map_or(self.module.result_type(func), |index| self.module.param_types(func)[index]);
        match self
            .module
            .address_space(ty)
            .and_then(|space| Some((space, parameters::pointee(self.module, func, param)?)))
        {
            Some((space, pointee)) => {
                let pointee = self.ty(pointee);
                self.module.pointer_to(pointee, space)
            }
            None => self.ty(ty),
        }
    }

    /// The new form of a constant, and any other value itself.
    fn value(&mut self, value: Value) -> Value {
        let Some(constant) = value.as_const().filter(|constant| constant.index() < self.constants.len()) else {
            return value;
        };
        if let Some(known) = self.constants[constant.index()] {
            return known;
        }
        if self.module.bits_value(value).is_some() {
            return value;
        }
        let ty = self.ty(self.module.type_of(value));
        let mut operands = SmallVec::<[Value; 8]>::from_slice(self.module.const_operands(value));
        operands.iter_mut().for_each(|operand| *operand = self.value(*operand));
        let new = match self.module[constant] {
            Constant::Int(_) | Constant::Float(_) => value,
            Constant::Zero => self.module.zero(ty),
            Constant::Undef | Constant::Poison => self.module.undef(ty),
            Constant::Aggregate(_) => {
                for (member, index) in operands.iter_mut().zip(0..) {
                    *member = self.operand_as(None, *member, self.module.member_type(ty, index).unwrap_or(ty));
                }
                self.module.const_aggregate(ty, &operands)
            }
            Constant::Expr { opcode: Opcode::Gep { source }, flags, .. } => {
                let source = self.ty(source);
                Addresses::new(self.module, None).fitted_gep(source, &operands, flags)
            }
            Constant::Expr { opcode, flags, .. } => {
                let ty = self.cast_type(operands[0], ty);
                self.module.const_expr(opcode, flags, ty, &operands)
            }
        };
        self.constants[constant.index()] = Some(new);
        new
    }

    /// A cast between address spaces keeps the pointee.
    fn cast_type(&mut self, operand: Value, ty: Type) -> Type {
        match (self.module.pointee(self.module.type_of(operand)), self.module.address_space(ty)) {
            (Some(pointee), Some(space)) => self.module.pointer_to(pointee, space),
            _ => ty,
        }
    }

    /// Types the result of `root`, after those of the pointers that it is made from.
    fn results_from(&mut self, root: Inst) {
        let mut stack = SmallVec::<[(Inst, usize); 8]>::new();
        if !std::mem::replace(&mut self.is_visited[root.index()], true) {
            stack.push((root, 0));
        }
        while let Some((inst, next)) = stack.pop() {
            let operand =
                self.module.operands(inst).get(next).filter(|_| self.module.is_pointer(self.module.type_of(inst)));
            let Some(&operand) = operand else {
                self.result(inst);
                continue;
            };
            stack.push((inst, next + 1));
            if let Some(maker) = operand.as_inst().filter(|&maker| self.module.is_pointer(self.module.type_of(maker)))
                && !std::mem::replace(&mut self.is_visited[maker.index()], true)
            {
                stack.push((maker, 0));
            }
        }
    }

    /// Also renews the constants among the operands.
    fn result(&mut self, inst: Inst) {
        for index in 0..self.module.operands(inst).len() {
            let operand = self.value(self.module.operand(inst, index));
            self.module.set_operand(inst, index, operand);
        }
        let old = self.module.type_of(inst);
        let ty = match self.module.opcode(inst) {
            Opcode::Call(_) if let Some(callee) = self.module.callee(inst) => self.module.result_type(callee),
            Opcode::Alloca { allocated, align } => {
                let allocated = self.ty(allocated);
                self.module.set_opcode(inst, Opcode::Alloca { allocated, align });
                self.module.pointer_to(allocated, self.module.address_space_of(inst))
            }
            Opcode::Gep { source } => self.gep(inst, source),
            Opcode::Cast(CastOp::AddrSpaceCast) => {
                let ty = self.ty(old);
                self.cast_type(self.module.operand(inst, 0), ty)
            }
            // The innermost pointee is the one that the others can be narrowed to.
            Opcode::Phi | Opcode::Select if self.module.is_pointer(old) => {
                let module = &*self.module;
                let choices =
                    module.operands(inst).iter().filter(|&&it| !module.is_undefined(it) && !module.is_zero(it));
                let types = choices.map(|&choice| module.type_of(choice)).filter(|&ty| module.pointee(ty).is_some());
                types.min_by_key(|&ty| module.type_height(ty)).unwrap_or_else(|| self.ty(old))
            }
            _ => self.ty(old),
        };
        self.module.set_type(inst, ty);
    }

    /// Restates a `getelementptr` in terms of what its base really points at, and returns its type.
    fn gep(&mut self, inst: Inst, source: Type) -> Type {
        let source = self.ty(source);
        let operands = SmallVec::<[Value; 6]>::from_slice(self.module.operands(inst));
        let fitted = Addresses::new(self.module, Some(inst)).fit(source, &operands);
        let (source, new) = fitted.unwrap_or_else(|| (source, operands.clone()));
        if new != operands {
            self.module.set_operands(inst, &new);
            self.bypassed.push(operands[0]);
        }
        self.module.set_opcode(inst, Opcode::Gep { source });
        let pointee = self.module.gep_result_type(source, &new[1..]).unwrap_or(source);
        self.module.pointer_to(pointee, self.module.address_space_of(inst))
    }

    /// Converts each pointer operand to the type that the instruction needs.
    fn operands(&mut self, inst: Inst) {
        let module = &*self.module;
        if !module.operands(inst).iter().any(|&operand| module.is_pointer(module.type_of(operand))) {
            return;
        }
        let incoming: Vec<Block> = module.incoming(inst).map(|(_, from)| from).collect();
        // Two entries of a phi for one block must hold the same value.
        let mut converted_in = FxHashMap::default();
        for index in 0..self.module.operands(inst).len() {
            let operand = self.module.operand(inst, index);
            let Some(space) = self.module.address_space(self.module.type_of(operand)) else { continue };
            let Some(wanted) = self.wanted_type(inst, index, space).filter(|&ty| ty != self.module.type_of(operand))
            else {
                continue;
            };
            let converted = match incoming.get(index) {
                Some(&from) => *converted_in
                    .entry(from)
                    .or_insert_with(|| self.operand_as(self.module.terminator(from), operand, wanted)),
                None => self.operand_as(Some(inst), operand, wanted),
            };
            self.module.set_operand(inst, index, converted);
        }
    }

    fn wanted_type(&mut self, inst: Inst, index: usize, space: u32) -> Option<Type> {
        let module = &mut *self.module;
        let own = module.type_of(inst);
        let pointee = match (module.view(inst), index) {
            (View::Load { .. }, _) => own,
            (View::Gep { source, .. }, _) => source,
            (View::Store { value, .. }, 1)
            | (View::AtomicRmw { value, .. } | View::CmpXchg { expected: value, .. }, 0) => {
                // A pointer in memory points at bytes.
                match module.address_space(module.type_of(value)) {
                    Some(space) => module.pointer_to(Type::I8, space),
                    None => module.type_of(value),
                }
            }
            (View::Store { .. } | View::InsertValue { .. } | View::AtomicRmw { .. } | View::CmpXchg { .. }, _) => {
                Type::I8
            }
            (View::Phi | View::Select { .. }, _) => return Some(own),
            (View::ICmp { left, .. }, _) => return Some(module.type_of(left)),
            (View::Call { callee, .. }, _) => return module.param_types(callee).get(index).copied(),
            (View::Ret(_), _) => return Some(module.result_type(module.function_of(inst))),
            _ => return None,
        };
        Some(module.pointer_to(pointee, space))
    }

    /// The new form of `value`, as a `wanted` if that is a pointer. Any code for it goes before `at`.
    fn operand_as(&mut self, at: Option<Inst>, value: Value, wanted: Type) -> Value {
        let value = if at.is_none() { self.value(value) } else { value };
        match self.module.pointee(wanted) {
            Some(pointee) => Addresses::new(self.module, at).point_at(value, pointee),
            None => value,
        }
    }
}
