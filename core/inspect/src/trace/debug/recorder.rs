//! Follows one thread, and writes down its steps.

use diagnostics::{Diagnostic, Span, limits};
use driver::Report;
use interpreter::{Event, Observer, Probe};
use ir::debug::{Anchor, Location, ScopeData};
use ir::{Block, Func, Inst, Module, Value, Variable, View};
use rustc_hash::FxHashMap;

use super::culprits::{Search, Suspect};
use super::symbols::{Instance, Mark, Symbols};
use super::values::{Held, Variables, describe, in_source_type, in_words};
use crate::json::{Culprit, DebugStep, InstructionValue, LaneState, Recording, SourceValue, WaveLane};

/// The most characters of a statement that a step quotes.
const QUOTED: usize = 100;

/// A function of the source that is under way, inlined or not.
struct Frame {
    /// How many calls of the IR it is in, and the inlined call that it stands for.
    key: (usize, Option<Location>),
    func: Func,
    /// The statement that is running, and its step if that is recorded.
    statement: Option<Location>,
    step: Option<u32>,
}

pub struct Recorder<'a> {
    module: &'a Module,
    symbols: &'a Symbols,
    /// Has the symbols' sources.
    report: &'a Report,
    /// The line of an instruction, if instructions are recorded.
    line_of: Option<&'a dyn Fn(Inst) -> u32>,
    /// The step at which the whole wave is wanted, and what it then is.
    pub wave: Option<(u32, Vec<WaveLane>)>,
    recording: Recording,
    frames: Vec<Frame>,
    depth: usize,
    /// The block that the thread last left.
    previous: Option<Block>,
    /// By lane in the wave.
    variables: Vec<Variables>,
    /// The index in `values` of what a variable was last seen to hold.
    latest: FxHashMap<Variable, u32>,
    visits: FxHashMap<Span, u32>,
    /// How many more scalars may be read, and kept.
    readable: usize,
    storable: usize,
    searches: [Search; 2],
}

impl Observer for Recorder<'_> {
    fn observe(&mut self, event: Event, wave: &mut Probe<'_, '_>) -> Result<(), Diagnostic> {
        let module = self.module;
        let is_active = wave.is_active(wave.lane);
        self.variables.resize_with(wave.lanes().len(), Variables::default);
        match event {
            Event::Block(block) => {
                for phi in module.phis(block).filter(|_| is_active) {
                    let taken = self.previous.and_then(|from| module.incoming_from(phi, from));
                    self.note(phi, taken.as_slice(), wave);
                }
                let func = module.function_of_block(block);
                self.pass(Anchor::Start(block), func, wave);
                module.phis(block).for_each(|phi| self.pass(Anchor::After(phi), func, wave));
            }
            Event::Call(call) if is_active => {
                self.search(call, module.call_args(call), wave);
                self.depth += 1;
            }
            Event::Call(_) => {}
            Event::Executed(inst) => {
                if is_active {
                    self.executed(inst, wave);
                }
                self.pass(Anchor::After(inst), module.function_of(inst), wave);
            }
        }
        Ok(())
    }
}

