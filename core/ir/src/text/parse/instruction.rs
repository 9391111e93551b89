//! Instructions. Only what is needed to give one its type is checked here; the verifier checks the rest.

use std::borrow::Cow;

use diagnostics::Span;

use super::cursor::{Items, error};
use super::{Name, Parsed, Parser};
use crate::text::lexer::Kind;
use crate::text::{CONVERGENCE_BUNDLE, DEBUG_INTRINSIC_PREFIX, TAIL_KEYWORDS};
use crate::*;

/// An instruction's operation and type. Its operands are gathered beside it.
type Shape = (Opcode, Type);
type Operands = Items<Value>;

impl<'t> Parser<'t> {
    pub(super) fn instruction(&mut self, block: Block, first: usize) -> Parsed<Inst> {
        if self.token().kind == Kind::Hash {
            return self.debug_record(block, first);
        }
        let tail = self.flag_of(TAIL_KEYWORDS).unwrap_or_default();
        let keyword_at = self.at;
        let keyword = self.word();
        self.advance();
        let flags = tail | self.flags();
        let mut operands = Operands::new();
        let mut incoming = Items::new();
        let shape = match keyword {
            "call" => Some(self.call(&mut operands)?),
            "phi" => Some(self.phi(&mut incoming)?),
            "ret" | "br" | "switch" | "unreachable" => Some((self.terminator(keyword, &mut operands)?, Type::VOID)),
            _ => match self.computation(keyword, &mut operands)? {
                None => self.memory_access(keyword, &mut operands, first)?,
                shape => shape,
            },
        };
        let Some((opcode, ty)) = shape else {
            self.at = keyword_at;
            return match keyword {
                "invoke" | "callbr" | "indirectbr" | "resume" | "landingpad" | "va_arg" => {
                    self.unsupported(format!("'{keyword}' is not supported"))
                }
                _ => self.expected("an instruction"),
            };
        };
        let span = self.span_from(first);
        let inst = self.module.build_at_end(block, span).with_flags(flags).inst(opcode, ty, &operands);
        incoming.into_iter().for_each(|(value, from)| self.module.add_incoming(inst, value, from));
        while self.eat(b',') {
            let (kind, md) = self.attachment(self.module.attachments(inst).len())?;
            self.module.set_attachment(inst, &kind, Some(md));
        }
        Ok(inst)
    }

    fn terminator(&mut self, keyword: &str, operands: &mut Operands) -> Parsed<Opcode> {
        match keyword {
            "ret" if self.eat_word("void") => Ok(Opcode::Ret),
            "ret" => self.operands(1, operands).map(|_| Opcode::Ret),
            "br" => {
                if self.word() != "label" {
                    self.operands(1, operands)?;
                    self.expect(b',')?;
                    operands.push(self.label()?);
                    self.expect(b',')?;
                }
                operands.push(self.label()?);
                Ok(Opcode::Br)
            }
            "switch" => {
                let mut pair = |parser: &mut Self| {
                    parser.operands(1, operands)?;
                    parser.expect(b',')?;
                    parser.label().map(|target| operands.push(target))
                };
                pair(self)?;
                self.expect(b'[')?;
                while !self.eat(b']') {
                    pair(self)?;
                }
                Ok(Opcode::Switch)
            }
            _ => Ok(Opcode::Unreachable),
        }
    }

    fn computation(&mut self, keyword: &str, operands: &mut Operands) -> Parsed<Option<Shape>> {
        if let Some(op) = BinaryOp::from_keyword(keyword) {
            return Ok(Some((Opcode::Binary(op), self.two_of_a_type(operands)?)));
        }
        if let Some(op) = CastOp::from_keyword(keyword) {
            self.operands(1, operands)?;
            self.expect_word("to")?;
            return Ok(Some((Opcode::Cast(op), self.value_type()?)));
        }
        Ok(Some(match keyword {
            "fneg" => (Opcode::FNeg, self.operands(1, operands)?),
            "freeze" => (Opcode::Freeze, self.operands(1, operands)?),
            "icmp" | "fcmp" => {
                let opcode = self.keyword("a predicate", |word| match keyword {
                    "icmp" => IntPredicate::from_keyword(word).map(Opcode::ICmp),
                    _ => FloatPredicate::from_keyword(word).map(Opcode::FCmp),
                })?;
                let compared = self.two_of_a_type(operands)?;
                (opcode, self.module.with_scalar_type(compared, Type::I1))
            }
            "select" => {
                self.operands(3, operands)?;
                (Opcode::Select, self.module.type_of(operands[1]))
            }
            "extractelement" => {
                let vector = self.operands(2, operands)?;
                (Opcode::ExtractElement, self.module.scalar_type(vector))
            }
            "insertelement" => (Opcode::InsertElement, self.operands(3, operands)?),
            "shufflevector" => {
                let vector = self.operands(3, operands)?;
                let mask = self.module.type_of(operands[2]);
                let element = self.module.scalar_type(vector);
                (Opcode::ShuffleVector, self.module.with_scalar_type(mask, element))
            }
            "extractvalue" => {
                let aggregate = self.operands(1, operands)?;
                let (path, member) = self.member_path(aggregate)?;
                (Opcode::ExtractValue(path), member)
            }
            "insertvalue" => {
                let aggregate = self.operands(2, operands)?;
                (Opcode::InsertValue(self.member_path(aggregate)?.0), aggregate)
            }
            _ => return Ok(None),
        }))
    }

