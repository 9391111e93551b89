//! The table of rules.

pub struct Rule {
    /// The code of its diagnostics.
    pub code: &'static str,
    /// What DXC calls it; empty if DXC has no such rule.
    pub dxc_name: &'static str,
    pub explanation: &'static str,
    pub fix: &'static str,
    /// A small input that breaks it, and the flags to compile that with.
    pub example: &'static str,
    pub example_args: &'static str,
    /// The picture of the page that shows it best.
    pub picture: Option<&'static str>,
}

pub static RULES: &[Rule] = &[];

/// DXC's names for the validator's rules that are not checked.
pub static MISSING_RULES: &[&str] = &[];

pub fn rule(code: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.code == code)
}
