//! The registers that a root signature binds: which element covers a resource, and which elements collide.

use diagnostics::{Diagnostic, Diagnostics, Span, limits};
use dxil::resource::{Binding, ResourceClass};
use dxil::target::ShaderStage;

use crate::model::*;

/// An element of a root signature, by its position among the parameters or among the static samplers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Range { parameter: usize, range: usize },
    Constants { parameter: usize },
    Descriptor { parameter: usize },
    StaticSampler { index: usize },
}

/// The registers of one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RootBinding {
    pub element: Element,
    pub class: ResourceClass,
    pub registers: Binding,
    pub visibility: Visibility,
    pub span: Span,
}

impl RootBinding {
    /// Whether a shader of this stage finds a whole resource here: adjacent elements do not combine. Of an unbounded
    /// array, only the first register is needed.
    pub fn covers(&self, class: ResourceClass, resource: Binding, stage: ShaderStage) -> bool {
        let last = if resource.is_unbounded() { resource.lower_bound } else { resource.upper_bound() };
        self.is_visible_to(stage)
            && (self.class, self.registers.space) == (class, resource.space)
            && self.registers.lower_bound <= resource.lower_bound
            && last <= self.registers.upper_bound()
    }

    pub fn is_visible_to(&self, stage: ShaderStage) -> bool {
        [Visibility::All, Visibility::of(stage)].contains(&self.visibility)
    }

    fn overlaps(&self, other: &RootBinding) -> bool {
        self.class == other.class && self.registers.overlaps(other.registers)
    }

    fn describe(&self) -> String {
        let Binding { space, lower_bound, .. } = self.registers;
        let class = self.class.name();
        let upper_bound = self.registers.upper_bound();
        format!("resource {class} (space={space}, registers=[{lower_bound}, {upper_bound}])")
    }
}

impl RootSignature {
    /// Every range, set of constants, root descriptor and static sampler, in order.
    pub fn bindings(&self) -> Vec<RootBinding> {
        let mut bindings = Vec::new();
        let mut add = |element, class, [space, lower_bound, size]: [u32; 3], visibility, span| {
            bindings.push(RootBinding {
                element,
                class,
                registers: Binding { space, lower_bound, size },
                visibility,
                span,
            });
        };
        for (parameter, &Parameter { ref kind, visibility, span }) in self.parameters.iter().enumerate() {
            match *kind {
                ParameterKind::Table(ref ranges) => {
                    for (range, &Range { class, space, register, count, span, .. }) in ranges.iter().enumerate() {
                        add(Element::Range { parameter, range }, class, [space, register, count], visibility, span);
                    }
                }
                ParameterKind::Constants { register, space, .. } => {
                    add(Element::Constants { parameter }, ResourceClass::Cbv, [space, register, 1], visibility, span);
                }
                ParameterKind::Descriptor { class, register, space, .. } => {
                    add(Element::Descriptor { parameter }, class, [space, register, 1], visibility, span);
                }
            }
        }
        for (index, &StaticSampler { register, space, visibility, span, .. }) in self.static_samplers.iter().enumerate()
        {
            add(Element::StaticSampler { index }, ResourceClass::Sampler, [space, register, 1], visibility, span);
        }
        bindings
    }

    /// Reports each element that shares a register with one that starts no later, if some stage sees both.
    pub fn check_overlaps(&self, diagnostics: &mut Diagnostics) {
        let mut bindings = self.bindings();
        bindings.sort_by_key(|binding| (binding.class, binding.registers.space, binding.registers.lower_bound));
        // For each visibility, the element so far that reaches furthest: if any overlaps a later one, this one does.
        let mut furthest: [Option<&RootBinding>; Visibility::EACH.len()] = Default::default();
        let most = diagnostics.len() + limits::OVERLAPS;
        for binding in &bindings {
            let collides = |other: &&RootBinding| {
                let pair = [binding.visibility, other.visibility];
                (pair[0] == pair[1] || pair.contains(&Visibility::All)) && other.overlaps(binding)
            };
            if let Some(other) = furthest.into_iter().flatten().find(collides)
                && diagnostics.len() < most
            {
                let message = format!("{} overlaps with {}", binding.describe(), other.describe());
                let error = Diagnostic::error("root-range-overlap", binding.span, message);
                diagnostics.push(error.with_note(other.span, "the other range is here"));
            }
            let slot = &mut furthest[binding.visibility as usize];
            let last = binding.registers.upper_bound();
            if !slot.is_some_and(|other| other.overlaps(binding) && other.registers.upper_bound() >= last) {
                *slot = Some(binding);
            }
        }
    }
}
