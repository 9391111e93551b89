//! Entry points: what the runtime and the application see of a program.
//!
//! Each entry gets a wrapper without parameters, as in Clang. It runs the constructors, reads the inputs, calls the
//! function that was written and writes the outputs.

mod attributes;
mod exports;
mod leaves;
mod library;
mod mangle;
mod mesh;
mod parameters;
mod raytracing;
mod signatures;
mod transfer;
mod wrapper;

use diagnostics::{Diagnostic, Span};
use dxil::target::Stage;
use hlsl_sema::hir::{EntryAttributes, FunctionId};
use ir::{AttrSlot, Func, Type};
use root_signature::{RootSignature, Scope};
use shader::{Entry, Geometry, Hull, Mesh, PayloadQualifiers, State, Subobject, WaveSize};

use self::attributes::value;
use self::signatures::Signatures;
use crate::generator::Generator;

/// The greatest tessellation factor that hardware takes.
const MAX_TESS_FACTOR: f32 = 64.0;

/// The flags that decide what a module offers to the application.
#[derive(Clone, Debug, Default)]
pub struct InterfaceOptions {
    /// The text of the macro that `-rootsig-define` names, and where that is defined.
    pub root_signature: Option<(String, Span)>,
    pub root_signature_version: root_signature::Version,
    /// `-default-linkage external`: a library exports every function that is not `static`.
    pub exports_by_default: bool,
    /// `-export-shaders-only`.
    pub exports_only_shaders: bool,
    /// Each `-exports`, in the form `name[[,name...]=function][;...]`.
    pub exports: Vec<String>,
    /// The main file's name, after which a library's constructor is named.
    pub file_name: String,
    /// Whether the `read` and `write` qualifiers of ray payloads are in force.
    pub payload_qualifiers: bool,
    /// `-Gec`: the names that Direct3D 9 had for system values keep their meaning.
    pub legacy_semantics: bool,
    /// `-pack-optimized`
    pub packs_optimized: bool,
    /// `-flegacy-resource-reservation`
    pub reserves_unused_registers: bool,
}

/// What a module offers to the application.
#[derive(Default)]
pub struct Interface {
    pub entries: Vec<Entry>,
    pub subobjects: Vec<Subobject>,
    pub payloads: Vec<PayloadQualifiers>,
}

