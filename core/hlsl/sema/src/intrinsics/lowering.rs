//! How code is generated for each intrinsic and method. A row of their tables names one of these, and code generation
//! matches on them exhaustively.

use dxil::intrinsics::Intrinsic as Ir;
use dxil::ops::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// A call of this IR intrinsic, which has the function's arguments and result.
    Call(Ir),
    /// Like `Call`, with one intrinsic each for floats, signed integers and unsigned integers.
    CallByType([Ir; 3]),
    /// Like `Call`, for the intrinsic of this DXIL operation.
    Operation(Op),
    /// The operation is called for each element of the result, with that element's position.
    SystemValue(Op),
    /// The operation is called for each element of the first argument. It also takes the words of the second argument,
    /// if there is one, and this number, which says what to compute.
    CrossLane(Op, u8),
    Atomic(AtomicOp),
    /// `dx.op.barrier` with this mode.
    Barrier(u32),
    /// The operation that evaluates an input of a pixel shader.
    EvaluateAttribute(Op),
    /// An operation that ends the shader.
    Terminate(Op),
    /// The bits of the argument as the result's type, or those of a `double` in two `out` arguments.
    Bitcast,
    /// `dx.op.pack4x8` with this mode.
    Pack(u8),
    Unpack,
    /// An accumulating dot product, whose intrinsic takes the sum first.
    DotAdd(Ir),
    /// `all` or `any`.
    Reduce(Ir),
    /// How the edge factors make the inside factors. An isoline has no inside.
    TessFactors(Option<Reduction>),
    QuadVote {
        needs_all: bool,
    },
    /// Emits nothing.
    Nothing,
    /// DXIL has no operation for it, so a call that is compiled is an error.
    Unavailable,
    Printf,

    // Each of the rest is the expansion of one function.
    Abs,
    AddUint64,
    And,
    Atan2,
    BarrierWithFlags,
    CallShader,
    CheckAccess,
    Clip,
    ColorToBytes,
    Determinant,
    DispatchMesh,
    Distance,
    Dot,
    Dst,
    FaceForward,
    FirstBitHigh,
    Fmod,
    Frexp,
    Fwidth,
    Ldexp,
    Length,
    Lit,
    Modf,
    Msad4,
    Mul,
    NonUniformIndex,
    Normalize,
    Or,
    Pow,
    Rcp,
    Reflect,
    Refract,
    ReportHit,
    SamplePosition,
    Select,
    Sign,
    SinCos,
    SmoothStep,
    TraceRay,
    Transpose,
    WaveMatch,
    WaveMultiPrefixCountBits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodLowering {
    /// A sampling or sampler feedback operation, and the arguments that it takes after the coordinates.
    Sample(Op, &'static [SampleArgument]),
    /// A gather, and its channel if the operation takes one.
    Gather(Op, Option<u32>),
    LevelOfDetail {
        is_clamped: bool,
    },
    SamplePosition,
    Dimensions,
    Load,
    Store,
    /// Adds this to the buffer's counter.
    Counter(i8),
    Append,
    Consume,
    RestartStrip,
    Atomic(AtomicOp),
    /// The operation is called with the query and the arguments, for each element of the result.
    RayQuery(Op),
    /// The checker turns the call into a subscript.
    Subscript,
    /// The operation is called with the node's handle.
    Node(Op),
    /// Likewise with a count, which is either each thread's own or the whole group's.
    NodeCount {
        op: Op,
        is_per_thread: bool,
    },
}

/// `Min` and `Max` are signed or unsigned as their destination is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    Exchange,
    CompareExchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Average,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleArgument {
    Scalar,
    Bias,
    Gradient,
}

/// The bits of the mode of `dx.op.barrier`.
pub const SYNC_GROUP: u32 = 1;
pub const DEVICE_MEMORY: u32 = 2;
pub const GROUP_MEMORY: u32 = 8;
