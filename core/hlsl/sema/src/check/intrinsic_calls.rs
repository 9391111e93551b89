//! Matches calls against the tables of intrinsics and methods. The first overload that fits is taken, as in DXC.

use std::ops::Range;

use super::calls::Call;
use super::intrinsic_matching::{Deduced, Matcher};
use super::*;
use crate::intrinsics::lowering::MethodLowering;
use crate::intrinsics::signature::{Component, Dimensions, Overload, Passing, Pattern, Size};
use crate::intrinsics::{Intrinsic, Method, signature_text};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee {
    Function(Intrinsic),
    Method(Method, ObjectKind),
}

impl Callee {
    fn texts(self) -> SmallVec<[&'static str; 4]> {
        match self {
            Callee::Function(intrinsic) => intrinsic.overloads().collect(),
            Callee::Method(method, kind) => method.overloads(kind).collect(),
        }
    }
}

/// The overloads that have been read so far.
#[derive(Clone, Default)]
pub struct Overloads {
    all: Vec<Overload>,
    ranges: FxHashMap<Callee, Range<usize>>,
}

impl Overloads {
    fn of(&mut self, callee: Callee) -> Range<usize> {
        let Overloads { all, ranges } = self;
        let read = || {
            let start = all.len();
            let object = if let Callee::Method(_, kind) = callee { Some(kind) } else { None };
            all.extend(callee.texts().iter().map(|text| Overload::parse(text, object)));
            start..all.len()
        };
        ranges.entry(callee).or_insert_with(read).clone()
    }
}

