//! Function bodies: blocks, and the names and numbers of local values.

use rustc_hash::FxHashMap;

use super::{Name, Parsed, Parser};
use crate::text::lexer::Kind;
use crate::{Block, Func, Type, Value};

#[derive(Default)]
pub struct Locals<'t> {
    /// The token that names each parameter of the module, by [`Arg::index`](crate::Arg::index).
    pub param_names: Vec<Option<usize>>,
    func: Option<Func>,
    values: FxHashMap<Name<'t>, Local>,
    next_number: u32,
}

#[derive(Clone, Copy)]
struct Local {
    value: Value,
    /// The token of the first use, while the value is not yet defined.
    awaited_at: Option<usize>,
}

impl<'t> Parser<'t> {
    pub(super) fn body(&mut self, func: Func, end: usize) -> Parsed<()> {
        self.locals.func = Some(func);
        self.locals.next_number = 0;
        self.locals.values = FxHashMap::with_capacity_and_hasher((end - self.at) / 10, Default::default());
        for arg in self.module.args(func) {
            self.define(self.locals.param_names[arg.index()], arg.into())?;
        }
        self.expect(b'{')?;
        self.block(func)?;
        while !self.eat(b'}') {
            if self.at >= end {
                return self.expected("'}' to end the function");
            }
            self.block(func)?;
        }
        if let Some(first_use) = self.locals.values.values().filter_map(|local| local.awaited_at).min() {
            self.at = first_use;
            return self.fail(format!("use of undefined value '{}'", self.text()));
        }
        self.locals.func = None;
        Ok(())
    }

    fn block(&mut self, func: Func) -> Parsed<()> {
        let label = (self.token().kind == Kind::Label).then_some(self.at);
        let name = label.map_or(Name::Number(self.locals.next_number), |_| self.name());
        let awaited = self.locals.values.get(&name).and_then(|local| local.value.as_block());
        let block = awaited.unwrap_or_else(|| self.module.add_block(func, ""));
        self.module.move_block_to_end(block);
        self.define(label, block.into())?;
        self.at += usize::from(label.is_some());
        while self.module.terminator(block).is_none() {
            if self.is_at(b'}') || self.token().kind == Kind::Label {
                return self.expected("a terminator such as 'br' or 'ret' to end the block");
            }
            let first = self.at;
            let name = (self.token().kind == Kind::Local).then_some(first);
            if name.is_some() {
                self.advance();
                self.expect(b'=')?;
            }
            let inst = self.instruction(block, first)?;
            if self.module.type_of(inst) != Type::VOID {
                self.define(name, inst.into())?;
            } else if name.is_some() {
                self.at = first;
                return self.fail("an instruction that gives no value cannot have a name");
            }
        }
        Ok(())
    }

    /// Gives a value the name in the token at `name_at`, or else the next number.
    fn define(&mut self, name_at: Option<usize>, value: Value) -> Parsed<()> {
        let resume = self.at;
        self.at = name_at.unwrap_or(resume);
        let name = name_at.map_or(Name::Number(self.locals.next_number), |_| self.name());
        match name {
            Name::Number(number) if number < self.locals.next_number => {
                return self.fail(format!("numbers must rise: this must be '%{}' or later", self.locals.next_number));
            }
            Name::Number(number) => self.locals.next_number = number.saturating_add(1),
            Name::Text(ref text) => self.module.set_name(value, text),
        }
        match self.locals.values.insert(name, Local { value, awaited_at: None }) {
            Some(Local { awaited_at: None, .. }) => return self.fail(format!("'{}' is defined twice", self.text())),
            Some(Local { value: placeholder, awaited_at: Some(first_use) }) => {
                self.at = first_use;
                self.check_type(value, self.module.type_of(placeholder), first_use)?;
                self.module.replace_all_uses(placeholder, value);
            }
            None => {}
        }
        self.at = resume;
        Ok(())
    }

    /// A `%name`, which may be defined later.
    pub(super) fn local(&mut self, ty: Type) -> Parsed<Value> {
        let Some(func) = self.locals.func else { return self.expected("a constant") };
        let first = self.at;
        let name = self.name();
        let local = self.locals.values.entry(name).or_insert_with(|| {
            let value =
                if ty == Type::LABEL { self.module.add_block(func, "").into() } else { self.module.placeholder(ty) };
            Local { value, awaited_at: Some(first) }
        });
        let value = local.value;
        self.advance();
        self.check_type(value, ty, first)
    }

    pub(super) fn block_name(&mut self) -> Parsed<Block> {
        let value = if self.token().kind == Kind::Local { Some(self.local(Type::LABEL)?) } else { None };
        value.and_then(Value::as_block).map_or_else(|| self.expected("a block's name"), Ok)
    }

    /// `label %name`
    pub(super) fn label(&mut self) -> Parsed<Value> {
        self.expect_word("label")?;
        self.block_name().map(Value::from)
    }
}
