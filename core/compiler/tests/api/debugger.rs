//! The debugger, against steps and values worked out from the source.

use compiler::json::{DebugStep, LaneState, Recording};
use compiler::{Input, Inputs, MemoryFiles, Style, Trace};

use crate::{input, last_stage, options, stage, trace};

fn inputs(text: &str) -> Inputs {
    Inputs::parse(input(text)).unwrap()
}

fn debug(flags: &str, source: &str, thread: [u32; 3]) -> Recording {
    let mut trace = trace(flags, source);
    assert!(trace.can_run(), "{}", trace.report().render(Style::Plain));
    let recording = trace.debug(None, &Inputs::default(), thread);
    assert_eq!(recording.error, None);
    recording
}

fn lines(recording: &Recording) -> Vec<u32> {
    recording.steps.iter().map(|step| step.line).collect()
}

fn list(recording: &Recording, indices: &[u32]) -> String {
    let values = indices.iter().map(|&index| &recording.values[index as usize]);
    values.map(|value| format!("{}={}", value.name, value.text)).collect::<Vec<_>>().join(" ")
}

fn visits(recording: &Recording, line: u32) -> impl Iterator<Item = &DebugStep> {
    recording.steps.iter().filter(move |step| step.line == line)
}

/// The variables at each visit to a line.
fn at(recording: &Recording, line: u32) -> Vec<String> {
    visits(recording, line).map(|step| list(recording, &step.variables)).collect()
}

const SUMS: &str = "RWBuffer<int> Out;
int Twice(int x, inout int calls) {
  calls++;
  return 2 * x;
}
[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
  int sum = -1, calls = 0;
  [loop] for (uint i = 0; i < id; i++) {
    int term = Twice(i + 5, calls);
    sum += term;
  }
  Out[id] = sum + calls;
}";

#[test]
fn a_step_is_a_statement_with_the_variables_before_it() {
    let recording = debug("-T cs_6_0", SUMS, [2, 0, 0]);
    assert_eq!(lines(&recording), [7, 8, 9, 3, 4, 10, 8, 9, 3, 4, 10, 8, 12]);
    assert_eq!(at(&recording, 7), ["id=2"]);
    assert_eq!(at(&recording, 9), ["id=2 sum=-1 calls=0 i=0", "id=2 sum=9 calls=1 i=1"]);
    assert_eq!(at(&recording, 4), ["x=5 calls=1", "x=6 calls=2"]);
    assert_eq!(at(&recording, 12), ["id=2 sum=21 calls=2"]);
    let assigned = |line| visits(&recording, line).map(|step| list(&recording, &step.assigned)).collect::<Vec<_>>();
    assert_eq!(assigned(9), ["calls=1 term=10", "calls=2 term=12"]);
    assert_eq!(assigned(4), ["return=10", "return=12"]);
    let inner = &recording.steps[9];
    assert_eq!((&*inner.function, inner.depth, inner.caller, inner.visit), ("Twice", 1, Some(7), 1));
}

#[test]
fn each_kind_of_statement_is_a_step_and_scopes_end() {
    let source = "[numthreads(1, 1, 1)] void main() {
        int n = 0;
        while (n < 2)
          n++;
        do {
          int n = 7;
          if (n == 1) continue;
          else if (n == 7)
            break;
        } while (true);
        { bool gone = true; }
        [branch]
        switch (n) {
          case 2:
            n = 5;
          default:
            return;
        }
      }";
    let recording = debug("-T cs_6_0", source, [0; 3]);
    assert_eq!(lines(&recording), [2, 3, 4, 3, 4, 3, 6, 7, 8, 9, 11, 13, 15, 17]);
    assert_eq!([6, 7, 13, 17].map(|line| at(&recording, line).concat()), ["n=2", "n=7", "n=2", "n=5"]);
}

#[test]
fn variables_have_their_source_types() {
    let source = "struct Base { int id; }; struct Light : Base { float2 at; bool on; int tilt : 4; uint mode : 3; };
        static uint count = 4000000000;
        [numthreads(1, 1, 1)] void main() {
          Light light = { -2, 0.1, 1e20, true, -3, 5 };
          float2x3 a = { 1, 2, 3, 4, 5, 6 }; row_major int2x2 b = { 1, 2, 3, 4 };
          uint64_t big = 0xffffffffffffffff; half small = 0.5; double wide = 0.1L; float list[2]; list[1] = 1.#INF;
          count++;
        }";
    let recording = debug("-T cs_6_2 -enable-16bit-types", source, [0; 3]);
    let variables =
        visits(&recording, 7).flat_map(|step| &step.variables).map(|&index| &recording.values[index as usize]);
    let json =
        variables.map(|it| format!("{} {} {}", it.type_name, it.name, serde_json::to_string(&it.value).unwrap()));
    assert_eq!(
        json.collect::<Vec<_>>(),
        [
            "uint count 4000000000",
            r#"Light light {"id":-2,"at":[0.1,1e+20],"on":true,"tilt":-3,"mode":5}"#,
            "float2x3 a [[1.0,2.0,3.0],[4.0,5.0,6.0]]",
            "int2x2 b [[1,2],[3,4]]",
            "uint64_t big 18446744073709551615",
            "half small 0.5",
            "double wide 0.1",
            r#"float[2] list [null,"Infinity"]"#,
        ]
    );
}

