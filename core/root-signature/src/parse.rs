//! The root signature language of HLSL. Keywords may be in any letter case, and arguments in any order.

use std::cell::RefCell;

use bitflags::Flags;
use diagnostics::{Diagnostic, Diagnostics, Span};
use dxil::resource::ResourceClass;

use crate::check::count_element;
use crate::keywords::{Domain, Keywords, SAMPLER_FIELDS, VISIBILITIES};
use crate::model::*;

/// What a root signature is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// An entry point's, or a `GlobalRootSignature` subobject.
    Global,
    /// A `LocalRootSignature` subobject, which has the `LOCAL_ROOT_SIGNATURE` flag without saying so.
    Local,
    /// A container of its own, which is local if it says so.
    Either,
}

/// Parses a root signature and makes every check that needs no shader. `locate` gives the span of the bytes of `text`
/// from one offset to another. Returns `None` after an error.
pub fn parse(
    text: &str,
    version: Version,
    scope: Scope,
    locate: &dyn Fn(usize, usize) -> Span,
    diagnostics: &mut Diagnostics,
) -> Option<RootSignature> {
    let mut parser = Parser { text, start: 0, end: 0, previous_end: 0, elements: 0, version, locate, tried: None };
    parser.advance();
    let signature = parser.signature(scope).map_err(|error| diagnostics.push(*error)).ok()?;
    let errors = diagnostics.error_count();
    signature.check(diagnostics);
    if diagnostics.error_count() == errors {
        signature.check_overlaps(diagnostics);
    }
    (diagnostics.error_count() == errors).then_some(signature)
}

/// The keywords that may follow the start of a root signature, which are those that the parser looks for there.
pub fn next_words(start: &str) -> Vec<&'static str> {
    // Only the last element is read, so that an error in another does not matter.
    let mut depth = 0;
    let commas = start.char_indices().filter(|&(_, character)| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    });
    let text = &format!("{} ?", &start[commas.last().map_or(0, |(at, _)| at + 1)..]);
    let tried = RefCell::default();
    let version = Version::default();
    let locate = &|_, _| Span::NONE;
    let mut parser =
        Parser { text, start: 0, end: 0, previous_end: 0, elements: 0, version, locate, tried: Some(&tried) };
    parser.advance();
    let _ = parser.signature(Scope::Either);
    tried.into_inner().into_iter().filter(|word| word.starts_with(char::is_alphabetic)).collect()
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

struct Parser<'a> {
    text: &'a str,
    /// The current token, which is empty at the end of the text.
    start: usize,
    end: usize,
    previous_end: usize,
    elements: usize,
    version: Version,
    locate: &'a dyn Fn(usize, usize) -> Span,
    /// For [`next_words`]: all that the last token is compared with.
    tried: Option<&'a RefCell<Vec<&'static str>>>,
}

/// The arguments of one element. Each kind of element takes some of them.
#[derive(Default)]
struct Arguments {
    register: Option<u32>,
    space: Option<u32>,
    visibility: Option<u32>,
    count: Option<u32>,
    offset: Option<u32>,
    flags: Option<u32>,
    sampler_state: [Option<u32>; SAMPLER_FIELDS.len()],
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Constants,
    Descriptor,
    Range,
    StaticSampler,
}

fn visibility(number: Option<u32>) -> Visibility {
    number.and_then(Visibility::from_number).unwrap_or_default()
}

impl<'a> Parser<'a> {
    fn signature(&mut self, scope: Scope) -> Parsed<RootSignature> {
        let whole = (self.locate)(0, self.text.len());
        let mut signature = RootSignature { version: self.version, flags_span: whole, ..RootSignature::default() };
        let mut has_flags = false;
        while !self.token().is_empty() {
            let start = self.start;
            if self.at("RootFlags") {
                if std::mem::replace(&mut has_flags, true) {
                    return self.fail("RootFlags cannot be specified more than once");
                }
                signature.flags = self.root_flags(scope)?;
                signature.flags_span = self.span_from(start);
            } else if self.eat("StaticSampler") {
                signature.static_samplers.push(self.static_sampler(start)?);
            } else {
                let (kind, visibility) = self.parameter()?;
                signature.parameters.push(Parameter { kind, visibility, span: self.span_from(start) });
            }
            if !self.token().is_empty() {
                self.expect(",")?;
            }
        }
        if scope == Scope::Local {
            signature.flags |= RootFlags::LOCAL_ROOT_SIGNATURE;
        }
        Ok(signature)
    }

