//! The inputs, outputs and records of a work graph's nodes.
//!
//! Each of these objects is a handle. As with resources, an annotation says what it leads to before it is used.

use dxil::node::{IoFlags, RECORD_SPACE};
use dxil::ops::Op;
use hlsl_interface::packing::Packing;
use hlsl_sema::types::TypeId;
use ir::{AttrSlot, Type, Value};

use super::BuiltinArguments;
use crate::generator::Generator;
use crate::handle::ResourceValue;
use crate::place::{Location, Place, Sharing};
use crate::types::node_handle_type;

impl Generator<'_> {
    /// The handle of a node's parameter, which is its input or its output with this index.
    pub fn node_parameter(&mut self, ty: TypeId, index: u32) -> Value {
        let flags = self.types.node_flags(ty).expect("the parameter is of a node");
        let op = if flags.is_node_output() { Op::CreateNodeOutputHandle } else { Op::CreateNodeInputRecordHandle };
        let index = self.ir.int(index);
        self.node_handle(op, &[index], ty, flags)
    }

    /// A record, or one output of an array. `ty` is its type.
    pub fn node_element(&mut self, whole: ResourceValue, index: Value, ty: TypeId) -> Place {
        let kind = whole.object.kind;
        if !kind.holds_records() {
            // DXC annotates the element as if it were the array.
            let output = self.node_handle(Op::IndexNodeHandle, &[whole.handle, index], ty, kind.node_flags());
            return Place::value(ty, output);
        }
        let pointer_type = self.ir.module.ptr_type(RECORD_SPACE);
        let call = self.ir.intrinsic(Op::GetNodeRecordPtr.into(), pointer_type, &[whole.handle, index]);
        let sharing = if kind.has_writable_elements() { Sharing::Global } else { Sharing::Constant };
        Place::new(ty, Location::Memory(self.state_pointee(call, AttrSlot::Result, ty), sharing))
    }

    /// Reserves records, or sends empty ones.
    pub(super) fn node_count(
        &mut self,
        op: Op,
        is_per_thread: bool,
        output: ResourceValue,
        args: &BuiltinArguments,
    ) -> Value {
        let operands = [output.handle, args[0], self.ir.module.const_bool(is_per_thread)];
        match self.types.object(args.result) {
            Some(records) => self.node_handle(op, &operands, args.result, records.kind.node_flags()),
            None => self.ir.op(op, Type::VOID, &operands),
        }
    }

    /// Calls an operation that makes a handle of type `ty`, and annotates that.
    fn node_handle(&mut self, op: Op, operands: &[Value], ty: TypeId, flags: IoFlags) -> Value {
        let object = self.types.object(ty).expect("a handle is of an object");
        let handle_type = node_handle_type(&mut self.ir.module, object.kind);
        let bare = self.ir.intrinsic(op.into(), handle_type, operands);
        let fields = [self.ir.int(flags.bits()), self.ir.int(self.layouts.size(object.element, Packing::Natural))];
        let pair = self.ir.module.struct_type(&[Type::I32; 2], false);
        let annotation = self.ir.module.const_aggregate(pair, &fields);
        let annotate = if flags.is_node_output() { Op::AnnotateNodeHandle } else { Op::AnnotateNodeRecordHandle };
        self.ir.intrinsic(annotate.into(), handle_type, &[bare, annotation])
    }
}
