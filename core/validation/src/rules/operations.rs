//! The rules on DXIL's operations.

use super::examples::{compute, dxil, function, hlsl};

super::rules! {
    OPERATION_RULES:

    OPERATION_STAGE "operation-stage" [
        "Sm.Opcode" "Sm.IncompatibleStage" "Sm.IncompatibleOperation" "Sm.IncompatibleCallInEntry"
        "Sm.IncompatibleDerivInComputeShaderModel"
    ] {
        "The operation needs something that this stage lacks. Sample and ddx need neighbouring pixels, for example, \
         which thread groups imitate only from shader model 6.6. What an entry calls counts as its own code.",
        "Use an operation that the stage has, such as SampleLevel in place of Sample.",
        "-T vs_6_0",
        hlsl!(
            "Texture2D Heights;"
            "SamplerState Sampler;"
            "float4 main(float2 uv : UV) : SV_Position { return Heights.Sample(Sampler, uv); }"
        )
    }

    OPERATION_MODEL "operation-model" ["Sm.Opcode" "Sm.IncompatibleShaderModel"] {
        "The shader model does not have this operation.",
        "Compile for the shader model that the message names.",
        "-T ps_6_0",
        hlsl!(
            "float4 main(uint2 bytes : BYTES) : SV_Target {"
            "    return dot4add_u8packed(bytes.x, bytes.y, 0);"
            "}"
        )
    }

    OPERATION_OVERLOAD "operation-overload" ["Instr.Oload" "Sm.64bitRawBufferLoadStore"] {
        "Each operation exists for certain types, and some gained types in later shader models. Most of mathematics \
         has no form for doubles.",
        "Convert the operands to a type that it takes, or raise the shader model. Literals alone count as doubles, \
         so write 1.5f.",
        "",
        compute!(
            "declare double @dx.op.unary.f64(i32, double)";
            "%sine = call double @dx.op.unary.f64(i32 13, double 1.0)"
        )
    }

    OPERATION_UNKNOWN "operation-unknown" ["Instr.IllegalDXILOpCode" "Instr.OpCodeReserved"] {
        "The first operand of a dx.op function is a constant that says which operation it is. This one names none.",
        "Use an opcode from the list of operations.",
        "",
        compute!(
            "declare float @dx.op.unary.f32(i32, float)";
            "%value = call float @dx.op.unary.f32(i32 999, float 1.0)"
        )
    }

    OPERATION_FUNCTION "operation-function" ["Instr.IllegalDXILOpFunction" "Instr.CallOload"] {
        "An operation is called through the function of its class, named dx.op.<class>.<overload>, with exactly the \
         operands of that class.",
        "Call the function that goes with the opcode.",
        "",
        compute!(
            "declare float @dx.op.unary.f32(i32, float)";
            "%greater = call float @dx.op.unary.f32(i32 35, float 1.0)"
        )
    }

    OPERATION_PHASE "operation-phase" ["Instr.SignatureOperationNotInEntry" "Sm.OpcodeInInvalidFunction"] {
        "An operation on a signature belongs in the entry's own function. In a hull shader, patch constants belong \
         to the patch constant function, and the control point's id to the other.",
        "Move the operation there, and pass its value on as an argument.",
        "",
        compute!(
            "declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)"
            "define float @helper() {\n  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 \
             undef)\n  ret float %x\n}";
        )
    }

    OPERAND_CONSTANT "operand-constant" ["Instr.OpConst" "Instr.BarrierNonConstantFlagArgument"] {
        "Some operands are part of the instruction that a driver makes, and so must be constants: a signature's \
         element and column, a mask, a stream, a barrier's flags.",
        "Pass a constant, in separate branches if it has to vary.",
        "",
        compute!(
            "declare void @dx.op.barrier(i32, i32)";
            "%mode = add i32 8, 1"
            "call void @dx.op.barrier(i32 80, i32 %mode)"
        )
    }

    OPERAND_RANGE "operand-range" ["Instr.OperandRange" "Sm.Operand"] in "signatures" {
        "A constant operand names an element, row, column, vertex or stream that the shader does not have.",
        "Correct the index, or declare what it names.",
        "",
        dxil!(
            "ps",
            function!(
                "declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)";
                "%x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)"
            ),
            "null, null, null",
            ""
        )
    }

    DERIVATIVE_QUADS "derivative-quads" ["Sm.IncompatibleThreadGroupDim"] {
        "Derivatives in a thread group are taken across quads of threads. A group that is one row needs a multiple \
         of 4 threads, and any other needs even sizes along X and Y.",
        "Change numthreads, or use SampleLevel or SampleGrad.",
        "-T cs_6_6",
        hlsl!(
            "RWBuffer<float> Out;"
            "[numthreads(3, 1, 1)]"
            "void main(uint i : SV_GroupIndex) { Out[i] = ddx(Out[i]); }"
        )
    }

    INDEFINITE_RESULT "indefinite-result" [
        "Instr.NoIndefiniteAcos" "Instr.NoIndefiniteAsin" "Instr.NoIndefiniteLog" "Instr.NoIndefiniteDsxy"
    ] {
        "An arcsine, arccosine, logarithm or derivative is taken of a constant that is infinite. The infinity often \
         comes from a division by a constant 0.",
        "Correct the constant.",
        "",
        compute!(
            "declare float @dx.op.unary.f32(i32, float)";
            "%angle = call float @dx.op.unary.f32(i32 16, float 0x7FF0000000000000)"
        )
    }

    PRECISE_MINIMUM "precise-minimum" ["Instr.MinPrecisionNotPrecise"] {
        "A precise result must be the same on every device, and a minimum-precision value has whatever precision the \
         device gives it. -Gis makes every operation precise.",
        "Convert the operands to float first, or compile with -enable-16bit-types.",
        "-T ps_6_0",
        hlsl!(
            "float main(min16float angle : ANGLE) : SV_Target {"
            "    precise float sine = sin(angle);"
            "    return sine;"
            "}"
        )
    }

    BARRIER_STAGE "barrier-stage" [
        "Instr.BarrierModeForNonCS" "Instr.BarrierRequiresNode" "Sm.IncompatibleRequiresGroup"
    ] {
        "Outside a thread group there is no group to wait for and no groupshared memory. Such a shader can only \
         fence UAVs for the whole device.",
        "Use DeviceMemoryBarrier, or remove the barrier.",
        "-T ps_6_0",
        hlsl!(
            "float4 main() : SV_Target {"
            "    GroupMemoryBarrierWithGroupSync();"
            "    return 0;"
            "}"
        )
    }

    BARRIER_FLAGS "barrier-flags" [
        "Instr.BarrierModeNoMemory" "Instr.BarrierModeUselessUGroup" "Instr.BarrierFlagInvalid"
    ] {
        "A barrier must fence some memory, use only known flags, and not fence UAVs for both the group and the \
         device.",
        "Correct the flags. A fence for the device includes the group.",
        "",
        compute!(
            "declare void @dx.op.barrier(i32, i32)";
            "call void @dx.op.barrier(i32 80, i32 1)"
        )
    }
}