    fn root_flags(&mut self, scope: Scope) -> Parsed<RootFlags> {
        self.advance();
        self.expect("(")?;
        let start = self.start;
        let flags = self.flags(RootFlags::all(), "a root signature flag")?;
        if scope == Scope::Global && flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE) {
            return Err(error(self.span_from(start), "LOCAL_ROOT_SIGNATURE flag used in global root signature"));
        }
        self.expect(")")?;
        Ok(flags)
    }

    fn parameter(&mut self) -> Parsed<(ParameterKind, Visibility)> {
        let start = self.start;
        if self.eat("DescriptorTable") {
            return self.table();
        }
        if self.eat("RootConstants") {
            let (register, given) = self.arguments(Element::Constants, ResourceClass::Cbv, start)?;
            let missing = || error(self.span_from(start), "num32BitConstants must be defined for each RootConstants");
            let space = given.space.unwrap_or(0);
            let count = given.count.ok_or_else(missing)?;
            return Ok((ParameterKind::Constants { register, space, count }, visibility(given.visibility)));
        }
        let Some(class) = self.class().filter(|&class| class != ResourceClass::Sampler) else {
            return self.unexpected("RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler");
        };
        self.advance();
        let (register, given) = self.arguments(Element::Descriptor, class, start)?;
        let flags = given.flags.map_or(self.version.default_flags(class, false), DescriptorFlags::from_bits_retain);
        let kind = ParameterKind::Descriptor { class, register, space: given.space.unwrap_or(0), flags };
        Ok((kind, visibility(given.visibility)))
    }

    fn table(&mut self) -> Parsed<(ParameterKind, Visibility)> {
        let mut ranges = Vec::new();
        let mut visible_to = None;
        self.list(&mut |parser| {
            if parser.at("visibility") {
                return parser.assignment(&mut visible_to, &|parser| parser.keyword(VISIBILITIES));
            }
            let Some(class) = parser.class() else { return parser.unexpected("CBV, SRV, UAV, Sampler or visibility") };
            ranges.push(parser.range(class)?);
            Ok(())
        })?;
        Ok((ParameterKind::Table(ranges), visibility(visible_to)))
    }

    fn range(&mut self, class: ResourceClass) -> Parsed<Range> {
        let start = self.start;
        self.advance();
        let (register, given) = self.arguments(Element::Range, class, start)?;
        Ok(Range {
            class,
            register,
            space: given.space.unwrap_or(0),
            count: given.count.unwrap_or(1),
            offset: given.offset.unwrap_or(APPEND),
            flags: given.flags.map_or(self.version.default_flags(class, true), DescriptorFlags::from_bits_retain),
            span: self.span_from(start),
        })
    }

    fn static_sampler(&mut self, start: usize) -> Parsed<StaticSampler> {
        let (register, given) = self.arguments(Element::StaticSampler, ResourceClass::Sampler, start)?;
        Ok(StaticSampler {
            state: std::array::from_fn(|field| given.sampler_state[field].unwrap_or(SAMPLER_FIELDS[field].default)),
            register,
            space: given.space.unwrap_or(0),
            visibility: visibility(given.visibility),
            flags: 0,
            span: self.span_from(start),
        })
    }

    /// The parenthesised arguments of the element that begins at `start`, with its register, which all must have.
    fn arguments(&mut self, element: Element, class: ResourceClass, start: usize) -> Parsed<(u32, Arguments)> {
        let mut given = Arguments::default();
        self.list(&mut |parser| parser.argument(element, class, &mut given))?;
        let message = || format!("a register is needed here, such as {}0", class.register_letter());
        Ok((given.register.ok_or_else(|| error(self.span_from(start), message()))?, given))
    }

    fn argument(&mut self, element: Element, class: ResourceClass, given: &mut Arguments) -> Parsed<()> {
        match element {
            _ if self.at("space") => self.assignment(&mut given.space, &Parser::integer),
            Element::Constants | Element::Descriptor | Element::StaticSampler if self.at("visibility") => {
                self.assignment(&mut given.visibility, &|parser| parser.keyword(VISIBILITIES))
            }
            Element::Constants if self.at("num32BitConstants") => self.assignment(&mut given.count, &Parser::integer),
            Element::Range if self.at("numDescriptors") => {
                self.assignment(&mut given.count, &|parser| parser.integer_or("unbounded", UNBOUNDED))
            }
            Element::Range if self.at("offset") => self
                .assignment(&mut given.offset, &|parser| parser.integer_or("DESCRIPTOR_RANGE_OFFSET_APPEND", APPEND)),
            Element::Range | Element::Descriptor if self.at("flags") => {
                if self.version == Version::V1_0 {
                    return self.fail("flags cannot be specified in a version 1.0 root signature");
                }
                let (allowed, what) = match element {
                    Element::Range => (DescriptorFlags::all(), "a descriptor range flag"),
                    _ => (DescriptorFlags::DATA, "a root descriptor flag"),
                };
                self.assignment(&mut given.flags, &|parser| Ok(parser.flags(allowed, what)?.bits()))
            }
            Element::StaticSampler if let Some(field) = SAMPLER_FIELDS.iter().position(|field| self.at(field.name)) => {
                self.assignment(&mut given.sampler_state[field], &|parser| match SAMPLER_FIELDS[field].domain {
                    Domain::Keyword(keywords) => parser.keyword(keywords),
                    Domain::IntegerUpTo(_) => parser.integer(),
                    Domain::FloatBetween(..) => parser.float().map(f32::to_bits),
                })
            }
            _ => self.register(class, &mut given.register),
        }
    }

    fn register(&mut self, class: ResourceClass, slot: &mut Option<u32>) -> Parsed<()> {
        let token = self.token();
        let number = token
            .strip_prefix(|letter| ResourceClass::from_register_letter(letter).is_some())
            .and_then(|digits| digits.parse().ok());
        let Some(number) = number else { return self.unexpected("a register or the name of an argument") };
        let letter = class.register_letter();
        if !token.starts_with(letter) {
            let keyword = class.name();
            return self.fail(format!("incorrect register type '{token}' in {keyword} (expected {letter}#)"));
        }
        if slot.replace(number).is_some() {
            return self.fail("the register can be specified only once");
        }
        self.advance();
        Ok(())
    }

    /// The `(item, item, ...)` of an element, with at least one item.
    fn list(&mut self, item: &mut dyn FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        count_element(&mut self.elements, (self.locate)(self.start, self.end))?;
        self.expect("(")?;
        loop {
            item(self)?;
            if !self.eat(",") {
                return if self.eat(")") { Ok(()) } else { self.unexpected("',' or ')'") };
            }
        }
    }

    /// `name = value`, at the name.
    fn assignment(&mut self, slot: &mut Option<u32>, value: &dyn Fn(&mut Self) -> Parsed<u32>) -> Parsed<()> {
        if slot.is_some() {
            return self.fail(format!("'{}' can be specified only once", self.token()));
        }
        self.advance();
        self.expect("=")?;
        *slot = Some(value(self)?);
        Ok(())
    }

    /// `0`, or names of flags with `|` between them.
    fn flags<F: Flags + Copy>(&mut self, allowed: F, what: &str) -> Parsed<F> {
        let mut flags = F::empty();
        if self.token().parse() == Ok(0u32) {
            self.advance();
            return Ok(flags);
        }
        loop {
            let Some((_, flag)) = allowed.iter_names().find(|(name, _)| self.at(name)) else {
                return self.unexpected(what);
            };
            flags.insert(flag);
            self.advance();
            if !self.eat("|") {
                return Ok(flags);
            }
        }
    }

    fn keyword(&mut self, keywords: Keywords) -> Parsed<u32> {
        let Some(&(_, number)) = keywords.iter().find(|(keyword, _)| self.at(keyword)) else {
            return self.unexpected(&format!("a value such as {}", keywords[1].0));
        };
        self.advance();
        Ok(number)
    }

    fn integer_or(&mut self, keyword: &'static str, number: u32) -> Parsed<u32> {
        if self.eat(keyword) { Ok(number) } else { self.integer() }
    }

    fn integer(&mut self) -> Parsed<u32> {
        let Ok(number) = self.token().parse() else { return self.unexpected("an unsigned 32-bit decimal integer") };
        self.advance();
        Ok(number)
    }

    fn float(&mut self) -> Parsed<f32> {
        let digits = self.token().strip_suffix(['f', 'F']).unwrap_or(self.token());
        // DXC rounds twice, by way of a double, and the bytes must be the same. An integer has no negative zero.
        let number = digits.parse::<i64>().map(|whole| whole as f64).or_else(|_| digits.parse::<f64>());
        let Some(number) = number.ok().filter(|number| number.abs() <= f64::from(f32::MAX)) else {
            return self.unexpected("a number that fits a float");
        };
        self.advance();
        Ok(number as f32)
    }

    fn class(&self) -> Option<ResourceClass> {
        ResourceClass::ALL.iter().copied().find(|class| self.at(class.name()))
    }

    fn token(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    /// Moves to the next token: a word, a number, or any other single character.
    fn advance(&mut self) {
        self.previous_end = self.end;
        let rest = self.text[self.end..].trim_start();
        let in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '+' | '-');
        let word = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
        self.start = self.text.len() - rest.len();
        self.end = self.start + word.max(rest.chars().next().map_or(0, char::len_utf8));
    }

    fn at(&self, token: &'static str) -> bool {
        if let Some(tried) = self.tried.filter(|_| self.end == self.text.len()) {
            tried.borrow_mut().push(token);
        }
        self.token().eq_ignore_ascii_case(token)
    }

    fn eat(&mut self, token: &'static str) -> bool {
        let found = self.at(token);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, token: &'static str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.unexpected(&format!("'{token}'")) }
    }

    fn span_from(&self, start: usize) -> Span {
        (self.locate)(start, self.previous_end)
    }

    fn unexpected<T>(&self, expected: &str) -> Parsed<T> {
        match self.token() {
            "" => self.fail(format!("expected {expected}, found the end of the text")),
            token => self.fail(format!("expected {expected}, found '{token}'")),
        }
    }

    fn fail<T>(&self, message: impl AsRef<str>) -> Parsed<T> {
        Err(error((self.locate)(self.start, self.end), message))
    }
}

fn error(span: Span, message: impl AsRef<str>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error("root-signature-syntax", span, format!("root signature error - {}", message.as_ref())))
}
