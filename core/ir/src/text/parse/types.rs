//! Types and type definitions.

use diagnostics::limits;

use super::cursor::{Items, error, past_limit};
use super::{Entity, Parsed, Parser};
use crate::text::lexer::Kind;
use crate::{Type, TypeData};

impl Parser<'_> {
    pub(super) fn type_definitions(&mut self, entities: &[Entity]) -> Parsed<()> {
        // Inner structs come first, so that each layout can be worked out as its type is made.
        let order = self.dependency_order(entities, Kind::Local)?;
        for entity in &order {
            self.at = entity.start;
            let name = self.name();
            let ty = self.module.add_opaque_struct(name.as_str());
            self.types.insert(name, (ty, 0));
        }
        order.into_iter().try_for_each(|entity| self.read_entity(entity, Self::type_definition))
    }

    fn type_definition(&mut self) -> Parsed<()> {
        let name = self.name();
        let span = self.span();
        self.at += 3;
        if self.eat_word("opaque") {
            return Ok(());
        }
        let is_literal = self.token().kind != Kind::Local;
        let first = self.at;
        let expansion = self.expansion;
        let body = self.ty()?;
        let Some((fields, packed)) = self.module.struct_body(body).filter(|_| is_literal) else {
            self.types.insert(name, (body, self.bytes_from(first) + self.expansion - expansion));
            return Ok(());
        };
        let fields = Items::from_slice(&self.module[fields]);
        if !fields.iter().all(|&field| self.is_complete(field)) {
            return Err(error(span, "a struct cannot hold itself or an opaque struct".into()));
        }
        self.module.set_struct_body(self.types[&name].0, &fields, packed);
        Ok(())
    }

    fn is_complete(&self, ty: Type) -> bool {
        let mut complete = true;
        match self.module[ty] {
            TypeData::Named(_) => complete = self.module.struct_body(ty).is_some(),
            TypeData::Ptr { .. } => {}
            _ => self.module.for_each_subtype(ty, |inner| complete &= self.is_complete(inner)),
        }
        complete
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let mut ty = self.nested(Self::base_type)?;
        loop {
            self.check_nesting(self.module.type_height(ty))?;
            if self.is_at(b'*') || self.word() == "addrspace" {
                let space = self.address_space()?;
                self.expect(b'*')?;
                ty = self.module.pointer_to(ty, space);
            } else if self.eat(b'(') {
                let params = self.nested(|parser| parser.list(b')', Self::param_type))?;
                ty = self.module.function_type(ty, &params);
            } else {
                return Ok(ty);
            }
        }
    }

    pub(super) fn param_type(&mut self) -> Parsed<Type> {
        match self.word() {
            "..." => self.unsupported("variadic functions are not supported"),
            "metadata" => self.ty(),
            _ => self.value_type(),
        }
    }

    /// A type that a value in memory or in a register can have.
    pub(super) fn value_type(&mut self) -> Parsed<Type> {
        let first = self.at;
        let ty = self.ty()?;
        if ty == Type::TOKEN {
            self.at = first;
            return self.unsupported("tokens are supported only for convergence control");
        }
        if matches!(self.module[ty], TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Function { .. })
        {
            return Err(error(self.span_from(first), format!("no value has the type '{}'", self.type_text(ty))));
        }
        Ok(ty)
    }

    pub(super) fn type_text(&self, ty: Type) -> String {
        crate::text::type_text(&self.module, ty)
    }

    /// An optional `addrspace(N)`.
    pub(super) fn address_space(&mut self) -> Parsed<u32> {
        if !self.eat_word("addrspace") {
            return Ok(0);
        }
        self.expect(b'(')?;
        let space = self.number()?;
        self.expect(b')')?;
        Ok(space)
    }

    fn base_type(&mut self) -> Parsed<Type> {
        if self.eat(b'[') {
            let (len, element) = self.sequence(b']')?;
            return Ok(self.module.array_type(element, len));
        }
        if self.is_at(b'{') || self.is_at(b'<') && self.ahead(1).kind == Kind::Punct(b'{') {
            let packed = self.eat(b'<');
            self.advance();
            let fields = self.list(b'}', Self::value_type)?;
            if packed {
                self.expect(b'>')?;
            }
            return Ok(self.module.struct_type(&fields, packed));
        }
        if self.is_at(b'<') {
            return self.vector_type();
        }
        if self.eat_word("ptr") {
            let space = self.address_space()?;
            return Ok(self.module.ptr_type(space));
        }
        if self.eat_word("target") {
            return self.target_type();
        }
        let ty = match self.token().kind {
            Kind::Local => match self.types.get(&self.name()) {
                Some(&(ty, bytes)) => self.expand(bytes).map(|()| ty)?,
                None => return self.fail(format!("use of undefined type '{}'", self.text())),
            },
            _ => self.word_type()?,
        };
        self.advance();
        Ok(ty)
    }

    fn word_type(&mut self) -> Parsed<Type> {
        Ok(match self.word() {
            "i32" => Type::I32,
            "float" => Type::F32,
            "void" => Type::VOID,
            "label" => Type::LABEL,
            "metadata" => Type::METADATA,
            "token" => Type::TOKEN,
            "half" => Type::F16,
            "double" => Type::F64,
            word @ ("bfloat" | "fp128" | "x86_fp80" | "ppc_fp128") => {
                return self.unsupported(format!("the type '{word}' is not supported"));
            }
            word => match word.strip_prefix('i').and_then(|bits| bits.parse::<u32>().ok()) {
                Some(bits @ 1..=64) => self.module.int_type(bits),
                Some(65..) => return self.unsupported("integers wider than 64 bits are not supported"),
                _ => return self.expected("a type"),
            },
        })
    }

    fn vector_type(&mut self) -> Parsed<Type> {
        let first = self.at;
        self.advance();
        let (len, element) = self.sequence(b'>')?;
        let span = self.span_from(first);
        if len > limits::VECTOR_LANES {
            return Err(past_limit(span, limits::VECTOR_LANES as usize, "elements in a vector"));
        }
        if len == 0 || self.module.bit_width(element).is_none() && !self.module.is_pointer(element) {
            return Err(error(span, "a vector holds one or more numbers or pointers".into()));
        }
        Ok(self.module.vector_type(element, len))
    }

    /// `N x T` and the closing bracket.
    fn sequence(&mut self, close: u8) -> Parsed<(u32, Type)> {
        let len = self.number()?;
        self.expect_word("x")?;
        let element = self.value_type()?;
        self.expect(close)?;
        Ok((len, element))
    }

    fn target_type(&mut self) -> Parsed<Type> {
        self.expect(b'(')?;
        let name = self.string()?;
        let mut types = Items::new();
        let mut numbers = Items::new();
        while self.eat(b',') {
            if self.token().kind == Kind::Number || !numbers.is_empty() {
                numbers.push(self.number()?);
            } else {
                types.push(self.ty()?);
            }
        }
        self.expect(b')')?;
        Ok(self.module.target_type(&name, &types, &numbers))
    }
}
