//! Finds a word of groupshared memory that one thread writes and another reads, with no barrier between.

use std::ops::Range;

use ir::{Inst, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::values::{Lanes, Register, Term, Threads};
use crate::analysis::operations::{AccessKind, Barrier};

/// With how many earlier accesses one is compared, where the address of either is unknown.
const MOST_COMPARED: usize = 16;
/// How much of a copy is followed.
const MOST_WORDS: usize = 16;

pub struct Race {
    pub read: Inst,
    pub write: Inst,
    pub variable: Value,
    /// Whether the read comes first in the program.
    pub is_read_first: bool,
    /// The reader, the writer and the byte, where they are known.
    pub witness: Option<(u16, u16, Option<u64>)>,
    /// A barrier between the two that does too little.
    pub weak_barrier: Option<(Inst, Barrier)>,
}

pub struct SharedAccess {
    pub inst: Inst,
    pub kind: AccessKind,
    pub variable: Value,
    pub offset: Register,
    pub bytes: u64,
    /// The size of the variable's elements.
    pub stride: u64,
    pub threads: Threads,
    /// Whether all threads of the group do the same, with the same address and value.
    pub is_uniform: bool,
}

/// The accesses that some path has made since its last barrier, by their numbers.
#[derive(Clone, Default)]
pub struct Pending(SmallVec<[Range<u32>; 2]>);

impl Pending {
    pub fn merge(&mut self, other: &Pending) {
        /// Beyond this many runs, the oldest are forgotten.
        const MOST_RUNS: usize = 16;
        self.0.extend(other.0.iter().cloned());
        self.0.sort_unstable_by_key(|run| run.start);
        self.0.dedup_by(|later, run| (later.start <= run.end).then(|| run.end = run.end.max(later.end)).is_some());
        self.0.drain(..self.0.len().saturating_sub(MOST_RUNS));
    }

    fn contains(&self, number: u32) -> bool {
        self.0.iter().any(|run| run.contains(&number))
    }
}

/// By kind of access, the last two threads to make one to a word, each with the access's number.
type Visitors = [[Option<(u32, u16)>; 2]; 3];

#[derive(Default)]
pub struct Races {
    accesses: Vec<SharedAccess>,
    words: FxHashMap<(Value, Term), Visitors>,
    /// By variable and kind, the numbers of its accesses.
    by_variable: FxHashMap<(Value, u8), Vec<u32>>,
    /// What was pending when the last block ended.
    previous: Pending,
    /// The accesses before this number are behind a barrier in divergent flow, which is reported by itself.
    forgiven: u32,
    /// The last barrier that did too little, and how many accesses came before it.
    weak_barrier: Option<(Inst, Barrier, u32)>,
    /// How many accesses came before the last wave operation, and the size of a wave.
    exchange: Option<(u32, u16)>,
    reported: FxHashSet<Inst>,
}

impl Races {
    /// The two sides of a divergent branch run at the same time, though no path goes through both.
    pub fn enter_block(&mut self, pending: &mut Pending, is_divergent: bool) {
        if is_divergent {
            pending.merge(&self.previous);
        }
    }

    pub fn leave_block(&mut self, pending: &Pending) {
        self.previous.clone_from(pending);
    }

    pub fn barrier(&mut self, inst: Inst, barrier: Barrier, pending: &mut Pending, is_divergent: bool) {
        let count = self.accesses.len() as u32;
        if !barrier.syncs_group || !barrier.orders_shared_memory {
            return self.weak_barrier = Some((inst, barrier, count));
        }
        *pending = Pending::default();
        if is_divergent {
            self.forgiven = count;
        }
    }

    /// The lanes of a wave have finished their reads once they have handed each other values.
    pub fn exchange(&mut self, wave_size: u32) {
        self.exchange = Some((self.accesses.len() as u32, wave_size.clamp(1, 128) as u16));
    }

    /// Notes an access, and gives its race with an earlier one.
    pub fn access(&mut self, access: SharedAccess, pending: &mut Pending) -> Option<Race> {
        let number = self.accesses.len() as u32;
        let conflict = self.visit_words(&access, number, pending).or_else(|| self.unknown_overlap(&access, pending));
        let race = conflict.map(|(earlier, threads)| self.describe(earlier, &access, threads));
        self.by_variable.entry((access.variable, access.kind as u8)).or_default().push(number);
        self.accesses.push(access);
        pending.merge(&Pending(SmallVec::from_iter(std::iter::once(number..number + 1))));
        race.filter(|race| self.reported.insert(race.read))
    }

    /// Gives an earlier access to one of the same words, with its thread and this one's.
    fn visit_words(
        &mut self,
        access: &SharedAccess,
        number: u32,
        pending: &Pending,
    ) -> Option<(u32, Option<[u16; 2]>)> {
        let threads = match access.offset.lanes {
            Lanes::Each(_) => &access.threads[..],
            Lanes::Same(_) => &access.threads[..access.threads.len().min(2)],
            Lanes::Opaque(_) => return None,
        };
        let mut conflict = None;
        for &thread in threads {
            let start = access.offset.term(thread);
            for byte in (0..access.bytes).step_by(4).take(MOST_WORDS) {
                let visitors =
                    self.words.entry((access.variable, Term { bits: start.bits + byte, ..start })).or_default();
                let mut others = other_kinds(access.kind).flat_map(|kind| visitors[kind as usize]).flatten();
                let is_rival = |&(earlier, other): &(u32, u16)| {
                    let rival = &self.accesses[earlier as usize];
                    // A thread that has itself written what all others write reads that, whichever comes first.
                    let is_harmless =
                        rival.is_uniform && (rival.kind, access.kind) == (AccessKind::Write, AccessKind::Read);
                    let is_finished = rival.kind == AccessKind::Read
                        && self
                            .exchange
                            .is_some_and(|(before, lanes)| earlier < before && other / lanes == thread / lanes);
                    other != thread
                        && !is_finished
                        && earlier >= self.forgiven
                        && pending.contains(earlier)
                        && !is_harmless
                };
                conflict =
                    conflict.or_else(|| others.find(is_rival).map(|(earlier, other)| (earlier, Some([other, thread]))));
                let own = &mut visitors[access.kind as usize];
                if own[0].is_some_and(|(_, other)| other != thread) {
                    own[1] = own[0];
                }
                own[0] = Some((number, thread));
            }
        }
        conflict
    }

    /// Gives an earlier access whose address cannot be told from this one's.
    fn unknown_overlap(&self, access: &SharedAccess, pending: &Pending) -> Option<(u32, Option<[u16; 2]>)> {
        let lists = other_kinds(access.kind).filter_map(|kind| self.by_variable.get(&(access.variable, kind as u8)));
        let mut candidates = lists.flat_map(|numbers| numbers.iter().rev().take(MOST_COMPARED).copied());
        let overlaps = |&earlier: &u32| {
            earlier >= self.forgiven
                && pending.contains(earlier)
                && may_overlap(&self.accesses[earlier as usize], access)
        };
        candidates.find(overlaps).map(|earlier| (earlier, None))
    }

    fn describe(&self, earlier: u32, second: &SharedAccess, threads: Option<[u16; 2]>) -> Race {
        let first = &self.accesses[earlier as usize];
        // An atomic operation is the reader beside a write, and the writer beside a read.
        let is_read_first = first.kind == AccessKind::Read || second.kind == AccessKind::Write;
        let (read, write) = if is_read_first { (first, second) } else { (second, first) };
        let witness = threads.map(|[one, other]| {
            let offset = second.offset.term(other).value();
            if is_read_first { (one, other, offset) } else { (other, one, offset) }
        });
        let weak_barrier = self.weak_barrier.filter(|weak| weak.2 > earlier).map(|weak| (weak.0, weak.1));
        Race { read: read.inst, write: write.inst, variable: read.variable, is_read_first, witness, weak_barrier }
    }
}

fn other_kinds(kind: AccessKind) -> impl Iterator<Item = AccessKind> {
    [AccessKind::Write, AccessKind::Atomic, AccessKind::Read].into_iter().filter(move |&other| other != kind)
}

/// Whether two threads are likely to meet at addresses with different unknown parts.
fn may_overlap(first: &SharedAccess, second: &SharedAccess) -> bool {
    let thread = first.threads[0];
    let [one, other] = [first, second].map(|access| access.offset.term(thread));
    let is_known = |access: &SharedAccess| access.offset.spread == Some(0);
    let is_one_thread = first.threads.len() == 1 && first.threads == second.threads;
    if is_known(first) && is_known(second) || is_one_thread || first.is_uniform && first.kind == AccessKind::Write {
        return false;
    }
    let distance = i64::from(one.bits as i32) - i64::from(other.bits as i32);
    if one.symbol == other.symbol {
        // The table of words has compared them, unless each thread has its own unknown.
        let is_opaque =
            matches!(first.offset.lanes, Lanes::Opaque(_)) && matches!(second.offset.lanes, Lanes::Opaque(_));
        return is_opaque && distance.unsigned_abs() >= first.stride;
    }
    // The unknown parts differ by a multiple of this, so other members of an element stay apart.
    let unknown_step = 1i64 << one.symbol.wrapping_sub(other.symbol).trailing_zeros().min(30);
    let period = if first.stride as i64 % unknown_step == 0 { first.stride as i64 } else { unknown_step };
    let [step, other_step] = [first, second].map(thread_step);
    let is_apart = |period: i64| {
        let within = distance.rem_euclid(period);
        step % period == 0
            && other_step % period == 0
            && within >= second.bytes as i64
            && period - within >= first.bytes as i64
    };
    // Each thread has a row or a column of its own, along which the unknown moves: a stack, say.
    let is_private =
        step == other_step && step != 0 && (step.abs() > first.stride as i64 || unknown_step > 4 * step.abs());
    let [reach, other_reach] = [first, second].map(reach);
    !is_private && !is_apart(period) && reach.start < other_reach.end && other_reach.start < reach.end
}

/// By how many bytes the known part of an address moves from one thread to the next.
fn thread_step(access: &SharedAccess) -> i64 {
    let known = |thread: u16| i64::from(access.offset.term(thread).bits as i32);
    if let [first, second, ..] = access.threads[..] { known(second) - known(first) } else { 0 }
}

/// The bytes that an access can reach.
fn reach(access: &SharedAccess) -> Range<i64> {
    let Some(spread) = access.offset.spread else { return i64::MIN..i64::MAX };
    let threads = if access.offset.is_each() { &access.threads[..] } else { &access.threads[..1] };
    let known = || threads.iter().map(|&thread| i64::from(access.offset.term(thread).bits as i32));
    let length = spread.saturating_add(access.bytes).min(u32::MAX.into()) as i64;
    known().min().unwrap_or(0)..known().max().unwrap_or(0) + length
}
