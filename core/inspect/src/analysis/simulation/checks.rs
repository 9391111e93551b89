//! What the simulation looks for: indices that leave their arrays, and reads of memory that nothing has written.

use dxil::eval::Scalar;
use ir::{Inst, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Address, contents_type};
use super::races::SharedAccess;
use super::values::{Register, Roots};
use super::{Arrival, Simulation};
use crate::analysis::operations::{AccessKind, is_shared};
use crate::analysis::uniformity::Level;

/// How many branches are asked whether they might guard an access. Past that, one is taken to.
const MOST_GUARDS: u32 = 256;

pub struct OutOfBounds {
    pub inst: Inst,
    pub index: i64,
    pub length: u32,
    /// The first thread that has such an index, if it depends on the thread.
    pub thread: Option<u16>,
    pub is_in_loop: bool,
    /// The size of a wave, if the index depends on it.
    pub wave_size: Option<u32>,
    /// In IR, where there are no subscripts, the variable that is accessed.
    pub variable: Option<Value>,
}

pub struct Unwritten {
    pub inst: Inst,
    pub variable: Value,
    /// A byte that nothing writes, where others are written.
    pub offset: Option<u64>,
    /// Whether the variable is written, but not on every path.
    pub is_on_some_path: bool,
}

/// The locals that some path has not written at all, by their numbers in [`Written`].
#[derive(Clone, Copy)]
pub struct Untouched(u64);

impl Untouched {
    pub const ALL: Untouched = Untouched(u64::MAX);

    pub fn union(self, other: Untouched) -> Untouched {
        Untouched(self.0 | other.0)
    }
}

/// What any thread has written on any path.
#[derive(Default)]
pub struct Written {
    variables: FxHashMap<Value, Writes>,
    /// Whether groupshared memory was written through a pointer of unknown origin.
    has_stray_write: bool,
}

#[derive(Default)]
struct Writes {
    /// Its bit in [`Untouched`], or 0 if there are too many variables.
    bit: u64,
    /// Each two bytes that were written, by half their offset.
    halves: FxHashSet<u32>,
    has_unknown: bool,
    /// Whether several branches each make the first write. Their conditions may cover all cases between them.
    has_alternatives: bool,
}

impl Writes {
    fn is_empty(&self) -> bool {
        self.halves.is_empty() && !self.has_unknown
    }
}

