//! The rules on the nodes of work graphs.

use super::examples::{function, hlsl};

/// A library with one node. The arguments are its code and the properties that follow its stage.
macro_rules! node {
    ($code:expr, $properties:literal) => {
        concat!(
            "target triple = \"dxil-ms-dx\"\n\n",
            $code,
            "\n!dx.version = !{!0}\n!dx.valver = !{!0}\n!dx.shaderModel = !{!1}\n!dx.entryPoints = !{!2, !3}\n\n",
            "!0 = !{i32 1, i32 8}\n!1 = !{!\"lib\", i32 6, i32 8}\n!2 = !{null, !\"\", null, null, null}\n",
            "!3 = !{void ()* @main, !\"main\", null, null, !4}\n",
            "!4 = !{i32 8, i32 15, i32 4, !{i32 1, i32 1, i32 1}, ",
            $properties,
            "}\n"
        )
    };
}

super::rules! {
    NODE_RULES:

    NODE_INPUT "node-input" ["Decl.MultipleNodeInputs" "Decl.NodeLaunchInputType"] {
        "A node has at most one input, and its launch type decides who shares the records: the whole grid of a \
         broadcasting node, the group of a coalescing node, or nobody in a thread node.",
        "Use the type of input that goes with the launch type.",
        "",
        node!(function!(;), "i32 13, i32 3, i32 20, !{!{i32 1, i32 97, i32 2, !{i32 0, i32 4}}}")
    }

    NODE_LAUNCH "node-launch" ["Instr.SVConflictingLaunchMode" "Sm.IncompatibleDerivLaunch"] {
        "Only a broadcasting node has a position in a grid, and quads to take derivatives across. A thread node \
         has no position in a group either.",
        "Change the launch type, or pass the value in the record.",
        "-T lib_6_8",
        hlsl!(
            "RWBuffer<float> Out;"
            "[Shader(\"node\")] [NodeLaunch(\"coalescing\")] [NumThreads(4, 1, 1)]"
            "void Step() { Out[0] = ddx(Out[1]); }"
        )
    }

    RECORD_COMPLETED "record-completed" ["Instr.NodeRecordHandleUseAfterComplete"] {
        "OutputComplete hands records to the next node, which may start on them at once.",
        "Write the records first, and call OutputComplete once.",
        "-T lib_6_8",
        hlsl!(
            "struct Item { uint value; };"
            "[Shader(\"node\")] [NodeLaunch(\"thread\")]"
            "void Produce([MaxRecords(1)] NodeOutput<Item> Consume) {"
            "  ThreadNodeOutputRecords<Item> items = Consume.GetThreadNodeOutputRecords(1);"
            "  items.OutputComplete();"
            "  items.Get().value = 1;"
            "}"
        )
    }
}
