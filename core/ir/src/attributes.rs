//! Attributes of functions, calls and parameters. The set of names is open, so unknown ones survive a round trip.

use smallvec::SmallVec;

use crate::{Func, Global, Inst, List, Module, Opcode, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// `nounwind`
    Flag(Symbol),
    /// `memory(none)`, `dereferenceable(4)` or `align 4`, with the argument as text.
    Arguments(Symbol, Symbol),
    /// `byval(T)`
    Typed(Symbol, Type),
    /// `"key"="value"`; the value may be empty.
    Quoted(Symbol, Symbol),
}

/// The attributes of one slot, in LLVM's order.
pub type AttrSet = List<Attr>;
/// The sets of all the slots of a function or call.
pub type AttrList = List<AttrSet>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttrSlot {
    Function,
    Result,
    Param(usize),
}

bitflags::bitflags! {
    /// What executing an instruction may do, beyond giving a result.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        const READS = 1;
        const WRITES = 1 << 1;
        /// The result depends on which other threads execute it, so its control dependence must stay.
        const CONVERGENT = 1 << 2;
    }
}

macro_rules! known_attributes {
    ($($name:literal,)*) => {
        /// The rank of a known attribute in LLVM's printing order.
        pub(crate) fn rank_of_known(key: &str) -> Option<usize> {
            // Comparisons with literals compile to a switch on the length, which a search of a table does not.
            let mut rank = 0;
            $(
                rank += 1;
                if key == $name {
                    return Some(rank);
                }
            )*
            None
        }
    };
}

known_attributes! {
    "allocalign", "allocptr", "alwaysinline", "argmemonly", "builtin", "cold", "convergent", "dead_on_return",
    "dead_on_unwind", "hot", "immarg", "inreg", "inaccessiblememonly", "inlinehint", "jumptable", "minsize",
    "mustprogress", "naked", "nest", "noalias", "nobuiltin", "nocallback", "nocapture", "nocreateundeforpoison",
    "nodivergencesource", "noduplicate", "nofree", "noimplicitfloat", "noinline", "nomerge", "noprofile", "norecurse",
    "noredzone", "noreturn", "nosync", "noundef", "nounwind", "nonlazybind", "nonnull", "null_pointer_is_valid",
    "optdebug", "optsize", "optnone", "readnone", "readonly", "returned", "returns_twice", "signext", "speculatable",
    "ssp", "sspreq", "sspstrong", "strictfp", "willreturn", "writable", "writeonly", "zeroext", "byref", "byval",
    "elementtype", "inalloca", "sret", "align", "allocsize", "captures", "dereferenceable", "dereferenceable_or_null",
    "memory", "nofpclass", "alignstack", "uwtable", "range", "initializes",
}

impl Attr {
    pub fn key(self) -> Symbol {
        let (Attr::Flag(key) | Attr::Arguments(key, _) | Attr::Typed(key, _) | Attr::Quoted(key, _)) = self;
        key
    }
}

impl AttrSlot {
    fn index(self) -> usize {
        match self {
            AttrSlot::Function => 0,
            AttrSlot::Result => 1,
            AttrSlot::Param(index) => index + 2,
        }
    }
}

impl Module {
    /// An attribute without quotes, from its text: `nounwind`, `memory(none)`, `align(4)`.
    pub fn attr(&mut self, text: &str) -> Attr {
        let open = |call: &str| call.bytes().position(|byte| byte == b'(');
        match text.strip_suffix(')').and_then(|call| open(call).map(|at| (&call[..at], &call[at + 1..]))) {
            Some((key, arguments)) => Attr::Arguments(self.symbol(key), self.symbol(arguments)),
            None => Attr::Flag(self.symbol(text)),
        }
    }

    pub fn quoted_attr(&mut self, key: &str, value: &str) -> Attr {
        Attr::Quoted(self.symbol(key), self.symbol(value))
    }

