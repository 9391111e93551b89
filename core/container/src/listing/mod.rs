//! The text of `-dumpbin`: tables in comments, laid out as DXC lays them out, and then the module.

mod annotation;
mod buffers;
mod pipeline;
mod resources;
mod signatures;
mod subobjects;

pub use annotation::annotate;
use diagnostics::Diagnostic;
use dxil::flags::ShaderFlags;
use dxil::target::ShaderStage;
use ir::text::PrintOptions;
pub(crate) use pipeline::{feature_names, stage_fields};
use shader::view_id::ViewIdState;
use shader_metadata::print_with_facts;
pub(crate) use signatures::{format_name, mask_columns, system_value_name};
pub(crate) use subobjects::subobject_fields;

use crate::bytes::hex;
use crate::dxbc::Dxbc;
use crate::parts::psv::PipelineState;
use crate::parts::signature::SignaturePart;
use crate::parts::small::{ShaderHash, read_debug_name, read_features};
use crate::{parts, read};

/// Lines that start with a semicolon.
#[derive(Default)]
struct Comments(String);

/// Disassembles a container, or bare bitcode.
pub fn disassemble(file: &[u8]) -> Result<String, Diagnostic> {
    if let Ok(container) = Dxbc::parse(file)
        && let [only] = &container.parts[..]
        && only.name == crate::parts::ROOT_SIGNATURE
    {
        return Ok(format!("{}\n", only.decode(read::root_signature)?));
    }
    let (container, imported) = read::open(file)?;
    let mut comments = Comments::default();
    let shader = Some(&imported.shader).filter(|_| imported.errors.is_empty());
    if let Some(container) = &container {
        comments.parts(container, shader.and_then(|shader| shader.settings.target.stage))?;
    }
    if let Some(shader) = shader {
        shader.entry().into_iter().for_each(|entry| comments.signatures(entry));
        comments.buffers(shader);
        comments.bindings(shader);
        let stage = shader.settings.target.stage.unwrap_or(ShaderStage::Library);
        let uses_view = shader.flags.contains(ShaderFlags::VIEW_ID);
        if let Some(state) = ViewIdState::from_words(&shader.view_id_state, stage, uses_view) {
            comments.view_id_state(&state, stage);
        }
        comments.subobjects(&shader.subobjects);
    }
    let comment = |inst, line: &mut String| annotate(&imported.shader.module, inst, line);
    let mut text = print_with_facts(&imported.shader, PrintOptions { comment: Some(&comment) }).into_whole_text()?;
    text.insert_str(0, &comments.0);
    Ok(text)
}

impl Comments {
    /// Names come from the file, and one with a line break must not end the comment.
    fn line(&mut self, text: &str) {
        self.0.push_str("; ");
        self.0.extend(text.chars().map(|c| if matches!(c, '\n' | '\r') { ' ' } else { c }));
        self.0.push('\n');
    }

    fn blank(&mut self) {
        self.0.push_str(";\n");
    }

    fn heading(&mut self, text: &str) {
        self.blank();
        self.line(text);
        self.blank();
    }

    fn parts(&mut self, container: &Dxbc, stage: Option<ShaderStage>) -> Result<(), Diagnostic> {
        if let Some(part) = container.part(parts::FEATURES) {
            self.features(part.decode(read_features)?);
        }
        for (name, title) in parts::SIGNATURES.into_iter().zip(["Input", "Output", "Patch Constant signature"]) {
            if let Some(part) = container.part(name) {
                self.signature_part(title, &part.decode(SignaturePart::read)?, name == parts::SIGNATURES[0]);
            }
        }
        if let Some(part) = container.part(parts::DEBUG_NAME) {
            self.line(&format!("shader debug name: {}", part.decode(read_debug_name)?));
        }
        if let Some(part) = container.part(parts::HASH) {
            let hash = part.decode(ShaderHash::read)?;
            let note = if hash.includes_source { " (includes source)" } else { "" };
            self.line(&format!("shader hash: {}{note}", hex(&hash.digest)));
        }
        if let Some((part, stage)) = container.part(parts::PIPELINE_STATE).zip(stage) {
            self.pipeline_state(&part.decode(PipelineState::read)?, stage);
        }
        Ok(())
    }
}
