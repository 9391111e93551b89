//! The methods of buffers and textures, other than sampling.

use dxil::intrinsics::Intrinsic as Ir;
use dxil::ops::Op;
use dxil::resource::ResourceKind;
use hlsl_interface::packing::Packing;
use hlsl_sema::hir::ExprId;
use hlsl_sema::intrinsics::Method;
use hlsl_sema::intrinsics::lowering::MethodLowering;
use hlsl_sema::types::{Scalar, Shape, TypeId};
use ir::{Type, Value};

use super::BuiltinArguments;
use crate::emit::{Emitter, Values};
use crate::generator::Generator;
use crate::handle::ResourceValue;
use crate::place::{Address, Base, Location, Offset, Place, consecutive};
use crate::texel::STATUS_FIELD;
use crate::types::lanes_type;

impl Generator<'_> {
    pub fn method(&mut self, method: Method, object: ExprId, args: &[ExprId], result: TypeId) -> Place {
        if self.types.object(self.program[object].ty).is_some_and(|object| object.kind.is_stream()) {
            self.stream_method(object, args.first().copied());
            return self.placeholder(result);
        }
        let resource = self.resource(object);
        let stored = args.last().map_or(result, |&last| self.program[last].ty);
        let args = &self.arguments(args, result);
        let value = match method.lowering() {
            MethodLowering::Sample(op, extras) => self.sample(op, extras, resource, args),
            MethodLowering::Gather(op, channel) => self.gather_texels(op, channel, resource, args),
            MethodLowering::LevelOfDetail { is_clamped } => self.ir.level_of_detail(is_clamped, resource, args),
            MethodLowering::SamplePosition => {
                self.ir.sample_position(Op::Texture2DMSGetSamplePosition, &[resource.handle, args[0]])
            }
            MethodLowering::Dimensions => self.get_dimensions(resource, args),
            MethodLowering::Load => return self.load_method(resource, args),
            MethodLowering::Store => {
                let place = self.ir.bytes_at(resource, args[0], stored);
                self.copy(place, last_input(args));
                self.ir.void_value()
            }
            MethodLowering::Counter(step) => self.ir.update_counter(resource, step),
            MethodLowering::Append => {
                let index = self.ir.update_counter(resource, 1);
                let element = self.resource_element(resource, index, None);
                self.copy(element, last_input(args));
                self.ir.void_value()
            }
            MethodLowering::Consume => {
                let index = self.ir.update_counter(resource, -1);
                let element = self.resource_element(resource, index, None);
                return self.read_now(element);
            }
            MethodLowering::RestartStrip => unreachable!("only a stream has this method"),
            MethodLowering::Atomic(atomic) => {
                let place = self.ir.bytes_at(resource, args[0], args.types[1]);
                self.atomic(atomic, place, &args.values[1..], args);
                self.ir.void_value()
            }
            MethodLowering::RayQuery(op) => self.ray_query_method(op, resource, args),
            MethodLowering::Subscript => unreachable!("the checker made it a subscript"),
            MethodLowering::Node(op) => self.ir.op(op, Type::VOID, &[resource.handle]),
            MethodLowering::NodeCount { op, is_per_thread } => self.node_count(op, is_per_thread, resource, args),
        };
        Place::value(result, value)
    }

    /// A method's result is a value, which later stores to the resource do not change.
    fn read_now(&mut self, place: Place) -> Place {
        if self.is_aggregate(place.ty) {
            self.copy_to_temporary(place)
        } else {
            Place::value(place.ty, self.load(place))
        }
    }

    fn load_method(&mut self, resource: ResourceValue, args: &BuiltinArguments) -> Place {
        let kind = resource.object.kind;
        let mut rest = args.values[1..].iter().copied();
        let mut at = args[0];
        let mut level = kind.is_multisampled().then(|| rest.next()).flatten();
        if self.ir.lane_count(at) > kind.coordinates().max(1).into() {
            level = Some(self.ir.lane(at, kind.coordinates().into()));
            at = self.ir.swizzle(at, consecutive(0, kind.coordinates().into()));
        }
        let place = match kind.resource_kind() {
            ResourceKind::RawBuffer => self.ir.bytes_at(resource, at, args.result),
            _ => self.resource_element(resource, at, level),
        };
        let offset = rest.next();
        let wants_status = !args.outputs.is_empty();
        match place.at {
            Location::Texel(texel) if offset.is_some() || wants_status => {
                if !wants_status && let Some(channels) = self.load_level(texel, offset) {
                    return Place::value(args.result, self.texel_value(channels, args.result));
                }
                let result = self.fetch(texel, offset);
                self.write_status(args, result);
                if kind.resource_kind() != ResourceKind::TypedBuffer {
                    return Place::value(args.result, self.result_value(result, args.result));
                }
            }
            Location::Buffer(address)
                if wants_status && let Some(value) = self.load_with_status(args, address, place.ty) =>
            {
                return Place::value(place.ty, value);
            }
            Location::Buffer(address) if wants_status => {
                let is_mapped = self.ir.is_all_mapped(address, self.layouts.size(place.ty, Packing::Natural));
                self.write_check(args, is_mapped);
            }
            _ => {}
        }
        // What cannot change is read only as far as it is used.
        if self.is_aggregate(place.ty) && !kind.is_writable() { place } else { self.read_now(place) }
    }

    /// Gets the value and the status from one load, as DXC does. None unless `ty` is a 32-bit scalar or a vector of them.
    fn load_with_status(&mut self, args: &BuiltinArguments, address: Address, ty: TypeId) -> Option<Value> {
        let numeric =
            self.types.numeric(ty).filter(|it| it.scalar.bits() == 32 && !matches!(it.shape, Shape::Matrix(..)))?;
        let count = numeric.shape.count();
        let mut operands = Values::from_slice(&self.ir.raw_operands(address.base, address.offset)?);
        operands.extend([self.ir.byte((1 << count) - 1), self.ir.int(4)]);
        let result = self.ir.op(Op::RawBufferLoad, crate::types::scalar_type(numeric.scalar), &operands);
        self.write_status(args, result);
        Some(self.ir.fields_as_vector(result, count))
    }

    /// A status may go nowhere but into its check, so the caller gets the outcome of that.
    pub(super) fn write_status(&mut self, args: &BuiltinArguments, result: Value) {
        if !args.outputs.is_empty() {
            let is_mapped = self.ir.check_status(result);
            self.write_check(args, is_mapped);
        }
    }

    fn write_check(&mut self, args: &BuiltinArguments, is_mapped: Value) {
        let status = self.ir.cast(is_mapped, Scalar::Bool, self.numeric(args.outputs[0].1).scalar);
        self.write_outputs(args, &[status]);
    }

    fn get_dimensions(&mut self, resource: ResourceValue, args: &BuiltinArguments) -> Value {
        let ResourceValue { handle, object } = resource;
        let count = args.outputs.len() as u32;
        let kind = object.kind.resource_kind();
        let mut sizes = Values::new();
        if matches!(kind, ResourceKind::Texture2D | ResourceKind::TextureCube) {
            let intrinsic = if args.values.is_empty() { Ir::GetDimensionsXY } else { Ir::GetDimensionsLevelsXY };
            let ty = lanes_type(&mut self.ir.module, Type::I32, count);
            let operands: Values = std::iter::once(handle).chain(args.values.iter().copied()).collect();
            let dimensions = self.ir.intrinsic(intrinsic, ty, &operands);
            sizes = self.ir.lanes(dimensions);
        } else if kind.is_texture() || kind.is_feedback() {
            let no_level = if kind.is_texture() && !kind.is_multisampled() {
                self.ir.int(0)
            } else {
                self.ir.module.undef(Type::I32)
            };
            let dimensions =
                self.ir.op(Op::GetDimensions, Type::VOID, &[handle, args.values.first().copied().unwrap_or(no_level)]);
            // The number of levels or samples is always in the last field.
            let ends_in_count = kind.is_multisampled() || !args.values.is_empty();
            let field = |position| if ends_in_count && position == count - 1 { 3 } else { position };
            sizes.extend((0..count).map(|position| self.ir.b().extract_value(dimensions, &[field(position)])));
        } else {
            sizes.push(self.ir.intrinsic(Ir::GetDimensionsX, Type::I32, &[handle]));
            sizes.push(self.ir.int(self.layouts.size(object.element, Packing::Natural)));
        }
        for (size, &(_, ty)) in sizes.iter_mut().zip(&args.outputs) {
            *size = self.ir.cast(*size, Scalar::UInt, self.numeric(ty).scalar);
        }
        self.write_outputs(args, &sizes);
        self.ir.void_value()
    }
}

