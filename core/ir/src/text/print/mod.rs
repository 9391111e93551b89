//! The printer. The module's dialect selects LLVM 22's spelling or LLVM 3.7's.

mod entities;
mod instruction;
mod numbering;
mod operands;

use diagnostics::limits::LISTING_BYTES;
use diagnostics::{Diagnostic, Span};
use numbering::Numbering;

use crate::{Block, Func, Global, Inst, Md, Module, Symbol, Type, Value};

/// What a line of a listing shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    /// A blank line, a comment, a header, an attribute group or a closing brace.
    Other,
    Type(Type),
    /// A variable, or the first line of a function.
    Global(Global),
    Label(Block),
    /// Every line of an instruction: a `switch` has several.
    Inst(Inst),
    NamedMetadata(Symbol),
    Metadata(Md),
}

pub struct Listing {
    pub text: String,
    pub lines: Vec<Line>,
}

impl Listing {
    /// The text, unless it was cut short.
    pub fn into_whole_text(self) -> Result<String, Diagnostic> {
        if self.text.len() > LISTING_BYTES { Err(Diagnostic::limit(Span::NONE, too_long())) } else { Ok(self.text) }
    }
}

fn too_long() -> String {
    format!("the module's text is past the limit of {LISTING_BYTES} bytes")
}

type Commenter<'a> = &'a dyn Fn(Inst, &mut String);

#[derive(Clone, Copy, Default)]
pub struct PrintOptions<'a> {
    /// Appends to each instruction's line.
    pub comment: Option<Commenter<'a>>,
}

/// Prints the parts of one module, with the numbers that they have in its listing.
pub struct Printer<'m> {
    module: &'m Module,
    numbering: Numbering,
    out: String,
    lines: Vec<Line>,
}

pub fn print(module: &Module) -> String {
    print_listing(module, PrintOptions::default()).text
}

/// A long name or type can be used any number of times, so the text is cut short at a limit, and then says so.
pub fn print_listing(module: &Module, options: PrintOptions<'_>) -> Listing {
    let mut printer = Printer::new(module);
    printer.out.reserve(96 * module.inst_count());
    printer.write_module(options);
    if printer.is_full() {
        printer.write(&format!("; {}", too_long()));
        printer.end_line(Line::Other);
    }
    Listing { text: printer.out, lines: printer.lines }
}

/// A type as LLVM writes it. Unlike a [`Printer`], this costs nothing to set up.
pub fn type_text(module: &Module, ty: Type) -> String {
    let mut printer = Printer { module, numbering: Numbering::default(), out: String::new(), lines: Vec::new() };
    printer.spell(|printer| printer.write_type(ty))
}

impl<'m> Printer<'m> {
    /// Costs a walk over the module.
    pub fn new(module: &'m Module) -> Printer<'m> {
        Printer { module, numbering: Numbering::of(module), out: String::new(), lines: Vec::new() }
    }

    /// `%3`, `@g` or `1.000000e+00`
    pub fn value(&mut self, value: impl Into<Value>) -> String {
        self.spell(|printer| printer.write_value(value.into()))
    }

    /// `float %3`
    pub fn typed_value(&mut self, value: impl Into<Value>) -> String {
        self.spell(|printer| printer.write_typed_value(value.into()))
    }

    /// An instruction that has not been erased, without its indentation.
    pub fn inst(&mut self, inst: Inst) -> String {
        self.spell(|printer| printer.write_inst(inst))
    }

    /// Metadata as an operand of a node: `!4`, `!"text"` or `i32 1`.
    pub fn metadata(&mut self, md: Md) -> String {
        self.spell(|printer| printer.write_metadata(Some(md)))
    }

    fn spell(&mut self, write: impl FnOnce(&mut Self)) -> String {
        write(self);
        std::mem::take(&mut self.out)
    }

    fn write(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn is_full(&self) -> bool {
        self.out.len() > LISTING_BYTES
    }

    fn write_number(&mut self, number: impl Into<i64>) {
        self.write(itoa::Buffer::new().format(number.into()));
    }

    /// Writes the word and a space, if `wanted`.
    fn write_word_if(&mut self, wanted: bool, word: &str) {
        if wanted {
            self.write(word);
            self.write(" ");
        }
    }

    fn write_list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write_item: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if self.is_full() {
                return;
            }
            self.write(if index == 0 { "" } else { ", " });
            write_item(self, item);
        }
    }

    fn end_line(&mut self, line: Line) {
        self.out.push('\n');
        self.lines.push(line);
    }
}

/// Whether calls to the function are printed as debug records, with no declaration.
fn is_debug_record(module: &Module, func: Func) -> bool {
    module.dialect() == crate::Dialect::Llvm22 && module.name(func).starts_with(super::DEBUG_INTRINSIC_PREFIX)
}
