//! Control-flow graphs.

use ir::cfg::{Cfg, Dominators};
use ir::text::{Line, Printer};
use ir::{Block, Func, View};
use rustc_hash::FxHashMap;

use super::work_graph;
use crate::json::{FlowBlock, FlowEdge, FlowGraph};
use crate::trace::Trace;
use crate::trace::snapshots::Snapshot;

impl Trace {
    /// The control-flow graph of each function of a stage, after the graph of its nodes if it has any.
    pub fn flow(&mut self, index: usize) -> Option<Vec<FlowGraph>> {
        let snapshot = self.snapshot(index)?;
        let mut printer = Printer::new(&snapshot.shader.module);
        let functions = snapshot.shader.module.defined_functions();
        let graphs = functions.into_iter().map(|func| graph(&snapshot, &mut printer, func));
        Some(work_graph::describe(&snapshot).into_iter().chain(graphs).collect())
    }
}

fn graph(snapshot: &Snapshot, printer: &mut Printer<'_>, func: Func) -> FlowGraph {
    let module = &snapshot.shader.module;
    let cfg = Cfg::new(module, func);
    let dominators = Dominators::new(&cfg);
    let numbers: FxHashMap<Block, u32> = module.blocks(func).zip(0..).collect();
    let describe = |block: Block| {
        let labels: Vec<String> = match module.terminator(block).map(|terminator| module.view(terminator)) {
            Some(View::Branch { .. }) => vec!["true".into(), "false".into()],
            Some(View::Switch { cases, .. }) => {
                ["default".into()].into_iter().chain(cases.iter().step_by(2).map(|&case| printer.value(case))).collect()
            }
            _ => vec![String::new()],
        };
        let is_back = |to| cfg.node(block).is_some() && dominators.block_dominates(to, block);
        let first_line = || snapshot.line_of(Line::Inst(module.first_inst(block)?));
        FlowBlock {
            label: printer.value(block),
            line: snapshot.line_of(Line::Label(block)).or_else(first_line).unwrap_or(1),
            note: format!("{} instr.", module.insts(block).count()),
            edges: module
                .successors(block)
                .zip(labels)
                .map(|(to, label)| FlowEdge { to: numbers[&to], label, back: is_back(to) })
                .collect(),
        }
    };
    let blocks = module.blocks(func).map(describe).collect();
    FlowGraph { function: printer.value(func), is_work_graph: false, blocks }
}
