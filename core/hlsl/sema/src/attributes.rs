//! The table of attributes: one row for each, with what it stands before, its arguments and a line of help.

use dxil::node::Launch;
use dxil::target::ShaderStage;

use crate::hir::{Domain, OutputTopology, Partitioning};

pub(crate) const DOMAINS: [(&str, Domain); 3] =
    [("tri", Domain::Tri), ("quad", Domain::Quad), ("isoline", Domain::Isoline)];
pub(crate) const PARTITIONINGS: [(&str, Partitioning); 4] = [
    ("integer", Partitioning::Integer),
    ("fractional_even", Partitioning::FractionalEven),
    ("fractional_odd", Partitioning::FractionalOdd),
    ("pow2", Partitioning::Pow2),
];
pub(crate) const TOPOLOGIES: [(&str, OutputTopology); 5] = [
    ("point", OutputTopology::Point),
    ("line", OutputTopology::Line),
    ("triangle", OutputTopology::Triangle),
    ("triangle_cw", OutputTopology::TriangleCw),
    ("triangle_ccw", OutputTopology::TriangleCcw),
];

/// What an attribute stands before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Function,
    /// The function of a work graph's node.
    Node,
    /// An input or an output of a node.
    NodeParameter,
    Loop,
    If,
    Switch,
    Struct,
}

pub struct AttributeInfo {
    kind: AttributeKind,
    /// It may be written in any letter case.
    pub name: &'static str,
    subjects: &'static [Subject],
    /// One in brackets may be left out.
    pub parameters: &'static [&'static str],
    pub help: &'static str,
}

