//! The globals that stand for the members of constant buffers become pointers into those buffers.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::intrinsics::Intrinsic;
use ir::{Builder, Constant, Func, Global, Module, Position, Value, View};
use rustc_hash::FxHashMap;
use shader::{BufferMember, Pass, Shader};
use smallvec::SmallVec;

use crate::calls::Declarations;
use crate::memory::globals_in_initializers;

pub static PASS: Pass = Pass {
    name: "dxil-cbuffer-access",
    summary: "The front end gives each member of a cbuffer a global in address space 2. Each use becomes a load of the \
              buffer's handle and a getpointer at the member's byte offset, and the globals and !hlsl.cbs go.",
    run,
};

fn run(shader: &mut Shader, diagnostics: &mut Diagnostics) {
    let module = &mut shader.module;
    module.remove_named_metadata(shader_metadata::CONSTANT_BUFFERS);
    if shader.constant_buffers.is_empty() {
        return;
    }
    let mut members = vec![None; module.global_ids()];
    for buffer in std::mem::take(&mut shader.constant_buffers) {
        let listed = buffer.placed_members(module).map_err(|error| diagnostics.push(error));
        for member @ BufferMember { global, .. } in listed.unwrap_or_default() {
            let is_unpadded = module.is_aggregate(module.value_type(global)) && member.has_unpadded_type(module);
            if is_unpadded && module.is_used_by_code(global) {
                let message =
                    "arrays and structs in a cbuffer need LLVM 22's padded layout: dx.Layout is not supported for them";
                return diagnostics.push(Diagnostic::unsupported(module.global_span(global), message));
            }
            if is_indexed(module, global) {
                shader.indexed_members.push(module.name(global).into());
            }
            members[global.index()] = Some(member);
        }
    }
    let mut rewriter = Rewriter { members, made: FxHashMap::default(), declarations: Declarations::default() };
    for func in module.defined_functions() {
        rewriter.function(module, func);
    }
    let in_initializers = globals_in_initializers(module);
    for member in rewriter.members.into_iter().flatten().map(|member| member.global) {
        if in_initializers.contains(&member) || module.is_used_by_code(member) {
            let message = format!("the address of cbuffer member '{}' is not a constant", module.name(member));
            diagnostics.push(Diagnostic::error("cbuffer-address", module.global_span(member), message));
        } else {
            module.erase_global(member);
        }
    }
}

struct Rewriter {
    /// By global.
    members: Vec<Option<BufferMember>>,
    /// What stands in the current block for a handle's global, a member or a constant expression.
    made: FxHashMap<Value, Value>,
    declarations: Declarations,
}

/// Whether code may reach a member at an offset that is known only at run time.
fn is_indexed(module: &Module, member: Global) -> bool {
    let mut pointers: Vec<Value> = module.expressions_on(member).iter().map(|&part| Value::Const(part)).collect();
    pointers.push(member.into());
    while let Some(pointer) = pointers.pop() {
        for user in module.users(pointer) {
            match module.view(user) {
                View::Load { .. } => {}
                View::Gep { indices, .. } if indices.iter().all(|index| index.is_constant()) => {
                    pointers.push(user.into())
                }
                _ => return true,
            }
        }
    }
    false
}

impl Rewriter {
    fn function(&mut self, module: &mut Module, func: Func) {
        let mut walk = module.walk(func);
        let mut current = None;
        let mut phis = Vec::new();
        while let Some(inst) = walk.next(module) {
            for index in 0..module.operands(inst).len() {
                let operand = module.operand(inst, index);
                if !operand.is_constant() || self.member_behind(module, operand).is_none() {
                    continue;
                } else if module.is_phi(inst) {
                    phis.extend(module.incoming(inst).nth(index).map(|(_, from)| (from, inst, index)));
                    continue;
                } else if current.replace(module.block_of(inst)) != Some(module.block_of(inst)) {
                    self.made.clear();
                }
                let pointer = self.pointer(&mut module.build_before(inst), operand);
                module.set_operand(inst, index, pointer);
            }
        }
        // A phi needs its pointer at the end of the incoming block, and the same one on every edge from there.
        phis.sort_unstable();
        current = None;
        for (from, phi, index) in phis {
            if current.replace(from) != Some(from) {
                self.made.clear();
            }
            let end = module.terminator(from).map_or(Position::End(from), Position::Before);
            let operand = module.operand(phi, index);
            let pointer = self.pointer(&mut module.build_from(end, phi), operand);
            module.set_operand(phi, index, pointer);
        }
    }

    fn member_behind(&self, module: &Module, constant: Value) -> Option<BufferMember> {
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
            (_, Some(BufferMember { buffer, offset, .. })) => {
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
