//! The rules on signatures, and on how code reads and writes them.

use super::examples::{dxil, function, hlsl, with_input};

super::rules! {
    SIGNATURE_RULES:

    SEMANTIC "semantic" [
        "Sm.Semantic" "Sm.PSOutputSemantic" "Sm.CSNoSignatures" "Sm.RayShaderSignatures" "Sm.PatchConstantOnlyForHSDS"
    ] in "signatures" {
        "Each value that enters or leaves a stage needs a semantic that is allowed there. A system value exists only \
         at certain points of the pipeline, and from a certain shader model.",
        "Use a semantic that this stage has, or a name without SV_ for your own data.",
        "-T vs_6_0",
        hlsl!(
            "float4 main() : SV_Target { return 0; }"
        )
    }

    SEMANTIC_NAME "semantic-name" ["Meta.SemanticLen" "Meta.SemaKindMatchesName"] in "signatures" {
        "A semantic has from 1 to 64 characters, and the element for a system value has that value's name.",
        "Shorten or correct the name.",
        "",
        with_input!("!\"COLOUR\", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0")
    }

    SEMANTIC_TYPE "semantic-type" [
        "Meta.SemanticCompType" "Meta.SignatureCompType" "Meta.BarycentricsFloat3"
    ] in "signatures" {
        "Fixed-function hardware reads or supplies a system value, so it has one type: SV_Position is a float4, \
         SV_Depth a float, and an id a uint.",
        "Declare it with that type, and convert inside the shader.",
        "-T ps_6_0",
        hlsl!(
            "int main() : SV_Depth { return 1; }"
        )
    }

    SEMANTIC_INDEX "semantic-index" [
        "Meta.SemanticIndexMax" "Meta.SystemValueRows" "Sm.NoPSOutputIdx"
    ] in "signatures" {
        "There are eight render targets and two sets of barycentrics. Most other system values exist once: they have \
         no index and are not arrays.",
        "Remove the index or the array, or use a name without SV_.",
        "-T vs_6_0",
        hlsl!(
            "float4 main() : SV_Position1 { return 0; }"
        )
    }

    SEMANTIC_OVERLAP "semantic-overlap" [
        "Meta.NoSemanticOverlap" "Meta.DuplicateSysValue" "Meta.BarycentricsTwoPerspectives"
        "Sm.PSMultipleDepthSemantic" "Sm.PSCoverageAndInnerCoverage"
    ] in "signatures" {
        "Two elements have the same semantic and index, or ask for things that exclude each other, as two depths do. \
         An array or a matrix takes an index for each row.",
        "Renumber or remove one of them.",
        "-T ps_6_0",
        hlsl!(
            "float4 main(float4 a[2] : DATA0, float4 b : DATA1) : SV_Target {"
            "    return a[1] + b;"
            "}"
        )
    }

    INTERPOLATION "interpolation" [
        "Meta.IntegerInterpMode" "Meta.BarycentricsInterpolation" "Sm.NoInterpMode" "Sm.ConstantInterpMode"
    ] in "signatures" {
        "Only floats that pass from vertices to pixels are interpolated. Integers and a mesh's per-primitive values \
         are not, and barycentrics always are.",
        "Remove the interpolation modifier, or change the type.",
        "-T ps_6_0",
        hlsl!(
            "float4 main(linear int id : ID) : SV_Target { return id; }"
        )
    }

    SIGNATURE_PACKING "signature-packing" [
        "Meta.SignatureOutOfRange" "Meta.SignatureOverlap" "Meta.SignatureIndexConflict"
        "Meta.SignatureIllegalComponentOrder" "Meta.SignatureDataWidth" "Meta.InterpModeInOneRow"
        "Meta.SemanticShouldBeAllocated" "Meta.SemanticShouldNotBeAllocated" "Sm.PSTargetCol0"
        "Sm.PSTargetIndexMatchesRow"
    ] in "signatures" {
        "A signature is a grid of 32 rows of 4 components. Elements that share a row have one interpolation mode and \
         one width, with plain data to the left of system values.",
        "Pass less data, or combine small values in vectors. In DXIL, move the element.",
        "",
        with_input!("!\"UV\", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 0, i8 3")
    }

    CLIP_CULL_SIZE "clip-cull-size" ["Meta.ClipCullMaxRows" "Meta.ClipCullMaxComponents"] in "signatures" {
        "Clip and cull distances together have at most eight components, in two rows.",
        "Use fewer distances, and put them in two float4 values.",
        "",
        with_input!("!\"SV_ClipDistance\", i8 9, i8 6, !{i32 0, i32 1, i32 2}, i8 2, i32 3, i8 1, i32 0, i8 0")
    }

    CONSERVATIVE_DEPTH "conservative-depth" ["Sm.PSConsistentInterp"] in "signatures" {
        "SV_DepthLessEqual and SV_DepthGreaterEqual are promises about the depth inside the primitive. The centre of \
         a pixel may lie outside it.",
        "Declare SV_Position as centroid or sample.",
        "-T ps_6_0",
        hlsl!(
            "float main(float4 position : SV_Position) : SV_DepthLessEqual {"
            "    return position.z / 2;"
            "}"
        )
    }

    VIEW_ID_SLOT "view-id-slot" ["Sm.ViewIDNeedsSlot"] in "signatures" {
        "SV_ViewID reaches a pixel shader in a spare component of its input, in a row that is not interpolated and \
         not part of an array.",
        "Leave a row of the input free.",
        "-T ps_6_1",
        hlsl!(
            "float4 main(float4 data[32] : DATA, uint view : SV_ViewID) : SV_Target {"
            "    return data[view];"
            "}"
        )
    }

    OUTPUT_NOT_WRITTEN "output-not-written" ["Sm.UndefinedOutput" "Sm.CompletePosition"] in "signatures" {
        "Fixed-function hardware reads every component of a system value that a shader outputs, so each must be \
         written.",
        "Give the whole output a value.",
        "-T vs_6_0",
        hlsl!(
            "void main(float3 position : POSITION, out float4 result : SV_Position) {"
            "    result.xyz = position;"
            "}"
        )
    }

    ATTRIBUTE_EVALUATION "attribute-evaluation" [
        "Instr.EvalInterpolationMode" "Instr.CannotPullPosition" "Instr.AttributeAtVertexNoInterpolation"
    ] in "signatures" {
        "The EvaluateAttribute functions take an interpolated input other than SV_Position. GetAttributeAtVertex \
         takes one that is nointerpolation.",
        "Pass the input itself, declared with the fitting interpolation mode.",
        "-T ps_6_0",
        hlsl!(
            "float4 main(float4 position : SV_Position) : SV_Target {"
            "    return EvaluateAttributeCentroid(position);"
            "}"
        )
    }
}
