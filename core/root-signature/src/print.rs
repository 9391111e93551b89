//! A root signature as text of the HLSL language: an element a line, without the arguments that have their defaults.

use std::fmt::{Display, Formatter, Result};

use bitflags::parser::to_writer;
use dxil::resource::ResourceClass;

use crate::keywords::{Domain, SAMPLER_FIELDS, keyword_of};
use crate::model::*;

impl Display for RootSignature {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let mut separator = "";
        if !self.flags.is_empty() {
            f.write_str("RootFlags(")?;
            to_writer(&self.flags, &mut *f)?;
            f.write_str(")")?;
            separator = ",\n";
        }
        for parameter in &self.parameters {
            write!(f, "{}{}", std::mem::replace(&mut separator, ",\n"), parameter.display(self.version))?;
        }
        for sampler in &self.static_samplers {
            write!(f, "{}{sampler}", std::mem::replace(&mut separator, ",\n"))?;
        }
        Ok(())
    }
}

impl Parameter {
    /// The parameter as it is written in a root signature of this version.
    pub fn display(&self, version: Version) -> impl Display {
        std::fmt::from_fn(move |f| {
            match self.kind {
                ParameterKind::Table(ref ranges) => {
                    f.write_str("DescriptorTable(")?;
                    for (index, range) in ranges.iter().enumerate() {
                        write!(f, "{}{}", if index == 0 { "" } else { ", " }, range.display(version))?;
                    }
                }
                ParameterKind::Constants { register, space, count } => {
                    write!(f, "RootConstants(num32BitConstants={count}, ")?;
                    write_register(f, ResourceClass::Cbv, register, space)?;
                }
                ParameterKind::Descriptor { class, register, space, flags } => {
                    write!(f, "{}(", class.name())?;
                    write_register(f, class, register, space)?;
                    write_flags(f, flags, version)?;
                }
            }
            close_with_visibility(f, self.visibility)
        })
    }
}

impl Range {
    /// The range as it is written in a root signature of this version.
    pub fn display(&self, version: Version) -> impl Display {
        std::fmt::from_fn(move |f| {
            write!(f, "{}(", self.class.name())?;
            write_register(f, self.class, self.register, self.space)?;
            match self.count {
                1 => {}
                UNBOUNDED => f.write_str(", numDescriptors=unbounded")?,
                count => write!(f, ", numDescriptors={count}")?,
            }
            if self.offset != APPEND {
                write!(f, ", offset={}", self.offset)?;
            }
            write_flags(f, self.flags, version)?;
            f.write_str(")")
        })
    }
}

impl Display for StaticSampler {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str("StaticSampler(")?;
        write_register(f, ResourceClass::Sampler, self.register, self.space)?;
        for (field, value) in SAMPLER_FIELDS.iter().zip(self.state).filter(|(field, value)| *value != field.default) {
            write!(f, ", {}{}=", field.name[..1].to_ascii_lowercase(), &field.name[1..])?;
            match field.domain {
                Domain::Keyword(keywords) if let Some(keyword) = keyword_of(keywords, value) => f.write_str(keyword)?,
                Domain::FloatBetween(..) => write!(f, "{:?}", f32::from_bits(value))?,
                _ => write!(f, "{value}")?,
            }
        }
        if self.flags != 0 {
            write!(f, ", flags={}", self.flags)?;
        }
        close_with_visibility(f, self.visibility)
    }
}

fn write_register(f: &mut Formatter, class: ResourceClass, register: u32, space: u32) -> Result {
    write!(f, "{}{register}", class.register_letter())?;
    if space == 0 { Ok(()) } else { write!(f, ", space={space}") }
}

fn write_flags(f: &mut Formatter, flags: DescriptorFlags, version: Version) -> Result {
    if flags.is_empty() || version == Version::V1_0 {
        return Ok(());
    }
    f.write_str(", flags=")?;
    to_writer(&flags, f)
}

fn close_with_visibility(f: &mut Formatter, visibility: Visibility) -> Result {
    match visibility {
        Visibility::All => f.write_str(")"),
        _ => write!(f, ", visibility={})", visibility.keyword()),
    }
}
