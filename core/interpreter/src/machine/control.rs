//! Control flow: waves, the lanes that are active in them, calls and barriers.

use diagnostics::{Diagnostic, Span, limits};
use ir::{Block, Func, Inst};
use smallvec::SmallVec;

use super::calls::After;
use super::registers::Active;
use super::{Event, Lane, Machine};
use crate::Fallible;
use crate::code::{Action, Edge, Step, Switch};
use crate::kernel::Kernel;

/// One call of a function by some lanes of a wave.
struct Frame {
    func: Func,
    active: u128,
    /// The step that the active lanes do next. None between blocks.
    next: Option<usize>,
    /// The other lanes that have not returned, with the lowest rank last.
    waiting: SmallVec<[Waiting; 4]>,
}

struct Waiting {
    rank: u32,
    block: Block,
    lanes: u128,
}

struct Wave {
    first: Lane,
    frames: Vec<Frame>,
    /// The barrier at which it waits for the rest of its group.
    barrier: Option<Inst>,
}

impl Frame {
    fn wait(&mut self, rank: u32, block: Block, lanes: u128) {
        match self.waiting.binary_search_by(|waiting| rank.cmp(&waiting.rank)) {
            Ok(index) => self.waiting[index].lanes |= lanes,
            Err(index) if index == self.waiting.len() => self.waiting.push(Waiting { rank, block, lanes }),
            Err(index) => self.waiting.insert(index, Waiting { rank, block, lanes }),
        }
    }
}

