//! Numbers that people give in place of generated ones.

use dxil::eval::Scalar;
use dxil::resource::ComponentType;
use serde::Deserialize;
use serde_json::Number;

/// A number, or its text where JSON would lose it: `"9007199254740993"`, `"NaN"`, `"-0"`, or bits as `"0x3fc00000"`.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a value must be a number, or a number's text")]
pub enum Value {
    Number(Number),
    Text(String),
}

/// How an integer is declared. DXIL's own types do not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signedness {
    Signed,
    Unsigned,
    /// The bytes of a raw buffer, which the shader may take for anything.
    Unknown,
}

impl Signedness {
    /// The type that holds a declared component, and whether it is signed.
    pub fn with_scalar(declared: ComponentType) -> (Scalar, Signedness) {
        let ty = match (declared.is_float(), declared.bits()) {
            (true, 16) => Scalar::F16,
            (true, 32) => Scalar::F32,
            (true, _) => Scalar::F64,
            (false, width) => Scalar::Int(width.max(1)),
        };
        (ty, if declared.is_signed_int() { Signedness::Signed } else { Signedness::Unsigned })
    }
}

impl Value {
    /// The value's bits in a type, or why the type cannot hold it.
    pub fn bits(&self, ty: Scalar, signedness: Signedness) -> Result<u64, String> {
        let text = match self {
            Value::Number(number) => number.to_string(),
            Value::Text(text) => text.trim().to_ascii_lowercase(),
        };
        if let Some(digits) = text.strip_prefix("0x") {
            let bits = u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= ty.all_ones());
            return bits.ok_or_else(|| format!("it needs up to {} hexadecimal digits", ty.width().div_ceil(4)));
        }
        if ty.is_float() { float_bits(&text, ty) } else { integer_bits(&text, ty, signedness) }
    }
}

fn float_bits(text: &str, ty: Scalar) -> Result<u64, String> {
    let value: f64 = text.parse().or_else(|_| text.trim_end_matches('f').parse()).map_err(|_| "it is not a number")?;
    let bits = ty.round(value);
    let held = ty.float(bits);
    if held.is_infinite() && !text.contains("inf") {
        Err(format!("it is too large for a {}-bit float", ty.width()))
    } else if held == 0.0 && value != 0.0 {
        Err(format!("it is too small for a {}-bit float", ty.width()))
    } else {
        Ok(bits)
    }
}

fn integer_bits(text: &str, ty: Scalar, signedness: Signedness) -> Result<u64, String> {
    /// Up to here, a double holds every integer.
    const EXACT: f64 = (1u64 << 53) as f64;
    let takes_float_bits = signedness == Signedness::Unknown && ty == Scalar::I32;
    if takes_float_bits && text.ends_with('f') {
        return float_bits(text, Scalar::F32);
    }
    let least = if signedness == Signedness::Unsigned { 0 } else { -i128::from(ty.sign_bit()) };
    let greatest = i128::from(if signedness == Signedness::Signed { ty.sign_bit() - 1 } else { ty.all_ones() });
    let whole = || text.parse().ok().filter(|value: &f64| value.fract() == 0.0 && value.abs() < EXACT);
    let truth = || text.parse::<bool>().ok().map(i128::from);
    match text.parse().ok().or_else(|| whole().map(|value| value as i128)).or_else(truth) {
        Some(value) if (least..=greatest).contains(&value) => Ok(ty.truncate(value as u64)),
        _ => {
            let hint = if takes_float_bits { ", or a float's bits as 1.5f" } else { "" };
            Err(format!("it must be a whole number from {least} to {greatest}{hint}"))
        }
    }
}