    fn memory_access(&mut self, keyword: &str, operands: &mut Operands, first: usize) -> Parsed<Option<Shape>> {
        if matches!(keyword, "load" | "store") && self.word() == "atomic" {
            return self.unsupported("atomic loads and stores are not supported");
        }
        Ok(Some(match keyword {
            "alloca" => {
                let allocated = self.value_type()?;
                if self.is_at_operand() {
                    self.advance();
                    let count = self.typed_value()?;
                    operands.extend((count != self.module.const_i32(1)).then_some(count));
                }
                let align = self.optional_alignment(allocated)?;
                let has_space = self.eat_comma_and("addrspace");
                self.at -= usize::from(has_space);
                let space = self.address_space()?;
                (Opcode::Alloca { allocated, align }, self.module.pointer_to(allocated, space))
            }
            "load" => {
                let ty = self.value_type()?;
                self.expect(b',')?;
                self.operands(1, operands)?;
                (Opcode::Load(self.optional_alignment(ty)?), ty)
            }
            "store" => {
                let ty = self.operands(2, operands)?;
                (Opcode::Store(self.optional_alignment(ty)?), Type::VOID)
            }
            "getelementptr" => {
                let source = self.value_type()?;
                while operands.is_empty() || self.is_at_operand() {
                    self.expect(b',')?;
                    operands.push(self.typed_value()?);
                }
                self.check_gep(source, operands, first)?;
                (Opcode::Gep { source }, self.module.gep_type(source, operands[0], &operands[1..]))
            }
            "atomicrmw" => {
                let op = self.keyword("an atomic operation", RmwOp::from_keyword)?;
                self.operands(2, operands)?;
                let ty = self.module.type_of(operands[1]);
                (Opcode::AtomicRmw { op, ordering: self.ordering()?, align: self.optional_alignment(ty)? }, ty)
            }
            "cmpxchg" => {
                self.operands(3, operands)?;
                let ty = self.module.type_of(operands[1]);
                let success = self.ordering()?;
                let failure = self.ordering()?;
                let align = self.optional_alignment(ty)?;
                (Opcode::CmpXchg { success, failure, align }, self.module.struct_type(&[ty, Type::I1], false))
            }
            "fence" => (Opcode::Fence(self.ordering()?), Type::VOID),
            _ => return Ok(None),
        }))
    }

    fn phi(&mut self, incoming: &mut Items<(Value, Block)>) -> Parsed<Shape> {
        let ty = self.value_type()?;
        while self.eat(b'[') {
            let value = self.value(ty)?;
            self.expect(b',')?;
            incoming.push((value, self.block_name()?));
            self.expect(b']')?;
            self.at += usize::from(self.is_at_operand());
        }
        Ok((Opcode::Phi, ty))
    }

    fn call(&mut self, operands: &mut Operands) -> Parsed<Shape> {
        self.calling_convention();
        let mut sets = Items::from_slice(&[AttrSet::EMPTY, self.value_attributes()?]);
        let written = self.ty()?;
        let result = if let TypeData::Function { result, .. } = self.module[written] { result } else { written };
        match self.token().kind {
            Kind::Global => {}
            Kind::Local => return self.unsupported("indirect calls are not supported"),
            _ => return self.expected("a function's name"),
        }
        let name = self.name();
        let name_span = self.span();
        let name_text = self.text();
        self.advance();
        self.expect(b'(')?;
        *operands = self.list(b')', |parser| {
            let ty = parser.param_type()?;
            sets.push(parser.value_attributes()?);
            parser.value(ty)
        })?;
        sets[0] = self.function_attributes()?;
        let token = self.operand_bundles()?;
        let callee = match (self.globals.get(&name), name) {
            (Some(&callee), _) => callee,
            (None, Name::Text(name)) if name.starts_with("llvm.") => self.implicit_function(name, result, operands),
            _ => return Err(error(name_span, format!("use of undefined function '{name_text}'"))),
        };
        operands.extend(token);
        operands.push(callee.into());
        Ok((Opcode::Call(self.module.attr_list(&sets)), result))
    }

    /// Reads a call's optional bundles, and gives the token of its `"convergencectrl"` bundle.
    fn operand_bundles(&mut self) -> Parsed<Option<Value>> {
        if !self.eat(b'[') {
            return Ok(None);
        }
        let first = self.at;
        let tokens = self.list(b']', Self::operand_bundle)?;
        match tokens.into_iter().flatten().collect::<Items<Value>>()[..] {
            [] => Ok(None),
            [token] => Ok(Some(token)),
            _ => Err(error(self.span_from(first), "a call can have only one 'convergencectrl' bundle".into())),
        }
    }