impl Simulation<'_> {
    pub(super) fn check_index(&mut self, inst: Inst, index: Value, first: u32, length: u32, threads: &[u16]) {
        let register = self.register(index);
        self.spend(&register);
        let ty = Scalar::of(self.module, self.module.type_of(index)).unwrap_or(Scalar::I32);
        self.check_bounds(inst, &register, &|bits| ty.signed(bits) - i64::from(first), length, threads, None);
    }

    fn check_bounds(
        &mut self,
        inst: Inst,
        register: &Register,
        index_of: &dyn Fn(u64) -> i64,
        length: u32,
        threads: &[u16],
        variable: Option<Value>,
    ) {
        let indices =
            distinct(register, threads).iter().filter_map(|&it| Some((it, index_of(register.term(it).value()?))));
        let Some((thread, index)) = indices.into_iter().find(|&(_, index)| !(0..length.into()).contains(&index)) else {
            return;
        };
        if self.is_certain(inst, register.roots) && self.reported.insert(inst) {
            self.findings.out_of_bounds.push(OutOfBounds {
                inst,
                index,
                length,
                thread: register.roots.intersects(Roots::THREAD | Roots::DISPATCH).then_some(thread),
                is_in_loop: register.roots.contains(Roots::ITERATION),
                wave_size: register.roots.contains(Roots::WAVE_SIZE).then(|| self.wave_size()),
                variable,
            });
        }
    }

    /// Whether no unknown condition on the way to an instruction could be there to keep a value with these roots in
    /// range, as `if (id < count)` may be.
    fn is_certain(&mut self, inst: Inst, roots: Roots) -> bool {
        // A test of the place in the whole dispatch says nothing of the place in a group, but the reverse may.
        let roots = if roots.contains(Roots::DISPATCH) { roots | Roots::THREAD } else { roots };
        self.has_no_doubt(inst, &|doubt| doubt.intersects(roots))
    }

    fn has_no_doubt(&mut self, inst: Inst, matters: &dyn Fn(Roots) -> bool) -> bool {
        let Some(node) = self.flow.node_of(inst).filter(|_| !self.is_muted && !self.reported.contains(&inst)) else {
            return false;
        };
        let mut asked = 0;
        let edges = self.flow.deciding_edges(&[node], &mut |_| {
            asked += 1;
            asked <= MOST_GUARDS
        });
        self.steps += u64::from(asked);
        asked <= MOST_GUARDS && !edges.iter().any(|edge| self.doubts[edge.from].is_some_and(matters))
    }

    pub(super) fn access(
        &mut self,
        inst: Inst,
        kind: AccessKind,
        at: &Address,
        bytes: Option<u64>,
        state: &mut Arrival,
    ) {
        let module = self.module;
        let variable = at.variable;
        let is_shared = is_shared(module, variable);
        let Some(ty) = contents_type(module, variable) else {
            return self.written.has_stray_write |= kind != AccessKind::Read;
        };
        let offset = self.offset(at);
        let stride = module.member_type(ty, 0).filter(|_| module.is_array(ty)).map(|element| module.size_of(element));
        let stride = stride.unwrap_or(module.size_of(ty)).max(1);
        if module.debug_info().is_none() && module.is_array(ty) {
            let index_of = |bits| Scalar::I32.signed(bits).div_euclid(stride as i64);
            self.check_bounds(inst, &offset, &index_of, module.member_count(ty), &state.threads, Some(variable));
        }
        let initial = variable.as_global().and_then(|global| module.initializer(global));
        // Another function may have written groupshared memory before this one was called.
        let starts_unset = initial.is_none_or(|it| module.is_undefined(it)) && (!is_shared || self.group.0.is_some());
        if starts_unset && kind != AccessKind::Write && !matches!(module.opcode(inst), Opcode::Call(_)) {
            self.check_written(inst, variable, &offset, state);
        }
        if starts_unset && kind != AccessKind::Read {
            self.note_write(variable, &offset, bytes, state);
        }
        if let Some(bytes) = bytes.filter(|_| is_shared && !self.is_muted && self.group.count().is_some()) {
            let is_uniform = self.uniformity.level(inst) <= Level::Group;
            let threads = state.threads.clone();
            let access = SharedAccess { inst, kind, variable, offset, bytes, stride, threads, is_uniform };
            self.steps += access.threads.len() as u64 * if access.offset.is_each() { 2 } else { 0 };
            self.findings.races.extend(self.races.access(access, &mut state.pending));
        }
    }

    fn writes(&mut self, variable: Value) -> &mut Writes {
        let bit = 1u64.checked_shl(self.written.variables.len() as u32).filter(|_| variable.as_inst().is_some());
        self.written.variables.entry(variable).or_insert_with(|| Writes { bit: bit.unwrap_or(0), ..Writes::default() })
    }

    fn note_write(&mut self, variable: Value, offset: &Register, bytes: Option<u64>, state: &mut Arrival) {
        /// A longer write is taken to cover everything.
        const MOST_BYTES: u64 = 256;
        let bytes = bytes.filter(|&bytes| bytes <= MOST_BYTES && !self.is_muted);
        let writes = self.writes(variable);
        writes.has_alternatives |= state.untouched.0 & writes.bit != 0 && !writes.is_empty();
        state.untouched.0 &= !writes.bit;
        for &thread in distinct(offset, &state.threads) {
            match offset.term(thread).value().zip(bytes) {
                _ if writes.has_unknown => break,
                Some((start, bytes)) => {
                    writes.halves.extend((start / 2..(start + bytes).div_ceil(2)).map(|it| it as u32))
                }
                None => writes.has_unknown = true,
            }
        }
    }

    fn check_written(&mut self, inst: Inst, variable: Value, offset: &Register, state: &Arrival) {
        let module = self.module;
        let size = contents_type(module, variable).map_or(0, |ty| module.size_of(ty));
        let is_atomic_exchange = matches!(module.opcode(inst), Opcode::AtomicRmw { op: ir::RmwOp::Xchg, .. });
        if self.written.has_stray_write || is_atomic_exchange {
            return;
        }
        let writes = self.writes(variable);
        let is_empty = writes.is_empty();
        let mut starts = distinct(offset, &state.threads).iter().filter_map(|&thread| offset.term(thread).value());
        let missed =
            starts.find(|&start| !writes.has_unknown && start < size && !writes.halves.contains(&(start as u32 / 2)));
        let is_on_some_path =
            !is_empty && missed.is_none() && state.untouched.0 & writes.bit != 0 && !writes.has_alternatives;
        let is_found = match is_on_some_path {
            true => self.has_no_doubt(inst, &|_| true),
            false => (is_empty || missed.is_some()) && self.is_certain(inst, offset.roots),
        };
        if is_found && self.reported.insert(inst) {
            let offset = missed.filter(|_| !is_empty);
            self.findings.unwritten.push(Unwritten { inst, variable, offset, is_on_some_path });
        }
    }
}

/// The threads whose values may differ in what is known of them.
fn distinct<'t>(register: &Register, threads: &'t [u16]) -> &'t [u16] {
    if register.is_each() { threads } else { &threads[..1] }
}