impl Machine<'_> {
    /// Runs a function in the first `lanes` lanes. Each wave runs up to its next barrier in turn.
    pub(super) fn run_waves(&mut self, function: Func, lanes: usize) -> Fallible {
        let size = self.grid.wave_size as usize;
        let wave = |first: Lane| {
            let mask = u128::MAX >> (128 - size.min(lanes - first));
            Wave { first, frames: vec![self.frame(function, mask)], barrier: None }
        };
        let mut waves: Vec<Wave> = (0..lanes).step_by(size).map(wave).collect();
        while !waves.is_empty() {
            waves.iter_mut().filter(|wave| wave.barrier.is_none()).try_for_each(|wave| self.run_wave(wave))?;
            waves.retain(|wave| !wave.frames.is_empty());
            if waves.iter().all(|wave| wave.barrier.is_some()) {
                let leave = |wave: &mut Wave| {
                    Some((wave.barrier.take()?, Active { first: wave.first, mask: wave.frames.last()?.active }))
                };
                let arrivals: Vec<(Inst, Active)> = waves.iter_mut().filter_map(leave).collect();
                self.pass_barrier(&arrivals, lanes);
            }
        }
        Ok(())
    }

    fn frame(&self, func: Func, lanes: u128) -> Frame {
        let waiting = self.module.entry_block(func).map(|block| Waiting { rank: 0, block, lanes });
        Frame { func, active: 0, next: None, waiting: waiting.into_iter().collect() }
    }

    fn run_wave(&mut self, wave: &mut Wave) -> Fallible {
        let code = self.code;
        let size = self.grid.wave_size as usize;
        let is_observed = self.observer.as_ref().is_some_and(|(lane, _)| lane - lane % size == wave.first);
        let mut lanes: SmallVec<[Lane; 32]> = SmallVec::new();
        let mut listed = 0;
        while let Some(frame) = wave.frames.last_mut() {
            let Some(next) = frame.next else {
                let Some(Waiting { block, lanes, .. }) = frame.waiting.pop() else {
                    wave.frames.pop();
                    continue;
                };
                frame.active = lanes;
                frame.next = Some(code.start(block));
                if is_observed {
                    self.active = Active { first: wave.first, mask: lanes };
                    self.tell(Event::Block(block))?;
                }
                continue;
            };
            let step = &code.steps[next];
            frame.next = Some(next + 1);
            self.active = Active { first: wave.first, mask: frame.active };
            self.inst = step.inst;
            self.environment.steps += step.cost[0] + step.cost[1] * u64::from(frame.active.count_ones());
            self.run_kernels(step.kernels.clone());
            let mut after = After::Continue;
            match &step.action {
                Action::None => {}
                Action::Return => frame.next = None,
                Action::Jump(edge) => self.take(edge, frame.active, frame)?,
                Action::Branch(condition, edges) => {
                    self.check_set(*condition);
                    let taken = self.registers.holds(*condition, self.active);
                    self.take(&edges[0], taken, frame)?;
                    self.take(&edges[1], frame.active & !taken, frame)?;
                }
                Action::Switch(switch) => self.switch(switch, frame)?,
                &Action::Enter(callee) => {
                    self.enter(callee, &mut wave.frames)?;
                    if is_observed {
                        self.tell(Event::Call(step.inst))?;
                    }
                    continue;
                }
                _ => {
                    if std::mem::replace(&mut listed, frame.active) != frame.active {
                        lanes.clear();
                        self.active.lanes().for_each(|lane| lanes.push(lane));
                    }
                    after = self.run_by_lane(step, &lanes)?;
                }
            }
            if is_observed {
                self.tell(Event::Executed(step.inst))?;
            }
            if after != After::Continue {
                wave.barrier = (after == After::Barrier).then_some(step.inst);
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn run_kernels(&mut self, range: std::ops::Range<usize>) {
        if range.is_empty() {
            return;
        }
        if self.registers.has_unset() {
            self.follow_unset(range.clone());
        }
        let kernels: &[Kernel] = &self.code.kernels[range];
        self.registers.run(kernels, self.active, self.threads.len());
        if self.stage.marks.is_some() {
            let results = kernels.iter().filter(|kernel| kernel.operation.is_float_arithmetic());
            results.for_each(|kernel| self.mark_non_finite_row(kernel.result));
        }
    }

    fn run_by_lane(&mut self, step: &Step, lanes: &[Lane]) -> Fallible<After> {
        let mut after = After::Continue;
        if self.registers.has_unset() {
            self.check_operands_set();
        }
        match &step.action {
            Action::Call(call) => after = self.call(call, lanes)?,
            Action::Address(address) => self.compute_address(address, lanes),
            Action::Memory => self.access_memory(lanes),
            _ => self.compute(lanes),
        }
        self.environment.check(self.module, step.inst)?;
        // Far past the budget, there is no waiting for the next loop or call.
        if self.environment.steps > self.budget().saturating_add(limits::RUN_STEPS / 2) {
            self.check_budget(step.inst, "code")?;
        }
        Ok(after)
    }

    fn enter(&mut self, callee: Func, frames: &mut Vec<Frame>) -> Fallible {
        self.check_budget(self.inst, "call")?;
        self.environment.steps += frames.len() as u64 / 8;
        if frames.iter().any(|outer| outer.func == callee) {
            let message = "a shader cannot call a function that is already running";
            return Err(self.module.error_at(self.inst, "run-recursion", message).into());
        }
        frames.push(self.frame(callee, self.active.mask));
        Ok(())
    }

    fn switch(&mut self, switch: &Switch, frame: &mut Frame) -> Fallible {
        self.check_operands_set();
        let mut taken: SmallVec<[(usize, u128); 4]> = SmallVec::new();
        for lane in self.active.lanes() {
            let edge = switch.cases.get(&self.get(switch.value, 0, lane)).copied().unwrap_or(0);
            let bit = 1 << (lane - self.active.first);
            match taken.iter_mut().find(|taken| taken.0 == edge) {
                Some(taken) => taken.1 |= bit,
                None => taken.push((edge, bit)),
            }
        }
        taken.into_iter().try_for_each(|(edge, lanes)| self.take(&switch.edges[edge], lanes, frame))
    }

    /// Sends some of the active lanes along an edge.
    #[inline]
    fn take(&mut self, edge: &Edge, lanes: u128, frame: &mut Frame) -> Fallible {
        frame.next = None;
        if lanes == 0 {
            return Ok(());
        }
        if edge.is_backward {
            self.check_budget(self.inst, "loop")?;
        }
        self.active.mask = lanes;
        self.run_kernels(edge.moves.clone());
        self.active.mask = frame.active;
        self.environment.steps += edge.moves.len() as u64 * u64::from(lanes.count_ones());
        frame.wait(edge.rank, edge.to, lanes);
        Ok(())
    }

    fn budget(&self) -> u64 {
        self.environment.inputs.steps.unwrap_or(limits::RUN_STEPS)
    }

    /// A loop or a call is what makes a run long, so they are where it is stopped, and what the message points at.
    #[inline]
    pub(super) fn check_budget(&self, inst: Inst, culprit: &str) -> Fallible {
        if self.environment.steps <= self.budget() { Ok(()) } else { Err(self.out_of_steps(inst, culprit)) }
    }

    #[cold]
    fn out_of_steps(&self, inst: Inst, culprit: &str) -> Box<Diagnostic> {
        let budget = self.budget();
        let message = format!(
            "the shader was stopped in this {culprit}, which may never end: it is past the limit of {budget} steps"
        );
        self.module.blame(inst, Diagnostic::limit(Span::NONE, message)).into()
    }
}
