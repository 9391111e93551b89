//! Moves data between globals and locals, to wherever later passes can do most with it.

use diagnostics::Diagnostics;
use dxil::resource::is_handle_type;
use dxil::target::Target;
use ir::{Func, Global, GlobalProps, Inst, Linkage, Module, Pass, Type, UnnamedAddr, Value};

use rustc_hash::FxHashMap;

use crate::pointers::{Accesses, Action, has_member, locals};

pub static PASS: Pass = Pass {
    name: "globalopt",
    summary: "A `static` variable that is never written becomes a constant, and one that only entry points use becomes \
              a local of each. The other way round, a local array that only ever holds constants becomes a constant \
              table.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    let mut accesses = Accesses::default();
    let mut tables = FxHashMap::default();
    for func in module.defined_functions() {
        for (alloca, ty) in locals(module, func).filter(|&(_, ty)| module.is_array(ty)).collect::<Vec<_>>() {
            make_table(module, alloca, ty, &mut accesses, &mut tables);
        }
    }
    let is_static = |&global: &Global| {
        let props = module.props(global);
        props.linkage.is_local()
            && !props.constant
            && !props.externally_initialized
            && module.address_space_of(global) == 0
    };
    for global in module.variables().filter(is_static).collect::<Vec<_>>() {
        improve_static(module, global, &mut accesses);
    }
}

fn improve_static(module: &mut Module, global: Global, accesses: &mut Accesses) {
    let Some(initializer) = module.initializer(global).filter(|_| module.is_used_by_code(global)) else { return };
    if let Some(list) = accesses.collect(module, global.into()) {
        if !list.iter().any(|access| access.action.writes()) {
            return module.set_props(global, GlobalProps { constant: true, ..module.props(global) });
        }
        // As a local, it would stay in memory and need a store for each element.
        if accesses.has_dynamic_index()
            && module.is_array(module.value_type(global))
            && !has_member(module, module.value_type(global), is_handle_type)
            && !module.is_undefined(initializer)
        {
            return;
        }
    }
    let addresses = module.expressions_on(global).iter().map(|&expr| Value::from(expr)).chain([global.into()]);
    let mut users: Vec<Func> =
        addresses.flat_map(|address| module.users(address)).map(|user| module.function_of(user)).collect();
    users.sort_unstable();
    users.dedup();
    if !users.iter().all(|&func| runs_once(module, func)) {
        return;
    }
    module.expand_expressions_on(global);
    let mut copies = Vec::new();
    for entry in users.iter().filter_map(|&func| module.entry_block(func)).collect::<Vec<_>>() {
        let ty = module.value_type(global);
        let mut builder = module.build_at(module.start_of(entry), module.global_span(global));
        let local = builder.alloca(ty);
        if !builder.is_undefined(initializer) {
            builder.store(initializer, local);
        }
        module.derive_name(local, global.into(), format_args!(""));
        module.declare_localized(global, local, module.function_of_block(entry));
        copies.push(local);
    }
    for slot in module.uses(global).collect::<Vec<_>>() {
        let user = users.partition_point(|&func| func < module.function_of(module.user(slot)));
        module.set_use(slot, copies[user]);
    }
    module.erase_global(global);
}

/// Whether each run of a function starts with fresh statics: an entry point, or a hull shader's patch function.
fn runs_once(module: &Module, func: Func) -> bool {
    !module.has_uses(func) && (module.has_fn_attr(func, "hlsl.shader") || !Target::parse(&module.triple).is_library())
}

/// Replaces a local array by a constant global, if each of its elements is only ever given one constant. Reading an
/// element before that is undefined, so it does not matter where the stores are.
fn make_table(
    module: &mut Module,
    alloca: Inst,
    ty: Type,
    accesses: &mut Accesses,
    tables: &mut FxHashMap<Value, Global>,
) -> Option<()> {
    let mut stored = FxHashMap::default();
    for access in accesses.collect(module, alloca.into())?.iter().filter(|access| access.action.writes()) {
        let value = Some(module.operand(access.inst, 0)).filter(|value| value.as_const().is_some())?;
        let key = (u64::try_from(access.offset?).ok()?, module.type_of(value));
        (*stored.entry(key).or_insert(value) == value).then_some(())?;
    }
    accesses.has_dynamic_index().then_some(())?;
    let initializer = assemble(module, ty, 0, &mut stored).filter(|_| stored.is_empty())?;
    let table = *tables.entry(initializer).or_insert_with(|| {
        let table = module.add_variable("table", ty, 0, module.span(alloca));
        let linkage = Linkage::Internal;
        let unnamed_addr = Some(UnnamedAddr::Global);
        let props =
            GlobalProps { linkage, unnamed_addr, constant: true, align: module.align_of(ty), ..module.props(table) };
        module.set_props(table, props);
        module.set_initializer(table, Some(initializer));
        table
    });
    let dropped = accesses.list.iter().filter(|access| access.action.writes() || access.action == Action::Hint);
    dropped.for_each(|access| module.erase(access.inst));
    module.replace_and_erase(alloca, table);
    Some(())
}

/// The constant of type `ty` at `offset`, made of values that it takes out of `stored`. None if one is missing.
fn assemble(module: &mut Module, ty: Type, offset: u64, stored: &mut FxHashMap<(u64, Type), Value>) -> Option<Value> {
    if let Some(value) = stored.remove(&(offset, ty)) {
        return Some(value);
    }
    let mut members = Vec::new();
    for index in 0..module.member_count(ty) {
        members.push(assemble(
            module,
            module.member_type(ty, index)?,
            offset + module.member_offset(ty, index),
            stored,
        )?);
    }
    (!members.is_empty()).then(|| module.const_aggregate(ty, &members))
}