#[test]
fn every_stage_has_the_values_of_its_own_instructions() {
    let mut trace = trace("-T cs_6_0", SUMS);
    for index in (1..=last_stage(&trace)).filter(|&index| trace.summary().stages[index].changed).collect::<Vec<_>>() {
        let recording = trace.debug(Some(index), &Inputs::default(), [2, 0, 0]);
        let text = trace.stage(index).unwrap().ir;
        let mut sums = recording
            .instructions
            .iter()
            .filter(|it| text.lines().nth(it.line as usize - 1).unwrap().contains(" = add "));
        assert_eq!(sums.next_back().unwrap().value, "23", "stage {index}");
        assert_eq!(at(&recording, 12), ["id=2 sum=21 calls=2"], "stage {index}");
    }
}

#[test]
fn a_variable_that_a_pass_removed_says_so() {
    let source = "float main(float x : X) : SV_Target {\n float unused = sin(x);\n return x;\n}";
    let mut trace = trace("-T ps_6_0", source);
    let given = inputs(r#"{ "seed": 1, "values": { "input 0 X0.x": 0 } }"#);
    let mut last_step = |stage| at(&trace.debug(Some(stage), &given, [0; 3]), 3).concat();
    assert_eq!([1, 40].map(&mut last_step), ["x=0 unused=0", "x=0 unused=optimized out"]);
    assert!(stage(&trace, "adce") < 40);
}

#[test]
fn a_container_with_debug_information_is_stepped_through() {
    let container = trace("-T cs_6_0 -Zi -Od", SUMS).container().unwrap().to_vec();
    let input = Input { name: "sums.dxil", bytes: &container };
    let mut trace = Trace::new(input, &options(""), &mut MemoryFiles::default(), &|| 0.0);
    let recording = trace.debug(None, &Inputs::default(), [2, 0, 0]);
    assert_eq!(at(&recording, 4), ["x=5 calls=1", "x=6 calls=2"]);
    assert_eq!(at(&recording, 12), ["id=2 sum=21 calls=2"]);
}

#[test]
fn the_wave_has_active_inactive_and_helper_lanes() {
    let source = "float main(float4 p : SV_Position) : SV_Target {
          int x = p.x;
          if (p.y > 1) discard;
          if (x == 0)
            x += 10;
          return x;
        }";
    let wave = trace("-T ps_6_0", source).wave(None, &inputs(r#"{ "seed": 1, "picture": [2, 2] }"#), [0; 3], 3);
    let lanes: Vec<_> = wave.lanes.iter().map(|lane| (lane.thread, lane.state, &*lane.variables[1].text)).collect();
    use LaneState::*;
    assert_eq!(
        lanes,
        [([0, 0, 0], Active, "0"), ([1, 0, 0], Inactive, "1"), ([0, 1, 0], Helper, "0"), ([1, 1, 0], Inactive, "1")]
    );
}

#[test]
fn a_thread_sees_what_earlier_groups_wrote() {
    let source = "RWBuffer<uint> B; [numthreads(1, 1, 1)] void main() {\n uint before; InterlockedAdd(B[0], 5, before);\n B[1] = before; }";
    let given = inputs(r#"{ "dispatch": [4, 1, 1], "bindings": [{ "slot": "u0", "type": "u32", "data": [1, 0] }] }"#);
    let mut trace = trace("-T cs_6_0", source);
    assert_eq!(at(&trace.debug(None, &given, [3, 0, 0]), 3), ["before=16"]);
    assert!(trace.debug(None, &given, [4, 0, 0]).error.unwrap().message.starts_with("there is no thread (4, 0, 0)"));
}

#[test]
fn the_first_nan_is_where_it_is_made() {
    let source = "RWBuffer<float> B; [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
          float given = B[0] + refract(float2(0.8, -0.6), float2(0, 1), i + 2.0).x;
          float huge = 1.0 / i;
          float nan = huge * i;
          B[1] = given + sqrt(nan);
        }";
    let mut trace = trace("-T cs_6_0", source);
    let given = inputs(r#"{ "bindings": [{ "slot": "u0", "type": "f32", "hex": "0000c07f 00000000" }] }"#);
    let mut culprits = |thread| {
        let Recording { first_nan, first_infinity, .. } = trace.debug(None, &given, [thread, 0, 0]);
        [first_nan, first_infinity].map(|it| it.map(|it| format!("{} {}: {}", it.line, it.step.unwrap(), it.operation)))
    };
    assert_eq!(culprits(0), [Some("4 2: Infinity * 0 = NaN".into()), Some("3 1: 1 / 0 = Infinity".into())]);
    assert_eq!(culprits(1), [None, None]);
}

#[test]
fn the_gallery_has_a_nan_to_hunt() {
    let source = include_str!("../../../../examples/nan-hunt.hlsl");
    let given = inputs(r#"{ "seed": 0, "picture": [8, 8], "markNonFinite": true }"#);
    let mut faulty = trace("-T ps_6_6", source);
    let marks = faulty.run(last_stage(&faulty), &given, &mut |_, _| {}).non_finite.unwrap().marks;
    // The lower right of the ball reflects the eye away from the light, and its centre towards it.
    assert_eq!([marks[5 * 8 + 5], marks[3 * 8 + 3], marks[0]], [1, 0, 0]);
    let culprit = faulty.debug(None, &given, [5, 5, 0]).first_nan.unwrap();
    assert!(source.lines().nth(culprit.line as usize - 1).unwrap().contains("pow(facing"), "{culprit:?}");
    let mut mended = trace("-T ps_6_6", &source.replace("dot(bounced, toLight)", "saturate(dot(bounced, toLight))"));
    assert_eq!(mended.debug(None, &given, [5, 5, 0]).first_nan, None);
}

#[test]
fn printf_runs_at_every_stage_and_makes_no_container() {
    let source = r#"[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
          printf("%u: %d %.2f %x (%g, %g) %d\n", i, -(int)i, i / 4.0, 255, float2(i, 2), i > 0);
        }"#;
    let mut trace = trace("-T cs_6_0", source);
    assert_eq!((trace.summary().ok, trace.container(), trace.can_run()), (false, None, true));
    assert_eq!((&*trace.summary().diagnostics[0].code, trace.summary().diagnostics[0].line), ("printf", Some(2)));
    assert!(compiler::compile(input(source), &options("-T cs_6_0"), &mut MemoryFiles::default()).container.is_none());
    let texts = ["0: 0 0.00 ff (0, 2) 0\n", "1: -1 0.25 ff (1, 2) 1\n"];
    for stage in [1, last_stage(&trace)] {
        assert_eq!(trace.run(stage, &Inputs::default(), &mut |_, _| {}).printed, texts);
    }
    assert_eq!(trace.debug(None, &Inputs::default(), [1, 0, 0]).printed, texts[1..]);
}

#[test]
fn an_expression_is_drawn_in_place_of_the_output() {
    let source = "float4 main(float4 p : SV_Position) : SV_Target {
          int sum = 0;
          for (int i = 0; i < p.x - 1; i++)
            sum += i + 3;
          return sum;
        }";
    let mut trace = trace("-T ps_6_0", source);
    let mut watch = |fields: &str| {
        let given = inputs(&format!(r#"{{ "seed": 1, "picture": [4, 1], "watch": {{ {fields} }} }}"#));
        let run = trace.run(last_stage(&trace), &given, &mut |_, _| {});
        run.picture.map(|picture| picture.rgba).ok_or_else(|| run.error.unwrap().message)
    };
    let grey =
        |levels: [u8; 3]| [[0; 4]].into_iter().chain(levels.map(|it| [it, it, it, 255])).flatten().collect::<Vec<_>>();
    assert_eq!(watch(r#""expression": "sum / 255.0", "line": 4"#), Ok(grey([0, 3, 7])));
    assert_eq!(watch(r#""expression": "(i + 9) / 255.0", "line": 4, "visit": 0"#), Ok(grey([9, 9, 9])));
    assert!(
        watch(r#""expression": "i", "line": 5"#)
            .unwrap_err()
            .starts_with("in the watched expression: use of undeclared")
    );
    assert_eq!(watch(r#""expression": "1", "line": 6"#), Err("no statement starts on line 6 of 'shader'".into()));
}

#[test]
fn the_steps_before_an_error_are_kept() {
    let source =
        "RWBuffer<uint> B;\n[numthreads(1, 1, 1)] void main() {\n  uint n = 0;\n  while (B[0] < 100) B[1] = n++;\n}";
    let recording = trace("-T cs_6_0", source).debug(None, &inputs(r#"{ "seed": 1, "steps": 2000 }"#), [0; 3]);
    assert_eq!(at(&recording, 4)[..4], ["n=0", "n=0", "n=1", "n=1"]);
    assert_eq!(recording.error.unwrap().line, Some(4));
}
