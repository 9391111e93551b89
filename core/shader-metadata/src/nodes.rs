//! The properties of a work graph's node, to and from the tags of its entry.

use dxil::node::{GridField, IoFlags, Launch, Node, NodeId, NodeIo, Record};
use dxil::resource::ComponentType;

use crate::Datum;
use crate::layout::{entry_tag, node_io_tag, record_tag};

/// Stands for no row of the table of local root arguments, or for no other output.
const NONE: u32 = u32::MAX;

fn unless_zero(value: u32) -> Datum<'static> {
    (value != 0).then_some(value).into()
}

pub(crate) fn encode(node: &Node) -> [(u32, Datum<'_>); 10] {
    let triple = |sizes: Option<[u32; 3]>| sizes.map(|sizes| Datum::ints(&sizes)).into();
    [
        (entry_tag::LAUNCH, node.launch.code().into()),
        (entry_tag::PROGRAM_ENTRY, unless_zero(node.is_program_entry.into())),
        (entry_tag::NODE_ID, encode_id(&node.id)),
        (entry_tag::ROOT_ARGUMENTS, node.root_arguments.unwrap_or(NONE).into()),
        (entry_tag::SHARES_INPUT_OF, node.shares_input_of.as_ref().map(encode_id).into()),
        (entry_tag::GRID, triple(node.grid)),
        (entry_tag::MAX_GRID, triple(node.max_grid)),
        (entry_tag::MAX_RECURSION, unless_zero(node.max_recursion)),
        (entry_tag::NODE_INPUTS, Datum::list(node.inputs.iter().map(encode_io))),
        (entry_tag::NODE_OUTPUTS, Datum::list(node.outputs.iter().map(encode_io))),
    ]
}

fn encode_id(id: &NodeId) -> Datum<'_> {
    Datum::node([id.name.as_str().into(), id.index.into()])
}

fn encode_io(io: &NodeIo) -> Datum<'_> {
    let Record { size, alignment, grid } = io.record;
    let record = Datum::tags([
        (record_tag::SIZE, unless_zero(size)),
        (record_tag::GRID, grid.map(|grid| Datum::ints(&[grid.offset, grid.component.code(), grid.count])).into()),
        (record_tag::ALIGNMENT, unless_zero(alignment)),
    ]);
    let is_output = io.flags.contains(IoFlags::OUTPUT);
    Datum::tags([
        (node_io_tag::FLAGS, io.flags.bits().into()),
        (node_io_tag::RECORD, record),
        (node_io_tag::MAX_RECORDS, if is_output { io.max_records.into() } else { unless_zero(io.max_records) }),
        (node_io_tag::ARRAY_SIZE, unless_zero(io.array_size)),
        (node_io_tag::SHARES_LIMIT_WITH, io.shares_limit_with.into()),
        (node_io_tag::SPARSE, unless_zero(io.is_sparse.into())),
        (node_io_tag::TARGET, is_output.then(|| encode_id(&io.target)).into()),
    ])
}

/// `None` if the entry has no launch type.
pub(crate) fn decode(tags: &Datum) -> Option<Node> {
    let triple = |tag| tags.tag(tag).map(|node| [0, 1, 2].map(|at| node[at].as_u32())).filter(|&sizes| sizes != [0; 3]);
    let list = |tag| tags.tag(tag).map_or(&[][..], Datum::operands).iter().map(decode_io).collect();
    Some(Node {
        id: tags.tag(entry_tag::NODE_ID).map(decode_id).unwrap_or_default(),
        launch: Launch::from_code(tags.tag_u32(entry_tag::LAUNCH))?,
        is_program_entry: tags.tag_u32(entry_tag::PROGRAM_ENTRY) != 0,
        root_arguments: index(tags, entry_tag::ROOT_ARGUMENTS),
        shares_input_of: tags.tag(entry_tag::SHARES_INPUT_OF).map(decode_id).filter(|id| !id.name.is_empty()),
        grid: triple(entry_tag::GRID),
        max_grid: triple(entry_tag::MAX_GRID),
        max_recursion: tags.tag_u32(entry_tag::MAX_RECURSION),
        inputs: list(entry_tag::NODE_INPUTS),
        outputs: list(entry_tag::NODE_OUTPUTS),
    })
}

/// The value of a tag, unless it is absent or negative.
fn index(tags: &Datum, tag: u32) -> Option<u32> {
    tags.tag(tag).map(Datum::as_u32).filter(|index| index.cast_signed() >= 0)
}

fn decode_id(node: &Datum) -> NodeId {
    NodeId { name: node[0].as_text().into(), index: node[1].as_u32() }
}

fn decode_io(tags: &Datum) -> NodeIo {
    let record = tags.tag(node_io_tag::RECORD).unwrap_or(&Datum::Null);
    let grid = record.tag(record_tag::GRID).and_then(|grid| {
        let component = ComponentType::from_code(grid[1].as_u32()).filter(|&it| it != ComponentType::Invalid)?;
        Some(GridField { offset: grid[0].as_u32(), component, count: grid[2].as_u32() })
    });
    NodeIo {
        flags: IoFlags::from_bits_retain(tags.tag_u32(node_io_tag::FLAGS)),
        record: Record {
            size: record.tag_u32(record_tag::SIZE),
            alignment: record.tag_u32(record_tag::ALIGNMENT),
            grid,
        },
        max_records: tags.tag_u32(node_io_tag::MAX_RECORDS),
        target: tags.tag(node_io_tag::TARGET).map(decode_id).unwrap_or_default(),
        shares_limit_with: index(tags, node_io_tag::SHARES_LIMIT_WITH),
        array_size: tags.tag_u32(node_io_tag::ARRAY_SIZE),
        is_sparse: tags.tag_u32(node_io_tag::SPARSE) != 0,
    }
}
