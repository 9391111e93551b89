//! A stage's metadata: projected from the analyses at first, and decoded from the real nodes once they exist.

use std::borrow::Cow;
use std::rc::Rc;

use diagnostics::{Diagnostics, Span};
use driver::{Report, pipeline};
use dxil::flags::ShaderFlags;
use dxil::resource::Resource;
use ir::Md;
use ir::text::Line;
use shader::{Cause, Entry, RequiredFlags, Resources, Shader};
use shader_metadata::{Explained, explain};

use super::Trace;
use super::snapshots::Snapshot;
use crate::json;

/// What a shader's metadata says, or would say if it were translated now.
pub struct Described {
    pub entries: Vec<Entry>,
    pub resources: Vec<Resource>,
    flags: ShaderFlags,
    nodes: Vec<Explained>,
}

impl Snapshot {
    pub fn described(&self) -> &Rc<Described> {
        self.described.get_or_init(|| {
            let mut shader = Cow::Borrowed(&self.shader);
            let translation = pipeline::Step::named("dxil-translate-metadata");
            if let Some(step) = translation.filter(|_| !shader.is_translated) {
                step.pass.run(shader.to_mut(), &mut Diagnostics::default());
            }
            Rc::new(Described {
                entries: shader.entries.clone(),
                resources: shader.resources.clone(),
                flags: shader.flags,
                nodes: explain(&shader.module),
            })
        })
    }
}

impl Trace {
    /// It outlives the stage's module, since the next stage is compared with it.
    fn described(&mut self, index: usize) -> Option<Rc<Described>> {
        let state = self.state_of(index);
        if self.records[state].described.is_none() {
            self.records[state].described = Some(self.snapshot(index)?.described().clone());
        }
        self.records[state].described.clone()
    }

    pub(super) fn metadata(&mut self, index: usize) -> Option<json::Metadata> {
        let snapshot = self.snapshot(index)?;
        let now = self.described(index)?;
        let before = index.checked_sub(1).and_then(|previous| self.described(previous)).unwrap_or(now.clone());
        let projected = !snapshot.shader.is_translated;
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
        for entry in &now.entries {
            metadata.entries.push(json::EntryPoint {
                name: entry.name.clone(),
                stage: entry.stage.name().into(),
                threads: entry.threads,
            });
        }
        for resource in &now.resources {
            let is_same = |old: &Resource| {
                (&old.name, old.binding, old.properties.kind)
                    == (&resource.name, resource.binding, resource.properties.kind)
            };
            metadata.resources.push(json::Resource {
                changed: !before.resources.iter().any(is_same),
                ..describe_resource(resource, &self.report)
            });
        }
        metadata.flags = self.flags(&snapshot.shader, now.flags, before.flags);
        Some(metadata)
    }

    fn flags(&self, shader: &Shader, now: ShaderFlags, before: ShaderFlags) -> Vec<json::ShaderFlag> {
        let module = &shader.module;
        let resources = Resources::of(shader);
        let required = RequiredFlags::of(shader, &resources);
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
        now.infos().map(describe).collect()
    }
}

pub fn describe_resource(resource: &Resource, report: &Report) -> json::Resource {
    let binding = resource.binding;
    let letter = resource.properties.class.register_letter();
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