impl Emitter {
    fn bytes_at(&mut self, buffer: ResourceValue, offset: Value, ty: TypeId) -> Place {
        Place::buffer(ty, Base::Bytes(buffer.handle), self.advance(Offset::default(), offset, 1))
    }

    fn update_counter(&mut self, buffer: ResourceValue, step: i8) -> Value {
        let step = self.byte(step as u8);
        self.intrinsic(Ir::UpdateCounter, Type::I32, &[buffer.handle, step])
    }

    fn check_status(&mut self, result: Value) -> Value {
        let status = self.b().extract_value(result, &[STATUS_FIELD]);
        self.op(Op::CheckAccessFullyMapped, Type::I32, &[status])
    }

    /// One load covers at most 16 bytes, so a larger value is probed at its end and once in each tile before that.
    fn is_all_mapped(&mut self, address: Address, bytes: u32) -> Value {
        const TILE_BYTES: usize = 65536;
        const MOST_PROBES: usize = 1024;
        let words = (bytes / 4).clamp(1, 4);
        let last = (bytes & !3).saturating_sub(4 * words);
        let mut checks = Values::new();
        for start in (0..last).step_by(TILE_BYTES).take(MOST_PROBES).chain([last]) {
            let mut operands: Values =
                self.raw_operands(address.base, address.offset.plus(start)).into_iter().flatten().collect();
            operands.extend([self.byte((1 << words) - 1), self.int(4)]);
            let result = self.op(Op::RawBufferLoad, Type::I32, &operands);
            checks.push(self.check_status(result));
        }
        checks[1..].iter().fold(checks[0], |all, &check| self.b().and(all, check))
    }
}

/// The value that `Store` or `Append` writes.
fn last_input(args: &BuiltinArguments) -> Place {
    let last = args.values.len().saturating_sub(1);
    args.records.first().copied().unwrap_or_else(|| Place::value(args.types[last], args[last]))
}
