//! A node of a work graph: how it is launched, and the records that it takes and makes.

use serde::{Deserialize, Serialize};

use crate::numbered;
use crate::ops::Op;
use crate::resource::ComponentType;

/// The address space of records.
pub const RECORD_SPACE: u32 = 6;

numbered! {
    #[derive(Default)]
    pub enum Launch {
        /// A grid of thread groups for each record.
        #[default]
        Broadcasting = 1, "broadcasting";
        /// One thread group for several records.
        Coalescing = 2, "coalescing";
        /// One thread for each record.
        Thread = 3, "thread";
    }
}

impl Launch {
    /// Who shares the input records.
    pub fn input_scope(self) -> IoFlags {
        match self {
            Launch::Broadcasting => IoFlags::DISPATCH,
            Launch::Coalescing => IoFlags::GROUP,
            Launch::Thread => IoFlags::THREAD,
        }
    }

    /// The types that the input can have in HLSL.
    pub fn input_types(self) -> &'static str {
        match self {
            Launch::Broadcasting => "DispatchNodeInputRecord or RWDispatchNodeInputRecord",
            Launch::Coalescing => "GroupNodeInputRecords, RWGroupNodeInputRecords or EmptyNodeInput",
            Launch::Thread => "ThreadNodeInputRecord or RWThreadNodeInputRecord",
        }
    }

    /// Whether an operation can be used. Those that give a position need a grid or a group to have one in.
    pub fn allows(self, op: Op) -> bool {
        match op {
            Op::ThreadId | Op::GroupId => self == Launch::Broadcasting,
            Op::ThreadIdInGroup | Op::FlattenedThreadIdInGroup => self != Launch::Thread,
            _ => true,
        }
    }
}

/// The kind of an input, an output or a set of records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct IoFlags(u32);

bitflags::bitflags! {
    impl IoFlags: u32 {
        const INPUT = 1;
        const OUTPUT = 1 << 1;
        const WRITABLE = 1 << 2;
        /// The records are only counted.
        const EMPTY = 1 << 3;
        const ARRAY = 1 << 4;
        const THREAD = 1 << 5;
        const GROUP = 1 << 6;
        const DISPATCH = Self::THREAD.bits() | Self::GROUP.bits();
        /// The record's type has `[NodeTrackRWInputSharing]`.
        const TRACKS_SHARING = 1 << 8;
        const GLOBALLY_COHERENT = 1 << 9;
    }
}

impl IoFlags {
    /// `THREAD`, `GROUP`, `DISPATCH` or nothing.
    pub fn scope(self) -> IoFlags {
        self & IoFlags::DISPATCH
    }

    /// Whether it leads to another node, as opposed to holding records.
    pub fn is_node_output(self) -> bool {
        self.contains(IoFlags::OUTPUT) && self.scope().is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeId {
    pub name: String,
    /// The position in an array of nodes with one name.
    pub index: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    pub id: NodeId,
    pub launch: Launch,
    /// Whether the application can send it records even though other nodes do.
    pub is_program_entry: bool,
    /// Its row in the table of local root arguments.
    pub root_arguments: Option<u32>,
    pub shares_input_of: Option<NodeId>,
    pub grid: Option<[u32; 3]>,
    /// The bound on a grid that each record gives.
    pub max_grid: Option<[u32; 3]>,
    pub max_recursion: u32,
    /// At most one is valid.
    pub inputs: Vec<NodeIo>,
    pub outputs: Vec<NodeIo>,
}

/// An input or an output of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeIo {
    pub flags: IoFlags,
    pub record: Record,
    pub max_records: u32,
    /// The node that an output leads to.
    pub target: NodeId,
    /// The output whose `max_records` this one counts against.
    pub shares_limit_with: Option<u32>,
    /// The nodes in an output array: 0 if it is not given, or [`NodeIo::UNBOUNDED`].
    pub array_size: u32,
    /// Whether the graph may lack the target.
    pub is_sparse: bool,
}

impl NodeIo {
    pub const UNBOUNDED: u32 = u32::MAX;
}

/// In bytes. An empty record has the size 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub size: u32,
    pub alignment: u32,
    pub grid: Option<GridField>,
}

/// The field of a record that has `SV_DispatchGrid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridField {
    pub offset: u32,
    pub component: ComponentType,
    pub count: u32,
}