impl Generator<'_> {
    pub fn generate_entries(&mut self) -> Interface {
        let mut interface = Interface::default();
        match self.program.entry {
            Some(id) => interface.entries.extend(self.entry(
                id,
                self.program.name(self.program[id].name),
                self.options.profile.stage,
            )),
            None => self.library(&mut interface),
        }
        self.define_pending_functions();
        if self.is_library() {
            self.name_linked_functions();
        }
        interface
    }

    fn entry(&mut self, id: FunctionId, name: &str, stage: Stage) -> Option<Entry> {
        let (declared, errors) = (&self.program[id], self.diagnostics.error_count());
        let none = EntryAttributes::default();
        let attributes = declared.attributes.as_deref().unwrap_or(&none);
        if stage == Stage::Node {
            self.report(Diagnostic::unsupported(declared.span, "work graphs are not supported"));
            return None;
        }
        if !self.is_within_budget() {
            return None;
        }
        attributes::check(attributes, stage, self.options.profile, declared.span, self.diagnostics);
        if stage.is_ray_tracing() {
            return self.ray_tracing_entry(id, name, stage);
        }
        let function = self.visible_function(name, Type::VOID, &[], declared.span);
        let mut signatures =
            Signatures::new(self.program, self.layouts, self.options, described(function, name, stage, attributes));
        let mut plan = self.plan(id, &mut signatures, false);
        self.plan_clip_planes(&mut plan, attributes, &mut signatures);
        let patch_function = value(attributes.patch_constant_function).filter(|_| stage == Stage::Hull);
        let patch_plan = patch_function.map(|id| self.plan(id, &mut signatures, true));
        let mut entry = signatures.pack(self.options.interface.packs_optimized, self.diagnostics);
        self.entry_root_signature(&mut entry, attributes);
        if self.diagnostics.error_count() > errors {
            return None;
        }
        if attributes.wave_ops_include_helper_lanes.is_some() && stage == Stage::Pixel {
            let attribute = self.module.quoted_attr("waveops-include-helper-lanes", "");
            self.module.add_attrs(function, AttrSlot::Function, &[attribute]);
        }
        self.define_wrapper(function, &plan);
        self.pixel_entries.extend((stage == Stage::Pixel).then_some(function));
        if let (State::Hull(hull), Some(plan)) = (&mut entry.state, patch_plan) {
            let name = mangle::function_name(self.program, plan.function, None);
            hull.patch_function = self.module.find_global(&name).unwrap_or_else(|| {
                let function = self.visible_function(&name, Type::VOID, &[], self.program[plan.function].span);
                self.define_wrapper(function, &plan);
                function
            });
        }
        if let State::Amplification { payload_size } = &mut entry.state {
            *payload_size = self.dispatched_size(id);
        }
        if stage == Stage::Mesh {
            self.check_mesh_outputs(id);
        }
        Some(entry)
    }

    /// A function that is called from outside the module, under exactly this name.
    fn visible_function(&mut self, name: &str, result: Type, params: &[Type], span: Span) -> Func {
        if let Some(other) = self.module.find_global(name) {
            if self.module.is_function(other) {
                let error =
                    Diagnostic::error("redefinition", span, format!("redefinition of '{}'", mangle::plain_name(name)));
                self.report(error.with_note(self.module.global_span(other), "this is exported under the same name"));
            }
            self.module.set_name(other, &format!("{name}.var"));
        }
        let ty = self.module.function_type(result, params);
        let function = self.module.add_function(name, ty, span);
        let attributes = ["convergent", "noinline", "norecurse"].map(|name| self.module.attr(name));
        self.module.add_attrs(function, AttrSlot::Function, &attributes);
        function
    }

    /// `roots`, and the functions that they call, directly or not.
    fn reached_from(&mut self, roots: &[FunctionId]) -> Vec<FunctionId> {
        self.define_pending_functions();
        let (mut is_reached, mut stack) = (vec![false; self.program.functions.len()], roots.to_vec());
        let mut reached = Vec::new();
        while let Some(id) = stack.pop() {
            if !std::mem::replace(&mut is_reached[id.index()], true) {
                reached.push(id);
                stack.extend(&self.callees[id.index()]);
                self.steps += 1 + self.callees[id.index()].len();
            }
        }
        reached
    }

    fn entry_root_signature(&mut self, entry: &mut Entry, attributes: &EntryAttributes) {
        let defined = self.options.interface.root_signature.as_ref().filter(|_| !self.is_library());
        let written = attributes.root_signature.map(|(text, span)| (self.program.name(text), span));
        let Some((text, span)) = defined.map(|(text, span)| (text.as_str(), *span)).or(written) else { return };
        match self.parse_root_signature(text, span, Scope::Global) {
            Some(signature) if self.is_library() => entry.root_signature = signature.to_bytes(),
            Some(signature) => self.root_signatures.push((entry.function, signature)),
            None => {}
        }
    }

    fn parse_root_signature(&mut self, text: &str, span: Span, scope: Scope) -> Option<RootSignature> {
        root_signature::parse(
            text,
            self.options.interface.root_signature_version,
            scope,
            &|_, _| span,
            self.diagnostics,
        )
    }
}

/// An entry with what its attributes say. Its parameters fill in the rest.
fn described(function: Func, name: &str, stage: Stage, attributes: &EntryAttributes) -> Entry {
    let domain = attributes::domain(attributes);
    let state = match stage {
        Stage::Geometry => State::Geometry(Geometry {
            max_vertices: value(attributes.max_vertex_count).unwrap_or(0),
            instances: value(attributes.instance).unwrap_or(1),
            ..Geometry::default()
        }),
        Stage::Hull => State::Hull(Hull {
            patch_function: function,
            input_points: 1,
            output_points: value(attributes.output_control_points).unwrap_or(0),
            domain,
            partitioning: attributes::partitioning(attributes),
            output: attributes::tessellator_output(attributes),
            max_factor: value(attributes.max_tess_factor).unwrap_or(MAX_TESS_FACTOR),
        }),
        Stage::Domain => State::Domain { domain, input_points: 0 },
        Stage::Mesh => State::Mesh(Mesh { topology: attributes::mesh_topology(attributes), ..Mesh::default() }),
        Stage::Amplification => State::Amplification { payload_size: 0 },
        _ => State::None,
    };
    Entry {
        threads: value(attributes.num_threads).filter(|_| stage.has_thread_groups()),
        wave_size: value(attributes.wave_size).map(|[min, max, preferred]| WaveSize { min, max, preferred }),
        early_depth_stencil: attributes.early_depth_stencil.is_some(),
        state,
        ..Entry::new(function, name, stage)
    }
}
