//! Floating-point literals, in the spellings of LLVM 22 and LLVM 23.

use half::f16;

use super::widen_float;

/// The bits of a literal for a float of `width` bits. A decimal is rounded; bits must fit the type exactly.
pub fn parse(text: &str, width: u32) -> Option<u64> {
    let hexadecimal = |digits| u64::from_str_radix(digits, 16).ok().filter(|bits| bits >> (width - 1) <= 1);
    if let Some(digits) = text.strip_prefix("f0x") {
        return hexadecimal(digits);
    }
    if let Some(digits) = text.strip_prefix("0xH") {
        return hexadecimal(digits).filter(|_| width == 16);
    }
    if let Some(digits) = text.strip_prefix("0x").filter(|digits| !digits.contains('.')) {
        return narrow_exactly(u64::from_str_radix(digits, 16).ok()?, width);
    }
    let sign = u64::from(text.starts_with('-')) << (width - 1);
    let magnitude = text.strip_prefix(['+', '-']).unwrap_or(text);
    let bits = match magnitude.strip_prefix("0x") {
        Some(digits) => round(hexadecimal_float(digits)?, width),
        None if !magnitude.contains('.') => special(magnitude, width)?,
        None if width == 32 => magnitude.parse::<f32>().ok()?.to_bits().into(),
        None => round(magnitude.parse().ok()?, width),
    };
    Some(sign | bits)
}

fn round(value: f64, width: u32) -> u64 {
    match width {
        16 => f16::from_f64_const(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// The bits of the float that has the same value as the bits of a `double`.
fn narrow_exactly(double: u64, width: u32) -> Option<u64> {
    let value = f64::from_bits(double);
    match width {
        16 => Some(round(value, 16)).filter(|&bits| f16::from_bits(bits as u16).to_f64() == value || value.is_nan()),
        32 => {
            let nan = ((double >> 63) as u32) << 31 | 0xff << 23 | (double >> 29) as u32 & 0x7f_ffff;
            let bits = if value.is_nan() { nan } else { (value as f32).to_bits() };
            (widen_float(bits) == double).then_some(bits.into())
        }
        _ => Some(double),
    }
}

/// `inf`, `qnan`, `nan(0xPAYLOAD)` or `snan(0xPAYLOAD)`.
fn special(text: &str, width: u32) -> Option<u64> {
    let infinity = round(f64::INFINITY, width);
    let quiet = 1 << (infinity.trailing_zeros() - 1);
    let payload = |name| {
        let digits = text.strip_prefix(name)?.strip_suffix(')')?;
        u64::from_str_radix(digits, 16).ok().filter(|&payload| payload < quiet)
    };
    let fraction = match text {
        "inf" => 0,
        "qnan" => quiet,
        _ => payload("nan(0x").map(|payload| quiet | payload).or(payload("snan(0x").filter(|&payload| payload != 0))?,
    };
    Some(infinity | fraction)
}

/// C's `1.8p3`, after its `0x`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (significand, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = significand.split_once('.')?;
    let digits = u64::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len() as i32;
    // In two steps, since the power alone may be out of range.
    let power = |exponent: i32| f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52);
    Some(digits as f64 * power(exponent / 2) * power(exponent - exponent / 2))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn every_spelling_gives_its_bits() {
        let cases: &[(&str, u32, Option<u64>)] = &[
            ("f0x40E947AE", 32, Some(0x40e9_47ae)),
            ("f0x40E947AE", 16, None),
            ("0xH3C00", 16, Some(0x3c00)),
            ("0x3FF8000000000000", 32, Some(0x3fc0_0000)),
            ("0x3FF0000000000001", 32, None),
            ("1.000000e-01", 32, Some(0x3dcc_cccd)),
            ("-1.000000e-01", 16, Some(0xae66)),
            ("-0.0", 64, Some(1 << 63)),
            ("-0x1.8p1", 32, Some(0xc040_0000)),
            ("-inf", 16, Some(0xfc00)),
            ("+qnan", 32, Some(0x7fc0_0000)),
            ("-nan(0x3FFFFF)", 32, Some(0xffff_ffff)),
            ("+snan(0x1)", 64, Some(0x7ff0_0000_0000_0001)),
            ("1", 32, None),
        ];
        for &(text, width, bits) in cases {
            assert_eq!(parse(text, width), bits, "{text} in {width} bits");
        }
    }
}
