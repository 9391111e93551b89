//! The tables of RDAT that describe the nodes of work graphs.

use dxil::node::{IoFlags, Node, NodeId, NodeIo, Record};
use rustc_hash::FxHashMap;

use super::{Pools, table};

// The kinds of section.
const IDS: u32 = 7;
const IO_ATTRIBUTES: u32 = 8;
const ATTRIBUTES: u32 = 9;
const IOS: u32 = 10;
const NODES: u32 = 11;

#[derive(Clone, Copy)]
enum Attribute {
    Id = 1,
    Threads = 2,
    SharesInputOf = 3,
    Grid = 4,
    MaxRecursion = 5,
    RootArguments = 6,
    MaxGrid = 7,
}

#[derive(Clone, Copy)]
enum IoAttribute {
    Target = 1,
    MaxRecords = 2,
    SharesLimitWith = 3,
    RecordSize = 4,
    GridField = 5,
    ArraySize = 6,
    Sparse = 7,
    RecordAlignment = 8,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct NodeShader<'a> {
    pub node: &'a Node,
    pub threads: Option<[u32; 3]>,
    pub group_shared_bytes: u32,
}

/// A table that holds each distinct record once.
#[derive(Default)]
struct Records {
    records: Vec<Vec<u32>>,
    indices: FxHashMap<Vec<u32>, u32>,
}

impl Records {
    fn add(&mut self, record: &[u32]) -> u32 {
        *self.indices.entry(record.to_vec()).or_insert_with(|| {
            self.records.push(record.to_vec());
            self.records.len() as u32 - 1
        })
    }
}

#[derive(Default)]
pub(super) struct NodeTables {
    ids: Records,
    attributes: Records,
    io_attributes: Records,
    ios: Records,
    nodes: Records,
}

impl NodeTables {
    pub fn into_sections(self) -> [(u32, Vec<u8>); 5] {
        let NodeTables { ids, attributes, io_attributes, ios, nodes } = self;
        [(IDS, ids), (ATTRIBUTES, attributes), (IO_ATTRIBUTES, io_attributes), (IOS, ios), (NODES, nodes)]
            .map(|(kind, records)| (kind, table(records.records)))
    }
}

impl Pools {
    /// Gives the index of the node's record.
    pub(super) fn node(&mut self, &NodeShader { node, threads, group_shared_bytes }: &NodeShader) -> u32 {
        let values = [
            (Attribute::Id, (!node.id.name.is_empty()).then(|| self.node_id(&node.id))),
            (Attribute::Threads, threads.map(|sizes| self.lists.list(&sizes))),
            (Attribute::RootArguments, node.root_arguments),
            (Attribute::SharesInputOf, node.shares_input_of.as_ref().map(|id| self.node_id(id))),
            (Attribute::Grid, node.grid.map(|sizes| self.lists.list(&sizes))),
            (Attribute::MaxRecursion, unless_zero(node.max_recursion)),
            (Attribute::MaxGrid, node.max_grid.map(|sizes| self.lists.list(&sizes))),
        ];
        let add = |(kind, value): (Attribute, Option<u32>)| Some(self.nodes.attributes.add(&[kind as u32, value?]));
        let attributes: Vec<u32> = values.into_iter().filter_map(add).collect();
        let attributes = self.lists.list(&attributes);
        let [inputs, outputs] = [&node.inputs, &node.outputs].map(|list| {
            let records: Vec<u32> = list.iter().map(|io| self.node_io(io)).collect();
            self.lists.list(&records)
        });
        self.nodes.nodes.add(&[node.launch.code(), group_shared_bytes, attributes, outputs, inputs])
    }

    fn node_id(&mut self, id: &NodeId) -> u32 {
        self.nodes.ids.add(&[self.strings.text(&id.name), id.index])
    }

    fn node_io(&mut self, io: &NodeIo) -> u32 {
        let mut values = Vec::new();
        if io.flags.contains(IoFlags::OUTPUT) {
            values.extend([
                (IoAttribute::Target, Some(self.node_id(&io.target))),
                (IoAttribute::ArraySize, Some(io.array_size)),
                (IoAttribute::MaxRecords, unless_zero(io.max_records)),
                (IoAttribute::SharesLimitWith, io.shares_limit_with.filter(|_| io.max_records == 0)),
                (IoAttribute::Sparse, unless_zero(io.is_sparse.into())),
            ]);
        } else if io.flags.contains(IoFlags::INPUT) {
            values.push((IoAttribute::MaxRecords, unless_zero(io.max_records)));
        }
        if let Record { size: size @ 1.., alignment, grid } = io.record {
            let grid = grid.map(|grid| grid.offset & 0xffff | (grid.count & 3 | grid.component.code() << 2) << 16);
            values.extend([
                (IoAttribute::RecordSize, Some(size)),
                (IoAttribute::GridField, grid),
                (IoAttribute::RecordAlignment, unless_zero(alignment)),
            ]);
        }
        let add =
            |(kind, value): (IoAttribute, Option<u32>)| Some(self.nodes.io_attributes.add(&[kind as u32, value?]));
        let attributes: Vec<u32> = values.into_iter().filter_map(add).collect();
        self.nodes.ios.add(&[io.flags.bits(), self.lists.list(&attributes)])
    }
}

fn unless_zero(value: u32) -> Option<u32> {
    (value != 0).then_some(value)
}
