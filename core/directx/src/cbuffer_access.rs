//! The globals that stand for the members of constant buffers become pointers into those buffers.

use diagnostics::{Diagnostic, Diagnostics, Span};
use dxil::intrinsics::Intrinsic;
use dxil::resource::{HandleType, ResourceKind};
use ir::{Builder, Constant, Func, Global, Md, Module, Pass, Position, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::calls::Declarations;
use crate::memory::{globals_in_initializers, is_padding};

pub static PASS: Pass = Pass {
    name: "dxil-cbuffer-access",
    summary: "The front end gives each member of a cbuffer a global in address space 2. Each use becomes a load of the \
              buffer's handle and a getpointer at the member's byte offset, and the globals and !hlsl.cbs go.",
    run,
};

const METADATA: &str = "hlsl.cbs";

#[derive(Clone, Copy)]
struct Member {
    /// The global that holds the buffer's handle.
    buffer: Global,
    offset: u32,
}

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let Some(buffers) = module.named_metadata(METADATA) else { return };
    let mut members = vec![None; module.global_ids()];
    for &buffer in buffers {
        diagnostics.extend(read_buffer(module, buffer, &mut members).err().map(|error| *error));
    }
    let mut rewriter = Rewriter { members, made: FxHashMap::default(), declarations: Declarations::default() };
    for func in module.defined_functions() {
        rewriter.function(module, func);
    }
    let in_initializers = globals_in_initializers(module);
    for member in module.variables().filter(|global| rewriter.members[global.index()].is_some()).collect::<Vec<_>>() {
        if in_initializers.contains(&member) || module.is_used_by_code(member) {
            let message = format!("the address of cbuffer member '{}' is not a constant", module.name(member));
            diagnostics.push(Diagnostic::error("cbuffer-address", module.global_span(member), message));
        } else {
            module.erase_global(member);
        }
    }
    module.remove_named_metadata(METADATA);
}

/// Reads `{ handle global, member globals... }`, any of which may be null. Members pair with the layout's fields.
fn read_buffer(module: &Module, node: Md, members: &mut [Option<Member>]) -> Result<(), Box<Diagnostic>> {
    let global_at = |md: &Option<Md>| module.md_as_value((*md)?)?.as_global();
    let malformed = |span: Span, problem: &str| {
        Box::new(Diagnostic::error(
            "cbuffer-metadata",
            span.or(module.md_span(node)),
            format!("in !{METADATA}, {problem}"),
        ))
    };
    let Some((buffer, listed)) = module.md_operands(node).and_then(<[_]>::split_first) else {
        return Err(malformed(Span::NONE, "a buffer must list its handle and then its members"));
    };
    let Some(buffer) = global_at(buffer) else {
        return match listed.iter().filter_map(global_at).find(|&member| module.is_used_by_code(member)) {
            Some(member) => {
                Err(malformed(module.global_span(member), "this member is used, but its buffer has no handle"))
            }
            None => Ok(()),
        };
    };
    let handle = HandleType::of(module, module.value_type(buffer));
    let Some(HandleType { element: layout, .. }) =
        handle.filter(|handle| matches!(handle.properties.kind, ResourceKind::CBuffer | ResourceKind::TBuffer))
    else {
        return Err(malformed(module.global_span(buffer), "this global is not the handle of a constant buffer"));
    };
    // LLVM 21 lists the offsets after the size, and its members' types have no padding.
    let listed_offsets = module.target_parts(layout).map(|(.., numbers)| numbers.get(1..).unwrap_or_default());
    let fields =
        module.field_offsets(layout).zip(module.fields(layout)).filter(|(_, field)| !is_padding_type(module, **field));
    let mut offsets = fields.map(|(offset, _)| offset as u32).chain(listed_offsets.unwrap_or_default().iter().copied());
    for member in listed {
        let offset = offsets.next();
        let Some(member) = global_at(member).filter(|&member| !module.is_function(member)) else { continue };
        let span = module.global_span(member);
        if listed_offsets.is_some() && module.is_aggregate(module.value_type(member)) && module.is_used_by_code(member)
        {
            let message =
                "arrays and structs in a cbuffer need LLVM 22's padded layout: dx.Layout is not supported for them";
            return Err(Box::new(Diagnostic::unsupported(span, message)));
        }
        let offset = offset.ok_or_else(|| malformed(span, "this member has no field in its buffer's layout"))?;
        members[member.index()] = Some(Member { buffer, offset });
    }
    Ok(())
}

/// An empty struct is a member all the same.
fn is_padding_type(module: &Module, ty: ir::Type) -> bool {
    !module.is_aggregate(ty) && is_padding(module, ty)
}

struct Rewriter {
    members: Vec<Option<Member>>,
    /// What stands in the current block for a handle's global, a member or a constant expression.
    made: FxHashMap<Value, Value>,
    declarations: Declarations,
}

impl Rewriter {
    fn function(&mut self, module: &mut Module, func: Func) {
        let (mut walk, mut current, mut phis) = (module.walk(func), None, Vec::new());
        while let Some(inst) = walk.next(module) {
            for index in 0..module.operands(inst).len() {
                let operand = module.operand(inst, index);
                if !operand.is_constant() || self.member_behind(module, operand).is_none() {
                    continue;
                } else if module.is_phi(inst) {
                    phis.push((inst, index));
                    continue;
                } else if current.replace(module.block_of(inst)) != Some(module.block_of(inst)) {
                    self.made.clear();
                }
                let pointer = self.pointer(&mut module.build_before(inst), operand);
                module.set_operand(inst, index, pointer);
            }
        }
        // A phi needs its pointer at the end of the incoming block, and the same one on every edge from there.
        phis.sort_by_key(|&(phi, index)| module.incoming(phi).nth(index).map(|(_, from)| from));
        current = None;
        for (phi, index) in phis {
            let Some((operand, from)) = module.incoming(phi).nth(index) else { continue };
            if current.replace(from) != Some(from) {
                self.made.clear();
            }
            let end = module.terminator(from).map_or(Position::End(from), Position::Before);
            let pointer = self.pointer(&mut module.build_from(end, phi), operand);
            module.set_operand(phi, index, pointer);
        }
    }

    fn member_behind(&self, module: &Module, constant: Value) -> Option<Member> {
        *self.members.get(module.base_global(constant)?.index())?
    }

    /// Instructions for a member's address, or for a constant expression on it.
    fn pointer(&mut self, b: &mut Builder, constant: Value) -> Value {
        if let Some(&made) = self.made.get(&constant) {
            return made;
        }
        let ty = b.type_of(constant);
        let pointer = match (b.constant(constant), self.member_behind(b, constant)) {
            (Some(Constant::Expr { opcode, flags, operands }), _) => {
                let mut operands = SmallVec::<[Value; 6]>::from_slice(&b[operands]);
                operands[0] = self.pointer(b, operands[0]);
                b.with_flags(flags).inst(opcode, ty, &operands).into()
            }
            (_, Some(Member { buffer, offset })) => {
                let handle_type = b.value_type(buffer);
                let handle = *self.made.entry(buffer.into()).or_insert_with(|| {
                    let handle = b.load(handle_type, buffer.into());
                    b.derive_name(handle, buffer.into(), format_args!(""));
                    handle
                });
                let offset = b.const_i32(offset);
                self.declarations.call(b, Intrinsic::GetPointer, ty, &[handle, offset])
            }
            _ => constant,
        };
        self.made.insert(constant, pointer);
        pointer
    }
}
