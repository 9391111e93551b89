//! Random programs aimed at each of the optimiser's rewrites. Rust computes their results while it writes their text,
//! so the expected values owe nothing to our IR or our interpreter.

use std::array::from_fn;
use std::fmt::Write;

use compiler::{Inputs, Style};
use fastrand::Rng;

use crate::{input, last_stage, trace};

const THREADS: usize = 16;
/// The members of an element of the input buffer.
const MEMBERS: [&str; 8] = ["a", "v.x", "v.y", "v.z", "b", "w.x", "w.y", "c"];
const STATEMENTS: usize = 24;

/// HLSL, and its value in each thread.
#[derive(Clone)]
struct Code<T> {
    text: String,
    values: [T; THREADS],
}

fn code<T>(text: String, value: impl FnMut(usize) -> T) -> Code<T> {
    Code { text, values: from_fn(value) }
}

type Operator<T, R> = (&'static str, fn(T, T) -> R);

const BITWISE: [Operator<u32, u32>; 3] = [("&", |a, b| a & b), ("|", |a, b| a | b), ("^", |a, b| a ^ b)];
const ARITHMETIC: [Operator<u32, u32>; 3] =
    [("+", u32::wrapping_add), ("-", u32::wrapping_sub), ("*", u32::wrapping_mul)];
const COMPARISONS: [Operator<i64, bool>; 6] = [
    ("<", |a, b| a < b),
    ("<=", |a, b| a <= b),
    (">", |a, b| a > b),
    (">=", |a, b| a >= b),
    ("==", |a, b| a == b),
    ("!=", |a, b| a != b),
];

fn apply<T: Copy, R>((name, operator): Operator<T, R>, a: &Code<T>, b: &Code<T>) -> Code<R> {
    code(format!("({} {name} {})", a.text, b.text), |at| operator(a.values[at], b.values[at]))
}

fn constant(value: u32) -> Code<u32> {
    code(format!("{value}u"), |_| value)
}

/// A word as a signed or an unsigned number.
fn number(word: &Code<u32>, is_signed: bool) -> Code<i64> {
    let value = |at: usize| if is_signed { (word.values[at] as i32).into() } else { word.values[at].into() };
    code(format!("({}){}", if is_signed { "int" } else { "uint" }, word.text), value)
}

struct Generator {
    random: Rng,
    /// The members of each thread's element, as they are now.
    members: [[u32; THREADS]; 8],
    variables: Vec<Code<u32>>,
    body: String,
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn mask(&mut self) -> Code<u32> {
        constant(u32::MAX >> self.random.u32(16..32) << (4 * self.random.u32(..7)))
    }

    fn leaf(&mut self) -> Code<u32> {
        let member = self.random.usize(..MEMBERS.len());
        match self.variables.len() {
            count @ 1.. if self.random.bool() => self.variables[count - 1 - self.random.usize(..count.min(3))].clone(),
            _ => Code { text: format!("In[id].{}", MEMBERS[member]), values: self.members[member] },
        }
    }

    fn bits(&mut self, depth: u32) -> Code<u32> {
        if depth == 0 {
            return self.leaf();
        }
        let a = self.bits(depth - 1);
        let count = constant(self.pick(&[1, 4, 8, 12, 16, 24, 31]));
        match self.random.u8(..11) {
            0 | 1 => apply(BITWISE[0], &a, &self.mask()),
            2 => apply(self.pick(&BITWISE), &a, &self.mask()),
            3 => apply(("<<", |a, b| a << b), &a, &count),
            4 => apply((">>", |a, b| a >> b), &a, &count),
            5 => code(format!("(uint)((int){} >> {})", a.text, count.text), |at| {
                (a.values[at] as i32 >> count.values[at]) as u32
            }),
            6 => apply(self.pick(&ARITHMETIC), &a, &self.bits(depth - 1)),
            7 => apply(self.pick(&BITWISE), &a, &self.bits(depth - 1)),
            8 => apply(BITWISE[1], &a, &self.bits(depth - 1)),
            9 => apply(BITWISE[2], &apply(BITWISE[1], &a, &count), &self.pick(&[count.clone(), constant(4)])),
            _ => code(format!("(uint)((int){} / 3)", a.text), |at| (a.values[at] as i32 / 3) as u32),
        }
    }

    fn sum(&mut self, depth: u32, terms: &[Code<u32>]) -> Code<u32> {
        let small = constant(self.pick(&[1, 2, 3, 4, 7, u32::MAX, 1 << 31]));
        match self.random.u8(..8) {
            0 => small,
            _ if depth == 0 => self.pick(terms),
            1 => apply(ARITHMETIC[2], &self.sum(depth - 1, terms), &small),
            2 => apply(ARITHMETIC[2], &self.sum(depth - 1, terms), &self.pick(terms)),
            _ => apply(self.pick(&ARITHMETIC[..2]), &self.sum(depth - 1, terms), &self.sum(depth - 1, terms)),
        }
    }

    /// Small multiples of powers of two, so that no order of operations rounds.
    fn float(&mut self, depth: u32, terms: &[Code<f32>]) -> Code<f32> {
        let value = self.pick(&[0.5, 2.0, -1.0, 3.0, -0.5]);
        let small = code(format!("({value:?}f)"), |_| value);
        let sum: Operator<f32, f32> = self.pick(&[("+", |a, b| a + b), ("-", |a, b| a - b)]);
        match self.random.u8(..6) {
            _ if depth == 0 => self.pick(terms),
            0 => apply(sum, &self.float(depth - 1, terms), &small),
            1 | 2 => apply(("*", |a, b| a * b), &self.float(depth - 1, terms), &small),
            3 => apply(("*", |a, b| a * b), &self.float(depth - 1, terms), &self.pick(terms)),
            _ => apply(sum, &self.float(depth - 1, terms), &self.float(depth - 1, terms)),
        }
    }

    fn condition(&mut self, depth: u32, words: &[Code<u32>; 2]) -> Code<bool> {
        let is_signed = self.random.bool();
        let small = constant(self.random.i32(-2..8) as u32);
        let mask = constant(self.pick(&[1, 2, 4, 6]));
        let compare =
            |comparison, a: &Code<u32>, b: &Code<u32>| apply(comparison, &number(a, is_signed), &number(b, is_signed));
        let logic: Operator<bool, bool> = self.pick(&[("&&", |a, b| a && b), ("||", |a, b| a || b)]);
        match self.random.u8(..if depth == 0 { 5 } else { 10 }) {
            0 | 1 => compare(self.pick(&COMPARISONS), &words[0], &small),
            2 => compare(self.pick(&COMPARISONS), &self.pick(words), &self.pick(words)),
            3 | 4 => {
                let expected = self.pick(&[constant(0), mask.clone()]);
                compare(self.pick(&COMPARISONS[4..]), &apply(BITWISE[0], &words[0], &mask), &expected)
            }
            5 => {
                let comparison = self.pick(&COMPARISONS);
                let [first, second] = words.each_ref().map(|word| compare(comparison, word, &constant(0)));
                apply(logic, &first, &second)
            }
            _ => apply(logic, &self.condition(depth - 1, words), &self.condition(depth - 1, words)),
        }
    }

    /// A vector that is scaled twice and taken from another, with a sign or two tests. Nothing rounds.
    fn vector(&mut self, terms: &[Code<f32>]) -> Code<f32> {
        let [x, y, s, t] = [1, 0, 0, 1].map(|depth| self.float(depth, terms));
        let vector = format!("float2({}, {})", x.text, y.text);
        let tests: [Operator<f32, bool>; 3] = [("<", |a, b| a < b), (">", |a, b| a > b), (">=", |a, b| a >= b)];
        let [first, second] = [(&s, &t), self.pick(&[(&s, &t), (&t, &s)])].map(|(a, b)| apply(self.pick(&tests), a, b));
        let text = format!(
            "(dot({vector}.yx - {vector} * {} * {}, float2(1, 2)) + ((int){} - (int){}))",
            s.text, t.text, first.text, second.text
        );
        code(text, |at| {
            let [x, y, scale] = [x.values[at], y.values[at], s.values[at] * t.values[at]];
            y - x * scale + 2.0 * (x - y * scale) + f32::from(first.values[at]) - f32::from(second.values[at])
        })
    }

    /// A variable between -4 and 11.
    fn small_variable(&mut self) -> Code<u32> {
        let value = apply(ARITHMETIC[1], &apply(BITWISE[0], &self.leaf(), &constant(15)), &constant(4));
        self.define(value)
    }

    fn define(&mut self, value: Code<u32>) -> Code<u32> {
        let name = format!("t{}", self.variables.len());
        _ = writeln!(self.body, "uint {name} = {};", value.text);
        self.variables.push(Code { text: name.clone(), ..value });
        Code { text: name, values: value.values }
    }

    /// Writes a statement that may give the last variable another value.
    fn assign(&mut self, statement: &str, value: impl FnMut(usize) -> u32) {
        let variable = self.variables.last_mut().unwrap();
        _ = writeln!(self.body, "{}", statement.replace('$', &variable.text));
        variable.values = from_fn(value);
    }

    fn branches(&mut self) {
        let words = [self.small_variable(), self.small_variable()];
        let [outer, a, b] = [1, 0, 1].map(|depth| self.condition(depth, &words));
        self.define(constant(0));
        let statement = format!(
            "[branch] if {} {{ [branch] if {} $ = 1; }} else {{ $ = {} ? 2 : 3; }}",
            outer.text, a.text, b.text
        );
        self.assign(&statement, |at| if outer.values[at] { a.values[at].into() } else { 3 - u32::from(b.values[at]) });
    }

    fn counting_loop(&mut self) {
        let is_signed = self.random.bool();
        // Unsigned counters stay clear of zero, so that every loop ends.
        let offset = constant(if is_signed { 0 } else { 16 });
        let is_known = self.random.bool();
        let [start, bound] = [(); 2].map(|()| {
            let small = if is_known { constant(self.random.i32(-4..12) as u32) } else { self.small_variable() };
            number(&apply(ARITHMETIC[0], &small, &offset), is_signed)
        });
        let kind = self.random.usize(..4);
        let (test, goes_on) = COMPARISONS[kind];
        let step = self.pick(&[1, 1, 2, 3, 4]) * if kind < 2 { 1 } else { -1 };
        let tests_last = self.random.u8(..3) == 0;
        let factor = self.pick(&[1, 1, 31]);
        let amount = self.bits(1);
        let first = self.leaf();
        self.define(first.clone());
        let body = format!("{{ $ = $ * {factor} + {}; i += {step}; }}", amount.text);
        let test = format!("while (i {test} {})", bound.text);
        let looped = if tests_last { format!("do {body} {test};") } else { format!("[loop] {test} {body}") };
        self.assign(
            &format!("{{ {} i = {}; {looped} $ += i; }}", if is_signed { "int" } else { "uint" }, start.text),
            |at| {
                let mut value = first.values[at];
                let mut counter = start.values[at];
                while tests_last && counter == start.values[at] || goes_on(counter, bound.values[at]) {
                    value = value.wrapping_mul(factor).wrapping_add(amount.values[at]);
                    counter += step;
                }
                value.wrapping_add(counter as u32)
            },
        );
    }

    /// The bits of a float that is made from a choice between integers.
    fn converted_choice(&mut self) -> Code<u32> {
        let words = [self.small_variable(), self.small_variable()];
        let [first, second] = [(); 2].map(|()| self.condition(1, &words));
        let [a, b, c] = [(); 3].map(|()| self.pick(&[0, 1, 7, u32::MAX, (1 << 24) + 1, 1 << 31]));
        let chosen = if self.random.bool() {
            code(format!("({} ? {a}u : {} ? {b}u : {c}u)", first.text, second.text), |at| {
                if first.values[at] { a } else { [c, b][usize::from(second.values[at])] }
            })
        } else {
            let text = format!("sign((float)(int){} - (float)(int){})", words[0].text, words[1].text);
            code(text, |at| (words[0].values[at] as i32).cmp(&(words[1].values[at] as i32)) as u32)
        };
        let chosen = number(&chosen, self.random.bool());
        code(format!("asuint((float){})", chosen.text), |at| (chosen.values[at] as f32).to_bits())
    }

    fn statement(&mut self) {
        let terms = [self.leaf(), self.leaf(), self.leaf()];
        let value = match self.random.u8(..11) {
            0..=2 => self.bits(4),
            3 | 4 => self.sum(3, &terms),
            5 => {
                let terms =
                    terms.map(|term| code(format!("(float)({} & 7)", term.text), |at| (term.values[at] & 7) as f32));
                let value = if self.random.bool() { self.float(4, &terms) } else { self.vector(&terms) };
                code(format!("(uint)(int)({} * 16)", value.text), |at| (value.values[at] * 16.0) as i32 as u32)
            }
            6 => {
                let words = [self.small_variable(), self.small_variable()];
                let condition = self.condition(2, &words);
                let flag = code(format!("(uint){}", condition.text), |at| condition.values[at].into());
                let operators = [ARITHMETIC[0], ARITHMETIC[2], BITWISE[2], ("<<", |a, b| a << b)];
                apply(self.pick(&operators), &flag, &constant(self.random.u32(..4)))
            }
            7 => return self.branches(),
            8 => return self.counting_loop(),
            9 => self.converted_choice(),
            _ => {
                let member = self.random.usize(..MEMBERS.len());
                _ = writeln!(self.body, "In[id].{} = {};", MEMBERS[member], terms[0].text);
                self.members[member] = terms[0].values;
                return;
            }
        };
        self.define(value);
    }
}

fn check(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let members: [[u32; THREADS]; 8] = from_fn(|_| from_fn(|_| random.u32(..)));
    let mut generator = Generator { random, members, variables: Vec::new(), body: String::new() };
    (0..STATEMENTS).for_each(|_| generator.statement());
    // Most rewrites need a value that has no other use, so only some are stored.
    let Generator { mut random, mut variables, mut body, .. } = generator;
    variables.retain(|_| random.bool());
    for (index, variable) in variables.iter().enumerate() {
        _ = writeln!(body, "Out[{} + id] = {};", index * THREADS, variable.text);
    }
    let source = format!(
        "struct Element {{ uint a; uint3 v; uint b; uint2 w; uint c; }};
         RWStructuredBuffer<uint> Out : register(u0); RWStructuredBuffer<Element> In : register(u1);
         [numthreads({THREADS}, 1, 1)] void main(uint id : SV_GroupIndex) {{\n{body}}}"
    );
    let expected: Vec<u32> = variables.iter().flat_map(|variable| variable.values).collect();
    let elements: Vec<u32> = (0..THREADS).flat_map(|at| members.map(|member| member[at])).collect();
    let inputs = format!(
        r#"{{ "bindings": [{{ "slot": "u0", "type": "u32", "data": {:?} }}, {{ "slot": "u1", "type": "u32", "data": {elements:?} }}] }}"#,
        vec![0; expected.len()]
    );
    let mut trace = trace("-T cs_6_2 -no-warnings", &source);
    assert!(trace.summary().ok, "{}\n{source}", trace.report().render(Style::Plain));
    let run = trace.run(last_stage(&trace), &Inputs::parse(input(&inputs)).unwrap(), &mut |_, _| {});
    let stored = &run.results["u0 space0"];
    for (index, value) in expected.iter().enumerate() {
        let name = &variables[index / THREADS].text;
        assert_eq!(stored[8 * index..][..8], format!("{:08x}", value.swap_bytes()), "{name} of seed {seed}:\n{source}");
    }
}

/// `SEEDS=10000` tries more.
#[test]
fn optimised_programs_compute_what_rust_computes() {
    (0..std::env::var("SEEDS").map_or(60, |count| count.parse().unwrap())).for_each(check);
}
