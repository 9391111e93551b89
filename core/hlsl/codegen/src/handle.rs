//! HLSL's resource objects as values, and the places that they give access to.

use dxil::ops::Op;
use dxil::resource::ResourceKind;
use hlsl_sema::hir::ExprId;
use hlsl_sema::objects::Object;
use hlsl_sema::types::TypeId;
use ir::Value;

use crate::generator::Generator;
use crate::place::{Address, Base, Location, Offset, Place, Texel};

#[derive(Clone, Copy)]
pub struct ResourceValue {
    pub handle: Value,
    /// The type as it was declared, which may say more than that of the parameter that it was passed to.
    pub object: Object,
}

impl Generator<'_> {
    pub fn resource(&mut self, id: ExprId) -> ResourceValue {
        let place = self.place(id);
        ResourceValue {
            handle: self.load(place),
            object: self.types.object(place.ty).expect("the checker gave an object"),
        }
    }

    pub fn heap_handle(&mut self, index: ExprId, is_sampler_heap: bool, ty: TypeId) -> Value {
        let args = [self.value(index), self.ir.module.const_bool(is_sampler_heap), self.ir.module.const_bool(false)];
        if self.types.object(ty).is_none() {
            // The descriptor is discarded, and so never became a resource of any type.
            return args[0];
        }
        let ty = self.memory_type(ty);
        self.ir.intrinsic(Op::CreateHandleFromHeap.into(), ty, &args)
    }

    /// An element of a structured buffer, a typed buffer or a texture.
    pub fn resource_element(&mut self, resource: ResourceValue, index: Value, level: Option<Value>) -> Place {
        let ResourceValue { handle, object } = resource;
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

    /// The struct in a `ConstantBuffer<T>` or a `TextureBuffer<T>`. Resources in it are bound apart, under the buffer's name.
    pub fn buffer_contents(&mut self, id: ExprId) -> Place {
        let buffer = self.place(id);
        let element = self.types.object(buffer.ty).expect("the checker gave an object").element;
        let resources = match buffer.at {
            Location::Binding(global, _)
                if self.layouts.leaves(element).objects > 0 && self.interface.contents_type(global) == element =>
            {
                Some((global, Offset::default()))
            }
            _ => None,
        };
        let handle = self.load(buffer);
        let base = self.ir.constant_buffer_start(handle);
        Place::new(element, Location::Buffer(Address { base, offset: Offset::default(), resources }))
    }
}
