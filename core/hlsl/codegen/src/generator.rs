//! The state of code generation.
//!
//! | Part | Job |
//! |---|---|
//! | [`Emitter`] | Makes blocks and instructions, and whatever needs only values: operators, casts and most intrinsics |
//! | [`IrTypes`] | The IR type of each HLSL type, in a register, a variable or a buffer |
//! | [`Budget`] | The limits on depth and work |
//! | [`Functions`], [`Statics`], [`Bindings`] | What has been made of each function, global and resource |
//! | [`Generator`] | Walks the program's statements and expressions, and reads and writes places |

use diagnostics::{Diagnostic, Diagnostics, Span};
use hlsl_interface::Interface;
use hlsl_interface::packing::Layouts;
use hlsl_sema::hir::Program;
use hlsl_sema::types::{TypeId, Types};
use ir::{Dialect, Func, Module};
use root_signature::RootSignature;
use shader::{ConstantBuffer, FunctionAnnotation, Settings, Shader, StageArray};

use crate::Options;
use crate::assigned::assigned_locals;
use crate::binding::Bindings;
use crate::budget::Budget;
use crate::debug_info::Descriptions;
use crate::emit::Emitter;
use crate::function::{Frame, Functions};
use crate::globals::Statics;
use crate::loop_exits::LoopExits;
use crate::types::IrTypes;

pub struct Generator<'a> {
    pub program: &'a Program,
    pub types: &'a Types,
    pub layouts: &'a Layouts<'a>,
    pub options: &'a Options,
    pub interface: Interface<'a>,
    pub diagnostics: &'a mut Diagnostics,
    pub ir: Emitter,
    pub ir_types: IrTypes<'a>,
    pub budget: Budget,
    pub frame: Frame,

    pub assigned: Vec<bool>,
    pub functions: Functions,
    pub pixel_entries: Vec<Func>,
    pub loop_exits: LoopExits,
    pub descriptions: Descriptions,
    pub statics: Statics,
    pub bindings: Bindings,
    /// By `cbuffer` or `tbuffer`: whether code uses a member that takes room.
    pub used_buffers: Vec<bool>,
    pub constant_buffers: Vec<ConstantBuffer>,
    pub function_annotations: Vec<FunctionAnnotation>,
    /// The types that other libraries or the runtime reach through a pointer.
    pub linked_types: Vec<TypeId>,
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
        if options.debug_info {
            module.enable_debug_info();
        } else if options.keeps_scopes {
            module.enable_scopes();
        }
        if options.discards_value_names {
            module.discard_local_names();
        }
        let interface = Interface::new(program, layouts, &options.interface);
        Generator {
            program,
            types: &program.types,
            layouts,
            options,
            ir_types: IrTypes::new(layouts, interface.shares_variables()),
            interface,
            diagnostics,
            ir: Emitter::new(module, options.ieee_strict),
            budget: Budget::default(),
            frame: Frame::default(),
            assigned: assigned_locals(program),
            functions: Functions::new(program.functions.len()),
            pixel_entries: Vec::new(),
            loop_exits: LoopExits::default(),
            descriptions: Descriptions::default(),
            statics: Statics::new(program, layouts),
            bindings: Bindings::default(),
            used_buffers: vec![false; program.buffers.len()],
            constant_buffers: Vec::new(),
            function_annotations: Vec::new(),
            linked_types: Vec::new(),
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
            payloads = self.interface.payload_qualifiers(&self.ir.module, self.ir_types.in_memory());
        }
        self.define_static_constructor();
        self.define_pending_functions();
        self.finish_constant_buffers();
        self.bindings.order_members(&self.interface, &mut self.ir.module);
        self.emulate_helper_lanes();
        self.loop_exits.keep_in_loops(&mut self.ir.module);
        let settings = Settings { options: self.options.flags, ..Settings::new(self.options.interface.profile.into()) };
        Shader {
            declarations: self.interface.declarations(),
            linked_structs: self.interface.linked_structs(
                &self.linked_types,
                &self.ir.module,
                self.ir_types.in_memory(),
            ),
            reserved_registers: self.interface.reserved_registers(),
            entries,
            subobjects,
            payloads,
            auto_binding_space: self.options.interface.auto_binding_space,
            root_signatures: self.root_signatures,
            constant_buffers: self.constant_buffers,
            function_annotations: self.function_annotations,
            stage_arrays: self.stage_arrays,
            ..Shader::new(self.ir.module, settings)
        }
    }

    /// Reports something once, though the code that has it may be lowered many times.
    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.diagnostics.iter().rev().take(64).any(|earlier| *earlier == diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports an error in the code that is being lowered.
    #[cold]
    pub fn error(&mut self, code: &'static str, message: String) {
        self.report(Diagnostic::error(code, self.ir.span, message));
    }

    /// Whether there is room for one more level of recursion.
    pub fn descend(&mut self, span: Span) -> bool {
        self.budget.check_depth(span, self.diagnostics);
        self.is_within_budget()
    }

    /// Goes into a statement or an expression, and gives the span to hand to [`Generator::leave`].
    pub fn enter(&mut self, span: Span) -> Span {
        self.budget.depth += 1;
        self.budget.steps += 1;
        std::mem::replace(&mut self.ir.span, span)
    }

    pub fn leave(&mut self, outer: Span) {
        self.budget.depth -= 1;
        self.ir.span = outer;
    }

    pub fn is_within_budget(&mut self) -> bool {
        self.budget.check_work(self.ir.module.inst_ids(), self.ir.span, self.diagnostics)
    }
}
