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
    Statement,
    Struct,
}

pub struct AttributeInfo {
    /// It may be written in any letter case.
    pub name: &'static str,
    pub subject: Subject,
    /// One in brackets may be left out.
    pub parameters: &'static [&'static str],
    pub help: &'static str,
}

macro_rules! attributes {
    ($($subject:ident $name:literal ($($parameter:literal)*) $help:literal)*) => {
        pub static ATTRIBUTES: &[AttributeInfo] =
            &[$(AttributeInfo { name: $name, subject: Subject::$subject, parameters: &[$($parameter),*], help: $help }),*];
    };
}

attributes! {
    Function "numthreads" ("x" "y" "z") "The threads of one group."
    Function "shader" ("stage") "Makes the function an entry point of a library, for this stage."
    Function "RootSignature" ("text") "The root signature, which goes into the container."
    Function "earlydepthstencil" () "Tests depth and stencil before the pixel shader runs."
    Function "WaveSize" ("lanes" "[most]" "[preferred]") "The size of wave that the shader needs, or a range of sizes."
    Function "WaveOpsIncludeHelperLanes" () "Lets helper lanes take part in wave operations."
    Function "wavesensitive" () "Says that the function's result depends on which lanes are active."
    Function "noinline" () "Keeps calls of the function as calls."
    Function "maxvertexcount" ("count") "The most vertices that a geometry shader emits."
    Function "instance" ("count") "How often a geometry shader runs for each primitive."
    Function "domain" ("patch") "The shape of the patch that is tessellated."
    Function "partitioning" ("mode") "How the tessellator divides an edge."
    Function "outputtopology" ("primitive") "The primitives that the tessellator or a mesh shader makes."
    Function "outputcontrolpoints" ("count") "How many control points a hull shader makes."
    Function "patchconstantfunc" ("name") "The function that computes a patch's constants."
    Function "maxtessfactor" ("factor") "The greatest tessellation factor that a hull shader gives."
    Function "clipplanes" ("[a]" "[b]" "[c]" "[d]" "[e]" "[f]") "The constants that hold a vertex shader's clip planes."
    Node "NodeLaunch" ("mode") "How records start the node's threads."
    Node "NodeIsProgramEntry" () "Lets the application send records to the node."
    Node "NodeID" ("name" "[index]") "The name of a node in its graph, where that is not the name in the source."
    Node "NodeDispatchGrid" ("x" "y" "z") "The groups that each record starts."
    Node "NodeMaxDispatchGrid" ("x" "y" "z") "The most groups that a record may ask for."
    Node "NodeMaxRecursionDepth" ("depth") "How deep the node may send records to itself."
    Node "NodeShareInputOf" ("name" "[index]") "Gives the node the records that another one gets."
    Node "NodeLocalRootArgumentsTableIndex" ("index") "The node's entry in the table of local root arguments."
    NodeParameter "NodeID" ("name" "[index]") "The node that an output goes to."
    NodeParameter "MaxRecords" ("count") "The most records that a group takes in or sends out."
    NodeParameter "MaxRecordsSharedWith" ("output") "Counts this output's records against the limit of another."
    NodeParameter "NodeArraySize" ("count") "How many nodes an array of outputs has."
    NodeParameter "AllowSparseNodes" () "Lets the graph lack some of the nodes that an output names."
    NodeParameter "UnboundedSparseNodes" () "An array of outputs of any size, some of whose nodes may be missing."
    Statement "unroll" ("[count]") "Unrolls the loop."
    Statement "loop" () "Keeps the loop a loop."
    Statement "fastopt" () "Accepted on a loop for FXC's sake, with no effect."
    Statement "allow_uav_condition" () "Accepted on a loop for FXC's sake, with no effect."
    Statement "branch" () "Asks the driver for a real branch."
    Statement "flatten" () "Asks the driver to run both sides and select the result."
    Statement "forcecase" () "Asks the driver for a real switch."
    Statement "call" () "Accepted on a switch for FXC's sake, with no effect."
    Struct "raypayload" () "Makes the struct a ray payload, whose fields say which stages read and write them."
    Struct "NodeTrackRWInputSharing" () "Lets the groups that share a record find out which of them finishes last."
}

impl AttributeInfo {
    pub fn find(name: &str) -> Option<&'static AttributeInfo> {
        ATTRIBUTES.iter().find(|row| row.name.eq_ignore_ascii_case(name))
    }

    /// The least and the greatest number of arguments, if there is such an attribute of that subject.
    pub(crate) fn arity(name: &str, subject: Subject) -> Option<(usize, usize)> {
        let row = ATTRIBUTES.iter().find(|row| row.subject == subject && row.name.eq_ignore_ascii_case(name))?;
        Some((row.parameters.iter().filter(|name| !name.starts_with('[')).count(), row.parameters.len()))
    }

    /// The strings that an attribute takes, if it takes one of a few.
    pub fn choices(name: &str) -> Vec<&'static str> {
        match &*name.to_ascii_lowercase() {
            "shader" => {
                ShaderStage::all().filter(|&stage| stage != ShaderStage::Library).map(ShaderStage::name).collect()
            }
            "domain" => DOMAINS.map(|row| row.0).into(),
            "partitioning" => PARTITIONINGS.map(|row| row.0).into(),
            "outputtopology" => TOPOLOGIES.map(|row| row.0).into(),
            "nodelaunch" => Launch::ALL.iter().map(|launch| launch.name()).collect(),
            _ => Vec::new(),
        }
    }
}
