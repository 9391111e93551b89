//! The state of code generation.

use std::collections::VecDeque;

use diagnostics::{Diagnostic, Diagnostics, Span, limits};
use hlsl_interface::Interface;
use hlsl_interface::packing::{Layouts, Packing};
use hlsl_sema::hir::{FunctionId, Program};
use hlsl_sema::types::{TypeId, Types};
use ir::{Block, Dialect, Func, Module, Type};
use root_signature::RootSignature;
use rustc_hash::FxHashMap;
use shader::{ConstantBuffer, Settings, Shader, StageArray};

use crate::Options;
use crate::assigned::assigned_locals;
use crate::binding::Bindings;
use crate::function::Frame;
use crate::globals::Statics;
use crate::loop_exits::LoopExits;

pub struct Generator<'a> {
    pub program: &'a Program,
    pub types: &'a Types,
    pub layouts: &'a Layouts<'a>,
    pub options: &'a Options,
    pub interface: Interface<'a>,
    pub diagnostics: &'a mut Diagnostics,
    pub module: Module,
    /// Where the instructions that are made next are from.
    pub span: Span,
    pub frame: Frame,
    depth: u32,
    /// Counts the work that need not make instructions, since a body may be expanded many times.
    pub steps: usize,
    is_past_limit: bool,

    pub assigned: Vec<bool>,
    pub memory_types: Vec<Option<Type>>,
    pub buffer_types: FxHashMap<(TypeId, Packing), Type>,
    pub functions: Vec<Option<Func>>,
    /// The functions that are declared and still lack their bodies.
    pub pending: VecDeque<FunctionId>,
    /// By function: those that it calls.
    pub callees: Vec<Vec<FunctionId>>,
    /// By function: the size of the largest payload that it gives to `DispatchMesh`.
    pub mesh_payload_sizes: Vec<u32>,
    pub pixel_entries: Vec<Func>,
    pub loop_exits: LoopExits,
    pub statics: Statics,
    pub bindings: Bindings,
    /// By `cbuffer` or `tbuffer`: whether code uses a member that takes room.
    pub used_buffers: Vec<bool>,
    pub constant_buffers: Vec<ConstantBuffer>,
    pub stage_arrays: Vec<StageArray>,
    pub root_signatures: Vec<(Func, RootSignature)>,
}

impl<'a> Generator<'a> {
    pub fn new(
        program: &'a Program,
        layouts: &'a Layouts<'a>,
        options: &'a Options,
        diagnostics: &'a mut Diagnostics,
    ) -> Generator<'a> {
        let mut module = Module::new(Dialect::Llvm22);
        module.triple = options.interface.profile.triple();
        module.set_data_layout(ir::DEFAULT_DATA_LAYOUT);
        if options.discards_value_names {
            module.discard_local_names();
        }
        Generator {
            program,
            types: &program.types,
            layouts,
            options,
            interface: Interface::new(program, layouts, &options.interface),
            diagnostics,
            module,
            span: Span::NONE,
            // Nothing is built before `define` has set up a real frame.
            frame: Frame::new(Func::from_index(0), Block::from_index(0)),
            depth: 0,
            steps: 0,
            is_past_limit: false,
            assigned: assigned_locals(program),
            memory_types: vec![None; program.types.count()],
            buffer_types: FxHashMap::default(),
            functions: vec![None; program.functions.len()],
            pending: VecDeque::new(),
            callees: vec![Vec::new(); program.functions.len()],
            mesh_payload_sizes: vec![0; program.functions.len()],
            pixel_entries: Vec::new(),
            loop_exits: LoopExits::default(),
            statics: Statics::new(program, layouts),
            bindings: Bindings::default(),
            used_buffers: vec![false; program.buffers.len()],
            constant_buffers: Vec::new(),
            stage_arrays: Vec::new(),
            root_signatures: Vec::new(),
        }
    }

    pub fn generate(mut self) -> Shader {
        let entries = self.generate_entries();
        let mut subobjects = Vec::new();
        let mut payloads = Vec::new();
        if self.interface.is_library() {
            subobjects = self.interface.subobjects(self.diagnostics);
            payloads = self.interface.payload_qualifiers(&self.module, &self.memory_types);
        }
        self.define_static_constructor();
        self.define_pending_functions();
        self.finish_constant_buffers();
        self.emulate_helper_lanes();
        self.loop_exits.keep_in_loops(&mut self.module);
        let settings = Settings { options: self.options.flags, ..Settings::new(self.options.interface.profile.into()) };
        Shader {
            declarations: self.interface.declarations(),
            reserved_registers: self.interface.reserved_registers(),
            entries,
            subobjects,
            payloads,
            auto_binding_space: self.options.interface.auto_binding_space,
            root_signatures: self.root_signatures,
            constant_buffers: self.constant_buffers,
            stage_arrays: self.stage_arrays,
            ..Shader::new(self.module, settings)
        }
    }

    /// Reports something once, though the code that has it may be lowered many times.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.diagnostics.iter().rev().take(64).any(|earlier| *earlier == diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports an error in the code that is being lowered.
    pub fn error(&mut self, code: &'static str, message: String) {
        self.report(Diagnostic::error(code, self.span, message));
    }

    /// Whether there is room for one more level of recursion.
    pub fn descend(&mut self, span: Span) -> bool {
        if self.depth >= limits::LOWERED_NESTING {
            self.stop(span, format!("calls and expressions nest past the limit of {} levels", limits::LOWERED_NESTING));
        }
        self.is_within_budget()
    }

    /// Goes into a statement or an expression, and gives the span to hand to [`Generator::leave`].
    pub fn enter(&mut self, span: Span) -> Span {
        self.depth += 1;
        self.steps += 1;
        std::mem::replace(&mut self.span, span)
    }

    pub fn leave(&mut self, outer: Span) {
        self.depth -= 1;
        self.span = outer;
    }

    pub fn is_within_budget(&mut self) -> bool {
        if self.module.inst_ids() > limits::INSTRUCTIONS {
            self.stop(self.span, format!("the shader is past the limit of {} instructions", limits::INSTRUCTIONS));
        } else if self.steps > limits::STEPS {
            self.stop(self.span, format!("generating code is past the limit of {} steps", limits::STEPS));
        }
        !self.is_past_limit
    }

    fn stop(&mut self, span: Span, message: String) {
        if !std::mem::replace(&mut self.is_past_limit, true) {
            self.diagnostics.push(Diagnostic::limit(span, message));
        }
    }
}
