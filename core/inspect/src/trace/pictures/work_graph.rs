//! The nodes of a library, and the outputs that connect them.

use dxil::node::{IoFlags, NodeId, NodeIo};
use ir::text::Line;
use rustc_hash::FxHashMap;

use crate::json::{FlowBlock, FlowEdge, FlowGraph};
use crate::trace::snapshots::Snapshot;

/// `None` if there are no nodes. A target that another library must define gets a block too.
pub(super) fn describe(snapshot: &Snapshot) -> Option<FlowGraph> {
    let entries = snapshot.shader.entries.iter();
    let nodes: Vec<_> = entries.filter_map(|entry| Some((entry.function, entry.node.as_deref()?))).collect();
    let mut blocks = Vec::new();
    let mut by_name: FxHashMap<&str, Vec<(u32, u32)>> = FxHashMap::default();
    for &(function, node) in &nodes {
        by_name.entry(&node.id.name).or_default().push((node.id.index, blocks.len() as u32));
        let role = if node.is_program_entry { ", entry" } else { "" };
        let line = snapshot.line_of(Line::Global(function)).unwrap_or(1);
        blocks.push(block(&node.id, [node.launch.name(), role].concat(), line));
    }
    for (from, (_, node)) in nodes.iter().enumerate() {
        for output in &node.outputs {
            let named = by_name.entry(&output.target.name).or_default();
            if !named.iter().any(|&(index, _)| reaches(output, index)) {
                named.push((output.target.index, blocks.len() as u32));
                blocks.push(block(&output.target, "not defined here".into(), blocks[from].line));
            }
            let shared = output.shares_limit_with.and_then(|other| node.outputs.get(other as usize));
            let label = format!("≤ {}", shared.unwrap_or(output).max_records);
            let targets = named.iter().filter(|&&(index, _)| reaches(output, index));
            let edges = targets.map(|&(_, to)| FlowEdge { to, label: label.clone(), back: to as usize == from });
            blocks[from].edges.extend(edges);
        }
    }
    (!blocks.is_empty()).then(|| FlowGraph { function: "Work graph".into(), is_work_graph: true, blocks })
}

fn block(id: &NodeId, note: String, line: u32) -> FlowBlock {
    let label = if id.index == 0 { id.name.clone() } else { format!("{}[{}]", id.name, id.index) };
    FlowBlock { label, line, note, edges: Vec::new() }
}

/// Whether an output leads to the node that has its target's name and this index.
fn reaches(output: &NodeIo, index: u32) -> bool {
    let count = if output.flags.contains(IoFlags::ARRAY) { output.array_size.max(1) } else { 1 };
    index.checked_sub(output.target.index).is_some_and(|offset| offset < count)
}