impl Checker<'_> {
    /// `None` if no overload fits.
    pub(super) fn intrinsic_call(&mut self, intrinsic: Intrinsic, call: &Call) -> Option<ExprId> {
        let (args, ty) = self.match_call(Callee::Function(intrinsic), None, call)?;
        if args.contains(&ERROR_EXPR) || !self.check_intrinsic(intrinsic, &args, call) {
            return Some(ERROR_EXPR);
        }
        let args = self.list(&args);
        let result = self.add(ExprKind::Intrinsic(intrinsic, args), ty, call.span);
        Some(self.fold_literal(result))
    }

    pub(super) fn no_intrinsic_overload(&mut self, intrinsic: Intrinsic, call: &Call) -> ExprId {
        let overloads = self.overloads.of(Callee::Function(intrinsic));
        let takes_struct = |overload: &Overload| overload.params.iter().any(|param| param.1 == Pattern::Struct);
        if self.overloads.all[overloads].iter().all(takes_struct)
            && let Some(&last) = call.args.last()
            && self.types().as_struct(self.ty(last)).is_none()
        {
            let message = format!(
                "the last argument of '{}' must be a struct, not '{}'",
                intrinsic.name(),
                self.type_name(self.ty(last))
            );
            return self.reporter.fail("invalid-argument", self.span(last), message);
        }
        self.no_builtin_overload(Callee::Function(intrinsic), call)
    }

    pub(super) fn method_call(&mut self, object_expr: ExprId, call: &Call) -> ExprId {
        let ty = self.ty(object_expr);
        let found = self.types().object(ty).zip(Method::from_name(self.text(call.name.symbol)));
        let Some((object, method)) = found.filter(|(object, method)| method.overloads(object.kind).next().is_some())
        else {
            return if ty == TypeId::ERROR { ERROR_EXPR } else { self.no_builtin_member(ty, call.name) };
        };
        let callee = Callee::Method(method, object.kind);
        let Some((args, ty)) = self.match_call(callee, Some(object), call) else {
            return self.no_builtin_overload(callee, call);
        };
        if args.contains(&ERROR_EXPR) || !self.check_method(method, object, ty, &args, call) {
            return ERROR_EXPR;
        }
        if method == Method::Get {
            let index = args.first().copied().unwrap_or_else(|| self.constant(Value::Int(0), TypeId::UINT, call.span));
            return self.add(ExprKind::ResourceElement(object_expr, index), ty, call.span);
        }
        let args = self.list(&args);
        self.add(ExprKind::Method { method, object: object_expr, args }, ty, call.span)
    }

    #[cold]
    fn no_builtin_overload(&mut self, callee: Callee, call: &Call) -> ExprId {
        let name = self.text(call.name.symbol);
        let message = format!("no matching function for call to '{name}({})'", self.argument_list(call.args));
        let mut error = Diagnostic::error("no-overload", call.name.span, message);
        for text in callee.texts() {
            error = error.with_note(Span::NONE, format!("candidate: {}", signature_text(name, text)));
        }
        self.reporter.report(error);
        ERROR_EXPR
    }

    /// The converted arguments and the type of the result.
    fn match_call(&mut self, callee: Callee, object: Option<Object>, call: &Call) -> Option<(Exprs, TypeId)> {
        let template_arg = match call.template_args {
            None | Some([]) => None,
            Some(&[TemplateArgument::Type(ty) | TemplateArgument::QualifiedType(ty, _)])
                if matches!(callee, Callee::Method(Method::Load | Method::Store, _)) =>
            {
                self.require_complete(ty, "the template argument", call.name.span).then_some(())?;
                Some(ty)
            }
            Some(_) => return None,
        };
        let start =
            Deduced { object, template_arg, scalar: None, is_pinned: false, shape: Shape::Scalar, sizes: [None; 3] };
        let mut overloads = self.overloads.of(callee);
        let matcher = Matcher { program: &self.program, rules: self.rules() };
        let (at, deduced) =
            overloads.find_map(|at| Some((at, matcher.match_overload(&self.overloads.all[at], start, call.args)?)))?;
        let mut args = Exprs::new();
        for (index, &arg) in call.args.iter().enumerate() {
            let Some(&(passing, pattern)) = self.overloads.all[at].params.get(index) else {
                args.push(self.literals().make_concrete(arg));
                continue;
            };
            let arg = if matches!(pattern, Pattern::TemplateArgument) && template_arg.is_none() {
                self.literals().make_concrete(arg)
            } else {
                arg
            };
            let arg = if pattern == Pattern::Struct { self.buffer_contents(arg) } else { arg };
            let ty = self.pattern_type(pattern, &deduced, Some(self.ty(arg)));
            args.push(match passing {
                // The type that is written decides how a matrix lies in the buffer, though no conversion is needed.
                Passing::In if pattern == Pattern::TemplateArgument && self.types().same(self.ty(arg), ty) => {
                    self.add(ExprKind::Convert(arg), ty, self.span(arg))
                }
                Passing::In => self.convert(arg, ty),
                Passing::Ref => arg,
                Passing::Out | Passing::InOut => {
                    // DXC takes a status or a dimension of 64 bits as it is.
                    if !matches!(callee, Callee::Method(method, _) if !matches!(method.lowering(), MethodLowering::Atomic(_))) {
                        self.warnings().out_argument(arg, ty);
                    }
                    self.out_argument(arg, ty, passing == Passing::InOut)
                }
            });
        }
        let result = self.overloads.all[at].result;
        let given = args.last().filter(|_| result == Pattern::Sampler).map(|&last| self.ty(last));
        Some((args, self.pattern_type(result, &deduced, given)))
    }

    /// The type that a pattern stands for. `given` is that of the argument, for a parameter.
    fn pattern_type(&mut self, pattern: Pattern, deduced: &Deduced, given: Option<TypeId>) -> TypeId {
        let element = deduced.object.map_or(TypeId::VOID, |object| object.element);
        let mut plain = |kind: ObjectKind| {
            self.program.types.intern(Type::Object(Object {
                kind,
                element: if kind.is_node() { element } else { TypeId::VOID },
                count: 0,
                globally_coherent: false,
            }))
        };
        match (pattern, given) {
            (Pattern::Numeric(component, dimensions), _) => {
                let scalar = match component {
                    Component::Exactly(Scalar::Float16) if !self.options.native_16bit => Scalar::Min16Float,
                    Component::Exactly(scalar) => scalar,
                    Component::Class(_) => deduced.scalar.unwrap_or(Scalar::Float),
                    Component::Texel => {
                        self.types().numeric(self.leaf(element, 0)).map_or(Scalar::Float, |texel| texel.scalar)
                    }
                };
                let size = |size| match size {
                    Size::Fixed(size) => size,
                    Size::Deduced(at) => deduced.sizes[usize::from(at)].unwrap_or(1),
                };
                let shape = match dimensions {
                    Dimensions::Scalar | Dimensions::Coordinate => Shape::Scalar,
                    Dimensions::Any => deduced.shape,
                    Dimensions::Vector(length) => Shape::Vector(size(length)),
                    Dimensions::Matrix(rows, columns) => Shape::Matrix(size(rows), size(columns)),
                };
                TypeId::numeric(scalar, shape)
            }
            (Pattern::Element, _) => element,
            (Pattern::TemplateArgument, _) => deduced.template_arg.or(given).unwrap_or(TypeId::UINT),
            (Pattern::Object(kind), _) => plain(kind),
            (Pattern::Sampler, Some(given)) if !self.builtins.is_heap_element(given) => given,
            (Pattern::Sampler, _) => plain(ObjectKind::SamplerState),
            _ => given.unwrap_or(TypeId::VOID),
        }
    }
}
