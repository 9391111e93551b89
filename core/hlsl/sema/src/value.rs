//! Arithmetic on constant scalars.

use std::cmp::Ordering;

use dxil::eval;

use crate::hir::{BinaryOp, UnaryOp, Value};
use crate::intrinsics::Intrinsic;
use crate::types::Scalar;

impl Value {
    /// A float loses its fraction.
    pub fn as_int(self) -> i64 {
        match self {
            Value::Int(value) => value,
            Value::Float(value) => value as i64,
        }
    }

    pub fn is_true(self) -> bool {
        match self {
            Value::Int(value) => value != 0,
            Value::Float(value) => value != 0.0,
        }
    }

    /// This value of type `from` as one of type `to`.
    pub fn cast(self, from: Scalar, to: Scalar) -> Value {
        match self {
            _ if to == Scalar::Bool => Value::from(self.is_true()),
            Value::Int(value) if !to.is_float() => Value::wrapped(value, to),
            // Going through `f64` would round a 64-bit integer twice.
            Value::Int(value) if to.bits() == 32 && from == Scalar::UInt64 => {
                Value::Float((value as u64 as f32).into())
            }
            Value::Int(value) if to.bits() == 32 => Value::Float((value as f32).into()),
            Value::Int(value) if from == Scalar::UInt64 => Value::rounded(value as u64 as f64, to),
            Value::Int(value) => Value::rounded(value as f64, to),
            Value::Float(value) if to.is_float() => Value::rounded(value, to),
            Value::Float(value) if to.is_unsigned() => {
                Value::Int((value as u64).min(u64::MAX >> (64 - to.bits())) as i64)
            }
            Value::Float(value) => {
                let spare = 64 - to.bits();
                Value::Int((value as i64).clamp(i64::MIN >> spare, i64::MAX >> spare))
            }
        }
    }

    fn wrapped(value: i64, scalar: Scalar) -> Value {
        let spare = 64 - scalar.bits();
        Value::Int(if scalar.is_signed() { value << spare >> spare } else { ((value as u64) << spare >> spare) as i64 })
    }

    fn rounded(value: f64, scalar: Scalar) -> Value {
        Value::Float(match scalar.bits() {
            16 => eval::Scalar::F16.float(eval::Scalar::F16.round(value)),
            32 => f64::from(value as f32),
            _ => value,
        })
    }

    fn compare(self, other: Value, scalar: Scalar) -> Option<Ordering> {
        match (self, other) {
            (Value::Float(a), Value::Float(b)) => a.partial_cmp(&b),
            _ if scalar.is_signed() => Some(self.as_int().cmp(&other.as_int())),
            _ => Some((self.as_int() as u64).cmp(&(other.as_int() as u64))),
        }
    }

    pub(crate) fn unary(self, op: UnaryOp, scalar: Scalar) -> Value {
        match (op, self) {
            (UnaryOp::Not, _) => Value::from(!self.is_true()),
            (_, Value::Float(value)) => Value::Float(-value),
            (UnaryOp::Negate, Value::Int(value)) => Value::wrapped(value.wrapping_neg(), scalar),
            (UnaryOp::Complement, Value::Int(value)) => Value::wrapped(!value, scalar),
        }
    }

