//! The language in which the layout of metadata is written down.

/// One operand of a node.
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// An integer of this many bits.
    Int(u32),
    /// Likewise, but all ones stands for "none" and is shown as -1.
    Signed(u32),
    /// An integer of this many bits that must be one of the codes that the function names.
    Code(u32, fn(u32) -> Option<&'static str>),
    /// An integer of this many bits, with a function that names each bit.
    Mask(u32, fn(u32) -> Option<&'static str>),
    Float,
    Text,
    /// A function or a variable, or null.
    Symbol,
    /// An undefined value that stands for its type.
    Type,
    /// A constant array of integers of this many bits.
    Array(u32),
    /// A node, or null.
    Node(&'static Node),
    /// Anything: the value of a tag that is not known.
    Unknown,
}

/// The operands of a node: some fixed ones, and a rule for any others.
pub struct Node {
    pub fields: &'static [Field],
    pub rest: Rest,
}

#[derive(Clone, Copy)]
pub enum Rest {
    None,
    /// These fields, any number of times.
    Repeat(&'static [Field]),
    /// Pairs of a tag and its value.
    Tags(&'static [(u32, Field)]),
    /// The last fixed field chooses among these layouts for what follows.
    Choice(&'static [(u32, Node)]),
}

pub(crate) const fn field(name: &'static str, kind: Kind, help: &'static str) -> Field {
    Field { name, kind, help }
}

pub(crate) const fn record(fields: &'static [Field]) -> Node {
    Node { fields, rest: Rest::None }
}

pub(crate) const fn list(fields: &'static [Field]) -> Node {
    Node { fields: &[], rest: Rest::Repeat(fields) }
}

pub(crate) const fn tags(tags: &'static [(u32, Field)]) -> Node {
    Node { fields: &[], rest: Rest::Tags(tags) }
}

pub static TAG: Field = field("tag", Kind::Int(32), "Says what the next operand is.");
static UNKNOWN: Field = field("unknown", Kind::Unknown, "This compiler does not know what the operand means.");

impl Node {
    /// The field of the operand at `position`. `integer` gives the value of an earlier operand.
    #[inline]
    pub fn field(&self, position: usize, integer: &dyn Fn(usize) -> Option<u32>) -> &'static Field {
        self.fields.get(position).unwrap_or_else(|| self.further_field(position, integer))
    }

    fn further_field(&self, position: usize, integer: &dyn Fn(usize) -> Option<u32>) -> &'static Field {
        let beyond = position - self.fields.len();
        let found = match self.rest {
            Rest::None => None,
            Rest::Repeat(fields) => fields.get(beyond % fields.len()),
            Rest::Tags(_) if beyond.is_multiple_of(2) => Some(&TAG),
            Rest::Tags(tags) => lookup(tags, integer(position - 1)),
            Rest::Choice(choices) => lookup(choices, integer(self.fields.len() - 1))
                .map(|node| node.field(beyond, &|earlier| integer(earlier + self.fields.len()))),
        };
        found.unwrap_or(&UNKNOWN)
    }

    /// Whether a node of this layout may have `count` operands.
    pub fn fits(&self, count: usize, integer: &dyn Fn(usize) -> Option<u32>) -> bool {
        count.checked_sub(self.fields.len()).is_some_and(|beyond| match self.rest {
            Rest::None => beyond == 0,
            Rest::Repeat(fields) => beyond % fields.len() == 0,
            Rest::Tags(_) => beyond % 2 == 0,
            Rest::Choice(choices) => lookup(choices, integer(self.fields.len() - 1))
                .is_some_and(|node| node.fits(beyond, &|earlier| integer(earlier + self.fields.len()))),
        })
    }
}

fn lookup<T>(table: &[(u32, T)], key: Option<u32>) -> Option<&T> {
    table.iter().find(|row| Some(row.0) == key).map(|row| &row.1)
}
