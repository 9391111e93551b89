//! Matches the arguments of a call against one overload of an intrinsic or a method.

use super::builtins::BuiltinStruct;
use super::operators::scalar_beside;
use super::*;
use crate::intrinsics::signature::{Component, Dimensions, Overload, Passing, Pattern, ScalarClass, Size};
use crate::promotion::common_scalar;

/// What has been deduced for the variables of an overload.
#[derive(Clone, Copy)]
pub struct Deduced {
    pub object: Option<Object>,
    pub template_arg: Option<TypeId>,
    pub scalar: Option<Scalar>,
    /// Whether a `ref` argument has decided the scalar.
    pub is_pinned: bool,
    pub shape: Shape,
    pub sizes: [Option<u8>; 3],
}

pub struct Matcher<'a> {
    pub program: &'a Program,
    pub rules: ConversionRules<'a>,
}

impl Matcher<'_> {
    pub fn match_overload(&self, overload: &Overload, mut deduced: Deduced, args: &[ExprId]) -> Option<Deduced> {
        if args.len() < overload.required || (args.len() > overload.params.len() && !overload.is_variadic) {
            return None;
        }
        let takes_template_arg = overload.result == Pattern::TemplateArgument
            || overload.params.iter().any(|param| param.1 == Pattern::TemplateArgument);
        if deduced.template_arg.is_some() && !takes_template_arg {
            return None;
        }
        let decides_result = matches!(overload.result, Pattern::Numeric(Component::Class(_), _));
        let mut used_class = None;
        for (&(passing, pattern), &arg) in overload.params.iter().zip(args) {
            let Pattern::Numeric(component, dimensions) = pattern else {
                self.matches_other(pattern, &deduced, self.program.ty(arg)).then_some(())?;
                continue;
            };
            let numeric = self.program.numeric(arg)?;
            match_dimensions(dimensions, numeric.shape, &mut deduced)?;
            match component {
                Component::Class(class) if !deduced.is_pinned => {
                    let given = scalar_beside(self.program, arg, TypeId::VOID)?;
                    let scalar = if decides_result { given } else { self.concrete_scalar(arg, given, class) };
                    if class.fallback.is_none() && !class.contains(scalar) && !scalar.is_literal() {
                        return None;
                    }
                    deduced.scalar = Some(deduced.scalar.map_or(scalar, |known| common_scalar(known, scalar)));
                    deduced.is_pinned = passing == Passing::Ref;
                    used_class = Some(class);
                }
                Component::Exactly(scalar) if passing == Passing::Ref && scalar != numeric.scalar => return None,
                _ => {}
            }
        }
        if let (Some(class), Some(scalar)) = (used_class, deduced.scalar)
            && !class.contains(scalar)
        {
            let widest = Scalar::ALL.iter().copied().rfind(|&member| class.contains(member) && scalar.is_literal());
            deduced.scalar = Some(class.fallback.or(widest)?);
        }
        Some(deduced)
    }

    /// The scalar of an argument that does not decide the result. A literal that is not negative is unsigned.
    fn concrete_scalar(&self, arg: ExprId, scalar: Scalar, class: ScalarClass) -> Scalar {
        let preferences: &[Scalar] = match scalar {
            Scalar::LiteralFloat => &[Scalar::Float, Scalar::Double, Scalar::Float16],
            Scalar::LiteralInt => {
                match (self.program[arg].kind, literals::natural_scalar(self.program, self.rules.budget, arg)) {
                    (_, Scalar::Int64) => &[Scalar::Int64, Scalar::UInt, Scalar::UInt16],
                    (ExprKind::Constant(Value::Int(0..)), _) | (_, Scalar::UInt) => {
                        &[Scalar::UInt, Scalar::Int, Scalar::UInt64, Scalar::UInt16]
                    }
                    _ => &[Scalar::Int, Scalar::Int64, Scalar::Int16],
                }
            }
            _ => &[],
        };
        preferences.iter().copied().find(|&preferred| class.contains(preferred)).unwrap_or(scalar)
    }

    /// Whether a type fits a pattern that is not numeric.
    fn matches_other(&self, pattern: Pattern, deduced: &Deduced, ty: TypeId) -> bool {
        let kind = self.program.types.object(ty).map(|object| object.kind);
        let is_from_heap = self.rules.builtins.is_heap_element(ty);
        match pattern {
            Pattern::String => ty == TypeId::STRING,
            Pattern::Element => {
                deduced.object.is_some_and(|object| self.rules.conversion_cost(ty, object.element).is_some())
            }
            Pattern::TemplateArgument => {
                deduced.template_arg.is_none_or(|to| self.rules.conversion_cost(ty, to).is_some())
            }
            Pattern::Struct => self.program.types.as_struct(ty).is_some() || kind == Some(ObjectKind::ConstantBuffer),
            Pattern::RayDesc => self.rules.builtins.is(ty, BuiltinStruct::RayDesc),
            Pattern::Object(wanted) => kind == Some(wanted) || is_from_heap,
            Pattern::Sampler => kind.is_some_and(ObjectKind::is_sampler) || is_from_heap,
            Pattern::Uav => kind.is_some_and(ObjectKind::is_writable),
            Pattern::Records => kind.is_some_and(|kind| !kind.node_flags().scope().is_empty()),
            Pattern::Paired => {
                let is_arrayed = deduced.object.is_some_and(|object| object.kind.is_arrayed());
                kind == Some(if is_arrayed { ObjectKind::Texture2DArray } else { ObjectKind::Texture2D })
            }
            Pattern::Void | Pattern::Numeric(..) => false,
        }
    }
}

/// A scalar fits anything, and each deduced size is the least that an argument has.
fn match_dimensions(dimensions: Dimensions, shape: Shape, deduced: &mut Deduced) -> Option<()> {
    let mut fit = |size, given: u8| match size {
        Size::Fixed(size) => (given >= size).then_some(()),
        Size::Deduced(at) => {
            let known = &mut deduced.sizes[usize::from(at)];
            *known = Some(known.map_or(given, |known| known.min(given)));
            Some(())
        }
    };
    match (dimensions, shape) {
        (_, Shape::Scalar) | (Dimensions::Coordinate, Shape::Vector(_)) => Some(()),
        (Dimensions::Scalar | Dimensions::Coordinate, _) => (shape.count() == 1).then_some(()),
        (Dimensions::Vector(size), Shape::Vector(length)) => fit(size, length),
        (Dimensions::Matrix(a, b), Shape::Matrix(rows, columns)) => fit(a, rows).and(fit(b, columns)),
        (Dimensions::Any, _) => {
            deduced.shape = match (deduced.shape, shape) {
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