impl<'a> Recorder<'a> {
    pub fn new(
        module: &'a Module,
        symbols: &'a Symbols,
        report: &'a Report,
        line_of: Option<&'a dyn Fn(Inst) -> u32>,
    ) -> Recorder<'a> {
        Recorder {
            module,
            symbols,
            report,
            line_of,
            wave: None,
            recording: Recording::default(),
            frames: Vec::new(),
            depth: 0,
            previous: None,
            variables: Vec::new(),
            latest: FxHashMap::default(),
            visits: FxHashMap::default(),
            readable: 16 * limits::DEBUG_VALUES,
            storable: limits::DEBUG_VALUES,
            searches: [Search::new(f64::is_nan), Search::new(f64::is_infinite)],
        }
    }

    pub fn finish(self) -> Recording {
        let [first_nan, first_infinity] = self.searches.map(|search| {
            let Suspect { span, step, operation, .. } = search.culprit?;
            let (file, line, column) = super::position(self.report, span);
            Some(Culprit { file, line, column, step, operation })
        });
        Recording { first_nan, first_infinity, ..self.recording }
    }

    fn executed(&mut self, inst: Inst, wave: &mut Probe<'_, '_>) {
        let module = self.module;
        self.previous = Some(module.block_of(inst));
        let operands = match module.view(inst) {
            View::Call { callee, .. } if module.name(callee).starts_with("llvm.dbg.") => &[],
            // Its operands were looked at on the way in.
            View::Call { callee, .. } if !module.is_declaration(callee) => {
                self.depth -= 1;
                &[]
            }
            View::Call { args, .. } => args,
            _ => module.operands(inst),
        };
        self.note(inst, operands, wave);
        if self.recording.printed.len() < limits::RUN_PRINTED {
            self.recording.printed.extend(wave.printed_by(inst, wave.lane));
        }
        if let View::Ret(result) = module.view(inst) {
            let outer = self.frames.partition_point(|frame| frame.key.0 < self.depth);
            self.leave_frames(outer + 1, wave);
            let returning = self.frames.get(outer).and_then(|frame| frame.step.zip(frame.statement));
            self.leave_frames(outer, wave);
            result.zip(returning).into_iter().for_each(|(result, (step, at))| self.note_result(result, step, at, wave));
        }
    }

    fn note(&mut self, inst: Inst, operands: &[Value], wave: &Probe<'_, '_>) {
        self.search(inst, operands, wave);
        let Some(line_of) = self.line_of else { return };
        if self.recording.instructions.len() == limits::DEBUG_INSTRUCTIONS {
            self.recording.truncated = true;
            return;
        }
        let value = in_words(self.module, inst.into(), wave);
        self.recording.instructions.push(InstructionValue {
            instruction: inst.index() as u32,
            line: line_of(inst),
            value,
        });
    }

    fn search(&mut self, inst: Inst, operands: &[Value], wave: &Probe<'_, '_>) {
        let step = self.frames.last().and_then(|frame| frame.step);
        self.searches
            .iter_mut()
            .for_each(|search| search.observe(self.module, self.symbols, inst, operands, step, wave));
    }

    fn note_result(&mut self, result: Value, step: u32, statement: Location, wave: &Probe<'_, '_>) {
        let info = &self.symbols.info;
        let function = self.symbols.enclosing(statement.scope).last().map(|scope| &info[scope]);
        if let Some(ScopeData::Function { signature, .. }) = function
            && let Some(&Some(ty)) = signature.first()
        {
            let Recording { steps, values, .. } = &mut self.recording;
            steps[step as usize].assigned.push(values.len() as u32);
            values.push(describe(info, "return", ty, in_source_type(info, ty, self.module, result, wave)));
        }
    }

    /// The active lanes pass the marks at an anchor.
    fn pass(&mut self, anchor: Anchor, func: Func, wave: &mut Probe<'_, '_>) {
        let is_active = wave.is_active(wave.lane);
        for &mark in self.symbols.marks.get(&anchor).into_iter().flatten() {
            match mark {
                Mark::Value { instance, offset, element } => {
                    let lanes = if self.wave.is_some() { wave.lanes() } else { wave.lane..wave.lane + 1 };
                    for lane in lanes.filter(|&lane| wave.is_active(lane)) {
                        let held = Held::of(self.module, element, wave, lane);
                        self.variables[lane - wave.lanes().start].assign(instance, offset, held);
                    }
                    for element in element.iter().filter(|_| is_active) {
                        self.searches.iter_mut().for_each(|search| search.escape(element.value));
                    }
                }
                Mark::Statement(location) if is_active => self.arrive(location, func, true, wave),
                Mark::Within(location) if is_active => self.arrive(location, func, false, wave),
                _ => {}
            }
        }
    }

    /// Brings the frames in line with a location's inlined calls, and starts each statement that is not under way.
    fn arrive(&mut self, location: Location, func: Func, starts: bool, wave: &mut Probe<'_, '_>) {
        let symbols = self.symbols;
        let caller = |inner: &Location| symbols.original(inner.scope).1.filter(|call| call.scope.is_some());
        let levels: Vec<Location> = std::iter::successors(Some(location), caller).collect();
        let outer = self.frames.partition_point(|frame| frame.key.0 < self.depth);
        for (&level, index) in levels.iter().rev().zip(outer..) {
            let key = (self.depth, symbols.original(level.scope).1);
            if self.frames.get(index).is_none_or(|frame| frame.key != key) {
                self.leave_frames(index, wave);
                self.frames.push(Frame { key, func, statement: None, step: None });
            }
            let is_innermost = index + 1 == outer + levels.len();
            let has_moved =
                !level.span.is_none() && self.frames[index].statement.is_none_or(|it| it.span != level.span);
            if is_innermost && !level.span.is_none() || has_moved && !starts {
                self.leave_frames(index + 1, wave);
            }
            if if starts { is_innermost } else { has_moved } {
                self.begin_statement(level, wave);
            }
        }
    }

    fn leave_frames(&mut self, kept: usize, wave: &mut Probe<'_, '_>) {
        while self.frames.len() > kept {
            self.end_statement(wave);
            self.frames.pop();
        }
    }

    /// Notes what the innermost frame's statement has changed.
    fn end_statement(&mut self, wave: &mut Probe<'_, '_>) {
        let Some(&Frame { func, statement: Some(statement), step: Some(step), .. }) = self.frames.last() else {
            return;
        };
        let end = Span::new(statement.span.end, statement.span.end);
        let after = self.read_all(&self.symbols.visible(func, statement, end), wave);
        let Recording { steps, values, .. } = &mut self.recording;
        let step = &mut steps[step as usize];
        let is_news = |&index: &u32| {
            let new = &values[index as usize];
            let was_so = |&old: &u32| {
                old == index || values[old as usize].name == new.name && values[old as usize].text == new.text
            };
            is_known(&new.value) && !step.variables.iter().any(was_so)
        };
        step.assigned = after.into_iter().filter(is_news).collect();
    }

    fn begin_statement(&mut self, location: Location, wave: &mut Probe<'_, '_>) {
        self.end_statement(wave);
        let number = self.recording.steps.len();
        let is_recorded = number < limits::DEBUG_STEPS && self.readable > 0 && self.storable > 0;
        let caller = self.frames.iter().rev().skip(1).find_map(|frame| frame.step);
        let depth = self.frames.len() as u32 - 1;
        let Some(frame) = self.frames.last_mut() else { return };
        frame.statement = Some(location);
        frame.step = is_recorded.then_some(number as u32);
        let func = frame.func;
        if !is_recorded {
            self.recording.truncated = true;
            return;
        }
        let symbols = self.symbols;
        let visible = symbols.visible(func, location, location.span);
        let variables = self.read_all(&visible, wave);
        if self.wave.as_ref().is_some_and(|wanted| wanted.0 as usize == number) {
            self.wave =
                Some((number as u32, wave.lanes().map(|lane| self.describe_lane(&visible, lane, wave)).collect()));
        }
        let function =
            match symbols.enclosing(symbols.original(location.scope).0).last().map(|scope| &symbols.info[scope]) {
                Some(ScopeData::Function { name, .. }) => name,
                _ => self.module.name(func),
            };
        let (file, line, column) = super::position(self.report, location.span);
        let sources = &symbols.sources;
        let whole_line = sources.line(location.span).filter(|_| sources.is_in_macro(location.span));
        let text = whole_line.map_or(sources.text(location.span), |(file, line)| sources.file(file).line(line).trim());
        let text = text.chars().take_while(|c| !"\r\n".contains(*c)).take(QUOTED).collect();
        let visits = self.visits.entry(location.span).or_insert(0);
        self.recording.steps.push(DebugStep {
            file,
            line,
            column,
            text,
            function: function.into(),
            depth,
            caller,
            visit: std::mem::replace(visits, *visits + 1),
            variables,
            assigned: Vec::new(),
            first_instruction: self.recording.instructions.len() as u32,
            printed: self.recording.printed.len() as u32,
        });
    }

    /// The index in `values` of what each variable holds now.
    fn read_all(&mut self, instances: &[Instance], wave: &mut Probe<'_, '_>) -> Vec<u32> {
        let info = &self.symbols.info;
        let lane = wave.lane;
        let read = |&instance: &Instance| {
            let before = self.readable;
            let value =
                self.variables[lane - wave.lanes().start].read(self.symbols, instance, wave, lane, &mut self.readable);
            let values = &mut self.recording.values;
            match self.latest.get(&instance.0) {
                Some(&index) if is_same(&values[index as usize].value, &value) => index,
                _ => {
                    self.storable = self.storable.saturating_sub(before - self.readable);
                    self.latest.insert(instance.0, values.len() as u32);
                    values.push(describe(info, &info[instance.0].name, info[instance.0].ty, value));
                    values.len() as u32 - 1
                }
            }
        };
        instances.iter().map(read).collect()
    }

    fn describe_lane(&self, instances: &[Instance], lane: usize, wave: &mut Probe<'_, '_>) -> WaveLane {
        let info = &self.symbols.info;
        let state = match (wave.is_active(lane), wave.is_helper(lane)) {
            (false, _) => LaneState::Inactive,
            (true, true) => LaneState::Helper,
            (true, false) => LaneState::Active,
        };
        let read = |&instance: &Instance| {
            let value = self.variables[lane - wave.lanes().start].read(self.symbols, instance, wave, lane, &mut 0);
            describe(info, &info[instance.0].name, info[instance.0].ty, value)
        };
        let variables = instances.iter().map(read).collect();
        WaveLane { thread: wave.thread(lane), state, variables }
    }
}

/// Whether any of it has a value.
fn is_known(value: &SourceValue) -> bool {
    match value {
        SourceValue::Unset | SourceValue::Removed => false,
        SourceValue::Vector(items) | SourceValue::Array(items, _) => items.iter().any(is_known),
        SourceValue::Struct(members) => members.iter().any(|member| is_known(&member.1)),
        _ => true,
    }
}

/// Unlike `==`, it takes a NaN for the same as another, and tells the zeros apart.
fn is_same(a: &SourceValue, b: &SourceValue) -> bool {
    use SourceValue::{Array, Float, Struct, Vector};
    match (a, b) {
        (Float(a), Float(b)) => a.to_bits() == b.to_bits(),
        (Vector(a), Vector(b)) | (Array(a, _), Array(b, _)) => a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Struct(a), Struct(b)) => a.iter().zip(b).all(|(a, b)| is_same(&a.1, &b.1)),
        _ => a == b,
    }
}
