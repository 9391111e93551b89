//! Variable records as calls to `llvm.dbg.value`, and variables in memory as calls to `llvm.dbg.declare`.

use diagnostics::Span;
use ir::debug::{Anchor, DebugInfo, Declaration, Element, Location, Record};
use ir::{AttrSlot, Func, Global, Inst, Md, Module, Opcode, Scope, Type, Value, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{Nodes, Operand::*, Position};
use super::scopes::Scopes;

/// One call to be made.
struct Call {
    before: Inst,
    record: Record,
    /// None where the value is no longer computed.
    value: Option<Value>,
    is_address: bool,
}

pub struct Variables {
    /// By variable, and by the scope in which it is described.
    nodes: FxHashMap<(Variable, Scope), Md>,
    statics: FxHashSet<Variable>,
}

impl Variables {
    pub fn new(debug: &DebugInfo) -> Variables {
        Variables { nodes: FxHashMap::default(), statics: debug.globals.iter().map(|global| global.0).collect() }
    }

    /// `original` is the module that the records are about, of which `nodes` has a copy.
    pub fn describe(&mut self, nodes: &mut Nodes, scopes: &mut Scopes, original: &Module, func: Func) {
        let mut calls = declarations(nodes, original, func);
        add_values(nodes, original, func, &mut calls);
        calls.retain(|call| scopes.is_within(nodes, call.record.location, func));
        // A variable with no value anywhere is still named once, so that a debugger shows it as optimised out.
        let mut named: FxHashSet<Variable> =
            calls.iter().filter(|call| call.record.bytes > 0).map(|call| call.record.variable).collect();
        calls.retain(|call| call.record.bytes > 0 || named.insert(call.record.variable));
        for mut call in calls {
            if !nodes.has_position(call.record.location.span) {
                call.record.location.span = nodes.debug[call.record.variable].span;
            }
            if let Some(location) = scopes.location(nodes, call.record.location, func) {
                let inst = self.build(nodes, scopes, &call);
                nodes.module.set_attachment(inst, "dbg", Some(location));
            }
        }
    }

    fn build(&mut self, nodes: &mut Nodes, scopes: &Scopes, call: &Call) -> Inst {
        let Record { variable, location, offset, bytes, .. } = call.record;
        let is_whole = bytes == 0 || bytes == nodes.debug[nodes.debug[variable].ty].bytes;
        let piece = [("", Keyword("DW_OP_bit_piece")), ("", Number(8 * offset)), ("", Number(8 * bytes))];
        let expression = nodes.node("DIExpression", if is_whole { &[] } else { &piece });
        let entry = location.scope.filter(|_| self.statics.contains(&variable));
        let key = (variable, entry.unwrap_or(nodes.debug[variable].scope));
        let variable = *self.nodes.entry(key).or_insert_with(|| variable_node(nodes, scopes, variable, entry));
        let module = &mut *nodes.module;
        let value = call.value.unwrap_or_else(|| {
            let ty = module.int_type(if bytes == 0 { 32 } else { 8 * bytes as u32 });
            module.undef(ty)
        });
        let mut args = vec![module.md_value(value).into(), variable.into(), expression.into()];
        if !call.is_address {
            args.insert(1, module.zero(Type::I64));
        }
        let callee = intrinsic(module, if call.is_address { "llvm.dbg.declare" } else { "llvm.dbg.value" }, &args);
        let inst = module.build_before(call.before).call(callee, &args);
        inst.as_inst().expect("a call is an instruction")
    }
}

fn intrinsic(module: &mut Module, name: &str, args: &[Value]) -> Func {
    module.find_global(name).unwrap_or_else(|| {
        let params: Vec<Type> = args.iter().map(|&arg| module.type_of(arg)).collect();
        let ty = module.function_type(Type::VOID, &params);
        let func = module.add_function(name, ty, Span::NONE);
        let attrs = ["nounwind", "readnone"].map(|name| module.attr(name));
        module.add_attrs(func, AttrSlot::Function, &attrs);
        func
    })
}

/// `entry` is the function whose local a static variable has become. DXC makes that a parameter named `global.NAME`.
fn variable_node(nodes: &mut Nodes, scopes: &Scopes, variable: Variable, entry: Option<Scope>) -> Md {
    let variable = &nodes.debug[variable];
    let Position { file, line, .. } = nodes.position(variable.span);
    let is_parameter = variable.parameter.is_some() || entry.is_some();
    let name = [if entry.is_some() { "global." } else { "" }, &variable.name].concat();
    let fields = [
        ("tag", Keyword(if is_parameter { "DW_TAG_arg_variable" } else { "DW_TAG_auto_variable" })),
        ("name", Text(&name)),
        ("arg", variable.parameter.map_or(Absent, |number| Number(number.into()))),
        ("scope", Node(scopes.node(entry.unwrap_or(variable.scope)))),
        ("file", Node(file)),
        ("line", Number(line)),
        ("type", Node(nodes.source_type(variable.ty))),
    ];
    nodes.node("DILocalVariable", &fields)
}

/// Every global variable, with its memory if that is still as it was laid out.
pub fn globals(nodes: &mut Nodes, scopes: &Scopes, unit: Md) -> Vec<Md> {
    let debug = nodes.debug;
    let stored = debug.globals.iter().map(|&(variable, global, is_local)| (variable, Some(global), is_local));
    let describe = |(variable, global, is_local): (Variable, Option<Global>, bool)| {
        let variable = &debug[variable];
        let Position { file, line, .. } = nodes.position(variable.span);
        let module = &mut *nodes.module;
        let is_static = global.is_some_and(|global| module.address_space_of(global) == 0);
        let is_whole = |&global: &Global| {
            !module.is_erased(global) && module.size_of(module.value_type(global)) == debug[variable.ty].bytes
        };
        let memory = global.filter(is_whole).map(|global| module.md_value(global.into()));
        let fields = [
            ("name", Text(&variable.name)),
            ("scope", Node(if is_local { scopes.node(variable.scope) } else { unit })),
            ("file", Node(file)),
            ("line", Number(line)),
            ("type", Node(nodes.source_type(variable.ty))),
            ("isLocal", Bool(is_static)),
            ("isDefinition", Bool(true)),
            ("variable", memory.map_or(Absent, Node)),
        ];
        nodes.node("DIGlobalVariable", &fields)
    };
    stored.chain(debug.uniforms.iter().map(|&variable| (variable, None, false))).map(describe).collect()
}

/// The allocas and pointer parameters that still hold a part of a variable, as it was laid out.
fn declarations(nodes: &Nodes, module: &Module, func: Func) -> Vec<Call> {
    let is_alloca = |&inst: &Inst| matches!(module.opcode(inst), Opcode::Alloca { .. });
    let allocas = module.function_insts(func).filter(is_alloca).map(|alloca| (alloca.into(), module.next_inst(alloca)));
    let parameters = module.args(func).map(|arg| (Value::from(arg), module.function_insts(func).next()));
    let mut calls = Vec::new();
    for (memory, before) in parameters.chain(allocas) {
        let size_now = module.pointee(module.type_of(memory)).map(|ty| module.size_of(ty));
        for &Declaration { variable, location, offset, bytes } in nodes.debug.declarations(memory) {
            if let (Some(before), Ok(offset)) = (before, u64::try_from(offset))
                && size_now == Some(bytes)
                && offset + bytes <= nodes.debug[nodes.debug[variable].ty].bytes
            {
                let record = Record { variable, location, offset, bytes, element: None };
                calls.push(Call { before, record, value: Some(memory), is_address: true });
            }
        }
    }
    calls
}

fn add_values(nodes: &mut Nodes, module: &Module, func: Func, calls: &mut Vec<Call>) {
    for block in module.blocks(func) {
        // What this block has said of each part so far, which need not be said again.
        let mut held = FxHashMap::default();
        let mut anchor = Anchor::Start(block);
        let first_non_phi = module.first_non_phi(block);
        for inst in module.insts(block) {
            let before = first_non_phi.filter(|_| module.is_phi(inst)).unwrap_or(inst);
            for &record in nodes.debug.records(anchor) {
                let value = record.element.and_then(|element| scalar(nodes.module, module, element, func));
                let Location { scope, .. } = record.location;
                if held.insert((record.variable, scope, record.offset, record.bytes), value) != Some(value) {
                    calls.push(Call { before, record, value, is_address: false });
                }
            }
            anchor = Anchor::After(inst);
        }
    }
}

/// The scalar in `func` that stands for an element. A constant is made in `copy`.
fn scalar(copy: &mut Module, module: &Module, element: Element, func: Func) -> Option<Value> {
    let value = match module.resolve(element)? {
        Element { value, lane: Some(lane) } => copy.const_member(value, lane)?,
        Element { value, lane: None } => value,
    };
    let is_at_hand = match value {
        Value::Inst(inst) => module.function_of(inst) == func,
        Value::Arg(arg) => module.function_of_arg(arg) == func,
        _ => copy.bits_value(value).is_some(),
    };
    is_at_hand.then_some(value)
}
