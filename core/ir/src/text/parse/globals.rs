//! Global variables and function headers. The head of each makes the global; the tail may refer to any other.

use diagnostics::Span;

use super::cursor::{Items, error};
use super::{Entity, Name, Parsed, Parser};
use crate::text::lexer::Kind;
use crate::{Align, Func, Global, GlobalProps, Linkage, Symbol, UnnamedAddr, Visibility};

impl<'t> Parser<'t> {
    pub(super) fn variable_head(&mut self) -> Parsed<Global> {
        let first = self.at;
        let name = self.name();
        let name_span = self.span();
        self.at += 2;
        let mut props = self.linkage_and_visibility();
        props.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        let space = self.address_space()?;
        props.externally_initialized = self.eat_word("externally_initialized");
        props.constant = self.eat_word("constant");
        if matches!(self.word(), "alias" | "ifunc" | "thread_local") {
            return self.unsupported(format!("'{}' is not supported", self.word()));
        }
        if !props.constant && !self.eat_word("global") {
            return self.expected("'global' or 'constant'");
        }
        let ty = self.value_type()?;
        let global = self.module.add_variable(name.as_str(), ty, space, self.span_from(first));
        self.module.set_props(global, props);
        self.register(name, name_span, global)
    }

    pub(super) fn variable_tail(&mut self, global: Global, entity: Entity) -> Parsed<()> {
        if !matches!(self.text_of(self.tokens[entity.start + 2]), "external" | "extern_weak") {
            let initializer = self.constant(self.module.value_type(global))?;
            self.module.set_initializer(global, Some(initializer));
        }
        let mut props = self.module.props(global);
        while self.eat(b',') {
            if !self.placement(&mut props)? {
                let (kind, md) = self.attachment(self.module.global_attachments(global).len())?;
                self.module.set_global_attachment(global, &kind, Some(md));
            }
        }
        self.module.set_props(global, props);
        let attrs = self.function_attributes()?;
        let attrs = self.module.attr_list(&[attrs]);
        self.module.set_attrs(global, attrs);
        Ok(())
    }

    pub(super) fn function_head(&mut self) -> Parsed<Func> {
        let first = self.at;
        self.advance();
        // A declaration's attachments are written here. They are read with the tail, when the nodes exist.
        while self.token().kind == Kind::Meta && self.ahead(1).kind == Kind::Meta {
            self.at += 2;
        }
        let mut props = self.linkage_and_visibility();
        props.calling_convention = self.calling_convention();
        let result_attrs = self.value_attributes()?;
        let makes_token =
            self.word() == "token" && self.text_of(self.ahead(1)).starts_with("@llvm.experimental.convergence.");
        let result = if self.word() == "void" || makes_token { self.ty()? } else { self.value_type()? };
        if self.token().kind != Kind::Global {
            return self.expected("the function's name");
        }
        let name = self.name();
        let name_span = self.span();
        self.advance();
        self.expect(b'(')?;
        let params = self.list(b')', |parser| {
            let param = (parser.param_type()?, parser.value_attributes()?);
            let name = (parser.token().kind == Kind::Local).then_some(parser.at);
            parser.at += usize::from(name.is_some());
            Ok((param, name))
        })?;
        let span = self.span_from(first);
        props.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        let mut sets = Items::from_slice(&[self.function_attributes()?, result_attrs]);
        sets.extend(params.iter().map(|((_, attrs), _)| *attrs));
        while self.placement(&mut props)? {}

        let ty = self.module.function_type(result, &params.iter().map(|((ty, _), _)| *ty).collect::<Items<_>>());
        let func = self.module.add_function(name.as_str(), ty, span);
        let attrs = self.module.attr_list(&sets);
        self.module.set_attrs(func, attrs);
        self.module.set_props(func, props);
        self.locals.param_names.extend(params.iter().map(|(_, name)| *name));
        self.register(name, name_span, func)
    }

    pub(super) fn function_tail(&mut self, func: Func, entity: Entity) -> Parsed<()> {
        let tail = self.at;
        let is_definition = self.text_of(self.tokens[entity.start]) == "define";
        if !is_definition {
            self.at = entity.start + 1;
        }
        while self.token().kind == Kind::Meta && self.at < entity.end {
            let (kind, md) = self.attachment(self.module.global_attachments(func).len())?;
            self.module.set_global_attachment(func, &kind, Some(md));
        }
        if is_definition {
            return self.body(func, entity.end);
        }
        self.at = tail;
        Ok(())
    }

    pub(super) fn calling_convention(&mut self) -> Option<Symbol> {
        let word =
            self.eat_keyword(|word| (word.ends_with("cc") || word.starts_with("spir_")).then(|| word.to_owned()))?;
        (word != "ccc").then(|| self.module.symbol(&word))
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Parsed<Align> {
        let span = self.span();
        match self.number()? {
            bytes if bytes.is_power_of_two() => Ok(Align::of_bytes(bytes.into())),
            _ => Err(error(span, "an alignment must be a power of two".into())),
        }
    }

    fn linkage_and_visibility(&mut self) -> GlobalProps {
        let linkage = self.eat_keyword(Linkage::from_keyword).unwrap_or_default();
        let dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        let visibility = self.eat_keyword(Visibility::from_keyword).unwrap_or_default();
        GlobalProps { linkage, dso_local, visibility, ..GlobalProps::default() }
    }

    /// Reads a section or an alignment, if one is next.
    fn placement(&mut self, props: &mut GlobalProps) -> Parsed<bool> {
        if self.eat_word("align") {
            props.align = self.alignment()?;
        } else if self.eat_word("section") {
            let section = self.string()?;
            props.section = Some(self.module.symbol(&section));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn register(&mut self, name: Name<'t>, span: Span, global: Global) -> Parsed<Global> {
        match self.globals.insert(name, global) {
            None => Ok(global),
            Some(earlier) => {
                let twice = error(span, format!("'@{}' is defined twice", self.module.name(earlier)));
                Err(twice.with_note(self.module.global_span(earlier), "the other definition is here").into())
            }
        }
    }
}
