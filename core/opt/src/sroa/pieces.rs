//! Decides into which pieces a local falls, and points each access at its piece.

use dxil::eval::Scalar;
use ir::{CastOp, Flags, Inst, Module, Opcode, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::pointers::{Access, Accesses, Action, Member, members_around};
use crate::simplify::Operands;

/// A piece is a scalar, a vector, a handle, or an array or vector that is kept in memory.
pub struct Plan {
    pub ty: Type,
    /// The offsets and types of what is indexed by a value that is not constant.
    kept: FxHashSet<(u64, Type)>,
}

impl Plan {
    /// None if the local cannot be split.
    pub fn new(module: &Module, ty: Type, accesses: &[Access]) -> Option<Plan> {
        let mut kept = FxHashSet::default();
        for access in accesses {
            let (Action::Index { operand }, Some(offset)) = (access.action, access.offset) else { continue };
            let Opcode::Gep { source } = module.opcode(access.inst) else { continue };
            let fixed = &module.operands(access.inst)[1..operand];
            let indexed = if fixed.is_empty() { None } else { Some(module.gep_result_type(source, fixed)?) };
            let array = indexed_array(module, ty, offset.try_into().ok()?, indexed).filter(|array| array.ty != ty)?;
            kept.insert((array.offset, array.ty));
        }
        Some(Plan { ty, kept })
    }

    pub fn is_kept(&self, offset: u64, ty: Type) -> bool {
        self.kept.contains(&(offset, ty))
    }

    /// The piece that holds a byte; none for padding and for bytes outside the local.
    pub fn piece_at(&self, module: &Module, offset: u64) -> Option<Member> {
        let is_piece = |member: &Member| !module.is_aggregate(member.ty) || self.is_kept(member.offset, member.ty);
        members_around(module, self.ty, offset).find(is_piece).filter(|_| offset < module.size_of(self.ty))
    }

    /// Replaces the local by its pieces, unless an access does not fit one.
    pub fn split(&self, module: &mut Module, alloca: Inst, accesses: &Accesses) {
        let targets = accesses.list.iter().map(|&access| self.target(module, access));
        let Some(targets) = targets.collect::<Option<Vec<Target>>>() else { return };
        let mut pieces = FxHashMap::<u64, Value>::default();
        let mut pointer_to = |module: &mut Module, piece: Member| {
            *pieces.entry(piece.offset).or_insert_with(|| {
                let pointer = module.build_before(alloca).alloca(piece.ty);
                module.derive_name(pointer, alloca.into(), format_args!(".{}", piece.offset));
                module.copy_declarations(alloca.into(), piece.offset, pointer, None);
                pointer
            })
        };
        for (&Access { inst, action, .. }, target) in accesses.list.iter().zip(targets) {
            match target {
                Target::Unchanged => {}
                Target::Nothing => {
                    if let Action::Load(ty) = action {
                        let zero = module.zero(ty);
                        module.replace_all_uses(inst, zero);
                    }
                    module.erase(inst);
                }
                Target::Value { piece, lane } => {
                    let pointer = pointer_to(module, piece);
                    access_value(module, inst, pointer, piece.ty, lane);
                }
                Target::Memory { piece, offset } => {
                    let pointer = pointer_to(module, piece);
                    access_memory(module, inst, action, pointer, piece.ty, offset);
                }
            }
        }
        accesses.fixed_pointers.iter().rev().for_each(|&pointer| module.erase(pointer));
        module.erase(alloca);
    }

    fn target(&self, module: &Module, access: Access) -> Option<Target> {
        let Some(offset) = access.offset else { return Some(Target::Unchanged) };
        let offset = offset as u64;
        let Some(piece) = self.piece_at(module, offset).filter(|_| access.action != Action::Hint) else {
            return matches!(access.action, Action::Hint | Action::Load(_) | Action::Store(_))
                .then_some(Target::Nothing);
        };
        let inside = offset - piece.offset;
        let size = match access.action {
            Action::Load(ty) | Action::Store(ty) => module.store_size_of(ty),
            Action::CopyFrom(size) | Action::CopyInto(size) | Action::Clear(size) => size,
            Action::Index { .. } | Action::Hint => 0,
        };
        if self.is_kept(piece.offset, piece.ty) {
            let starts_member = members_around(module, piece.ty, inside).any(|member| member.offset == inside);
            let fits = starts_member && size <= module.size_of(piece.ty) - inside;
            return fits.then_some(Target::Memory { piece, offset: inside });
        }
        let (Action::Load(ty) | Action::Store(ty)) = access.action else { return None };
        if (ty, inside) == (piece.ty, 0) {
            return Some(Target::Value { piece, lane: None });
        }
        let element = Scalar::of(module, piece.ty).filter(|element| Some(element.width()) == module.bit_width(ty))?;
        let stride = u64::from(element.width().div_ceil(8));
        let lane = (inside / stride) as u32;
        match module.vector_len(piece.ty) {
            _ if !inside.is_multiple_of(stride) => None,
            Some(len) if lane >= len => Some(Target::Nothing),
            len => Some(Target::Value { piece, lane: len.and(Some(lane)) }),
        }
    }
}

enum Target {
    /// It is reached through a pointer that is mended itself.
    Unchanged,
    /// A hint, or an access out of bounds, which reads zero and writes nothing.
    Nothing,
    /// A piece that becomes an SSA value, or one element of it.
    Value {
        piece: Member,
        lane: Option<u32>,
    },
    Memory {
        piece: Member,
        offset: u64,
    },
}

/// What must stay whole when the member of type `indexed` at `offset` is indexed: it and the arrays directly around it.
/// Plain pointer arithmetic names no type, and may range over the outermost array.
fn indexed_array(module: &Module, ty: Type, offset: u64, indexed: Option<Type>) -> Option<Member> {
    let mut outermost = None;
    for member in members_around(module, ty, offset) {
        if module.is_struct(member.ty) {
            outermost = None;
        } else if module.member_count(member.ty) > 0 {
            let whole = *outermost.get_or_insert(member);
            if indexed.is_none_or(|indexed| (member.ty, member.offset) == (indexed, offset)) {
                return Some(whole);
            }
        }
    }
    None
}

fn access_value(module: &mut Module, inst: Inst, pointer: Value, piece: Type, lane: Option<u32>) {
    let part = if lane.is_some() { module.scalar_type(piece) } else { piece };
    let stored = matches!(module.opcode(inst), Opcode::Store(_)).then(|| module.operand(inst, 0));
    let ty = module.type_of(stored.unwrap_or(inst.into()));
    if ty == piece {
        return module.set_operand(inst, usize::from(stored.is_some()), pointer);
    }
    let mut builder = module.build_before(inst);
    if let Some(stored) = stored {
        let mut value = builder.cast(CastOp::Bitcast, stored, part);
        if let Some(lane) = lane {
            let old = builder.load(piece, pointer);
            value = builder.insert_lane(old, value, lane);
        }
        builder.store(value, pointer);
        module.erase(inst);
    } else {
        let whole = builder.load(piece, pointer);
        let value = lane.map_or(whole, |lane| builder.extract_lane(whole, lane));
        let value = builder.cast(CastOp::Bitcast, value, ty);
        module.replace_and_erase(inst, value);
    }
}

fn access_memory(module: &mut Module, inst: Inst, action: Action, piece: Value, piece_type: Type, offset: u64) {
    let mut wanted = None;
    if let (Action::Index { operand: operand @ 2.. }, Opcode::Gep { source }) = (action, module.opcode(inst)) {
        wanted = module.gep_result_type(source, &module.operands(inst)[1..operand]);
        let rest = module.operands(inst)[operand..].to_vec();
        let operands: Operands = [piece, module.const_i32(0)].into_iter().chain(rest).collect();
        module.set_opcode(inst, Opcode::Gep { source: wanted.unwrap_or(source) });
        module.set_operands(inst, &operands);
    } else if let Action::Load(ty) | Action::Store(ty) = action {
        wanted = Some(ty);
    }
    let mut path = SmallVec::<[u32; 4]>::new();
    for member in members_around(module, piece_type, offset) {
        path.push(member.index);
        if member.offset == offset && wanted.is_none_or(|wanted| wanted == member.ty) {
            break;
        }
    }
    let indices: Operands = path.iter().map(|&index| module.const_i32(index)).collect();
    let mut builder = module.build_before(inst);
    let pointer =
        if path.len() > 1 { builder.with_flags(Flags::INBOUNDS).gep(piece_type, piece, &indices) } else { piece };
    module.set_operand(inst, usize::from(matches!(action, Action::Store(_) | Action::CopyFrom(_))), pointer);
}
