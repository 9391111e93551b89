//! Ray-tracing entries, payload qualifiers and subobjects.

use diagnostics::{Diagnostic, Diagnostics, Span};
use dxil::target::ShaderStage;
use hlsl_sema::hir::{self, FunctionId, Modifiers, SubobjectKind};
use hlsl_sema::types::{Field, TypeId};
use ir::{Module, Type};
use root_signature::Scope;
use shader::{PayloadQualifiers, PayloadStage, State, Subobject, SubobjectValue};

use crate::Interface;
use crate::packing::Packing;

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("entry-parameter", span, message)
}

/// What a parameter of a ray-tracing entry is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Payload,
    Attributes,
    Callable,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Role::Payload => "payload",
            Role::Attributes => "attributes",
            Role::Callable => "callable",
        }
    }
}

impl Interface<'_> {
    pub fn ray_tracing_state(&self, id: FunctionId, stage: ShaderStage) -> Result<State, Diagnostic> {
        let sizes = self.ray_parameter_sizes(&self.program[id], stage)?;
        let attribute_size = sizes.get(1).copied();
        Ok(sizes.first().map_or(State::None, |&payload_size| State::Ray { payload_size, attribute_size }))
    }

    fn ray_parameter_sizes(&self, declared: &hir::Function, stage: ShaderStage) -> Result<Vec<u32>, Diagnostic> {
        let (roles, in_words): (&[Role], _) = match stage {
            ShaderStage::AnyHit | ShaderStage::ClosestHit => {
                (&[Role::Payload, Role::Attributes], "a payload and attributes")
            }
            ShaderStage::Miss => (&[Role::Payload], "just a payload"),
            ShaderStage::Callable => (&[Role::Callable], "one argument"),
            _ => (&[], "no parameters"),
        };
        if declared.result != TypeId::VOID {
            return Err(error(declared.span, format!("return type for '{}' shaders must be void", stage.name())));
        }
        if declared.params.len() != roles.len() {
            return Err(error(
                declared.span,
                format!("incorrect number of entry parameters: a {} shader takes {in_words}", stage.name()),
            ));
        }
        if let Some((_, span)) = declared.attributes.as_ref().and_then(|attributes| attributes.root_signature) {
            return Err(error(span, "a ray-tracing entry cannot have a root signature attribute; declare a subobject"));
        }
        let size = |(&param, &role): (&hir::LocalId, &Role)| {
            let param = &self.program[param];
            let (direction, keyword) = if role == Role::Attributes {
                (Modifiers::IN, "in")
            } else {
                (Modifiers::IN | Modifiers::OUT, "inout")
            };
            let must_be = |what: &str| {
                error(
                    param.span,
                    format!("{} parameter '{}' must be {what}", role.name(), self.program.name(param.name)),
                )
            };
            if param.modifiers & (Modifiers::IN | Modifiers::OUT) != direction {
                return Err(must_be(&format!("'{keyword}'")));
            }
            if self.types.as_struct(param.ty).is_none() || self.types.contains_object(param.ty) {
                return Err(must_be("a struct of numbers"));
            }
            if role == Role::Payload {
                self.check_payload_type(param.ty, param.span)?;
            }
            match self.layouts.size(param.ty, Packing::Natural) {
                0 => Err(error(declared.span, format!("the {} struct cannot be empty", role.name()))),
                size => Ok(size),
            }
        };
        declared.params.iter().zip(roles).map(size).collect()
    }

    pub fn check_payload_type(&self, ty: TypeId, span: Span) -> Result<(), Diagnostic> {
        if self.options.payload_qualifiers && self.types.as_struct(ty).is_some_and(|it| !it.is_ray_payload) {
            let message =
                format!("'{}' is used as a payload, so it needs the [raypayload] attribute", self.types.name(ty));
            return Err(Diagnostic::error("payload-access", span, message));
        }
        Ok(())
    }

    /// Of the payloads that code uses. `lowered` has, by id, the type in `module` of each that it does.
    pub fn payload_qualifiers(&self, module: &Module, lowered: &[Option<Type>]) -> Vec<PayloadQualifiers> {
        let access = |field: &Field| {
            let has = |stages: hir::PayloadStages, stage: PayloadStage| u32::from(stages.bits() >> stage.code() & 1);
            let bits = |&stage: &PayloadStage| {
                (has(field.payload_access.read, stage) * stage.read_bit())
                    | (has(field.payload_access.write, stage) * stage.write_bit())
            };
            PayloadStage::ALL.iter().map(bits).sum()
        };
        let mut found = Vec::new();
        for ty in (0..self.types.count() as u32).map(TypeId).filter(|_| self.options.payload_qualifiers) {
            if let (Some(declared), Some(payload)) =
                (self.types.as_struct(ty).filter(|it| it.is_ray_payload), lowered[ty.index()])
            {
                let fields = declared.base.map(|_| 0).into_iter().chain(declared.fields.iter().map(access));
                found.push(PayloadQualifiers { payload, fields: fields.take(module.fields(payload).len()).collect() });
            }
        }
        found
    }

    pub fn subobjects(&self, diagnostics: &mut Diagnostics) -> Vec<Subobject> {
        self.program.subobjects.iter().filter_map(|declared| self.subobject(declared, diagnostics)).collect()
    }

    fn subobject(&self, declared: &hir::Subobject, diagnostics: &mut Diagnostics) -> Option<Subobject> {
        let program = self.program;
        let text = |symbol| program.name(symbol).to_owned();
        let value = match declared.kind {
            SubobjectKind::StateObjectConfig { flags } => SubobjectValue::StateObjectConfig { flags },
            SubobjectKind::RootSignature { is_local, text: source, span } => {
                let scope = if is_local { Scope::Local } else { Scope::Global };
                let bytes = self.parse_root_signature(program.name(source), span, scope, diagnostics)?.to_bytes();
                SubobjectValue::RootSignature { local: is_local, bytes, text: text(source) }
            }
            SubobjectKind::Association { subobject, exports } => {
                let exports = program.name(exports).split(';').filter(|name| !name.is_empty());
                SubobjectValue::Association { subobject: text(subobject), exports: exports.map(String::from).collect() }
            }
            SubobjectKind::ShaderConfig { max_payload_bytes, max_attribute_bytes } => SubobjectValue::ShaderConfig {
                max_payload_size: max_payload_bytes,
                max_attribute_size: max_attribute_bytes,
            },
            SubobjectKind::PipelineConfig { max_recursion, flags } => {
                SubobjectValue::PipelineConfig { max_depth: max_recursion, flags }
            }
            SubobjectKind::HitGroup { any_hit, closest_hit, intersection } => SubobjectValue::HitGroup {
                procedural: intersection.is_some(),
                intersection: intersection.map(text).unwrap_or_default(),
                any_hit: text(any_hit),
                closest_hit: text(closest_hit),
            },
        };
        Some(Subobject { name: text(declared.name), value, span: declared.span })
    }
}
