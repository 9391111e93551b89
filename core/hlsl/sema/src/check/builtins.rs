//! The constants and structs that need no declaration. Each is made when it is first named.

use super::*;
use crate::intrinsics::Intrinsic;

#[derive(Clone, Copy)]
pub enum BuiltinStruct {
    RayDesc,
    TriangleAttributes,
    /// An element of a descriptor heap, until it is converted to some object.
    HeapResource,
    HeapSampler,
    FeedbackMinMip,
    FeedbackMipRegionUsed,
}

#[derive(Clone, Default)]
pub struct Builtins {
    structs: [Option<TypeId>; 6],
}

impl Builtins {
    pub fn is(&self, ty: TypeId, which: BuiltinStruct) -> bool {
        self.structs[which as usize] == Some(ty)
    }

    pub fn is_heap_element(&self, ty: TypeId) -> bool {
        self.is(ty, BuiltinStruct::HeapResource) || self.is(ty, BuiltinStruct::HeapSampler)
    }
}

pub const BUILTIN_CONSTANTS: &[(&str, i64)] = &[
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xfe),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xff),
    ("RAYTRACING_PIPELINE_FLAG_NONE", 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    // DXC's spelling.
    ("STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4),
    ("UAV_MEMORY", 1),
    ("GROUP_SHARED_MEMORY", 2),
    ("NODE_INPUT_MEMORY", 4),
    ("NODE_OUTPUT_MEMORY", 8),
    ("ALL_MEMORY", 15),
    ("GROUP_SYNC", 1),
    ("GROUP_SCOPE", 2),
    ("DEVICE_SCOPE", 4),
];

impl Checker<'_> {
    pub(super) fn builtin(&mut self, symbol: Symbol) -> Option<Entity> {
        let text = self.text(symbol);
        let has_heaps = self.options.profile.model.at_least(6, 6);
        let entity = match text {
            "ResourceDescriptorHeap" if has_heaps => Entity::Heap { is_sampler_heap: false },
            "SamplerDescriptorHeap" if has_heaps => Entity::Heap { is_sampler_heap: true },
            "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG" => Entity::Type(TypeId::UINT),
            _ => match Intrinsic::from_name(text) {
                Some(intrinsic) => Entity::Intrinsic(intrinsic),
                None => Entity::Constant(TypeId::UINT, BUILTIN_CONSTANTS.iter().find(|(name, _)| *name == text)?.1),
            },
        };
        self.scopes.remember_builtin(symbol, entity);
        Some(entity)
    }

    /// `std::is_same<A, B>::value`.
    pub(super) fn is_same_value(&mut self, is_same: ast::Segment) -> Entity {
        match self.qualified_arguments(is_same.args.unwrap_or_default()).as_deref() {
            Some(&[a, b]) if a.as_type().is_some() && b.as_type().is_some() => {
                return Entity::Constant(TypeId::BOOL, self.same_argument(a, b).into());
            }
            Some(_) => self.reporter.error("template-argument", is_same.name.span, "'is_same' takes two types".into()),
            None => {}
        }
        Entity::Error
    }

    pub(super) fn builtin_struct(&mut self, which: BuiltinStruct) -> TypeId {
        if let Some(ty) = self.builtins.structs[which as usize] {
            return ty;
        }
        const FLOAT2: TypeId = TypeId::vector(Scalar::Float, 2);
        const FLOAT3: TypeId = TypeId::vector(Scalar::Float, 3);
        let (name, fields): (_, &[(&str, TypeId)]) = match which {
            BuiltinStruct::RayDesc => (
                "RayDesc",
                &[("Origin", FLOAT3), ("TMin", TypeId::FLOAT), ("Direction", FLOAT3), ("TMax", TypeId::FLOAT)],
            ),
            BuiltinStruct::TriangleAttributes => ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", FLOAT2)]),
            BuiltinStruct::HeapResource => ("ResourceDescriptorHeap element", &[("", TypeId::UINT)]),
            BuiltinStruct::HeapSampler => ("SamplerDescriptorHeap element", &[("", TypeId::UINT)]),
            BuiltinStruct::FeedbackMinMip => ("SAMPLER_FEEDBACK_MIN_MIP", &[]),
            BuiltinStruct::FeedbackMipRegionUsed => ("SAMPLER_FEEDBACK_MIP_REGION_USED", &[]),
        };
        let (id, ty) = self.new_record(name, Span::NONE, ScopeId::FILE);
        for (index, &(name, field_type)) in fields.iter().enumerate() {
            let name = ast::Name { symbol: self.program.names.intern(name), span: Span::NONE };
            self.scopes.insert(self.records[id.index()].scope, name, Entity::Field(ty, index as u32));
            self.program.types[id].fields.push(Field {
                name: name.symbol,
                span: Span::NONE,
                ty: field_type,
                bit_width: None,
                semantic: None,
                modifiers: Modifiers::empty(),
                payload_access: PayloadAccess::default(),
            });
        }
        self.complete_record(id);
        self.builtins.structs[which as usize] = Some(ty);
        ty
    }
}
