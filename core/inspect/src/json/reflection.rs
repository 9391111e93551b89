//! What an application must know of a shader: the facts that Direct3D's reflection gives.

use std::collections::BTreeMap;

use super::{EntryPoint, Resource, SignatureGrid};

driver::json_types! {
    pub struct Reflection {
        /// The profile, such as `cs_6_6`.
        pub target: Option<String>,
        pub entries: Vec<EntryPoint>,
        /// The resources that must be bound.
        pub resources: Vec<Resource>,
        /// The constant, texture and structured buffers among them. One whose layout was stripped is not here.
        pub buffers: Vec<ReflectedBuffer>,
        /// Each type once. `ReflectedVariable.type` and `ReflectedType.element` are indices into this.
        pub types: Vec<ReflectedType>,
        pub signatures: Vec<SignatureGrid>,
        /// The counts of instructions that are not zero, by DXC's names for them, such as `insts` and `tex_norm`.
        pub counts: BTreeMap<String, u32>,
    }

    pub struct ReflectedBuffer {
        /// That of its resource.
        pub name: String,
        /// `CBuffer`, `TBuffer` or `StructuredBuffer`.
        pub kind: String,
        /// In bytes: of whole rows, or for a structured buffer of one element.
        pub size: u32,
        /// A structured buffer has one, named `$Element`, and a `ConstantBuffer<T>` one with its own name.
        pub variables: Vec<ReflectedVariable>,
    }

    /// A variable in a buffer, or a member of a struct.
    pub struct ReflectedVariable {
        pub name: String,
        /// In bytes, from the start of the buffer or the struct.
        pub offset: u32,
        #[serde(rename = "type")]
        pub ty: u32,
        /// Whether the code reads it. Absent for a member of a struct.
        pub used: Option<bool>,
        /// The lowest bit and the width of a bit-field.
        pub bits: Option<[u32; 2]>,
    }

    #[derive(Default)]
    pub struct ReflectedType {
        /// As in HLSL, such as `float3x4` or `Light[4]`.
        pub name: String,
        /// `scalar`, `vector`, `rowMajor`, `columnMajor`, `array` or `struct`.
        pub kind: String,
        /// In bytes, without the padding of its last row.
        pub size: u32,
        /// Of a scalar, vector or matrix: how each number is stored, such as `f32` or `u32`.
        pub component: Option<String>,
        pub rows: Option<u32>,
        pub columns: Option<u32>,
        /// Of an array.
        pub element: Option<u32>,
        pub length: Option<u32>,
        /// The bytes between the elements of an array, or between the vectors of a matrix.
        pub stride: Option<u32>,
        pub members: Vec<ReflectedVariable>,
    }
}
