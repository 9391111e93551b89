//! Matches calls against the tables of intrinsics and methods. The first overload that fits is taken, as in DXC.

use std::ops::Range;

use super::builtins::BuiltinStruct;
use super::calls::Call;
use super::*;
use crate::intrinsics::signature::{Class, Component, Dimensions, Overload, Passing, Pattern, Size};
use crate::intrinsics::{Intrinsic, Method, signature_text};
use crate::promotion::common_scalar;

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
#[derive(Default)]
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

/// What the arguments of a call have made of an overload's variables.
#[derive(Clone, Copy)]
struct Unknowns {
    object: Option<Object>,
    template_arg: Option<TypeId>,
    scalar: Option<Scalar>,
    /// Whether a `ref` argument has decided the scalar.
    is_pinned: bool,
    shape: Shape,
    sizes: [Option<u8>; 3],
}

impl Checker<'_> {
    /// `None` if no overload fits.
    pub(super) fn intrinsic_call(&mut self, intrinsic: Intrinsic, call: &Call) -> Option<ExprId> {
        let (args, ty) = self.match_call(Callee::Function(intrinsic), None, call)?;
        if args.contains(&POISON) || !self.check_intrinsic(intrinsic, &args, call) {
            return Some(POISON);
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
            return self.fail("invalid-argument", self.span(last), message);
        }
        self.no_builtin_overload(Callee::Function(intrinsic), call)
    }

    pub(super) fn method_call(&mut self, object_expr: ExprId, call: &Call) -> ExprId {
        let ty = self.ty(object_expr);
        let found = self.types().object(ty).zip(Method::from_name(self.text(call.name.symbol)));
        let Some((object, method)) = found.filter(|(object, method)| method.overloads(object.kind).next().is_some())
        else {
            return if ty == TypeId::ERROR { POISON } else { self.no_builtin_member(ty, call.name) };
        };
        let callee = Callee::Method(method, object.kind);
        let Some((args, ty)) = self.match_call(callee, Some(object), call) else {
            return self.no_builtin_overload(callee, call);
        };
        if args.contains(&POISON) || !self.check_method(method, object, ty, &args, call) {
            return POISON;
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
        self.report(error);
        POISON
    }

    /// The converted arguments and the type of the result.
    fn match_call(&mut self, callee: Callee, object: Option<Object>, call: &Call) -> Option<(Exprs, TypeId)> {
        let template_arg = match call.template_args {
            None | Some([]) => None,
            Some(&[Argument::Type(ty) | Argument::ConstType(ty)])
                if matches!(callee, Callee::Method(Method::Load | Method::Store, _)) =>
            {
                self.require_complete(ty, "the template argument", call.name.span).then_some(())?;
                Some(ty)
            }
            Some(_) => return None,
        };
        let start =
            Unknowns { object, template_arg, scalar: None, is_pinned: false, shape: Shape::Scalar, sizes: [None; 3] };
        let (at, unknowns) = self
            .overloads
            .of(callee)
            .find_map(|at| Some((at, self.match_overload(&self.overloads.all[at], start, call.args)?)))?;
        let mut args = Exprs::new();
        for (index, &arg) in call.args.iter().enumerate() {
            let Some(&(passing, pattern)) = self.overloads.all[at].params.get(index) else {
                args.push(self.settle(arg));
                continue;
            };
            let arg = if matches!(pattern, Pattern::TemplateArgument) && template_arg.is_none() {
                self.settle(arg)
            } else {
                arg
            };
            let arg = if pattern == Pattern::Struct { self.buffer_contents(arg) } else { arg };
            let ty = self.pattern_type(pattern, &unknowns, Some(self.ty(arg)));
            args.push(match passing {
                // The type that is written decides how a matrix lies in the buffer, though no conversion is needed.
                Passing::In if pattern == Pattern::TemplateArgument && self.types().same(self.ty(arg), ty) => {
                    self.add(ExprKind::Convert(arg), ty, self.span(arg))
                }
                Passing::In => self.convert(arg, ty),
                Passing::Ref => arg,
                Passing::Out | Passing::InOut => self.out_argument(arg, ty, passing == Passing::InOut),
            });
        }
        let result = self.overloads.all[at].result;
        let given = args.last().filter(|_| result == Pattern::Sampler).map(|&last| self.ty(last));
        Some((args, self.pattern_type(result, &unknowns, given)))
    }

    fn match_overload(&self, overload: &Overload, mut unknowns: Unknowns, args: &[ExprId]) -> Option<Unknowns> {
        if args.len() < overload.required || (args.len() > overload.params.len() && !overload.is_variadic) {
            return None;
        }
        let takes_template_arg = overload.result == Pattern::TemplateArgument
            || overload.params.iter().any(|param| param.1 == Pattern::TemplateArgument);
        if unknowns.template_arg.is_some() && !takes_template_arg {
            return None;
        }
        let decides_result = matches!(overload.result, Pattern::Numeric(Component::Class(_), _));
        let mut used_class = None;
        for (&(passing, pattern), &arg) in overload.params.iter().zip(args) {
            let Pattern::Numeric(component, dimensions) = pattern else {
                self.matches_other(pattern, &unknowns, self.ty(arg)).then_some(())?;
                continue;
            };
            let numeric = self.numeric(arg)?;
            match_dimensions(dimensions, numeric.shape, &mut unknowns)?;
            match component {
                Component::Class(class) if !unknowns.is_pinned => {
                    let given = self.scalar_beside(arg, TypeId::VOID)?;
                    let scalar = if decides_result { given } else { self.concrete_scalar(arg, given, class) };
                    if class.fallback.is_none() && !class.contains(scalar) && !scalar.is_literal() {
                        return None;
                    }
                    unknowns.scalar = Some(unknowns.scalar.map_or(scalar, |known| common_scalar(known, scalar)));
                    (unknowns.is_pinned, used_class) = (passing == Passing::Ref, Some(class));
                }
                Component::Exactly(scalar) if passing == Passing::Ref && scalar != numeric.scalar => return None,
                _ => {}
            }
        }
        if let (Some(class), Some(scalar)) = (used_class, unknowns.scalar)
            && !class.contains(scalar)
        {
            let widest = Scalar::ALL.iter().copied().rfind(|&member| class.contains(member) && scalar.is_literal());
            unknowns.scalar = Some(class.fallback.or(widest)?);
        }
        Some(unknowns)
    }

    /// The scalar of an argument that does not decide the result. A literal that is not negative is unsigned.
    fn concrete_scalar(&self, arg: ExprId, scalar: Scalar, class: Class) -> Scalar {
        let preferences: &[Scalar] = match scalar {
            Scalar::LiteralFloat => &[Scalar::Float, Scalar::Double, Scalar::Float16],
            Scalar::LiteralInt => match (self.program[arg].kind, self.natural_scalar(arg)) {
                (_, Scalar::Int64) => &[Scalar::Int64, Scalar::UInt, Scalar::UInt16],
                (ExprKind::Constant(Value::Int(0..)), _) | (_, Scalar::UInt) => {
                    &[Scalar::UInt, Scalar::Int, Scalar::UInt64, Scalar::UInt16]
                }
                _ => &[Scalar::Int, Scalar::Int64, Scalar::Int16],
            },
            _ => &[],
        };
        preferences.iter().copied().find(|&preferred| class.contains(preferred)).unwrap_or(scalar)
    }

    /// Whether a type fits a pattern that is not numeric.
    fn matches_other(&self, pattern: Pattern, unknowns: &Unknowns, ty: TypeId) -> bool {
        let kind = self.types().object(ty).map(|object| object.kind);
        let is_from_heap = self.builtins.is_heap_element(ty);
        match pattern {
            Pattern::String => ty == TypeId::STRING,
            Pattern::Element => {
                unknowns.object.is_some_and(|object| self.conversion_cost(ty, object.element).is_some())
            }
            Pattern::TemplateArgument => unknowns.template_arg.is_none_or(|to| self.conversion_cost(ty, to).is_some()),
            Pattern::Struct => self.types().as_struct(ty).is_some() || kind == Some(ObjectKind::ConstantBuffer),
            Pattern::RayDesc => self.builtins.is(ty, BuiltinStruct::RayDesc),
            Pattern::Object(wanted) => kind == Some(wanted) || is_from_heap,
            Pattern::Sampler => kind.is_some_and(ObjectKind::is_sampler) || is_from_heap,
            Pattern::Uav => kind.is_some_and(ObjectKind::is_writable),
            Pattern::Paired => {
                let is_arrayed = unknowns.object.is_some_and(|object| object.kind.is_arrayed());
                kind == Some(if is_arrayed { ObjectKind::Texture2DArray } else { ObjectKind::Texture2D })
            }
            Pattern::Void | Pattern::Numeric(..) => false,
        }
    }

    /// The type that a pattern stands for. `given` is that of the argument, for a parameter.
    fn pattern_type(&mut self, pattern: Pattern, unknowns: &Unknowns, given: Option<TypeId>) -> TypeId {
        let element = unknowns.object.map_or(TypeId::VOID, |object| object.element);
        let mut plain = |kind| {
            self.program.types.intern(Type::Object(Object {
                kind,
                element: TypeId::VOID,
                count: 0,
                globally_coherent: false,
            }))
        };
        match (pattern, given) {
            (Pattern::Numeric(component, dimensions), _) => {
                let scalar = match component {
                    Component::Exactly(Scalar::Float16) if !self.options.native_16bit => Scalar::Min16Float,
                    Component::Exactly(scalar) => scalar,
                    Component::Class(_) => unknowns.scalar.unwrap_or(Scalar::Float),
                    Component::Texel => {
                        self.types().numeric(self.leaf(element, 0)).map_or(Scalar::Float, |texel| texel.scalar)
                    }
                };
                let size = |size| match size {
                    Size::Fixed(size) => size,
                    Size::Deduced(at) => unknowns.sizes[usize::from(at)].unwrap_or(1),
                };
                let shape = match dimensions {
                    Dimensions::Scalar => Shape::Scalar,
                    Dimensions::Any => unknowns.shape,
                    Dimensions::Vector(length) => Shape::Vector(size(length)),
                    Dimensions::Matrix(rows, columns) => Shape::Matrix(size(rows), size(columns)),
                };
                TypeId::numeric(scalar, shape)
            }
            (Pattern::Element, _) => element,
            (Pattern::TemplateArgument, _) => unknowns.template_arg.or(given).unwrap_or(TypeId::UINT),
            (Pattern::Object(kind), _) => plain(kind),
            (Pattern::Sampler, Some(given)) if !self.builtins.is_heap_element(given) => given,
            (Pattern::Sampler, _) => plain(ObjectKind::SamplerState),
            _ => given.unwrap_or(TypeId::VOID),
        }
    }
}

