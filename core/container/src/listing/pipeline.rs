//! What the SFI0 and PSV0 parts say about the shader as a whole.

use dxil::flags::{FLAGS, ShaderFlags};
use dxil::target::ShaderStage;
use shader::{Domain, InputPrimitive, MeshTopology, TessellatorOutput, Topology};

use super::Comments;
use crate::parts::psv::PipelineState;

/// The feature bits from here on describe a function, and ask nothing of the device.
const OPTIONAL_FEATURES: u64 = !0 << 40;

pub(crate) fn feature_names(features: u64) -> impl Iterator<Item = String> {
    (0..64).filter(move |bit| features >> bit & 1 != 0).map(|bit| match 1 << bit {
        ShaderFlags::MINIMUM_PRECISION_FEATURE => "Minimum-precision data types".into(),
        ShaderFlags::NATIVE_LOW_PRECISION_FEATURE => "Use native low precision".into(),
        _ if let Some(info) = FLAGS.iter().find(|info| info.feature_bit == Some(bit)) => info.description.into(),
        _ => format!("Unknown feature {bit}"),
    })
}

/// The fields that only some stages have, by name.
pub(crate) fn stage_fields(state: &PipelineState, stage: ShaderStage) -> Vec<(&'static str, String)> {
    let [first, second, third, fourth] = state.stage_info;
    let flag = |word: u32| u8::from(word & 0xff != 0).to_string();
    let name = |name: Option<&str>| name.unwrap_or("invalid").to_owned();
    let mut fields = match stage {
        ShaderStage::Vertex => vec![("OutputPositionPresent", flag(first))],
        ShaderStage::Pixel => vec![("DepthOutput", flag(first)), ("SampleFrequency", flag(first >> 8))],
        ShaderStage::Hull => vec![
            ("InputControlPointCount", first.to_string()),
            ("OutputControlPointCount", second.to_string()),
            ("Domain", name(Domain::from_code(third).map(Domain::name))),
            ("OutputPrimitive", name(TessellatorOutput::from_code(fourth).map(TessellatorOutput::name))),
        ],
        ShaderStage::Domain => {
            vec![("InputControlPointCount", first.to_string()), ("OutputPositionPresent", flag(second))]
        }
        ShaderStage::Geometry => {
            let input = match InputPrimitive::from_code(first) {
                Some(InputPrimitive::Patch(points)) => format!("patch{points}"),
                primitive => name(primitive.map(InputPrimitive::name)),
            };
            vec![
                ("InputPrimitive", input),
                ("OutputTopology", name(Topology::from_code(second).and_then(|it| it.name().split(' ').next()))),
                ("OutputStreamMask", third.to_string()),
                ("OutputPositionPresent", flag(fourth)),
            ]
        }
        ShaderStage::Mesh => {
            vec![(
                "MeshOutputTopology",
                name(MeshTopology::from_code(state.stage_extra[1].into()).map(MeshTopology::name)),
            )]
        }
        _ => Vec::new(),
    };
    let [x, y, z] = state.threads;
    let [min, max] = state.wave_size;
    if stage.has_thread_groups() && state.version >= 2 {
        fields.push(("NumThreads", format!("({x},{y},{z})")));
    }
    if min != 0 {
        fields.push(("WaveSize", if min == max { min.to_string() } else { format!("({min},{max})") }));
    }
    fields
}

impl Comments {
    pub(super) fn features(&mut self, features: u64) {
        if features != 0 {
            self.blank();
            self.feature_list("requires additional functionality", features & !OPTIONAL_FEATURES);
        }
        if features & OPTIONAL_FEATURES != 0 {
            self.feature_list("has optional feature flags set", features & OPTIONAL_FEATURES);
        }
    }

    fn feature_list(&mut self, note: &str, features: u64) {
        self.line(&format!("Note: shader {note}:"));
        feature_names(features).for_each(|name| self.line(&format!("      {name}")));
        self.blank();
    }

    pub(super) fn pipeline_state(&mut self, state: &PipelineState, stage: ShaderStage) {
        self.heading("Pipeline Runtime Information: ");
        let (initial, rest) = stage.name().split_at(1);
        self.line(&format!("{}{rest} Shader", initial.to_ascii_uppercase()));
        stage_fields(state, stage).iter().for_each(|(name, value)| self.line(&format!("{name}={value}")));
        self.blank();
    }
}
