//! The rules on control flow, and on LLVM's own instructions and types.

use super::examples::{compute, dxil, function, hlsl};

super::rules! {
    CODE_RULES:

    RECURSION "recursion" ["Flow.NoRecursion"] {
        "A shader has no call stack, so no function may call itself, directly or through others.",
        "Write it as a loop, with an array for a stack if it needs one.",
        "-T ps_6_0",
        hlsl!(
            "int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }"
            "float4 main(int n : N) : SV_Target { return factorial(n); }"
        )
    }

    IRREDUCIBLE_FLOW "irreducible-flow" ["Flow.Reducible"] in "flow" {
        "Every loop must be entered through one block, so that a driver can tell where the threads of a wave meet \
         again.",
        "Enter the loop at its top only, or copy the blocks that the second way in runs.",
        "",
        compute!(;
            "br i1 true, label %a, label %b"
            "a: br label %b"
            "b: br i1 true, label %a, label %end"
            "end:"
        )
    }

    ENDLESS_LOOP "endless-loop" ["Flow.DeadLoop"] in "flow" {
        "A loop has no way out, so the shader would hang the device. Its condition may be one that is always true, \
         as i >= 0 is for a uint.",
        "Correct the condition, or add a break.",
        "-T cs_6_0",
        hlsl!(
            "RWBuffer<uint> Out;"
            "[numthreads(1, 1, 1)]"
            "void main() {"
            "    for (uint i = 3; i >= 0; i--) Out[i] = i;"
            "}"
        )
    }

    UNINITIALIZED_VALUE "uninitialized-value" ["Instr.NoReadingUninitialized"] {
        "A computation uses a value that was never set, or one that the optimiser found to have no defined result.",
        "Initialize the variable before it is read.",
        "-T ps_6_0",
        hlsl!(
            "float4 main(float x : X) : SV_Target {"
            "    float sum;"
            "    sum += x;"
            "    return sum;"
            "}"
        )
    }

    DIVISION_BY_ZERO "division-by-zero" ["Instr.NoIDivByZero" "Instr.NoUDivByZero"] {
        "An integer is divided by a constant 0, perhaps one that only inlining or unrolling shows.",
        "Correct the divisor, or test it first.",
        "",
        compute!(;
            "%quotient = udiv i32 1, 0"
        )
    }

    OUT_OF_BOUNDS "out-of-bounds" ["Instr.InBoundsAccess"] {
        "A constant index reaches outside its variable.",
        "Correct the index, or make the array longer.",
        "",
        compute!(;
            "%array = alloca [4 x float]"
            "%fifth = getelementptr [4 x float], [4 x float]* %array, i32 0, i32 4"
        )
    }

    ATOMIC_TARGET "atomic-target" ["Instr.AtomicConst" "Instr.AtomicOpNonGroupsharedOrRecord"] {
        "An atomic operation needs memory that other threads can see and write: groupshared memory or a UAV.",
        "Use a groupshared variable or a UAV, or plain arithmetic on a local.",
        "",
        compute!(;
            "%local = alloca i32"
            "%old = atomicrmw add i32* %local, i32 1 seq_cst"
        )
    }

    ILLEGAL_INSTRUCTION "illegal-instruction" ["Instr.Allowed" "Instr.ExtractValue" "Instr.DxilStructUser"] {
        "DXIL has only part of LLVM. It builds no vectors or structs in registers, never treats pointers as \
         integers, and has no fence instruction and no unreachable code.",
        "Work on scalars. In HLSL, make sure that every path of a function returns a value.",
        "",
        compute!(;
            "%vector = insertelement <2 x float> undef, float 1.0, i32 0"
        )
    }

    ILLEGAL_TYPE "illegal-type" ["Types.NoVector" "Types.NoMultiDim" "Types.NoPtrToPtr" "Types.Defined"] {
        "Memory in DXIL holds scalars, structs and arrays of one dimension. It never holds pointers, and only in a \
         library vectors.",
        "Flatten the variable to one array of scalars.",
        "",
        compute!(;
            "%grid = alloca [2 x [2 x float]]"
        )
    }

    INTEGER_WIDTH "integer-width" ["Types.I8" "Types.IntWidth"] {
        "Integers have 1, 16, 32 or 64 bits. Those of 8 bits exist only as constant operands of DXIL's operations.",
        "Compute in 32 bits, and mask the result.",
        "",
        compute!(;
            "%byte = add i8 1, 2"
        )
    }

    ILLEGAL_CAST "illegal-cast" [
        "Instr.PtrBitCast" "Instr.StructBitCast" "Instr.MinPrecisonBitCast" "Instr.NoGenericPtrAddrSpaceCast"
    ] {
        "A cast cannot make memory look like a type of another size, like a struct, or like another address space. A \
         minimum-precision value has no known bits to reinterpret.",
        "Load the value in its own type, and convert that.",
        "",
        compute!(;
            "%word = alloca i32"
            "%wide = bitcast i32* %word to double*"
        )
    }
}
