//! A stage's metadata: projected from the analyses at first, and decoded from the real nodes once they exist.

use diagnostics::{Diagnostics, Span};
use dxil::flags::{Cause, RequiredFlags, ShaderFlags};
use dxil::metadata::{Explained, explain};
use dxil::resource::{Resource, Resources};
use dxil::shader::Shader;
use ir::text::Line;
use ir::{Md, Module};

use super::Trace;
use super::snapshots::Snapshot;
use crate::json;
use driver::{Report, pipeline};

/// What the analyses or the metadata say of a module.
pub struct Described {
    /// None if the metadata is malformed, which `nodes` then shows.
    pub shader: Option<Shader>,
    nodes: Vec<Explained>,
}

impl Snapshot {
    pub fn described(&self) -> &Described {
        self.described.get_or_init(|| {
            let module = &self.module;
            let nodes = if Shader::is_described(module) { explain(module) } else { explain(&translated(module)) };
            Described { shader: Shader::of(module).ok(), nodes }
        })
    }
}

/// The module as it would be if its metadata were written now.
fn translated(module: &Module) -> Module {
    let mut copy = module.clone();
    if let Some(step) = pipeline::Step::all().find(|step| step.name() == "dxil-translate-metadata") {
        (step.pass.run)(&mut copy, &mut Diagnostics::default());
    }
    copy
}

impl Trace {
    pub(super) fn metadata(&mut self, index: usize) -> Option<json::Metadata> {
        let snapshot = self.snapshot(index)?;
        let earlier = index.checked_sub(1).and_then(|previous| self.snapshot(previous)).unwrap_or(snapshot.clone());
        let (now, before) = (snapshot.described(), earlier.described());
        let projected = !Shader::is_described(&snapshot.module);
        let mut metadata = json::Metadata {
            projected,
            target: self.summary.target.clone(),
            entries: Vec::new(),
            resources: Vec::new(),
            flags: Vec::new(),
            nodes: fields(&now.nodes, Some(&before.nodes), None, &|md| {
                snapshot.line_of(Line::Metadata(md)).filter(|_| !projected)
            }),
        };
        let Some(shader) = &now.shader else { return Some(metadata) };
        let before = before.shader.as_ref().unwrap_or(shader);
        for entry in &shader.interface.entries {
            metadata.entries.push(json::EntryPoint {
                name: entry.name.clone(),
                stage: entry.stage.name().into(),
                threads: entry.threads,
            });
        }
        for resource in &shader.resources {
            let is_same = |old: &Resource| {
                (&old.name, old.binding, old.properties.kind)
                    == (&resource.name, resource.binding, resource.properties.kind)
            };
            metadata.resources.push(json::Resource {
                changed: !before.resources.iter().any(is_same),
                ..describe_resource(resource, &self.report)
            });
        }
        metadata.flags = self.flags(&snapshot.module, shader, before.flags);
        Some(metadata)
    }

    fn flags(&self, module: &Module, shader: &Shader, before: ShaderFlags) -> Vec<json::ShaderFlag> {
        let resources = Resources::of(module);
        let required = RequiredFlags::of(module, &dxil::Settings::of(module), &resources, &shader.interface.entries);
        let span_of = |cause| match cause {
            Cause::Instruction(inst) => module.span(inst),
            Cause::Entry(func) => module.global_span(func),
            Cause::Resource(index) => resources.list.get(index).map_or(Span::NONE, |resource| resource.span),
        };
        let describe = |info: &dxil::flags::FlagInfo| json::ShaderFlag {
            bit: info.flag.bits().trailing_zeros(),
            name: info.name.into(),
            description: info.description.into(),
            cause: required.cause(info.flag).and_then(|cause| self.report.place(span_of(cause))),
            changed: !before.contains(info.flag),
        };
        shader.flags.infos().map(describe).collect()
    }
}

pub fn describe_resource(resource: &Resource, report: &Report) -> json::Resource {
    let (binding, letter) = (resource.binding, resource.properties.class.register_letter());
    let slot = match binding.size {
        _ if !binding.is_assigned() => "unbound".into(),
        1 => format!("{letter}{}", binding.lower_bound),
        _ if binding.is_unbounded() => format!("{letter}{} and up", binding.lower_bound),
        _ => format!("{letter}{}-{letter}{}", binding.lower_bound, binding.upper_bound()),
    };
    json::Resource {
        name: resource.name.clone(),
        class: resource.properties.class.name().into(),
        kind: resource.properties.kind.name().into(),
        space: if binding.space == u32::MAX { 0 } else { binding.space },
        register: binding.is_assigned().then_some(binding.lower_bound),
        count: (!binding.is_unbounded()).then_some(binding.size),
        slot,
        place: report.place(resource.span),
        changed: false,
    }
}

/// Each field beside its counterpart in the stage before, which has its name and its rank among those of that name.
fn fields(
    now: &[Explained],
    before: Option<&[Explained]>,
    line: Option<u32>,
    line_of: &dyn Fn(Md) -> Option<u32>,
) -> Vec<json::MetadataField> {
    let mut unmatched: Vec<&Explained> = before.unwrap_or_default().iter().rev().collect();
    let describe = |field: &Explained| {
        let old = unmatched.iter().rposition(|old| old.name == field.name).map(|at| unmatched.remove(at));
        let line = field.md.and_then(line_of).or(line);
        let fields = fields(&field.operands, old.map(|old| &old.operands[..]), line, line_of);
        let differs = old.is_none_or(|old| old.value != field.value || old.operands.len() != fields.len());
        json::MetadataField {
            name: field.name.into(),
            help: field.help.into(),
            value: field.value.clone(),
            problem: field.problem.clone(),
            line,
            changed: differs || fields.iter().any(|inner| inner.changed),
            fields,
        }
    };
    now.iter().map(describe).collect()
}
