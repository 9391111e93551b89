//! The rules that each element of a root signature must keep. They are DXC's; the messages are LLVM's, with a note
//! that gives the rule.

use std::fmt::Display;

use diagnostics::{Diagnostic, Diagnostics, Span, limits};
use dxil::resource::ResourceClass;

use crate::keywords::{COMPARISON_FIELD, Domain, FILTER_FIELD, SAMPLER_FIELDS, keyword_of};
use crate::model::*;

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
/// A root flag that the runtime knows, and that the language has no keyword for.
const LOW_TIER_RESERVED_FLAG: u32 = 1 << 31;
const SAMPLER_FLAGS: u32 = 0x3;

pub fn invalid_value(span: Span, name: &str, value: &dyn Display) -> Diagnostic {
    Diagnostic::error("root-signature-value", span, format!("Invalid value for {name}: {value}"))
}

/// Counts one more parameter, range or static sampler.
pub fn count_element(count: &mut usize, span: Span) -> Result<(), Box<Diagnostic>> {
    *count += 1;
    if *count <= limits::ROOT_ELEMENTS {
        return Ok(());
    }
    let message = format!("root signatures are past the limit of {} elements", limits::ROOT_ELEMENTS);
    Err(Box::new(Diagnostic::limit(span, message)))
}

impl RootSignature {
    /// Reports values that are out of range, flags that exclude each other, and tables that cannot be laid out.
    pub fn check(&self, diagnostics: &mut Diagnostics) {
        let mut checker = Checker { version: self.version, span: self.flags_span, errors: 0, diagnostics };
        if self.flags.bits() & !(RootFlags::all().bits() | LOW_TIER_RESERVED_FLAG) != 0 {
            checker.refuse("RootFlags", &self.flags.bits(), "it has a bit that is not a root flag");
        }
        for parameter in &self.parameters {
            checker.span = parameter.span;
            match parameter.kind {
                ParameterKind::Table(ref ranges) => checker.table(ranges),
                ParameterKind::Constants { space, .. } => checker.space(space),
                ParameterKind::Descriptor { class, register, space, flags } => {
                    checker.single_register(register, space);
                    checker.flags(class, false, flags);
                }
            }
        }
        self.static_samplers.iter().for_each(|sampler| checker.static_sampler(sampler));
    }
}

struct Checker<'a> {
    version: Version,
    /// The element being checked.
    span: Span,
    errors: usize,
    diagnostics: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn table(&mut self, ranges: &[Range]) {
        let is_sampler = |range: &Range| range.class == ResourceClass::Sampler;
        if let Some(other) = ranges.iter().position(|range| !is_sampler(range))
            && ranges.iter().any(is_sampler)
        {
            let class = ranges[other].class.name();
            self.table_error(format!(
                "Samplers cannot be mixed with other resource types in a descriptor table, {class}(location={other})"
            ));
        }
        // Where an appended range starts. There is no such place after an unbounded range.
        let mut next_offset = Some(0);
        for range in ranges {
            self.span = range.span;
            self.space(range.space);
            self.flags(range.class, true, range.flags);
            if range.count == 0 {
                self.refuse("NumDescriptors", &0, "a range needs at least one descriptor");
            }
            let offset = if range.offset == APPEND { next_offset } else { Some(u64::from(range.offset)) };
            self.placement(range, offset);
            next_offset = (range.count != UNBOUNDED).then(|| offset.unwrap_or(0) + u64::from(range.count));
        }
    }

    fn placement(&mut self, range: &Range, offset: Option<u64>) {
        let length = if range.count == UNBOUNDED { 1 } else { u64::from(range.count) };
        let overflows = |start: u64| start + length > 1 << 32;
        let name = || format!("{}(register={}, space={})", range.class.name(), range.register, range.space);
        if overflows(range.register.into()) {
            self.table_error(format!("Overflow for shader register range: {}", name()));
        }
        match offset {
            None => self.table_error(format!("Range {} cannot be appended after an unbounded range", name())),
            Some(offset) if overflows(offset) => {
                self.table_error(format!("Offset overflow for descriptor range: {}.", name()));
            }
            Some(_) => {}
        }
    }

    fn flags(&mut self, class: ResourceClass, in_table: bool, flags: DescriptorFlags) {
        let data = flags & DescriptorFlags::DATA;
        let rule = if self.version == Version::V1_0 && flags != self.version.default_flags(class, in_table) {
            "in version 1.0 all descriptors and data are volatile"
        } else if !if in_table { DescriptorFlags::all() } else { DescriptorFlags::DATA }.contains(flags) {
            "it has a bit that is not a flag here"
        } else if class == ResourceClass::Sampler && !data.is_empty() {
            "samplers point to no data, so they take no DATA_ flag"
        } else if data.bits().count_ones() > 1 {
            "only one DATA_ flag can be given"
        } else if flags.contains(DescriptorFlags::DATA_STATIC | DescriptorFlags::DESCRIPTORS_VOLATILE) {
            "DATA_STATIC cannot go with DESCRIPTORS_VOLATILE"
        } else {
            return;
        };
        self.refuse(if in_table { "DescriptorFlag" } else { "RootDescriptorFlag" }, &flags.bits(), rule);
    }

    fn static_sampler(&mut self, sampler: &StaticSampler) {
        self.span = sampler.span;
        for (field, value) in SAMPLER_FIELDS.iter().zip(sampler.state) {
            let float = f32::from_bits(value);
            match field.domain {
                Domain::Keyword(keywords) if keyword_of(keywords, value).is_none() => {
                    self.refuse(field.name, &value, "Direct3D 12 gives this number no meaning");
                }
                Domain::IntegerUpTo(most) if value > most => {
                    self.refuse(field.name, &value, &format!("it can be at most {most}"));
                }
                Domain::FloatBetween(least, most) if !(least..=most).contains(&float) => {
                    self.refuse(field.name, &float, &format!("it must be between {least} and {most}"));
                }
                _ => {}
            }
        }
        let compares = sampler.state[FILTER_FIELD] >> 7 == 1;
        if compares && sampler.state[COMPARISON_FIELD] == 0 {
            self.refuse(SAMPLER_FIELDS[COMPARISON_FIELD].name, &0, "a comparison filter needs a comparison");
        }
        self.single_register(sampler.register, sampler.space);
        if sampler.flags & !if self.version >= Version::V1_2 { SAMPLER_FLAGS } else { 0 } != 0 {
            self.refuse("Static Sampler Flag", &sampler.flags, "it has a bit that is not a flag in this version");
        }
    }

    fn single_register(&mut self, register: u32, space: u32) {
        if register == u32::MAX {
            self.refuse("ShaderRegister", &register, "this register is reserved");
        }
        self.space(space);
    }

    fn space(&mut self, space: u32) {
        if space >= FIRST_RESERVED_SPACE {
            self.refuse("RegisterSpace", &space, "spaces from 0xfffffff0 up are reserved for the system");
        }
    }

    fn refuse(&mut self, name: &str, value: &dyn Display, rule: &str) {
        self.report(invalid_value(self.span, name, value).with_note(Span::NONE, rule));
    }

    fn report(&mut self, error: Diagnostic) {
        self.errors += 1;
        if self.errors <= limits::DIAGNOSTICS {
            self.diagnostics.push(error);
        }
    }

    fn table_error(&mut self, message: String) {
        self.report(Diagnostic::error("root-signature-table", self.span, message));
    }
}
