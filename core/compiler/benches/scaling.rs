//! Prints how time and peak memory grow with the input, and fails if ten times the input takes over 15 times of either.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use compiler::{Input, MemoryFiles, Options, Style, Trace, compile};
use mimalloc::MiMalloc;
use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};

/// The allocator of `dxilc`. The system's hands large blocks back after each round, so that only the large sizes would
/// pay for page faults.
#[global_allocator]
static HEAP: PeakMemAlloc<MiMalloc> = PeakMemAlloc::new(MiMalloc);

const MOST_GROWTH: f64 = 15.0;

/// The fastest of this many rounds counts, as the least disturbed.
const ROUNDS: usize = 7;

/// What grows, the smaller size, and the declarations and statements of a shader of a size.
type Direction = (&'static str, usize, fn(usize) -> (String, String));

const DIRECTIONS: [Direction; 6] = [
    ("functions", 200, |n| (repeat(n, "float f$(float x) { return sin(x) + $; }"), repeat(n, "x = f$(x);"))),
    ("statements", 1000, |n| (String::new(), repeat(n, "x = x * x + $;"))),
    ("branches", 200, |n| (String::new(), repeat(n, "if (x > $) Out[$] = x; else x = sin(x);"))),
    ("resources", 100, |n| (repeat(n, "Buffer<float> B$;"), repeat(n, "x += B$[0];"))),
    ("unrolled iterations", 500, |n| {
        (String::new(), format!("[unroll] for (int i = 0; i < {n}; i++) x = sin(x) + i;"))
    }),
    ("macro expansions", 500, |n| {
        ("#define SQUARE(a) (a * a)\n#define STEP(k) x = SQUARE(x) + k;".into(), repeat(n, "STEP($)"))
    }),
];

/// What the analyses have most to do with, in a group of 64 threads.
const ANALYSED: [Direction; 5] = [
    ("calls", 200, |n| (repeat(n, "float f$(float x) { return sin(x) + $; }"), repeat(n, "x = f$(x);"))),
    ("early exits", 200, |n| (String::new(), repeat(n, "if (x > $) return; x += Maps[Out[$] + id][0];"))),
    ("barriers", 100, |n| {
        let sync = "GroupMemoryBarrierWithGroupSync();";
        (String::new(), repeat(n, &format!("Tile[id] = x; {sync} x += Tile[(id + $) % 64]; {sync}")))
    }),
    ("loops", 100, |n| (String::new(), repeat(n, "for (uint i$ = id; i$ < x; i$++) Tile[id] += Out[i$ + $];"))),
    ("unset variables", 200, |n| {
        (String::new(), repeat(n, "float v$; if (id > $) v$ = Out[$]; x = sin(x); if (id > $) x += v$;"))
    }),
];

/// Copies of a line, with each one's number for `$` and the next for `§`.
fn repeat(count: usize, line: &str) -> String {
    (0..count).map(|at| line.replace('$', &at.to_string()).replace('§', &(at + 1).to_string()) + "\n").collect()
}

fn shader((declarations, statements): (String, String)) -> String {
    format!(
        "RWBuffer<float> Out;\n{declarations}\n\
         [numthreads(1, 1, 1)] void main() {{\nfloat x = Out[0];\n{statements}\nOut[0] = x;\n}}"
    )
}

/// Vector arithmetic in a chain of branches, so that the optimiser and the DirectX passes both have work.
fn module(instructions: usize) -> String {
    const STEP: &str = "b$:
  %s$ = call <2 x float> @llvm.sin.v2f32(<2 x float> %x$)
  %m$ = fmul <2 x float> %s$, %x$
  %e$ = extractelement <2 x float> %m$, i32 0
  %c$ = fcmp ogt float %e$, $.0
  br i1 %c$, label %t$, label %j$
t$:
  store float %e$, ptr addrspace(3) @shared
  %a$ = fadd <2 x float> %m$, %s$
  br label %j$
j$:
  %x§ = phi <2 x float> [ %a$, %t$ ], [ %m$, %b$ ]
  br label %b§";
    let steps = instructions / STEP.matches("\n  ").count();
    format!(
        "target triple = \"dxil-pc-shadermodel6.6-library\"\n@shared = addrspace(3) global float undef\n\
         define <2 x float> @f(<2 x float> %x0) \"hlsl.export\" {{\n{}b{steps}:\n  ret <2 x float> %x{steps}\n}}",
        repeat(steps, STEP)
    )
}

/// A part of the work on IR, and its cost for a text.
type Phase = (&'static str, fn(&str) -> Cost);

struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

fn measure<T>(work: impl Fn() -> T) -> Cost {
    HEAP.reset_peak_memory();
    let began = Instant::now();
    black_box(work());
    let milliseconds = began.elapsed().as_secs_f64() * 1000.0;
    Cost { milliseconds, megabytes: HEAP.get_peak_memory() as f64 / f64::from(1 << 20) }
}

/// The sizes take turns, so that each meets the same noise, and none finds its data still in the processor's cache.
fn fastest<const N: usize>(sizes: [usize; N], cost_of: &dyn Fn(usize) -> Cost) -> [Cost; N] {
    let mut best = sizes.map(cost_of);
    for _ in 1..ROUNDS {
        for (best, size) in best.iter_mut().zip(sizes) {
            best.milliseconds = best.milliseconds.min(cost_of(size).milliseconds);
        }
    }
    best
}

fn cost_to_compile(source: &str, flags: &[&str]) -> Cost {
    let input = Input { name: "shader", bytes: source.as_bytes() };
    let options = Options::parse(flags).unwrap();
    measure(|| {
        let compiled = compile(input, &options, &mut MemoryFiles::default());
        assert!(compiled.report.is_ok(), "{}", compiled.report.render(Style::Plain));
    })
}

/// Only the question is measured, and not the compile before it.
fn cost_to_ask((declarations, statements): (String, String), query: &compiler::Query) -> Cost {
    let source = format!(
        "RWBuffer<float> Out; Buffer<float> Maps[]; groupshared float Tile[64];\n{declarations}\n\
         [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {{\nfloat x = Tile[id] = Out[id];\n{statements}\n\
         Out[0] = x + Tile[id];\n}}"
    );
    let input = Input { name: "shader", bytes: source.as_bytes() };
    let options = Options::parse(&["-T", "cs_6_6"]).unwrap();
    let trace = std::cell::RefCell::new(compiler::Trace::new(input, &options, &mut MemoryFiles::default(), &|| 0.0));
    assert!(trace.borrow().summary().ok, "{}", trace.borrow().report().render(Style::Plain));
    measure(|| trace.borrow_mut().answer(query))
}

/// Arguments choose rows by a part of their names.
fn is_chosen(name: &str) -> bool {
    let words: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| name.contains(word))
}

/// Prints the rows of a size and of ten times that, and tells whether the growth is within bounds.
fn compare(name: &str, size: usize, cost_of: &dyn Fn(usize) -> Cost) -> bool {
    if !is_chosen(name) {
        return true;
    }
    let [small, large] = fastest([size, 10 * size], cost_of);
    let time = large.milliseconds / small.milliseconds;
    let memory = large.megabytes / small.megabytes;
    println!("{}", row(name, size, &small));
    println!("{} {time:>8.1} {memory:>8.1}", row(name, 10 * size, &large));
    time.max(memory) <= MOST_GROWTH
}

/// `dxilc trace` makes every stage's text, and may take twice a compile's memory for it.
fn every_stage_is_affordable() -> bool {
    let source = |size| shader((String::new(), repeat(size, "if (Out[$] > x) x = x * 3 + Out[§];")));
    let options = Options::parse(&["-T", "cs_6_6"]).unwrap();
    let cost_of = |size| {
        let source = source(size);
        let input = Input { name: "shader", bytes: source.as_bytes() };
        measure(|| {
            Trace::new(input, &options, &mut MemoryFiles::default(), &|| 0.0)
                .visit_stages(&mut |trace, index| drop(trace.stage(index)))
        })
    };
    let is_linear = compare("every stage of branches", 2000, &cost_of);
    let ratio = cost_of(20_000).megabytes / cost_to_compile(&source(20_000), &["-T", "cs_6_6"]).megabytes;
    println!("every stage of 20000 branches takes {ratio:.1} times a compile's memory");
    is_linear && ratio <= 2.0
}

fn row(name: &str, size: usize, cost: &Cost) -> String {
    format!("{name:<26} {size:>7} {:>10.3} {:>9.3}", cost.milliseconds, cost.megabytes)
}

fn main() -> ExitCode {
    println!("{:<26} {:>7} {:>10} {:>9} {:>8} {:>8}", "", "size", "ms", "peak MB", "x time", "x memory");
    let phases: [Phase; 3] = [
        ("IR: parse", |text| measure(|| ir::text::parse_str(text))),
        ("IR: parse, passes, write", |text| cost_to_compile(text, &[])),
        ("IR: print", |text| {
            let parsed = ir::text::parse_str(text).unwrap();
            measure(|| ir::text::print(&parsed))
        }),
    ];
    let mut is_linear = true;
    for (name, cost_of) in phases {
        let cost_of = |size| cost_of(&module(size));
        if is_chosen(name) {
            println!("{}", row(name, 100, &fastest([100], &cost_of)[0]));
        }
        is_linear &= compare(name, 10_000, &cost_of);
    }
    for (name, size, parts) in DIRECTIONS {
        is_linear &= compare(name, size, &|size| cost_to_compile(&shader(parts(size)), &["-T", "cs_6_6"]));
    }
    for (name, size, parts) in ANALYSED {
        for (question, query) in [("cost", compiler::Query::Cost {}), ("hazards", compiler::Query::Hazards {})] {
            is_linear &= compare(&format!("{question}: {name}"), size, &|size| cost_to_ask(parts(size), &query));
        }
    }
    is_linear &= !is_chosen("every stage of branches") || every_stage_is_affordable();
    ExitCode::from(u8::from(!is_linear))
}
