//! The tables of signatures and of dependencies between them.

use dxil::signature::{Interpolation, SignatureKind};
use dxil::target::ShaderStage;
use shader::Entry;
use shader::view_id::{Table, ViewIdState};

use super::Comments;
use crate::derive::{COMPONENT_TYPES, SYSTEM_VALUES};
use crate::parts::signature::{NO_REGISTER, Row, SignaturePart};

/// What stands in the register column for values that have no register.
const SPECIAL_REGISTERS: [(&str, &str); 6] = [
    ("SV_Depth", "oDepth"),
    ("SV_DepthGreaterEqual", "oDepthGE"),
    ("SV_DepthLessEqual", "oDepthLE"),
    ("SV_Coverage", "oMask"),
    ("SV_StencilRef", "   oStencilRef"),
    ("SV_PrimitiveID", "primID"),
];

/// Each letter in its own column, as in `x zw`.
pub(crate) fn mask_columns(mask: u8) -> String {
    "xyzw".chars().zip(0..).map(|(letter, bit)| if mask >> bit & 1 != 0 { letter } else { ' ' }).collect()
}

pub(crate) fn system_value_name(row: &Row) -> &'static str {
    SYSTEM_VALUES.iter().find(|known| known.0 == row.system_value).unwrap_or(&SYSTEM_VALUES[0]).3
}

pub(crate) fn format_name(row: &Row) -> &'static str {
    COMPONENT_TYPES.get(row.component_type as usize).unwrap_or(&COMPONENT_TYPES[0]).1
}

fn number_set(members: impl Iterator<Item = usize>) -> String {
    format!("{{ {} }}", members.map(|member| member.to_string()).collect::<Vec<_>>().join(", "))
}

impl Comments {
    pub(super) fn signature_part(&mut self, title: &str, part: &SignaturePart, is_input: bool) {
        self.heading(&format!("{title} signature:"));
        self.line("Name                 Index   Mask Register SysValue  Format   Used");
        self.line("-------------------- ----- ------ -------- -------- ------- ------");
        if part.rows.is_empty() {
            return self.line("no parameters");
        }
        let has_streams = part.rows.iter().any(|row| row.stream != 0);
        for row in &part.rows {
            let name = part.names[row.name];
            let used = if is_input { row.access_mask } else { !row.access_mask };
            let (mask, register, used) = if row.register == NO_REGISTER {
                let special = SPECIAL_REGISTERS.iter().find(|special| special.0.eq_ignore_ascii_case(name));
                (
                    "N/A".into(),
                    special.map_or("special", |special| special.1).into(),
                    if used != 0 { "YES" } else { "NO" }.into(),
                )
            } else {
                (mask_columns(row.mask), row.register.to_string(), mask_columns(used))
            };
            let name = if has_streams { format!("m{}:{name}", row.stream) } else { name.into() };
            let index = row.index;
            let system_value = system_value_name(row);
            let format = format_name(row);
            self.line(&format!("{name:20} {index:5}{mask:>7} {register:>8}{system_value:>9}{format:>8}{used:>7}"));
        }
        self.blank();
    }

    pub(super) fn signatures(&mut self, entry: &Entry) {
        let titles = match entry.stage {
            ShaderStage::Mesh => ["Input", "Vertex Output", "Primitive Output"],
            _ => ["Input", "Output", "Patch Constant"],
        };
        for (kind, title) in SignatureKind::ALL.into_iter().zip(titles) {
            let elements = &entry.signature(kind).elements;
            if elements.is_empty() {
                continue;
            }
            self.heading(&format!("{title} signature:"));
            self.line("Name                 Index             InterpMode DynIdx");
            self.line("-------------------- ----- ---------------------- ------");
            for element in elements {
                let index = element.indices.first().unwrap_or(&0);
                let mode =
                    if element.interpolation == Interpolation::Undefined { "" } else { element.interpolation.name() };
                let dynamic = mask_columns(element.dynamically_indexed).replace(' ', "");
                self.line(&format!("{:20} {index:5} {mode:>22} {dynamic:>6}", element.name));
            }
        }
    }

    pub(super) fn view_id_state(&mut self, state: &ViewIdState, stage: ShaderStage) {
        let first = &state.streams[0];
        let mut counts = format!("Number of inputs: {}, outputs", first.on_input.len());
        // Each table, with the names of its inputs and outputs.
        let mut tables: Vec<(&Table, &str, String)> = Vec::new();
        if stage == ShaderStage::Geometry {
            counts += &format!(" per stream: {}", number_set(state.streams.iter().map(|table| table.outputs as usize)));
            let used = state.streams.iter().enumerate().filter(|(_, table)| table.outputs > 0);
            tables.extend(used.map(|(stream, table)| (table, "Inputs", format!("Outputs for Stream {stream}"))));
        } else {
            counts += &format!(": {}", first.outputs);
            tables.push((first, "Inputs", "Outputs".into()));
        }
        if let Some(patch) = &state.patch {
            let (label, count, inputs, outputs) = match stage {
                ShaderStage::Domain => ("patchconst", patch.on_input.len() as u32, "PCInputs", "Outputs"),
                ShaderStage::Hull => ("patchconst", patch.outputs, "Inputs", "PCOutputs"),
                _ => ("primitive outputs", patch.outputs, "Inputs", "Primitive Outputs"),
            };
            counts += &format!(", {label}: {count}");
            tables.push((patch, inputs, outputs.into()));
        }

        self.heading("ViewId state:");
        self.line(&counts);
        for (table, _, outputs) in tables.iter().take(if stage == ShaderStage::Domain { 1 } else { tables.len() }) {
            let set = number_set((0..table.outputs as usize).filter(|output| table.on_view >> output & 1 != 0));
            self.line(&format!("{outputs} dependent on ViewId: {set}"));
        }
        for (table, inputs, outputs) in &tables {
            self.line(&format!("{inputs} contributing to computation of {outputs}:"));
            for output in 0..table.outputs {
                let sources = (0..table.on_input.len()).filter(|&input| table.on_input[input] >> output & 1 != 0);
                if sources.clone().next().is_some() {
                    self.line(&format!("  output {output} depends on inputs: {}", number_set(sources)));
                }
            }
        }
        self.blank();
    }
}
