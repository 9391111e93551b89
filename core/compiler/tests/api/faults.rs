//! What a run reports of the things that threads do wrong.

use compiler::{Inputs, Style};

use crate::{input, last_stage, trace};

/// The faults of the last stage, which the first must have too.
fn faults(source: &str, inputs: &str) -> Vec<String> {
    let mut trace = trace("-T cs_6_0", source);
    assert!(trace.summary().ok, "{}", trace.report().render(Style::Plain));
    let inputs = Inputs::parse(input(inputs)).unwrap();
    let [first, last] = [1, last_stage(&trace)].map(|stage| {
        let faults = trace.run(stage, &inputs, &mut |_, _| {}).faults;
        faults.iter().map(|it| format!("{} {}: {}", it.line, it.code, it.message)).collect::<Vec<_>>()
    });
    assert_eq!(first, last);
    last
}

const SEEDED: &str = r#"{ "seed": 1 }"#;

#[test]
fn accesses_out_of_bounds_are_found() {
    let source = "RWStructuredBuffer<uint> B; groupshared uint tile[3];
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
          tile[i] = i;
          GroupMemoryBarrierWithGroupSync();
          B[i] = tile[i / 2];
        }";
    assert_eq!(
        faults(source, r#"{ "bindings": [{ "slot": "u0", "type": "u32", "data": [0, 0] }] }"#),
        [
            "3 out-of-bounds: thread (3, 0, 0) writes byte 12 of 'tile', which has 12 bytes",
            "5 out-of-bounds: thread (2, 0, 0) writes u0 space0 +8, which is out of bounds"
        ]
    );
}

#[test]
fn an_unset_value_may_be_copied_but_not_used() {
    let source = "RWBuffer<float> B; groupshared float2 tile[2];
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
          tile[i].x = 1;
          if (i == 0) tile[i].y = 2;
          float2 copy = tile[i];
          B[i] = copy.x * 2;
          B[i + 2] = copy.y * 2;
        }";
    assert_eq!(faults(source, SEEDED), ["7 uninitialized-read: thread (1, 0, 0) uses a value that was never set"]);
}

#[test]
fn a_race_needs_two_threads_and_no_barrier() {
    let source = "RWStructuredBuffer<uint> B; groupshared uint tile[2], flag;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex, uint id : SV_DispatchThreadID) {
          tile[i] = i; flag = 1; InterlockedAdd(B[9], 1);
          BARRIER;
          B[id] = tile[1 - i] + FLAG;
        }";
    let mended = source.replace("BARRIER", "GroupMemoryBarrierWithGroupSync()").replace("FLAG", "flag");
    assert_eq!(faults(&mended, r#"{ "seed": 1, "dispatch": [2, 1, 1] }"#), [""; 0]);
    assert_eq!(
        faults(&source.replace("BARRIER", "GroupMemoryBarrier()").replace("FLAG", "0"), SEEDED),
        ["5 race: thread (0, 0, 0) reads byte 4 of 'tile', which thread (1, 0, 0) wrote with no barrier between"]
    );
    assert_eq!(
        faults(&mended.replace("B[id] =", "B[i] = id +"), r#"{ "seed": 1, "dispatch": [2, 1, 1] }"#),
        ["5 race: thread (2, 0, 0) writes u0 space0 +0, which thread (0, 0, 0) wrote with no barrier between"]
    );
}

#[test]
fn a_barrier_that_some_threads_miss_is_found() {
    let source = "RWBuffer<uint> B; [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
          if (i >= 6) return;
          GroupMemoryBarrierWithGroupSync();
          B[i] = i;
        }";
    assert_eq!(
        faults(source, r#"{ "seed": 1, "waveSize": 4 }"#),
        [
            "3 divergent-barrier: thread (6, 0, 0) does not reach this barrier with the others: 6 of the group's 8 threads do"
        ]
    );
}
