//! Operands and constants.

use super::cursor::{Items, error};
use super::{Parsed, Parser};
use crate::text::lexer::{Kind, unescape_bytes};
use crate::text::{FLAG_KEYWORDS, floats};
use crate::{CastOp, Flags, Opcode, Type, TypeData, Value};

impl Parser<'_> {
    /// `T value`
    pub(super) fn typed_value(&mut self) -> Parsed<Value> {
        let ty = self.value_type()?;
        self.value(ty)
    }

    pub(super) fn value(&mut self, ty: Type) -> Parsed<Value> {
        match self.token().kind {
            _ if ty == Type::METADATA => Ok(self.metadata()?.into()),
            Kind::Local => self.local(ty),
            _ => self.constant(ty),
        }
    }

    fn typed_constant(&mut self) -> Parsed<Value> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Parsed<Value> {
        let first = self.at;
        let value = self.nested(|parser| parser.any_constant(ty))?;
        self.check_type(value, ty, first)
    }

    /// Checks that a value, read from the token at `first`, has the type that was written before it.
    pub(super) fn check_type(&self, value: Value, ty: Type, first: usize) -> Parsed<Value> {
        let actual = self.module.type_of(value);
        if actual == ty {
            return Ok(value);
        }
        let actual = self.type_text(actual);
        let ty = self.type_text(ty);
        Err(error(self.span_from(first), format!("this value has the type '{actual}', not '{ty}'")))
    }

    fn any_constant(&mut self, ty: Type) -> Parsed<Value> {
        let value = match (self.token().kind, self.text()) {
            (Kind::Number, _) => self.number_constant(ty)?,
            (Kind::Global, name) => match self.globals.get(&self.name()) {
                Some(&global) => global.into(),
                None => return self.fail(format!("use of undefined value '{name}'")),
            },
            (Kind::Punct(b'[' | b'{' | b'<'), _) => return self.aggregate(ty),
            (Kind::Word, word @ ("true" | "false")) => self.module.const_bool(word == "true"),
            (Kind::Word, "null") if self.module.is_pointer(ty) => self.module.zero(ty),
            (Kind::Word, "zeroinitializer") => self.module.zero(ty),
            (Kind::Word, "undef") => self.module.undef(ty),
            (Kind::Word, "poison") => self.module.poison(ty),
            (Kind::Word, "c") if self.ahead(1).kind == Kind::String => {
                self.advance();
                self.module.const_bytes(&unescape_bytes(self.text()))
            }
            (Kind::Word, "splat") if self.module.is_vector(ty) => {
                self.expand(self.module.member_count(ty) as usize * size_of::<Value>())?;
                self.advance();
                self.expect(b'(')?;
                let scalar = self.typed_constant()?;
                self.expect(b')')?;
                return Ok(self.module.const_splat(scalar, self.module.member_count(ty)));
            }
            (Kind::Word, "getelementptr") => return self.gep_expression(),
            _ => return self.cast_expression(ty),
        };
        self.advance();
        Ok(value)
    }

    fn number_constant(&mut self, ty: Type) -> Parsed<Value> {
        let text = self.text();
        let bits = match self.module[ty] {
            TypeData::Int(_) => integer_bits(text),
            TypeData::Float(width) => floats::parse(text, width),
            _ => None,
        };
        match bits {
            Some(bits) => Ok(self.module.const_bits(ty, bits)),
            None if ty.is_float() => self.fail(format!(
                "'{text}' is not exactly a '{}'; write it with a point, or as the hexadecimal bits of a double",
                self.type_text(ty)
            )),
            None => self.fail(format!("'{text}' is not a constant of the type '{}'", self.type_text(ty))),
        }
    }

    fn aggregate(&mut self, ty: Type) -> Parsed<Value> {
        let (open, close): (&[u8], &[u8]) = match self.module[ty] {
            TypeData::Vector { .. } => (b"<", b">"),
            TypeData::Array { .. } => (b"[", b"]"),
            _ if self.module.is_packed(ty) => (b"<{", b"}>"),
            _ if self.module.is_struct(ty) => (b"{", b"}"),
            _ => return self.expected(&format!("a value of the type '{}'", self.type_text(ty))),
        };
        let first = self.at;
        open.iter().try_for_each(|&punct| self.expect(punct))?;
        let mut index = 0;
        let members = self.list(close[0], |parser| {
            let first = parser.at;
            let expected = parser.module.member_type(ty, index);
            index += 1;
            let member = parser.typed_constant()?;
            expected.map_or(Ok(member), |expected| parser.check_type(member, expected, first))
        })?;
        close[1..].iter().try_for_each(|&punct| self.expect(punct))?;
        let count = self.module.member_count(ty);
        if index != count {
            return Err(error(
                self.span_from(first),
                format!("'{}' has {count} members, not {index}", self.type_text(ty)),
            ));
        }
        Ok(self.module.const_aggregate(ty, &members))
    }

    fn gep_expression(&mut self) -> Parsed<Value> {
        let first = self.at;
        self.advance();
        let flags = self.flags();
        self.expect(b'(')?;
        let source = self.value_type()?;
        self.expect(b',')?;
        let operands = self.list(b')', Self::typed_constant)?;
        self.check_gep(source, &operands, first)?;
        Ok(self.module.const_gep(source, operands[0], &operands[1..], flags))
    }

    pub(super) fn check_gep(&self, source: Type, operands: &Items<Value>, first: usize) -> Parsed<()> {
        let module = &self.module;
        let message = match operands.split_first() {
            Some((&base, _)) if !module.is_pointer(module.type_of(base)) => "'getelementptr' needs a pointer",
            Some((_, indices)) if !indices.iter().all(|&index| module.is_int(module.type_of(index))) => {
                "the indices of 'getelementptr' must be integers"
            }
            Some((_, indices)) if module.gep_result_type(source, indices).is_some() => return Ok(()),
            _ => "the indices of 'getelementptr' do not fit its type",
        };
        Err(error(self.span_from(first), message.into()))
    }

    fn cast_expression(&mut self, expected: Type) -> Parsed<Value> {
        let first = self.at;
        let Some(op) = self.eat_keyword(CastOp::from_keyword) else {
            return match self.ahead(1).kind {
                Kind::Punct(b'(') => {
                    self.unsupported(format!("the constant expression '{}' is not supported", self.text()))
                }
                _ => self.expected(&format!("a value of the type '{}'", self.type_text(expected))),
            };
        };
        self.expect(b'(')?;
        let operand = self.typed_constant()?;
        self.expect_word("to")?;
        let ty = self.value_type()?;
        self.expect(b')')?;
        if !crate::verify::is_valid_cast(&self.module, op, self.module.type_of(operand), ty) {
            return Err(error(self.span_from(first), format!("'{}' cannot convert between these types", op.keyword())));
        }
        let is_no_op = self.module.type_of(operand) == ty;
        Ok(if is_no_op { operand } else { self.module.const_expr(Opcode::Cast(op), Flags::empty(), ty, &[operand]) })
    }

    pub(super) fn flags(&mut self) -> Flags {
        std::iter::from_fn(|| self.flag_of(FLAG_KEYWORDS)).collect()
    }

    pub(super) fn flag_of(&mut self, keywords: &[(&str, Flags)]) -> Option<Flags> {
        self.eat_keyword(|word| keywords.iter().find(|(keyword, _)| *keyword == word).map(|&(_, flag)| flag))
    }
}

/// A decimal, `u0x` and hexadecimal digits, or `s0x` and digits whose highest set bit is the sign.
fn integer_bits(text: &str) -> Option<u64> {
    if let Some(digits) = text.strip_prefix("u0x") {
        return u64::from_str_radix(digits, 16).ok();
    }
    if let Some(digits) = text.strip_prefix("s0x") {
        let bits = u64::from_str_radix(digits, 16).ok()?;
        let unused = bits.leading_zeros() % 64;
        return Some(((bits << unused) as i64 >> unused) as u64);
    }
    text.parse::<i128>().ok().map(|value| value as u64)
}
