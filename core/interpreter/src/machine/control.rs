//! Control flow: waves, the lanes that are active in them, calls and barriers.

use std::collections::BTreeMap;

use diagnostics::{Diagnostic, Span, limits};
use ir::{Block, Func, Inst, Value, View};
use smallvec::SmallVec;

use super::calls::After;
use super::{Lane, Machine};
use crate::Fallible;

/// What an instruction costs beside its lanes, so that the budget means much the same time for any number of them.
const STEP_OVERHEAD: u64 = 12;

/// One call of a function by some lanes of a wave.
struct Frame {
    func: Func,
    /// The call that gets the result.
    caller: Option<Inst>,
    active: Vec<Lane>,
    /// What the active lanes do next. None between blocks.
    next: Option<Inst>,
    /// The other lanes that have not returned, by the rank at which they wait.
    waiting: BTreeMap<u32, (Block, Vec<Lane>)>,
}

impl Machine<'_> {
    /// Each wave runs up to its next barrier in turn.
    pub(super) fn run_waves(&mut self) -> Fallible {
        let lanes: Vec<Lane> = (0..self.threads.len()).collect();
        let start = |lanes: &[Lane]| vec![self.frame(self.entry.function, None, lanes)];
        let mut waves: Vec<Vec<Frame>> = lanes.chunks(self.grid.wave_size as usize).map(start).collect();
        while !waves.is_empty() {
            waves.iter_mut().try_for_each(|frames| self.run_wave(frames))?;
            waves.retain(|frames| !frames.is_empty());
        }
        Ok(())
    }

    fn frame(&self, func: Func, caller: Option<Inst>, lanes: &[Lane]) -> Frame {
        let next = self.module.entry_block(func).and_then(|block| self.module.first_inst(block));
        Frame { func, caller, active: lanes.to_vec(), next, waiting: BTreeMap::new() }
    }

    fn run_wave(&mut self, frames: &mut Vec<Frame>) -> Fallible {
        let module = self.module;
        while let Some(frame) = frames.last_mut() {
            let Some(inst) = frame.next else {
                match frame.waiting.pop_first() {
                    Some((_, (block, mut lanes))) => {
                        lanes.sort_unstable();
                        frame.active = lanes;
                        frame.next = module.first_non_phi(block);
                    }
                    None => _ = frames.pop(),
                }
                continue;
            };
            frame.next = module.next_inst(inst);
            let view = module.view(inst);
            self.environment.steps += STEP_OVERHEAD + self.cost_per_lane(inst, view) * frame.active.len() as u64;
            match view {
                View::Ret(value) => {
                    if let Some((value, caller)) = value.zip(frame.caller) {
                        frame
                            .active
                            .iter()
                            .for_each(|&lane| self.copy(self.register(caller), self.register(value), lane));
                    }
                }
                View::Unreachable => {}
                View::Jump(_) | View::Branch { .. } | View::Switch { .. } => self.branch(inst, view, frame)?,
                View::Call { callee, args } if !module.is_declaration(callee) => {
                    let inner = self.enter(inst, callee, args, &frame.active)?;
                    self.environment.steps += frames.len() as u64 / 8;
                    if frames.iter().any(|outer| outer.func == callee) {
                        return Err(module
                            .error_at(inst, "run-recursion", "a shader cannot call a function that is already running")
                            .into());
                    }
                    frames.push(inner);
                }
                View::Call { .. } => {
                    if self.call(inst, &frame.active)? == After::Barrier {
                        return Ok(());
                    }
                }
                _ => self.execute(inst, view, &frame.active),
            }
            self.environment.check(module, inst)?;
            // Far past the budget, there is no waiting for the next loop or call.
            if self.environment.steps > self.budget().saturating_add(limits::RUN_STEPS / 2) {
                self.check_budget(inst, "code")?;
            }
        }
        Ok(())
    }

    /// The scalars that an instruction goes through. Calls to operations add to that.
    fn cost_per_lane(&self, inst: Inst, view: View<'_>) -> u64 {
        let size = |value: Value| u64::from(self.register(value).len);
        match view {
            View::Switch { cases, .. } => 1 + cases.len() as u64 / 4,
            View::Ret(Some(value)) | View::Store { value, .. } => 2 * size(value),
            View::Load { .. } => 2 * size(inst.into()),
            View::Call { callee, args } if !self.module.is_declaration(callee) => args.iter().copied().map(size).sum(),
            _ => size(inst.into()).max(1),
        }
    }

    fn enter(&mut self, call: Inst, callee: Func, args: &[Value], lanes: &[Lane]) -> Fallible<Frame> {
        self.check_budget(call, "call")?;
        for (param, &arg) in self.module.args(callee).zip(args) {
            lanes.iter().for_each(|&lane| self.copy(self.register(param), self.register(arg), lane));
        }
        Ok(self.frame(callee, Some(call), lanes))
    }

    fn branch(&mut self, inst: Inst, view: View<'_>, frame: &mut Frame) -> Fallible {
        let target = |lane: Lane| match view {
            View::Branch { condition, if_true, if_false } => {
                Some(if self.get(self.register(condition), 0, lane) != 0 { if_true } else { if_false })
            }
            View::Switch { value, default, cases } => {
                let value = Some(self.get(self.register(value), 0, lane));
                cases
                    .chunks(2)
                    .find(|case| self.module.int_value(case[0]) == value)
                    .map_or(Some(default), |case| case[1].as_block())
            }
            _ => self.module.operand(inst, 0).as_block(),
        };
        let mut edges: SmallVec<[(Block, Vec<Lane>); 2]> = SmallVec::new();
        for (lane, to) in frame.active.iter().filter_map(|&lane| Some((lane, target(lane)?))) {
            match edges.iter_mut().find(|edge| edge.0 == to) {
                Some(edge) => edge.1.push(lane),
                None => edges.push((to, vec![lane])),
            }
        }
        let from = self.module.block_of(inst);
        let schedule = &self.program.schedule;
        for (to, lanes) in edges {
            if schedule.is_backward(from, to) {
                self.check_budget(inst, "loop")?;
            }
            self.set_phis(from, to, &lanes);
            frame.waiting.entry(schedule.rank(from, to)).or_insert((to, Vec::new())).1.extend(lanes);
        }
        Ok(())
    }

    /// All are read before any is written, since one may be the operand of another.
    fn set_phis(&mut self, from: Block, to: Block, lanes: &[Lane]) {
        let module = self.module;
        let pair = |phi| Some((self.register(phi), self.register(module.incoming_from(phi, from)?)));
        let moves: SmallVec<[_; 8]> = module.phis(to).filter_map(pair).collect();
        let scalars = || moves.iter().flat_map(|&(phi, source)| (0..phi.len).map(move |index| (phi, source, index)));
        for &lane in lanes.iter().filter(|_| !moves.is_empty()) {
            let values: SmallVec<[u64; 16]> =
                scalars().map(|(_, source, index)| self.get(source, index, lane)).collect();
            scalars().zip(values).for_each(|((phi, _, index), bits)| self.set(phi, index, lane, bits));
        }
        let searched = module.phis(to).map(|phi| module.operands(phi).len() / 8).sum::<usize>();
        self.environment.steps += (searched + scalars().count() * lanes.len()) as u64;
    }

    fn budget(&self) -> u64 {
        self.environment.inputs.steps.unwrap_or(limits::RUN_STEPS)
    }

    /// A loop or a call is what makes a run long, so they are where it is stopped, and what the message points at.
    pub(super) fn check_budget(&self, inst: Inst, culprit: &str) -> Fallible {
        let budget = self.budget();
        if self.environment.steps <= budget {
            return Ok(());
        }
        let message = format!(
            "the shader was stopped in this {culprit}, which may never end: it is past the limit of {budget} steps"
        );
        Err(self.module.blame(inst, Diagnostic::limit(Span::NONE, message)).into())
    }
}
