//! Damages inputs, and takes them through everything that the compiler can do. The targets in `fuzz/` share this file.

use std::ops::Range;

use compiler::{Input, Inputs, MemoryFiles, Options, Query, Style, Trace, compile, split_flags};
use fastrand::Rng;

/// Numbers at the edges of what counts, sizes and indices hold.
const EDGES: [&str; 12] =
    ["0", "1", "-1", "3", "5", "33", "64", "255", "2147483647", "2147483648", "4294967295", "18446744073709551615"];

/// The flags on the first line of an example or a file test, if they are sound.
pub fn own_options(bytes: &[u8]) -> Option<Options> {
    let line = str::from_utf8(bytes.split(|&byte| byte == b'\n').next()?).ok()?;
    Options::parse(&split_flags(&line[line.find(" -")?..])).ok()
}

/// Compiles, and for one input in four also inspects the stages. It panics only if the compiler is at fault.
pub fn exercise(input: Input<'_>, options: &Options, files: &mut MemoryFiles) {
    let compiled = compile(input, options, files);
    compiled.report.render(Style::Plain);
    compiled.report.findings();
    if let Some(bytes) = &compiled.container {
        let listing = compiler::disassemble(Input { name: "output", bytes });
        listing.unwrap_or_else(|report| panic!("the container does not read back: {}", report.render(Style::Brief)));
    }
    let mut rng = Rng::with_seed(input.bytes.iter().map(|&byte| u64::from(byte)).sum());
    if rng.u8(..4) == 0 {
        inspect(Trace::new(input, options, files, &|| 0.0), &mut rng);
    }
}

/// Asks what the page would ask of one stage and of the last, and runs both.
fn inspect(mut trace: Trace, rng: &mut Rng) {
    let inputs = Inputs::parse(Input { name: "inputs", bytes: br#"{ "seed": 1, "steps": 5000 }"# }).unwrap();
    let last = trace.summary().stages.len() - 1;
    for stage in [rng.usize(..=last), last] {
        for query in [
            Query::Stage { stage },
            Query::Listing { stage },
            Query::Diff { stage, base: rng.usize(..=stage) },
            Query::Decode { stage, line: rng.u32(..100) },
            Query::Pictures { stage },
            Query::Flow { stage },
            Query::Readable { stage, base: Some(rng.usize(..=stage)) },
            Query::Uniformity { stage, instruction: rng.u32(..100) },
        ] {
            trace.answer(&query);
        }
        trace.run(stage, &inputs, &mut |_, _| {});
    }
    trace.answer(&Query::History { instruction: rng.u32(..50) });
    trace.answer(&Query::Container {});
    trace.cost();
    trace.hazards();
    trace.uniformity_at(&trace.summary().files.first().cloned().unwrap_or_default(), rng.u32(..40), rng.u32(..30));
}

/// Makes one edit to a word or a line. Unlike a change to a byte, that often gets past the parser.
pub fn mutate(text: &mut Vec<u8>, rng: &mut Rng) {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let words = runs(text, |a, b| is_in_word(a) && is_in_word(b));
    let lines = runs(text, |a, _| *a != b'\n');
    let (Some(word), Some(line), Some(other_line)) = (rng.choice(&words), rng.choice(&lines), rng.choice(&lines))
    else {
        return;
    };
    let kind = |word: &Range<usize>| {
        let first = text[word.start];
        (first.is_ascii_digit(), first.is_ascii_lowercase(), first.is_ascii_uppercase())
    };
    let alike: Vec<_> = words.iter().filter(|other| kind(other) == kind(word)).collect();
    let numbers: Vec<_> = words.iter().filter(|word| kind(word).0).collect();
    let (place, replacement) = match (rng.u8(..8), rng.choice(numbers)) {
        (0, _) => (word.clone(), Vec::new()),
        (1, _) => (line.clone(), Vec::new()),
        (2, _) => (line.start..line.start, text[other_line.clone()].to_vec()),
        (3 | 4, Some(number)) => (number.clone(), EDGES[rng.usize(..EDGES.len())].into()),
        _ => (word.clone(), text[alike[rng.usize(..alike.len())].clone()].to_vec()),
    };
    text.splice(place, replacement);
}

/// Edits DXIL text. Half of the edits swap a keyword for another that the parser takes in its place.
pub fn mutate_dxil(text: &mut Vec<u8>, rng: &mut Rng) {
    const KEYWORDS: [&str; 7] = [
        "i1 i8 i16 i32 i64 half float double",
        "nounwind readnone readonly noduplicate noreturn noinline alwaysinline optnone noalias nocapture sret zeroext",
        "unordered monotonic acquire release acq_rel seq_cst",
        "external internal private common appending weak",
        "add sub mul udiv sdiv urem shl and",
        "null undef zeroinitializer 0",
        "true false undef",
    ];
    let family: Vec<&[u8]> = KEYWORDS[rng.usize(..KEYWORDS.len())].split(' ').map(str::as_bytes).collect();
    let mut words = runs(text, |a, b| [a, b].iter().all(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    words.retain(|word| family.contains(&&text[word.clone()]));
    match rng.choice(words).filter(|_| rng.bool()) {
        Some(word) => drop(text.splice(word, family[rng.usize(..family.len())].to_vec())),
        None => mutate(text, rng),
    }
}

/// Panics if DXIL text gives a container that is refused when it is read back.
pub fn check_dxil(text: &[u8]) {
    let validate =
        |name, bytes: &[u8]| compile(Input { name, bytes }, &Options::default(), &mut MemoryFiles::default());
    let compiled = validate("input.ll", text);
    compiled.report.render(Style::Plain);
    if let Some(container) = compiled.container {
        let report = validate("output.dxil", &container).report;
        assert!(report.is_ok(), "the container is invalid: {}", report.render(Style::Brief));
    }
}

/// The stretches of bytes that belong together, but for those of white space.
fn runs(text: &[u8], belong_together: impl FnMut(&u8, &u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |run: &[u8]| {
        end += run.len();
        (!run.trim_ascii().is_empty()).then_some(end - run.len()..end)
    };
    text.chunk_by(belong_together).filter_map(range).collect()
}