/// A scalar fits anything, and each deduced size is the least that an argument has.
fn match_dimensions(dimensions: Dimensions, shape: Shape, unknowns: &mut Unknowns) -> Option<()> {
    let mut fit = |size, given: u8| match size {
        Size::Fixed(size) => (given >= size).then_some(()),
        Size::Deduced(at) => {
            let known = &mut unknowns.sizes[usize::from(at)];
            *known = Some(known.map_or(given, |known| known.min(given)));
            Some(())
        }
    };
    match (dimensions, shape) {
        (_, Shape::Scalar) => Some(()),
        (Dimensions::Scalar, _) => (shape.count() == 1).then_some(()),
        (Dimensions::Vector(size), Shape::Vector(length)) => fit(size, length),
        (Dimensions::Matrix(a, b), Shape::Matrix(rows, columns)) => fit(a, rows).and(fit(b, columns)),
        (Dimensions::Any, _) => {
            unknowns.shape = match (unknowns.shape, shape) {
                (Shape::Scalar, _) => shape,
                (Shape::Vector(a), Shape::Vector(b)) => Shape::Vector(a.min(b)),
                (Shape::Matrix(a, b), Shape::Matrix(c, d)) => Shape::Matrix(a.min(c), b.min(d)),
                _ => return None,
            };
            Some(())
        }
        _ => None,
    }
}
