//! POSIX extended regular expressions, as LLVM's `Regex` matches them: the leftmost match, and of those the longest.
//!
//! Rust's regex crates prefer the first alternative and have no back-references, which a variable needs when it is used
//! on the line that defines it.

use std::ops::Range;

use diagnostics::limits::{NESTING, PATTERN_SIZE, PATTERN_STEPS};
use rustc_hash::FxHashSet;

/// The most that `{m,n}` may repeat, as in LLVM.
const MOST_REPEATS: usize = 255;

/// Jumps are relative, so that a piece of a program can be copied.
#[derive(Clone)]
enum Instruction {
    Byte(u8),
    Set(Box<[bool; 256]>),
    LineStart,
    LineEnd,
    /// Goes on at both places, preferring the first.
    Split(isize, isize),
    Jump(isize),
    /// Notes the position as the start (even) or the end (odd) of a group.
    Save(usize),
    BackReference(usize),
}

type Program = Vec<Instruction>;

/// A pattern that is built piece by piece, from left to right.
#[derive(Clone, Default)]
pub struct Regex {
    program: Program,
    groups: usize,
    has_back_references: bool,
    pub ignores_case: bool,
}

pub struct Match {
    pub range: Range<usize>,
    slots: Vec<usize>,
}

impl Match {
    pub fn group(&self, group: usize) -> Range<usize> {
        self.slots[2 * group]..self.slots[2 * group + 1]
    }
}

/// What is left to do in a search.
enum Task {
    Try { pc: usize, at: usize },
    Restore { slot: usize, old: usize },
}

impl Regex {
    pub fn push_literal(&mut self, text: &[u8]) {
        self.program.extend(text.iter().copied().map(Instruction::Byte));
    }

    /// Appends an expression as a group, and gives the group's number.
    pub fn push_group(&mut self, expression: &str) -> Result<usize, String> {
        let mut parser = Parser { rest: expression.as_bytes(), depth: 0 };
        let body = parser.alternatives()?;
        if !parser.rest.is_empty() {
            return Err("parentheses not balanced".into());
        }
        self.program.push(Instruction::Save(2 * self.groups));
        self.program.extend(body);
        self.program.push(Instruction::Save(2 * self.groups + 1));
        self.groups += 1;
        check_size(self.program.len()).map(|()| self.groups - 1)
    }

    pub fn push_back_reference(&mut self, group: usize) {
        self.program.push(Instruction::BackReference(group));
        self.has_back_references = true;
    }

