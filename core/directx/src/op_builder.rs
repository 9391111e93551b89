//! Builds calls to `dx.op.<class>.<overload>` from the table of operations, and refuses those that DXIL forbids.

use diagnostics::{Diagnostic, Span};
use dxil::intrinsics::mangle_type;
use dxil::ops::{Effect, Op, Overloads, Traits, Ty};
use dxil::resource::is_handle_type;
use dxil::target::{ShaderStage, Version};
use ir::{AttrList, AttrSlot, Builder, Flags, Func, Inst, Module, Opcode, Type, Value, View};
use rustc_hash::FxHashMap;
use shader::Settings;
use smallvec::SmallVec;

use crate::Flavor;
use crate::memory::declared_pointee;
use crate::prepare::defined_pointee;

/// Why an operation cannot be built, in the order in which the reasons are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpErrorKind {
    UnknownResult,
    MissingArgument,
    NoOverloads(Version),
    InvalidOverload,
    NoStages(Version),
    Removed,
    InvalidStage(ShaderStage),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpError {
    pub op: Op,
    pub reason: OpErrorKind,
}

impl OpError {
    /// The code of the rule that is broken.
    pub fn code(self) -> &'static str {
        match self.reason {
            OpErrorKind::UnknownResult | OpErrorKind::MissingArgument => "operation-function",
            OpErrorKind::NoOverloads(_) | OpErrorKind::NoStages(_) | OpErrorKind::Removed => "operation-model",
            OpErrorKind::InvalidOverload => "operation-overload",
            OpErrorKind::InvalidStage(_) => "operation-stage",
        }
    }

    /// The message, with LLVM's text.
    pub fn message(self) -> String {
        let reason = match self.reason {
            OpErrorKind::UnknownResult => "Op overloaded on unknown return type".into(),
            OpErrorKind::MissingArgument => "Wrong number of arguments".into(),
            OpErrorKind::NoOverloads(dxil) => format!("No valid overloads for DXIL version {dxil}"),
            OpErrorKind::InvalidOverload => "Invalid overload type".into(),
            OpErrorKind::NoStages(dxil) => format!("No valid stage for DXIL version {dxil}"),
            OpErrorKind::Removed => "Operation has been removed".into(),
            OpErrorKind::InvalidStage(_) => "Invalid stage".into(),
        };
        format!("Cannot create {} operation: {reason}", self.op.info().llvm_name)
    }

    /// A note that says which shader model, types or stages the operation needs.
    pub fn advice(self, dxil: Version) -> Option<String> {
        let name = self.op.name();
        let info = self.op.info();
        let list = |names: &mut dyn Iterator<Item = &str>| names.collect::<Vec<_>>().join(", ");
        Some(match self.reason {
            OpErrorKind::NoOverloads(_) | OpErrorKind::NoStages(_) => {
                format!("{name} needs shader model 6.{}", info.since().minor)
            }
            OpErrorKind::InvalidOverload => {
                let types = list(&mut info.overloads(dxil)?.iter_names().map(|(name, _)| name));
                format!("in DXIL {dxil}, {name} takes {}", types.to_lowercase())
            }
            OpErrorKind::InvalidStage(stage) => {
                let stages = list(&mut info.stages(dxil)?.stages().map(ShaderStage::name));
                format!("this is {} code; in DXIL {dxil}, {name} is for these stages: {stages}", stage.name())
            }
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
struct Declaration {
    function: Func,
    call_attrs: AttrList,
}

pub struct OpBuilder {
    pub dxil: Version,
    pub flavor: Flavor,
    /// The stage of the function that is being built in.
    pub stage: ShaderStage,
    has_native_16_bit_types: bool,
    /// By operation, overload, and the struct behind a pointer overload.
    declarations: FxHashMap<(Op, Type, Type), Declaration>,
    attributes: FxHashMap<(Effect, Traits), (AttrList, AttrList)>,
}

impl OpBuilder {
    pub fn new(settings: &Settings, flavor: Flavor) -> Result<OpBuilder, Diagnostic> {
        let dxil = settings.target.dxil;
        let Some(stage) = settings.target.stage else {
            let message = format!("LLVM ERROR: {dxil}: Unknown Compilation Target Shader Stage specified ");
            let advice = "the target triple must end in a stage, as dxil-pc-shadermodel6.6-compute does";
            return Err(Diagnostic::error("unknown-stage", Span::NONE, message).with_note(Span::NONE, advice));
        };
        let has_native_16_bit_types = settings.has_native_16_bit_types();
        Ok(OpBuilder {
            dxil,
            flavor,
            stage,
            has_native_16_bit_types,
            declarations: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            attributes: FxHashMap::default(),
        })
    }

    /// A new call. `args` exclude the opcode. `result` is needed where it selects the overload; it is the overload
    /// itself, or a struct that starts with it.
    pub fn create(&mut self, b: &mut Builder, op: Op, args: &[Value], result: Option<Type>) -> Result<Value, OpError> {
        let Declaration { function, call_attrs } = self.resolve(b, op, args, result, None)?;
        let operands = operands(b, op, args, function);
        let result = b.result_type(function);
        Ok(b.inst(Opcode::Call(call_attrs), result, &operands).into())
    }

    /// Turns a call into the operation where it stands, so that it keeps its name, origin and metadata. It takes the
    /// operation's result type, and the caller mends its users.
    pub fn rewrite(
        &mut self,
        module: &mut Module,
        call: Inst,
        op: Op,
        args: &[Value],
        result: Option<Type>,
    ) -> Result<(), OpError> {
        let Declaration { function, call_attrs } = self.resolve(module, op, args, result, Some(call))?;
        let operands = operands(module, op, args, function);
        module.set_operands(call, &operands);
        module.set_opcode(call, Opcode::Call(call_attrs));
        module.set_flags(call, Flags::empty());
        module.set_type(call, module.result_type(function));
        Ok(())
    }

    fn resolve(
        &mut self,
        module: &mut Module,
        op: Op,
        args: &[Value],
        result: Option<Type>,
        call: Option<Inst>,
    ) -> Result<Declaration, OpError> {
        let overload = self.check(module, op, args, result).map_err(|reason| OpError { op, reason })?;
        let mut suffix = overload;
        if module.is_pointer(overload) {
            let pointer = op.info().class.overloaded_param().map_or(call.map(Value::Inst), |index| Some(args[index]));
            let slot = op.info().class.overloaded_param().map_or(AttrSlot::Result, AttrSlot::Param);
            let stated = call.and_then(|call| match module.opcode(call) {
                Opcode::Call(list) => declared_pointee(module, list, slot),
                _ => None,
            });
            let pointee = stated.or_else(|| struct_behind(module, pointer?));
            suffix = pointee.ok_or(OpError { op, reason: OpErrorKind::InvalidOverload })?;
        }
        let declaration = *self.declarations.entry((op, overload, suffix)).or_insert_with(|| {
            let is_row_of_four = result.is_some_and(|row| module.fields(row).len() == 4);
            let (mut name, ty) =
                signature(module, op, overload, suffix, is_row_of_four && !self.has_native_16_bit_types);
            // LLVM leaves the overload out of this one name.
            if op == Op::Dot2AddHalf && self.flavor == Flavor::Llvm {
                name = format!("dx.op.{}", op.info().class.name);
            }
            let info = op.info();
            let key = (info.effect, info.traits & (Traits::BARRIER | Traits::NO_RETURN));
            let (attrs, call_attrs) = *self.attributes.entry(key).or_insert_with(|| attributes(module, key.0, key.1));
            let existing = module.find_global(&name).filter(|&function| module.value_type(function) == ty);
            let function = existing.unwrap_or_else(|| module.add_function(&name, ty, Span::NONE));
            module.set_attrs(function, attrs);
            Declaration { function, call_attrs: if self.flavor == Flavor::Llvm { call_attrs } else { AttrList::EMPTY } }
        });
        // Some of LLVM's intrinsics take any integer where the operation takes one type.
        let fits = |(&param, &arg)| param == module.type_of(arg) || is_handle_type(module, module.type_of(arg));
        let params = &module.param_types(declaration.function)[1..];
        match params.len() == args.len() {
            true if params.iter().zip(args).all(fits) => Ok(declaration),
            true => Err(OpError { op, reason: OpErrorKind::InvalidOverload }),
            false => Err(OpError { op, reason: OpErrorKind::MissingArgument }),
        }
    }

    /// The overload type, which is `void` for an operation that has none.
    fn check(&self, module: &Module, op: Op, args: &[Value], result: Option<Type>) -> Result<Type, OpErrorKind> {
        let info = op.info();
        // LLVM has this operation in every version.
        let dxil =
            if op == Op::Dot2AddHalf && self.flavor == Flavor::Llvm { self.dxil.max(info.since()) } else { self.dxil };
        let overload = match (info.class.result, info.class.overloaded_param()) {
            (Ty::T, _) => result.ok_or(OpErrorKind::UnknownResult)?,
            (returned, _) if returned.is_overloaded() => {
                let result = result.ok_or(OpErrorKind::UnknownResult)?;
                module.fields(result).first().copied().unwrap_or(result)
            }
            (_, Some(index)) => module.type_of(*args.get(index).ok_or(OpErrorKind::MissingArgument)?),
            (_, None) => Type::VOID,
        };
        if info.is_overloaded() {
            let allowed = info.overloads(dxil).ok_or(OpErrorKind::NoOverloads(dxil))?;
            if !allowed.intersects(Overloads::of(module, overload)) {
                return Err(OpErrorKind::InvalidOverload);
            }
        }
        match info.stages(dxil).ok_or(OpErrorKind::NoStages(dxil))? {
            stages if stages.is_empty() => Err(OpErrorKind::Removed),
            stages if !stages.has(self.stage) => Err(OpErrorKind::InvalidStage(self.stage)),
            _ => Ok(overload),
        }
    }
}

fn operands(module: &mut Module, op: Op, args: &[Value], function: Func) -> SmallVec<[Value; 20]> {
    let mut operands = SmallVec::new();
    operands.push(module.const_i32(op.opcode()));
    operands.extend_from_slice(args);
    operands.push(function.into());
    operands
}

/// The name and the type of an operation's function.
fn signature(module: &mut Module, op: Op, overload: Type, suffix: Type, is_min_precision: bool) -> (String, Type) {
    let info = op.info();
    let mut name = String::with_capacity(64);
    name.extend(["dx.op.", info.class.name]);
    if info.is_overloaded() {
        name.push('.');
        match module.struct_name(suffix) {
            Some(struct_name) => name.push_str(struct_name),
            None => mangle_type(&mut name, module, suffix),
        }
    }
    let result = match info.class.result {
        Ty::CBufRet if is_min_precision && module.bit_width(overload) == Some(16) => {
            named_struct(module, &Ty::CBufRet.struct_name(module, &[overload; 4]), &[overload; 4])
        }
        result => op_type(module, result, overload),
    };
    let params = info.class.params.iter().map(|param| op_type(module, param.ty, overload));
    let params: SmallVec<[Type; 20]> = std::iter::once(Type::I32).chain(params).collect();
    (name, module.function_type(result, &params))
}

/// The attributes of an operation's function, and those that LLVM repeats on each call.
fn attributes(module: &mut Module, effect: Effect, traits: Traits) -> (AttrList, AttrList) {
    let memory = match effect {
        Effect::Pure => Some("memory(none)"),
        Effect::Reads => Some("memory(read)"),
        Effect::Writes => None,
    };
    let implied = [(Traits::BARRIER, "noduplicate"), (Traits::NO_RETURN, "noreturn")];
    let implied = implied.into_iter().filter(|row| traits.contains(row.0)).map(|row| row.1);
    let mut list = |texts: &mut dyn Iterator<Item = &str>| {
        let attrs: SmallVec<[_; 4]> = texts.map(|text| module.attr(text)).collect();
        module.with_attrs_at(AttrList::EMPTY, AttrSlot::Function, &attrs)
    };
    (list(&mut implied.chain(["nounwind"]).chain(memory)), list(&mut memory.into_iter()))
}

/// A type of the table, with its `dx.types.*` struct added if it is one.
pub fn op_type(module: &mut Module, ty: Ty, overload: Type) -> Type {
    if let Some(scalar) = ty.scalar(overload) {
        return scalar;
    }
    let fields = ty.fields(overload);
    let name = ty.struct_name(module, &fields);
    named_struct(module, &name, &fields)
}

/// The module's struct of this name and shape, which is added if it is missing.
pub fn named_struct(module: &mut Module, name: &str, fields: &[Type]) -> Type {
    let existing = module.find_struct(name).filter(|&ty| module.fields(ty) == fields);
    existing.unwrap_or_else(|| module.add_struct(name, fields, false))
}

/// The named struct that an opaque pointer leads to, by where it comes from or else by how it is used.
fn struct_behind(module: &Module, pointer: Value) -> Option<Type> {
    let stated = pointer.as_arg().and_then(|arg| {
        declared_pointee(module, module.attrs(module.function_of_arg(arg)), AttrSlot::Param(module.arg_number(arg)))
    });
    let defined = stated.or_else(|| defined_pointee(module, pointer));
    let used = module.users(pointer).filter_map(|user| match module.view(user) {
        View::Gep { source, .. } => Some(source),
        View::Load { .. } => Some(module.type_of(user)),
        _ => None,
    });
    let leading = std::iter::successors(defined, |&ty| module.member_type(ty, 0));
    leading.chain(used).find(|&ty| module.struct_name(ty).is_some())
}

#[cfg(test)]
mod tests {
    use dxil::target::Profile;
    use ir::Dialect;

    use super::*;

    fn op_error(profile: &str, op: Op, arg: Option<Type>, result: Option<Type>) -> String {
        let mut module = Module::new(Dialect::Llvm22);
        let settings = Settings::new(Profile::parse(profile).unwrap().into());
        let args: Vec<_> = arg.map(|ty| module.undef(ty)).into_iter().collect();
        let builder = OpBuilder::new(&settings, Flavor::Dxc).unwrap();
        builder
            .check(&module, op, &args, result)
            .map_or_else(|reason| OpError { op, reason }.message(), |_| "ok".into())
    }

    #[test]
    fn each_reason_is_given() {
        let float = Some(Type::F32);
        let answers = [
            op_error("cs_6_0", Op::Sin, float, None),
            op_error("cs_6_0", Op::IsInf, None, None),
            op_error("cs_6_1", Op::RawBufferLoad, None, float),
            op_error("cs_6_2", Op::RawBufferLoad, None, Some(Type::F64)),
            op_error("cs_6_5", Op::AnnotateHandle, None, None),
            op_error("cs_6_6", Op::CreateHandle, None, None),
            op_error("cs_6_5", Op::DerivFineX, float, float),
            op_error("cs_6_6", Op::DerivFineX, float, float),
            op_error("vs_6_0", Op::Sin, float, float),
        ];
        expect_test::expect![[r#"
            Cannot create Sin operation: Op overloaded on unknown return type
            Cannot create IsInf operation: Wrong number of arguments
            Cannot create RawBufferLoad operation: No valid overloads for DXIL version 1.1
            Cannot create RawBufferLoad operation: Invalid overload type
            Cannot create AnnotateHandle operation: No valid stage for DXIL version 1.5
            Cannot create CreateHandle operation: Operation has been removed
            Cannot create DerivFineX operation: Invalid stage
            ok
            ok"#]]
        .assert_eq(&answers.join("\n"));
    }
}
