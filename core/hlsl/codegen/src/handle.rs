//! The handle types of HLSL's resource objects, and the places that those objects give access to.

use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::resource::{FeedbackKind, HandleType, Properties, ResourceClass, ResourceKind, SamplerKind};
use hlsl_interface::packing::{Packing, component_type};
use hlsl_sema::hir::ExprId;
use hlsl_sema::objects::{Object, ObjectKind};
use hlsl_sema::types::TypeId;
use ir::{Type, Value};

use crate::generator::Generator;
use crate::place::{Base, Location, Offset, Place, Texel};
use crate::types::{memory_scalar, scalar_type};

#[derive(Clone, Copy)]
pub struct Resource {
    pub handle: Value,
    /// The type as it was declared, which may say more than that of the parameter that it was passed to.
    pub object: Object,
}

impl Generator<'_> {
    pub fn handle_type(&mut self, object: Object) -> Type {
        let class = object.kind.register_class().and_then(ResourceClass::from_register_letter);
        let kind = object.kind.resource_kind();
        let mut properties = Properties::new(class.expect("a resource has a class"), kind);
        properties.rasterizer_ordered = object.kind.is_rasterizer_ordered();
        properties.globally_coherent = object.globally_coherent;
        properties.has_counter =
            matches!(object.kind, ObjectKind::AppendStructuredBuffer | ObjectKind::ConsumeStructuredBuffer);
        let mut element = Type::VOID;
        match kind {
            ResourceKind::StructuredBuffer => element = self.buffer_type(object.element, Packing::Natural),
            ResourceKind::CBuffer | ResourceKind::TBuffer => element = self.buffer_type(object.element, Packing::Rows),
            _ if object.kind == ObjectKind::SamplerComparisonState => properties.sampler = SamplerKind::Comparison,
            _ if kind.is_feedback() => properties.feedback = FeedbackKind::from_code(object.count).unwrap_or_default(),
            _ if kind.is_typed() => {
                let channels = self.channels_of(object.element);
                (properties.component, properties.sample_count) = (component_type(channels), object.count);
                element = self.lanes_type(scalar_type(memory_scalar(channels.scalar)), channels.shape.count());
            }
            _ => {}
        }
        HandleType { properties, element }.to_type(&mut self.module)
    }

    pub fn resource(&mut self, id: ExprId) -> Resource {
        let place = self.place(id);
        Resource { handle: self.load(place), object: self.types.object(place.ty).expect("the checker gave an object") }
    }

    /// HLSL lets a resource pass for one that differs in `unorm` or `globallycoherent`, which handle types tell apart.
    pub fn retype_handle(&mut self, value: Value, ty: Type) -> Value {
        if self.module.type_of(value) == ty { value } else { self.intrinsic(Intrinsic::CastHandle, ty, &[value]) }
    }

    pub fn heap_handle(&mut self, index: ExprId, is_sampler_heap: bool, ty: TypeId) -> Value {
        let args = [self.value(index), self.module.const_bool(is_sampler_heap), self.module.const_bool(false)];
        if self.types.object(ty).is_none() {
            // The descriptor is discarded, and so never became a resource of any type.
            return args[0];
        }
        let ty = self.memory_type(ty);
        self.intrinsic(Op::CreateHandleFromHeap.into(), ty, &args)
    }

    /// An element of a structured buffer, a typed buffer or a texture.
    pub fn resource_element(&mut self, resource: Resource, index: Value, level: Option<Value>) -> Place {
        let Resource { handle, object } = resource;
        if object.kind.resource_kind() == ResourceKind::StructuredBuffer {
            // The copy of an array would have to be made whole, in memory, for a single index that is not constant.
            let is_read_in_place = !object.kind.is_writable() && self.layouts.leaves(object.element).has_arrays;
            return Place::buffer(
                object.element,
                Base::Structured { handle, index, is_read_in_place },
                Offset::default(),
            );
        }
        let texel = Texel { handle, object, coordinates: index, level, channel: Offset::default() };
        Place::new(object.element, Location::Texel(texel))
    }

    /// The struct in a `ConstantBuffer<T>` or a `TextureBuffer<T>`.
    pub fn buffer_contents(&mut self, buffer: Resource) -> Place {
        Place::buffer(buffer.object.element, self.constant_buffer_start(buffer.handle), Offset::default())
    }
}