    /// `None` for an integer division by zero.
    pub(crate) fn binary(self, op: BinaryOp, other: Value, scalar: Scalar) -> Option<Value> {
        use BinaryOp::*;
        if op.is_comparison() {
            let order = self.compare(other, scalar);
            return Some(Value::from(order.map_or(op == NotEqual, |order| match op {
                Less => order.is_lt(),
                LessEqual => order.is_le(),
                Greater => order.is_gt(),
                GreaterEqual => order.is_ge(),
                Equal => order.is_eq(),
                _ => order.is_ne(),
            })));
        }
        if let (Value::Float(a), Value::Float(b)) = (self, other) {
            let result = match op {
                Add => a + b,
                Subtract => a - b,
                Multiply => a * b,
                Divide => a / b,
                _ => a % b,
            };
            return Some(Value::rounded(result, scalar));
        }
        let a = self.as_int();
        let b = other.as_int();
        let count = b as u32 & (scalar.bits() - 1);
        let result = match op {
            Add => a.wrapping_add(b),
            Subtract => a.wrapping_sub(b),
            Multiply => a.wrapping_mul(b),
            Divide | Remainder if b == 0 => return None,
            Divide if scalar.is_signed() => a.wrapping_div(b),
            Divide => (a as u64 / b as u64) as i64,
            Remainder if scalar.is_signed() => a.wrapping_rem(b),
            Remainder => (a as u64 % b as u64) as i64,
            ShiftLeft => a << count,
            ShiftRight if scalar.is_signed() => a >> count,
            ShiftRight => (a as u64 >> count) as i64,
            And => a & b,
            Or => a | b,
            _ => a ^ b,
        };
        Some(Value::wrapped(result, scalar))
    }

    /// One element of an intrinsic that works element by element. `scalar` is the type of the last argument.
    pub(crate) fn intrinsic(intrinsic: Intrinsic, args: &[Value], scalar: Scalar) -> Option<Value> {
        use Intrinsic::*;
        let pick = |a: Value, b: Value, wanted| Some(if a.compare(b, scalar)? == wanted { a } else { b });
        Some(match (intrinsic, args) {
            (Select, &[condition, a, b]) => [b, a][usize::from(condition.is_true())],
            (And, &[a, b]) => Value::from(a.is_true() && b.is_true()),
            (Or, &[a, b]) => Value::from(a.is_true() || b.is_true()),
            (Min, &[a, b]) => pick(a, b, Ordering::Less)?,
            (Max, &[a, b]) => pick(a, b, Ordering::Greater)?,
            (Clamp, &[x, low, high]) => pick(pick(x, low, Ordering::Greater)?, high, Ordering::Less)?,
            (Abs, &[Value::Int(x)]) if scalar.is_signed() => Value::wrapped(x.wrapping_abs(), scalar),
            (Abs, &[x @ Value::Int(_)]) => x,
            (AsUint, &[Value::Int(x)]) => Value::wrapped(x, Scalar::UInt),
            (AsInt, &[Value::Int(x)]) => Value::wrapped(x, Scalar::Int),
            (AsUint, &[Value::Float(x)]) => Value::Int((x as f32).to_bits().into()),
            (AsInt, &[Value::Float(x)]) => Value::wrapped((x as f32).to_bits().into(), Scalar::Int),
            // The bits of a NaN might not survive being widened.
            (AsFloat, &[Value::Int(x)]) if !f32::from_bits(x as u32).is_nan() => {
                Value::Float(f32::from_bits(x as u32).into())
            }
            (Pow, &[Value::Float(x), Value::Float(y)]) if x > 0.0 => Value::rounded(libm::pow(x, y), scalar),
            (_, &[Value::Float(x)]) => Value::rounded(real_function(intrinsic, x).filter(|x| x.is_finite())?, scalar),
            _ => return None,
        })
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value::Int(value.into())
    }
}

fn real_function(intrinsic: Intrinsic, x: f64) -> Option<f64> {
    use Intrinsic::*;
    Some(match intrinsic {
        Abs => x.abs(),
        Ceil => x.ceil(),
        Floor => x.floor(),
        Trunc => x.trunc(),
        Round => x.round_ties_even(),
        Saturate => x.clamp(0.0, 1.0),
        Sqrt => x.sqrt(),
        Rsqrt => x.sqrt().recip(),
        Rcp => x.recip(),
        Radians => x.to_radians(),
        Degrees => x.to_degrees(),
        Exp => libm::exp(x),
        Exp2 => libm::exp2(x),
        Log => libm::log(x),
        Log2 => libm::log2(x),
        Sin => libm::sin(x),
        Cos => libm::cos(x),
        _ => return None,
    })
}
