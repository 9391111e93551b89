//! The conversions of C's `printf`. A number of the wrong kind is converted, so no format is undefined.

use dxil::eval::Scalar;

/// Widths and precisions stop here.
const MOST_DIGITS: usize = 256;

#[derive(Clone, Copy)]
pub enum Argument {
    Integer { value: i64, width: u32 },
    Float(f64),
}

impl Argument {
    pub fn float(self) -> f64 {
        match self {
            Argument::Integer { value, .. } => value as f64,
            Argument::Float(value) => value,
        }
    }

    fn integer(self) -> (Scalar, u64) {
        match self {
            Argument::Integer { value, width } => (Scalar::Int(width), value as u64),
            Argument::Float(value) => (Scalar::Int(64), value as i64 as u64),
        }
    }
}

struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    /// Vulkan's `%v3f` takes three numbers.
    count: usize,
    letter: char,
}

/// A conversion that is unknown, or has no argument left, is printed as it stands.
pub fn format(mut text: &str, arguments: &mut dyn Iterator<Item = Argument>) -> String {
    let mut printed = String::new();
    while let Some((before, mut rest)) = text.split_once('%') {
        printed += before;
        text = rest.strip_prefix('%').unwrap_or(rest);
        let conversion = Conversion::parse(&mut rest);
        let values: Vec<String> = match conversion {
            Some(conversion) => arguments.take(conversion.count).map(|value| conversion.apply(value)).collect(),
            None => Vec::new(),
        };
        if values.is_empty() {
            printed.push('%');
        } else {
            printed += &values.join(", ");
            text = rest;
        }
    }
    printed + text
}

/// Takes the characters at the start of a text that pass a test.
fn take<'a>(text: &mut &'a str, test: fn(char) -> bool) -> &'a str {
    let (taken, rest) = text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()));
    *text = rest;
    taken
}

/// Takes a number, if `prefix` comes first.
fn take_number(text: &mut &str, prefix: &str) -> Option<usize> {
    *text = text.strip_prefix(prefix)?;
    Some(take(text, |c| c.is_ascii_digit()).parse().unwrap_or(0).min(MOST_DIGITS))
}

impl<'a> Conversion<'a> {
    fn parse(text: &mut &'a str) -> Option<Conversion<'a>> {
        let flags = take(text, |c| "-+ 0#".contains(c));
        let width = take_number(text, "")?;
        let precision = take_number(text, ".");
        let count = take_number(text, "v").unwrap_or(1);
        take(text, |c| "hlLz".contains(c));
        let letter = text.chars().next().filter(|&letter| "diuoxXcfFeEgG".contains(letter))?;
        *text = &text[1..];
        Some(Conversion { flags, width, precision, count, letter })
    }

    fn apply(&self, argument: Argument) -> String {
        let (ty, bits) = argument.integer();
        let unsigned = ty.truncate(bits);
        let least = self.precision.unwrap_or(1);
        let base = |prefix| if self.flags.contains('#') && unsigned != 0 { prefix } else { "" };
        let (prefix, digits) = match self.letter.to_ascii_lowercase() {
            'd' | 'i' => (self.sign(ty.signed(bits) < 0), format!("{:0least$}", ty.signed(bits).unsigned_abs())),
            'u' => ("", format!("{unsigned:0least$}")),
            'o' => (base("0"), format!("{unsigned:0least$o}")),
            'x' => (base("0x"), format!("{unsigned:0least$x}")),
            'c' => ("", char::from(bits as u8).into()),
            _ => (
                self.sign(argument.float().is_sign_negative() && !argument.float().is_nan()),
                self.float(argument.float().abs()),
            ),
        };
        let width = self.width;
        let rest = width.saturating_sub(prefix.len());
        let text = match self.flags {
            flags if flags.contains('-') => format!("{prefix}{digits:rest$}"),
            flags if flags.contains('0') && argument.float().is_finite() => format!("{prefix}{digits:0>rest$}"),
            _ => format!("{:>width$}", [prefix, &digits].concat()),
        };
        if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative { "-" } else { ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or("") }
    }

    fn float(&self, magnitude: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        let scientific = |precision: usize| {
            let text = format!("{magnitude:.precision$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or_default();
            (digits.to_owned(), exponent.parse::<i32>().unwrap_or(0))
        };
        let trim = |digits: String| match digits.contains('.') && !self.flags.contains('#') {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => digits,
        };
        match self.letter.to_ascii_lowercase() {
            _ if magnitude.is_nan() => "nan".into(),
            _ if magnitude.is_infinite() => "inf".into(),
            'f' => format!("{magnitude:.precision$}"),
            'e' => {
                let (digits, exponent) = scientific(precision);
                format!("{digits}e{exponent:+03}")
            }
            _ => match scientific(precision.max(1) - 1) {
                (digits, exponent) if exponent < -4 || exponent >= precision.max(1) as i32 => {
                    format!("{}e{exponent:+03}", trim(digits))
                }
                (_, exponent) => trim(format!("{magnitude:.*}", (precision.max(1) as i32 - 1 - exponent) as usize)),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Argument::Float;
    use super::*;

    /// The expected texts are those of coreutils' `printf`, but for the last two.
    #[test]
    fn conversions_are_those_of_c() {
        let int = |value| Argument::Integer { value, width: 32 };
        for (text, arguments, expected) in [
            ("%d|%5d|%-5d|%05d|%+d|%.3d", vec![int(-7); 6], "-7|   -7|-7   |-0007|-7|-007"),
            ("%u %x %#X %o %c%%", vec![int(7), int(255), int(255), int(8), int(65)], "7 ff 0XFF 10 A%"),
            (
                "%f %.2f %8.3f %+.0f",
                vec![Float(1.5), Float(-0.125), Float(2.0), Float(2.5)],
                "1.500000 -0.12    2.000 +2",
            ),
            (
                "%e %g %g %g %G",
                [1234.5, 0.0001, 1e-5, 100.0, 1234567.0].map(Float).into(),
                "1.234500e+03 0.0001 1e-05 100 1.23457E+06",
            ),
            ("%f %05f", vec![Float(f64::NAN), Float(f64::NEG_INFINITY)], "nan  -inf"),
            ("%u %f %d", vec![int(-1), int(-3), Float(2.9)], "4294967295 -3.000000 2"),
            ("(%.1v2f) %q %d 100%", vec![Float(1.0), Float(2.0)], "(1.0, 2.0) %q %d 100%"),
        ] {
            assert_eq!(format(text, &mut arguments.into_iter()), expected);
        }
    }
}
