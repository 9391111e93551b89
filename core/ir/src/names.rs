//! Names of values and structs, made unique as LLVM makes them. Numbers are not names: the printer assigns those.

use std::borrow::Cow;
use std::fmt::Write;

use crate::{Func, Global, Module, Symbol, Value};

/// LLVM cuts local names here.
const LOCAL_NAME_BYTES: usize = 1024;
/// LLVM's strings are bytes. Those that are not UTF-8 are held as characters from this private-use block.
const RAW_BYTES: u32 = 0x10_ff00;

/// Encodes arbitrary bytes of a name or string as text. [`bytes_of_name`] gives them back.
pub fn name_of_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let raw = |&byte: &u8| char::from_u32(RAW_BYTES + u32::from(byte));
    bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().filter_map(raw))).collect()
}

pub fn bytes_of_name(name: &str) -> Cow<'_, [u8]> {
    if name.is_ascii() {
        return name.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(name.len());
    for c in name.chars() {
        match u32::from(c).checked_sub(RAW_BYTES) {
            Some(byte) => bytes.push(byte as u8),
            None => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes.into()
}

impl Module {
    /// The name of an instruction, parameter, block or global; empty if it has none.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> &str {
        self.name_symbol(value.into()).map_or("", |symbol| &self[symbol])
    }

    #[inline]
    pub fn name_symbol(&self, value: Value) -> Option<Symbol> {
        match value {
            Value::Inst(inst) => self.insts[inst.index()].name,
            Value::Arg(arg) => self.args[arg.index()].name,
            Value::Block(block) => self.blocks[block.index()].name,
            Value::Global(global) => self.globals[global.index()].name,
            Value::Const(_) | Value::Metadata(_) => None,
        }
    }

    pub fn find_global(&self, name: &str) -> Option<Global> {
        self.global_names.get(&self.strings.find(name)?).copied()
    }

    /// From here on, instructions, parameters and blocks get no names. It saves time where nobody reads the IR.
    pub fn discard_local_names(&mut self) {
        self.discards_local_names = true;
    }

    /// Whether it is worth building a name for a local value.
    #[inline]
    pub fn keeps_local_names(&self) -> bool {
        !self.discards_local_names
    }

    /// Names a value, with a number appended if the name is taken. An empty name removes it; constants ignore it.
    #[inline]
    pub fn set_name(&mut self, value: impl Into<Value>, name: &str) {
        self.rename(value.into(), name);
    }

    /// Names a local value after `base`, if that has a name: `x` and `.i0` give `x.i0`.
    pub fn derive_name(&mut self, value: Value, base: Value, suffix: std::fmt::Arguments<'_>) {
        if let Some(base) = self.name_symbol(base).filter(|_| self.keeps_local_names()) {
            let name = self.strings.intern_appended(base, |text, start| {
                let _ = text.write_fmt(suffix);
                text.truncate(text.floor_char_boundary(start + LOCAL_NAME_BYTES));
            });
            self.release_name(value);
            self.claim_name(value, name);
        }
    }

    /// Names a new local value as the one that it is a copy of.
    #[inline]
    pub fn copy_name(&mut self, copy: Value, original: Value) {
        if let Some(name) = self.name_symbol(original).filter(|_| self.keeps_local_names()) {
            self.claim_name(copy, name);
        }
    }

    /// Moves the name of `from` to `to`.
    pub fn take_name(&mut self, to: impl Into<Value>, from: impl Into<Value>) {
        let to = to.into();
        let from = from.into();
        if let Some(name) = self.name_symbol(from) {
            self.release_name(from);
            self.release_name(to);
            self.claim_name(to, name);
        }
    }

    fn rename(&mut self, value: Value, name: &str) {
        self.release_name(value);
        let is_global = matches!(value, Value::Global(_));
        if !name.is_empty() && (is_global || self.keeps_local_names()) {
            let name = self.symbol(if is_global { name } else { &name[..name.floor_char_boundary(LOCAL_NAME_BYTES)] });
            self.claim_name(value, name);
        }
    }

    #[inline(always)]
    pub(crate) fn release_name(&mut self, value: Value) {
        if let Some(name) = self.name_symbol(value) {
            self.release(value, name);
        }
    }

    fn release(&mut self, value: Value, name: Symbol) {
        match self.scope_of(value) {
            Some(func) => _ = self.local_names.remove(&(func, name)),
            None => _ = self.global_names.remove(&name),
        }
        self.store_name(value, None);
    }

    pub(crate) fn claim_name(&mut self, value: Value, base: Symbol) {
        let mut name = base;
        if let Value::Global(global) = value {
            while self.global_names.contains_key(&name) {
                self.global_name_counter += 1;
                name = self.numbered(base, ".", self.global_name_counter);
            }
            self.global_names.insert(name, global);
        } else if let Some(func) = self.scope_of(value) {
            while !self.local_names.insert((func, name)) {
                self.globals[func.index()].name_counter += 1;
                name = self.numbered(base, "", self.globals[func.index()].name_counter);
            }
        } else {
            return;
        }
        self.store_name(value, Some(name));
    }

    pub(crate) fn unique_struct_name(&mut self, base: &str) -> Option<Symbol> {
        let base = (!base.is_empty()).then(|| self.symbol(base))?;
        let mut name = base;
        while self.struct_names.contains_key(&name) {
            name = self.numbered(base, ".", self.struct_name_counter);
            self.struct_name_counter += 1;
        }
        Some(name)
    }

    fn numbered(&mut self, base: Symbol, separator: &str, number: u32) -> Symbol {
        self.strings.intern_appended(base, |text, _| text.extend([separator, itoa::Buffer::new().format(number)]))
    }

    /// The function in whose symbol table a local value is named.
    fn scope_of(&self, value: Value) -> Option<Func> {
        match value {
            Value::Inst(inst) => self.insts[inst.index()].block.map(|block| self.function_of_block(block)),
            Value::Arg(arg) => Some(self.function_of_arg(arg)),
            Value::Block(block) => Some(self.function_of_block(block)),
            Value::Global(_) | Value::Const(_) | Value::Metadata(_) => None,
        }
    }

    fn store_name(&mut self, value: Value, name: Option<Symbol>) {
        self.edits += 1;
        match value {
            Value::Inst(inst) => self.insts[inst.index()].name = name,
            Value::Arg(arg) => self.args[arg.index()].name = name,
            Value::Block(block) => self.blocks[block.index()].name = name,
            Value::Global(global) => {
                self.globals[global.index()].name = name;
                self.globals[global.index()].class.set(None);
            }
            Value::Const(_) | Value::Metadata(_) => {}
        }
    }
}