    pub fn find(&self, text: &[u8]) -> Result<Option<Match>, String> {
        let mut search = Search { regex: self, text, visited: FxHashSet::default(), tasks: Vec::new(), steps: 0 };
        let first = self.program.iter().find(|instruction| !matches!(instruction, Instruction::Save(_)));
        let may_start = |&start: &usize| match first {
            Some(&Instruction::Byte(byte)) => text.get(start).is_some_and(|&found| self.are_equal(byte, found)),
            _ => true,
        };
        for start in (0..=text.len()).filter(may_start) {
            if let Some(found) = search.longest_from(start)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn are_equal(&self, left: u8, right: u8) -> bool {
        left == right || self.ignores_case && left.eq_ignore_ascii_case(&right)
    }
}

struct Search<'a> {
    regex: &'a Regex,
    text: &'a [u8],
    /// The choices that were explored: the instruction, the position and, with back-references, what was captured.
    visited: FxHashSet<(usize, usize, Vec<usize>)>,
    tasks: Vec<Task>,
    steps: usize,
}

impl Search<'_> {
    /// Explores every way to match, in order of preference, and keeps the first of the longest.
    fn longest_from(&mut self, start: usize) -> Result<Option<Match>, String> {
        let mut slots = vec![start; 2 * self.regex.groups];
        let mut best: Option<Match> = None;
        self.tasks.push(Task::Try { pc: 0, at: start });
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Restore { slot, old } => slots[slot] = old,
                Task::Try { pc, at } => {
                    let end = self.follow(pc, at, &mut slots);
                    if let Some(end) = end.filter(|&end| best.as_ref().is_none_or(|best| end > best.range.end)) {
                        best = Some(Match { range: start..end, slots: slots.clone() });
                    }
                }
            }
            if self.steps > PATTERN_STEPS {
                return Err(format!("this pattern is past the limit of {PATTERN_STEPS} steps for a search"));
            }
        }
        Ok(best)
    }

    /// Runs the program from `pc`, leaving the choices that it does not take as tasks. Gives the end of a match.
    fn follow(&mut self, mut pc: usize, mut at: usize, slots: &mut [usize]) -> Option<usize> {
        let regex = self.regex;
        while let Some(instruction) = regex.program.get(pc) {
            self.steps += 1;
            let byte = self.text.get(at).copied();
            let mut step = 1;
            match *instruction {
                Instruction::Byte(wanted) => at += regex.are_equal(wanted, byte?).then_some(1)?,
                Instruction::Set(ref set) => {
                    let byte = byte?;
                    let cases = [byte.to_ascii_lowercase(), byte.to_ascii_uppercase()];
                    let has = |byte: u8| set[usize::from(byte)];
                    at += (has(byte) || regex.ignores_case && cases.into_iter().any(has)).then_some(1)?;
                }
                Instruction::LineStart => (at == 0 || self.text[at - 1] == b'\n').then_some(())?,
                Instruction::LineEnd => matches!(byte, None | Some(b'\n')).then_some(())?,
                Instruction::Jump(distance) => step = distance,
                Instruction::Split(first, second) => {
                    let captured = if regex.has_back_references { slots.to_vec() } else { Vec::new() };
                    self.steps += 8 + captured.len();
                    self.visited.insert((pc, at, captured)).then_some(())?;
                    self.tasks.push(Task::Try { pc: pc.wrapping_add_signed(second), at });
                    step = first;
                }
                Instruction::Save(slot) => {
                    self.tasks.push(Task::Restore { slot, old: std::mem::replace(&mut slots[slot], at) })
                }
                Instruction::BackReference(group) => {
                    let captured = &self.text[slots[2 * group]..slots[2 * group + 1]];
                    self.steps += captured.len();
                    at += self.text[at..].starts_with(captured).then_some(captured.len())?;
                }
            }
            pc = pc.wrapping_add_signed(step);
        }
        Some(at)
    }
}

fn check_size(instructions: usize) -> Result<(), String> {
    if instructions > PATTERN_SIZE { Err("regular expression too big".into()) } else { Ok(()) }
}

/// Its errors are worded as LLVM's.
struct Parser<'a> {
    rest: &'a [u8],
    depth: usize,
}

