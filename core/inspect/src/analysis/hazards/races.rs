//! Groupshared memory that one thread writes and another reads, with no barrier between.

use diagnostics::Span;
use ir::Inst;

use super::edits::Excerpt;
use super::{Account, Kind, Search, element_name, thread_name};
use crate::analysis::readable::{is_identifier, variable_name};
use crate::analysis::simulation::{Race, contents_type};
use crate::analysis::uniformity::Level;
use crate::json::Fix;

const KIND: Kind = Kind { code: "groupshared-race", title: "Race on groupshared memory" };
const BARRIER: &str = "GroupMemoryBarrierWithGroupSync";

pub fn report(search: &mut Search<'_>, race: &Race) {
    search.report(&KIND, race.read, &|search| {
        let narrator = search.narrator();
        let name = variable_name(search.module, race.variable);
        let is_array = contents_type(search.module, race.variable).is_some_and(|ty| search.module.is_array(ty));
        let verb = if race.is_read_first { "overwrites" } else { "writes" };
        let (message, writer) = match race.witness {
            Some((reader, writer, offset)) => {
                let [reader, writer] = [reader, writer].map(|thread| thread_name(search, race.read, thread));
                let what = match offset {
                    Some(offset) => element_name(search.module, race.variable, offset),
                    None if is_array => format!("an element of '{name}'"),
                    None => format!("'{name}'"),
                };
                (format!("{reader} reads {what}, which {writer} {verb} with no barrier between"), writer)
            }
            None => (
                format!("this may read an element of '{name}' that another thread {verb} with no barrier between"),
                "another thread".into(),
            ),
        };
        let mut causes = vec![narrator.cause(race.write, format!("{writer} {verb} it here"))];
        causes.extend(race.weak_barrier.map(|(inst, barrier)| {
            let lack = if barrier.syncs_group { "order groupshared memory" } else { "wait for the other threads" };
            narrator.cause(inst, format!("this barrier does not {lack}"))
        }));
        let (first, second) = if race.is_read_first { ("read", "write") } else { ("write", "read") };
        Account {
            message,
            causes,
            advice: format!(
                "Put {BARRIER}() after the {first} and before the {second}, where every thread reaches it."
            ),
            fix: strengthen_barrier(search, race).or_else(|| insert_barrier(search, race)),
        }
    });
}

fn is_uniform(search: &Search<'_>, inst: Inst) -> bool {
    search.uniformity.control(search.module.block_of(inst)).level <= Level::Group
}

fn strengthen_barrier(search: &Search<'_>, race: &Race) -> Option<Fix> {
    let (barrier, _) = race.weak_barrier.filter(|&(barrier, _)| is_uniform(search, barrier))?;
    let excerpt = Excerpt::of(search.report, search.module.span(barrier))?;
    let name =
        excerpt.text().strip_suffix("()").filter(|name| is_identifier(name) && name.contains("MemoryBarrier"))?;
    let stronger = if name.starts_with("Group") { BARRIER } else { "AllMemoryBarrierWithGroupSync" };
    let edit = excerpt.replace(excerpt.range.start..excerpt.range.start + name.len(), stronger)?;
    Some(Fix { title: format!("Use {stronger}"), edits: vec![edit] })
}

/// Puts a barrier before the statement with the later access, or before the divergent branch around that.
fn insert_barrier(search: &Search<'_>, race: &Race) -> Option<Fix> {
    /// How many branches are stepped out of.
    const MOST_NESTING: usize = 8;
    let module = search.module;
    let (first, second) = if race.is_read_first { (race.read, race.write) } else { (race.write, race.read) };
    let flow = search.flow_of(second)?;
    let guards = flow.guards(flow.node_of(second)?).take(MOST_NESTING);
    let mut anchors = [second].into_iter().chain(guards.filter_map(|guard| Some(flow.branch(guard.from)?.0)));
    let anchor = anchors.find(|&anchor| is_uniform(search, anchor))?;
    let is_inside = |inst| {
        Some(
            flow.dominators.inst_dominates(module, anchor, inst)
                && flow.is_before_join(flow.node_of(inst)?, flow.node_of(anchor)?),
        )
    };
    // Where the later access comes first in the code, the earlier one is from the iteration before.
    let [before, at] = [flow.node_of(anchor)?, flow.node_of(second)?];
    let is_carried = flow.dominators.inst_dominates(module, second, first)
        && flow.loops.innermost(before) == flow.loops.innermost(at)
        && (anchor == second || !flow.exits_loop(before));
    (anchor == second || is_inside(second)? && (is_carried || is_inside(first) == Some(false))).then_some(())?;

    let (earlier, later) = spans_in_one_function(search, first, anchor)?;
    let excerpt = Excerpt::of(search.report, later)?;
    let line = excerpt.statement_line()?;
    let text = excerpt.file_text();
    let statement = line..excerpt.range.end + text[excerpt.range.end..].find(';')?;
    let other = Excerpt::of(search.report, earlier)?.range.start;
    (is_carried || !statement.contains(&other)).then_some(())?;
    let indent = &text[line..text.len() - text[line..].trim_start_matches([' ', '\t']).len()];
    let ending = if text[..line].ends_with("\r\n") { "\r\n" } else { "\n" };
    let edit = excerpt.insert(line, format!("{indent}{BARRIER}();{ending}"))?;
    Some(Fix { title: format!("Insert {BARRIER}()"), edits: vec![edit] })
}

/// The spans of two instructions, or of the calls that lead to them, in the innermost function that has both.
fn spans_in_one_function(search: &Search<'_>, first: Inst, second: Inst) -> Option<(Span, Span)> {
    let sites = &search.narrator().sites;
    let [firsts, seconds] = [first, second].map(|inst| {
        let frame = sites.of(inst).frame;
        let calls = sites.calls(frame).map(|call| (call.frame, call.span));
        [(frame, search.module.span(inst))].into_iter().chain(calls).collect::<Vec<_>>()
    });
    let shared = firsts.iter().rev().zip(seconds.iter().rev()).take_while(|(one, other)| one.0 == other.0);
    shared.last().map(|(one, other)| (one.1, other.1))
}