macro_rules! attributes {
    ($($kind:ident $name:literal [$($subject:ident)+] ($($parameter:literal)*) $help:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum AttributeKind { $(#[doc = $help] $kind),* }

        pub static ATTRIBUTES: &[AttributeInfo] = &[$(AttributeInfo {
            kind: AttributeKind::$kind,
            name: $name,
            subjects: &[$(Subject::$subject),+],
            parameters: &[$($parameter),*],
            help: $help,
        }),*];
    };
}

// Kind, name, what it stands before, parameters, help.
attributes! {
    NumThreads "numthreads" [Function] ("x" "y" "z") "The threads of one group."
    Shader "shader" [Function] ("stage") "Makes the function an entry point of a library, for this stage."
    RootSignature "RootSignature" [Function] ("text") "The root signature, which goes into the container."
    EarlyDepthStencil "earlydepthstencil" [Function] () "Tests depth and stencil before the pixel shader runs."
    WaveSize "WaveSize" [Function] ("lanes" "[most]" "[preferred]")
        "The size of wave that the shader needs, or a range of sizes."
    WaveOpsIncludeHelperLanes "WaveOpsIncludeHelperLanes" [Function] ()
        "Lets helper lanes take part in wave operations."
    WaveSensitive "wavesensitive" [Function] () "Says that the function's result depends on which lanes are active."
    NoInline "noinline" [Function] () "Keeps calls of the function as calls."
    MaxVertexCount "maxvertexcount" [Function] ("count") "The most vertices that a geometry shader emits."
    Instance "instance" [Function] ("count") "How often a geometry shader runs for each primitive."
    Domain "domain" [Function] ("patch") "The shape of the patch that is tessellated."
    Partitioning "partitioning" [Function] ("mode") "How the tessellator divides an edge."
    OutputTopology "outputtopology" [Function] ("primitive")
        "The primitives that the tessellator or a mesh shader makes."
    OutputControlPoints "outputcontrolpoints" [Function] ("count") "How many control points a hull shader makes."
    PatchConstantFunc "patchconstantfunc" [Function] ("name") "The function that computes a patch's constants."
    MaxTessFactor "maxtessfactor" [Function] ("factor") "The greatest tessellation factor that a hull shader gives."
    ClipPlanes "clipplanes" [Function] ("[a]" "[b]" "[c]" "[d]" "[e]" "[f]")
        "The constants that hold a vertex shader's clip planes."
    NodeLaunch "NodeLaunch" [Node] ("mode") "How records start the node's threads."
    NodeIsProgramEntry "NodeIsProgramEntry" [Node] () "Lets the application send records to the node."
    NodeId "NodeID" [Node NodeParameter] ("name" "[index]")
        "The name in the graph of a node, or of the node that an output goes to."
    NodeDispatchGrid "NodeDispatchGrid" [Node] ("x" "y" "z") "The groups that each record starts."
    NodeMaxDispatchGrid "NodeMaxDispatchGrid" [Node] ("x" "y" "z") "The most groups that a record may ask for."
    NodeMaxRecursionDepth "NodeMaxRecursionDepth" [Node] ("depth") "How deep the node may send records to itself."
    NodeShareInputOf "NodeShareInputOf" [Node] ("name" "[index]") "Gives the node the records that another one gets."
    NodeLocalRootArgumentsTableIndex "NodeLocalRootArgumentsTableIndex" [Node] ("index")
        "The node's entry in the table of local root arguments."
    MaxRecords "MaxRecords" [NodeParameter] ("count") "The most records that a group takes in or sends out."
    MaxRecordsSharedWith "MaxRecordsSharedWith" [NodeParameter] ("output")
        "Counts this output's records against the limit of another."
    NodeArraySize "NodeArraySize" [NodeParameter] ("count") "How many nodes an array of outputs has."
    AllowSparseNodes "AllowSparseNodes" [NodeParameter] () "Lets the graph lack some of the nodes that an output names."
    UnboundedSparseNodes "UnboundedSparseNodes" [NodeParameter] ()
        "An array of outputs of any size, some of whose nodes may be missing."
    Unroll "unroll" [Loop] ("[count]") "Unrolls the loop."
    Loop "loop" [Loop] () "Keeps the loop a loop."
    FastOpt "fastopt" [Loop] () "Accepted on a loop for FXC's sake, with no effect."
    AllowUavCondition "allow_uav_condition" [Loop] () "Accepted on a loop for FXC's sake, with no effect."
    Branch "branch" [If Switch] () "Asks the driver for a real branch."
    Flatten "flatten" [If Switch] () "Asks the driver to run both sides and select the result."
    ForceCase "forcecase" [Switch] () "Asks the driver for a real switch."
    Call "call" [Switch] () "Accepted on a switch for FXC's sake, with no effect."
    RayPayload "raypayload" [Struct] ()
        "Makes the struct a ray payload, whose fields say which stages read and write them."
    NodeTrackRwInputSharing "NodeTrackRWInputSharing" [Struct] ()
        "Lets the groups that share a record find out which of them finishes last."
}

impl AttributeKind {
    pub fn from_name(name: &str) -> Option<AttributeKind> {
        ATTRIBUTES.iter().find(|row| row.name.eq_ignore_ascii_case(name)).map(|row| row.kind)
    }

    pub fn info(self) -> &'static AttributeInfo {
        &ATTRIBUTES[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub(crate) fn is_for(self, subject: Subject) -> bool {
        self.info().subjects.contains(&subject)
    }

    /// The least and the greatest number of arguments.
    pub(crate) fn arity(self) -> (usize, usize) {
        let parameters = self.info().parameters;
        (parameters.iter().filter(|name| !name.starts_with('[')).count(), parameters.len())
    }

    /// The attribute that cannot stand on the same statement.
    pub(crate) fn opposite(self) -> Option<AttributeKind> {
        match self {
            AttributeKind::Loop | AttributeKind::FastOpt => Some(AttributeKind::Unroll),
            AttributeKind::Flatten => Some(AttributeKind::Branch),
            _ => None,
        }
    }

    /// The strings that the attribute takes, if it takes one of a few.
    pub fn choices(self) -> Vec<&'static str> {
        match self {
            AttributeKind::Shader => {
                ShaderStage::all().filter(|&stage| stage != ShaderStage::Library).map(ShaderStage::name).collect()
            }
            AttributeKind::Domain => DOMAINS.map(|row| row.0).into(),
            AttributeKind::Partitioning => PARTITIONINGS.map(|row| row.0).into(),
            AttributeKind::OutputTopology => TOPOLOGIES.map(|row| row.0).into(),
            AttributeKind::NodeLaunch => Launch::ALL.iter().map(|launch| launch.name()).collect(),
            _ => Vec::new(),
        }
    }
}
