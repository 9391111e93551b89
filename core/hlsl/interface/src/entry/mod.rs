//! Entry points: their attributes, parameters, signatures, root signatures and names.

mod attributes;
mod exports;
mod leaves;
mod library;
pub mod mangle;
mod nodes;
mod parameters;
mod plan;
mod raytracing;
mod signatures;

use attributes::value;
use diagnostics::{Diagnostics, Span};
use dxil::target::ShaderStage;
pub use exports::Exports;
use hlsl_sema::hir::{EntryAttributes, FunctionId};
use ir::Func;
pub use leaves::{footprint, instances};
pub use plan::{Connection, Plan};
use root_signature::{RootSignature, Scope};
use shader::{Entry, Geometry, Hull, Mesh, State, WaveSize};
use signatures::Signatures;
pub use signatures::{Route, Slot};

use crate::Interface;

/// The greatest tessellation factor that hardware takes.
const MAX_TESS_FACTOR: f32 = 64.0;

/// An entry with signatures, and what its wrappers must do.
pub struct PlannedEntry {
    pub entry: Entry,
    pub plan: Plan,
    /// For a hull shader's patch-constant function.
    pub patch_plan: Option<Plan>,
    /// Outside libraries, whose entries hold their own as bytes.
    pub root_signature: Option<RootSignature>,
}

impl Interface<'_> {
    pub fn check_entry_attributes(&self, id: FunctionId, stage: ShaderStage, diagnostics: &mut Diagnostics) {
        let declared = &self.program[id];
        let none = EntryAttributes::default();
        let attributes = declared.attributes.as_deref().unwrap_or(&none);
        attributes::check(attributes, stage, self.options.profile, declared.span, diagnostics);
    }

    /// Describes `id` as the entry whose wrapper is `function`. After an error the result is incomplete.
    pub fn plan_entry(
        &self,
        id: FunctionId,
        function: Func,
        name: &str,
        stage: ShaderStage,
        diagnostics: &mut Diagnostics,
    ) -> PlannedEntry {
        let none = EntryAttributes::default();
        let attributes = self.program[id].attributes.as_deref().unwrap_or(&none);
        let entry = Entry { node: self.node(id).map(Box::new), ..from_attributes(function, name, stage, attributes) };
        let mut signatures = Signatures::new(self.program, self.layouts, self.options, entry);
        let mut plan = self.plan(id, &mut signatures, false, diagnostics);
        self.plan_clip_planes(&mut plan, attributes, &mut signatures, diagnostics);
        let patch_function = value(attributes.patch_constant_function).filter(|_| stage == ShaderStage::Hull);
        let patch_plan = patch_function.map(|id| self.plan(id, &mut signatures, true, diagnostics));
        diagnostics.extend(std::mem::take(&mut signatures.warnings));
        let mut entry = signatures.pack(self.options.packs_optimized, diagnostics);
        let mut root_signature = self.entry_root_signature(attributes, diagnostics);
        if let Some(signature) = root_signature.take_if(|_| self.is_library()) {
            entry.root_signature = signature.to_bytes();
        }
        PlannedEntry { entry, plan, patch_plan, root_signature }
    }

    fn entry_root_signature(
        &self,
        attributes: &EntryAttributes,
        diagnostics: &mut Diagnostics,
    ) -> Option<RootSignature> {
        let defined = self.options.root_signature.as_ref().filter(|_| !self.is_library());
        let written = attributes.root_signature.map(|(text, span)| (self.program.name(text), span));
        let (text, span) = defined.map(|(text, span)| (text.as_str(), *span)).or(written)?;
        self.parse_root_signature(text, span, Scope::Global, diagnostics)
    }

    fn parse_root_signature(
        &self,
        text: &str,
        span: Span,
        scope: Scope,
        diagnostics: &mut Diagnostics,
    ) -> Option<RootSignature> {
        root_signature::parse(text, self.options.root_signature_version, scope, &|_, _| span, diagnostics)
    }
}

/// An entry with what its attributes say. Its parameters fill in the rest.
fn from_attributes(function: Func, name: &str, stage: ShaderStage, attributes: &EntryAttributes) -> Entry {
    let domain = attributes::domain(attributes);
    let state = match stage {
        ShaderStage::Geometry => State::Geometry(Geometry {
            max_vertices: value(attributes.max_vertex_count).unwrap_or(0),
            instances: value(attributes.instance).unwrap_or(1),
            ..Geometry::default()
        }),
        ShaderStage::Hull => State::Hull(Hull {
            patch_function: function,
            input_points: 1,
            output_points: value(attributes.output_control_points).unwrap_or(0),
            domain,
            partitioning: attributes::partitioning(attributes),
            output: attributes::tessellator_output(attributes),
            max_factor: value(attributes.max_tess_factor).unwrap_or(MAX_TESS_FACTOR),
        }),
        ShaderStage::Domain => State::Domain { domain, input_points: 0 },
        ShaderStage::Mesh => State::Mesh(Mesh { topology: attributes::mesh_topology(attributes), ..Mesh::default() }),
        ShaderStage::Amplification => State::Amplification { payload_size: 0 },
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
