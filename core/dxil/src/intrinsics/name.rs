//! The names of intrinsics, without their overload types.

use super::Intrinsic;
use super::table::ROWS;
use crate::ops::Op;

impl Intrinsic {
    /// The name without the overload types, such as `llvm.dx.sample.level`.
    pub fn base_name(self) -> String {
        let mut name = String::with_capacity(96);
        name.push_str("llvm.");
        match self.row() {
            Ok(row) => name.push_str(row.name),
            Err(op) => {
                name.push_str("dx.");
                name.extend(dotted(op.name()).map(char::from));
            }
        }
        name
    }

    /// The intrinsic with the longest base name that starts a function's name.
    pub fn from_name(name: &str) -> Option<Intrinsic> {
        let name = name.strip_prefix("llvm.")?;
        let ends_word = |length: usize| matches!(name.as_bytes().get(length), None | Some(b'.'));
        let mut best = (0, None);
        for (intrinsic, row) in ROWS {
            if row.name.len() > best.0 && ends_word(row.name.len()) && name.starts_with(row.name) {
                best = (row.name.len(), Some(*intrinsic));
            }
        }
        let Some(rest) = name.strip_prefix("dx.").map(str::as_bytes) else { return best.1 };
        for &op in Op::ALL {
            if rest.first() != Some(&op.name().as_bytes()[0].to_ascii_lowercase()) {
                continue;
            }
            let matched = dotted(op.name()).try_fold(0, |at, byte| (rest.get(at) == Some(&byte)).then_some(at + 1));
            if let Some(length) = matched.map(|length| length + "dx.".len())
                && length > best.0
                && ends_word(length)
            {
                best = (length, Some(Intrinsic::Op(op)));
            }
        }
        best.1
    }
}

/// `RayQuery_TraceRayInline` as `ray.query.trace.ray.inline`.
fn dotted(name: &str) -> impl Iterator<Item = u8> {
    let previous = std::iter::once(b'_').chain(name.bytes());
    previous.zip(name.bytes()).flat_map(|(previous, byte)| {
        let starts_word = previous.is_ascii_lowercase() && byte.is_ascii_uppercase();
        starts_word.then_some(b'.').into_iter().chain([if byte == b'_' { b'.' } else { byte.to_ascii_lowercase() }])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_leads_back_to_its_intrinsic() {
        for intrinsic in Intrinsic::all() {
            let name = intrinsic.base_name();
            assert_eq!(Intrinsic::from_name(&name), Some(intrinsic), "{name}");
            assert_eq!(Intrinsic::from_name(&format!("{name}.v4f32")), Some(intrinsic), "{name}");
            assert!(!intrinsic.help().is_empty(), "{name}");
        }
    }

    #[test]
    fn derived_names_follow_llvm_style() {
        assert_eq!(Intrinsic::from(Op::SampleCmpLevelZero).base_name(), "llvm.dx.sample.cmp.level.zero");
        assert_eq!(Intrinsic::from(Op::RayQuery_Proceed).base_name(), "llvm.dx.ray.query.proceed");
        assert_eq!(Intrinsic::from(Op::Sin), Intrinsic::Sin);
        assert_eq!(Intrinsic::from_name("llvm.sinister"), None);
    }
}