impl Parser<'_> {
    fn eat(&mut self, text: &[u8]) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn alternatives(&mut self) -> Result<Program, String> {
        let mut program = self.sequence()?;
        while self.eat(b"|") {
            let other = self.sequence()?;
            program.insert(0, Instruction::Split(1, program.len() as isize + 2));
            program.push(Instruction::Jump(other.len() as isize + 1));
            program.extend(other);
            check_size(program.len())?;
        }
        Ok(program)
    }

    fn sequence(&mut self) -> Result<Program, String> {
        let mut program = Program::new();
        let length = self.rest.len();
        while !matches!(self.rest, [] | [b'|' | b')', ..]) {
            let atom = self.atom()?;
            program.extend(self.repetition(atom)?);
            check_size(program.len())?;
        }
        if self.rest.len() == length {
            return Err("empty (sub)expression".into());
        }
        Ok(program)
    }

    fn is_at_repetition(&self) -> bool {
        matches!(self.rest, [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..])
    }

    fn atom(&mut self) -> Result<Program, String> {
        if self.is_at_repetition() {
            return Err("repetition-operator operand invalid".into());
        }
        Ok(vec![match self.next().unwrap_or_default() {
            b'(' if self.eat(b")") => return Ok(Program::new()),
            b'(' if self.depth == NESTING as usize => return Err("regular expression too big".into()),
            b'(' => {
                self.depth += 1;
                let inner = self.alternatives()?;
                self.depth -= 1;
                return if self.eat(b")") { Ok(inner) } else { Err("parentheses not balanced".into()) };
            }
            b'^' => Instruction::LineStart,
            b'$' => Instruction::LineEnd,
            b'.' => Instruction::Set(Box::new(std::array::from_fn(|byte| byte != usize::from(b'\n')))),
            b'[' => Instruction::Set(self.bracket()?),
            b'\\' => match self.next().ok_or("trailing backslash (\\)")? {
                b'1'..=b'9' => return Err("a back-reference by number is not supported; use a variable".into()),
                byte => Instruction::Byte(byte),
            },
            byte => Instruction::Byte(byte),
        }])
    }

    fn repetition(&mut self, atom: Program) -> Result<Program, String> {
        if !self.is_at_repetition() {
            return Ok(atom);
        }
        let (least, most) = match self.next() {
            Some(b'*') => (0, None),
            Some(b'+') => (1, None),
            Some(b'?') => (0, Some(1)),
            _ => self.bounds().ok_or("invalid repetition count(s)")?,
        };
        check_size((atom.len() + 2) * most.unwrap_or(least + 1))?;
        let mut program: Program = (0..least).flat_map(|_| atom.iter().cloned()).collect();
        let length = atom.len() as isize;
        for _ in least..most.unwrap_or(least + 1) {
            program.push(Instruction::Split(1, length + 1 + isize::from(most.is_none())));
            program.extend_from_slice(&atom);
            program.extend(most.is_none().then_some(Instruction::Jump(-length - 1)));
        }
        Ok(program)
    }

    /// `m}`, `m,}` or `m,n}`
    fn bounds(&mut self) -> Option<(usize, Option<usize>)> {
        let inside = self.rest.split_off(..self.rest.iter().position(|&byte| byte == b'}')?)?;
        self.next();
        let inside = str::from_utf8(inside).ok()?;
        let count = |digits: &str| digits.parse().ok().filter(|&count| count <= MOST_REPEATS);
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        let least = count(least)?;
        Some((least, if most.is_empty() { None } else { Some(count(most).filter(|&most| most >= least)?) }))
    }

    /// After the `[`. A backslash is an ordinary character here, and a negated set never holds a line's end.
    fn bracket(&mut self) -> Result<Box<[bool; 256]>, String> {
        let mut set = Box::new([false; 256]);
        let is_negated = self.eat(b"^");
        let mut is_first = true;
        while std::mem::take(&mut is_first) || !self.eat(b"]") {
            if self.eat(b"[:") {
                let belongs = self.class().ok_or("invalid character class")?;
                (0..=u8::MAX).filter(belongs).for_each(|byte| set[usize::from(byte)] = true);
                continue;
            }
            let first = self.next().ok_or("brackets ([ ]) not balanced")?;
            let last = match *self.rest {
                [b'-', last, ref rest @ ..] if last != b']' => {
                    self.rest = rest;
                    last
                }
                _ => first,
            };
            if last < first {
                return Err("invalid character range".into());
            }
            set[first.into()..=last.into()].fill(true);
        }
        if is_negated {
            set.iter_mut().for_each(|member| *member = !*member);
            set[usize::from(b'\n')] = false;
        }
        Ok(set)
    }

    /// `name:]`
    fn class(&mut self) -> Option<fn(&u8) -> bool> {
        let name = self.rest.split_off(..self.rest.iter().position(|&byte| byte == b':')?)?;
        self.eat(b":]").then_some(())?;
        Some(match name {
            b"alnum" => u8::is_ascii_alphanumeric,
            b"alpha" => u8::is_ascii_alphabetic,
            b"blank" => |byte| b" \t".contains(byte),
            b"cntrl" => u8::is_ascii_control,
            b"digit" => u8::is_ascii_digit,
            b"graph" => u8::is_ascii_graphic,
            b"lower" => u8::is_ascii_lowercase,
            b"print" => |byte| (b' '..=b'~').contains(byte),
            b"punct" => u8::is_ascii_punctuation,
            b"space" => |byte| b" \t\n\x0b\x0c\r".contains(byte),
            b"upper" => u8::is_ascii_uppercase,
            b"xdigit" => u8::is_ascii_hexdigit,
            _ => return None,
        })
    }
}