    /// Of two attributes with one key, the later stays.
    pub fn attr_set(&mut self, attrs: &[Attr]) -> AttrSet {
        let rank = |attr: Attr| match attr {
            Attr::Quoted(..) => usize::MAX,
            _ => rank_of_known(&self[attr.key()]).unwrap_or(usize::MAX - 1),
        };
        let mut ranked: SmallVec<[(usize, Attr); 12]> = attrs.iter().rev().map(|&attr| (rank(attr), attr)).collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| self[a.1.key()].cmp(&self[b.1.key()])));
        ranked.dedup_by_key(|(rank, attr)| (*rank, attr.key()));
        self.attr_sets.intern(&ranked.iter().map(|&(_, attr)| attr).collect::<SmallVec<[Attr; 12]>>())
    }

    /// A list from the sets of the function, the result and each parameter, in that order.
    pub fn attr_list(&mut self, sets: &[AttrSet]) -> AttrList {
        let used = sets.iter().rposition(|set| !set.is_empty()).map_or(0, |last| last + 1);
        self.attr_lists.intern(&sets[..used])
    }

    /// The sets of the function, the result and the parameters, up to the last that is not empty.
    pub fn attr_sets(&self, list: AttrList) -> &[AttrSet] {
        self.attr_lists.get(list)
    }

    pub fn attrs_at(&self, list: AttrList, slot: AttrSlot) -> AttrSet {
        self.attr_sets(list).get(slot.index()).copied().unwrap_or(AttrSet::EMPTY)
    }

    /// `list` with the attributes of one slot replaced.
    pub fn with_attrs_at(&mut self, list: AttrList, slot: AttrSlot, attrs: &[Attr]) -> AttrList {
        let mut sets = SmallVec::<[AttrSet; 8]>::from_slice(self.attr_sets(list));
        sets.resize(sets.len().max(slot.index() + 1), AttrSet::EMPTY);
        sets[slot.index()] = self.attr_set(attrs);
        self.attr_list(&sets)
    }

    /// `list` without the attributes that `keep` refuses.
    pub fn retain_attrs(&mut self, list: AttrList, keep: &dyn Fn(&Module, Attr) -> bool) -> AttrList {
        let mut sets = SmallVec::<[AttrSet; 8]>::from_slice(self.attr_sets(list));
        for set in &mut sets {
            let kept: SmallVec<[Attr; 12]> = self[*set].iter().copied().filter(|&attr| keep(self, attr)).collect();
            *set = self.attr_sets.intern(&kept);
        }
        self.attr_list(&sets)
    }

    pub fn find_attr(&self, list: AttrList, slot: AttrSlot, key: &str) -> Option<Attr> {
        self[self.attrs_at(list, slot)].iter().copied().find(|attr| &self[attr.key()] == key)
    }

    /// The attributes of a function, or of a variable in the function slot.
    pub fn attrs(&self, global: Global) -> AttrList {
        self.globals[global.index()].attrs
    }

    pub fn set_attrs(&mut self, global: Global, attrs: AttrList) {
        if attrs != self.attrs(global) {
            self.store_attrs(global, attrs, self.effects_allowed_by(attrs));
        }
    }

    /// Gives `to` exactly the attributes of `from`.
    pub fn copy_attrs(&mut self, from: Global, to: Global) {
        self.store_attrs(to, self.attrs(from), self.globals[from.index()].effects);
    }

    fn store_attrs(&mut self, global: Global, attrs: AttrList, effects: Effects) {
        let data = &mut self.globals[global.index()];
        self.edits += u64::from(data.attrs != attrs);
        data.attrs = attrs;
        data.effects = effects;
    }

    pub fn add_attrs(&mut self, func: Func, slot: AttrSlot, attrs: &[Attr]) {
        let mut all = SmallVec::<[Attr; 12]>::from_slice(&self[self.attrs_at(self.attrs(func), slot)]);
        all.extend_from_slice(attrs);
        let list = self.with_attrs_at(self.attrs(func), slot, &all);
        self.set_attrs(func, list);
    }

    pub fn has_fn_attr(&self, func: Func, key: &str) -> bool {
        self.find_attr(self.attrs(func), AttrSlot::Function, key).is_some()
    }

    /// The value of `"key"="value"`, or the text in `key(...)`, on a function.
    pub fn fn_attr(&self, func: Func, key: &str) -> Option<&str> {
        match self.find_attr(self.attrs(func), AttrSlot::Function, key)? {
            Attr::Arguments(_, value) | Attr::Quoted(_, value) => Some(&self[value]),
            Attr::Flag(_) | Attr::Typed(..) => None,
        }
    }

    /// What an instruction may do. A call's effects are those that its callee's attributes allow.
    #[inline]
    pub fn effects(&self, inst: Inst) -> Effects {
        match self.opcode(inst) {
            Opcode::Call(_) => self.callee(inst).map_or(Effects::all(), |callee| self.globals[callee.index()].effects),
            Opcode::Load(_) if !self.flags(inst).contains(crate::Flags::VOLATILE) => Effects::READS,
            Opcode::Store(_) => Effects::WRITES,
            Opcode::Load(_) | Opcode::AtomicRmw { .. } | Opcode::CmpXchg { .. } | Opcode::Fence(_) => {
                Effects::READS | Effects::WRITES
            }
            _ => Effects::empty(),
        }
    }

    /// Whether nothing uses the instruction and nothing would change without it.
    #[inline]
    pub fn is_dead(&self, inst: Inst) -> bool {
        !self.has_uses(inst) && !self.opcode(inst).is_terminator() && !self.effects(inst).contains(Effects::WRITES)
    }

    fn effects_allowed_by(&self, attrs: AttrList) -> Effects {
        let mut effects = Effects::READS | Effects::WRITES;
        for &attr in &self[self.attrs_at(attrs, AttrSlot::Function)] {
            match (attr, &self[attr.key()]) {
                (Attr::Flag(_), "convergent" | "noduplicate") => effects |= Effects::CONVERGENT,
                (Attr::Flag(_), "readnone") => effects -= Effects::READS | Effects::WRITES,
                (Attr::Flag(_), "readonly") => effects -= Effects::WRITES,
                (Attr::Arguments(_, access), "memory") if &self[access] == "none" => {
                    effects -= Effects::READS | Effects::WRITES;
                }
                (Attr::Arguments(_, access), "memory") => {
                    effects.set(Effects::READS, self[access].contains("read"));
                    effects.set(Effects::WRITES, self[access].contains("write"));
                }
                _ => {}
            }
        }
        effects
    }
}