    /// The bundles of `llvm.assume` are promises about pointers, which nothing here uses.
    fn operand_bundle(&mut self) -> Parsed<Option<Value>> {
        let tag_at = self.at;
        let tag = self.string()?;
        self.expect(b'(')?;
        match &*tag {
            CONVERGENCE_BUNDLE => {
                self.expect_word("token")?;
                if self.token().kind != Kind::Local {
                    return self.expected("the name of a token");
                }
                let token = self.local(Type::TOKEN)?;
                self.expect(b')')?;
                Ok(Some(token))
            }
            "align" | "nonnull" | "noundef" | "dereferenceable" | "separate_storage" | "ignore" => {
                self.list(b')', Self::typed_value).map(|_| None)
            }
            _ => {
                self.at = tag_at;
                self.unsupported(format!("the operand bundle '{tag}' is not supported"))
            }
        }
    }

    /// Declares an intrinsic that is called without a declaration, as LLVM does. The declaration has no span.
    fn implicit_function(&mut self, name: Cow<'t, str>, result: Type, args: &[Value]) -> Func {
        let params: Items<Type> = args.iter().map(|&arg| self.module.type_of(arg)).collect();
        let ty = self.module.function_type(result, &params);
        let entry = self.implicit_functions.entry((name, ty));
        let (func, last_call) =
            entry.or_insert_with_key(|(name, _)| (self.module.add_function(name, ty, Span::NONE), 0));
        *last_call = self.at;
        *func
    }

    fn debug_record(&mut self, block: Block, first: usize) -> Parsed<Inst> {
        let Some(kind) = self.text().strip_prefix("#dbg_") else { return self.expected("an instruction") };
        self.advance();
        self.expect(b'(')?;
        let mut nodes = self.list(b')', Self::metadata)?;
        let location = nodes.pop();
        let span = self.span_from(first);
        let mut operands: Operands = nodes.into_iter().map(Value::from).collect();
        let name = format!("{DEBUG_INTRINSIC_PREFIX}{kind}").into();
        operands.push(self.implicit_function(name, Type::VOID, &operands).into());
        let inst = self.module.build_at_end(block, span).inst(Opcode::Call(AttrList::EMPTY), Type::VOID, &operands);
        self.module.set_attachment(inst, "dbg", location);
        Ok(inst)
    }

    /// Reads `count` typed values between commas, and gives the type of the first.
    fn operands(&mut self, count: usize, operands: &mut Operands) -> Parsed<Type> {
        let first = self.typed_value()?;
        operands.push(first);
        for _ in 1..count {
            self.expect(b',')?;
            operands.push(self.typed_value()?);
        }
        Ok(self.module.type_of(first))
    }

    /// `T left, right`
    fn two_of_a_type(&mut self, operands: &mut Operands) -> Parsed<Type> {
        let ty = self.operands(1, operands)?;
        self.expect(b',')?;
        operands.push(self.value(ty)?);
        Ok(ty)
    }

    /// The indices of `extractvalue` or `insertvalue`, and the type that they lead to.
    fn member_path(&mut self, mut ty: Type) -> Parsed<(List<u32>, Type)> {
        let mut path = Items::new();
        while path.is_empty() || self.is_at_operand() {
            self.expect(b',')?;
            let span = self.span();
            let index = self.number()?;
            let exists = self.module.is_aggregate(ty) && index < self.module.member_count(ty);
            let missing = || error(span, format!("'{}' has no member {index}", self.type_text(ty)));
            ty = self.module.member_type(ty, index).filter(|_| exists).ok_or_else(missing)?;
            path.push(index);
        }
        Ok((self.module.number_list(&path), ty))
    }

    /// Whether a comma and another operand are next.
    fn is_at_operand(&self) -> bool {
        let next = self.ahead(1);
        self.is_at(b',') && next.kind != Kind::Meta && !matches!(self.text_of(next), "align" | "addrspace")
    }

    /// LLVM 22 gives an access that states no alignment that of its type.
    fn optional_alignment(&mut self, ty: Type) -> Parsed<Align> {
        if self.eat_comma_and("align") {
            return self.alignment();
        }
        Ok(if self.module.dialect() == Dialect::Llvm22 { self.module.align_of(ty) } else { Align::NONE })
    }

    /// A synchronisation scope is dropped: DXIL's atomics have the widest one, which satisfies any other.
    fn ordering(&mut self) -> Parsed<Ordering> {
        if self.word() == "singlethread" {
            return self.unsupported("'singlethread' is not supported");
        }
        if self.eat_word("syncscope") {
            self.expect(b'(')?;
            self.string()?;
            self.expect(b')')?;
        }
        self.keyword("an ordering", Ordering::from_keyword)
    }
}
