//! DXC's warning groups, which `-W` flags and `#pragma dxc diagnostic` name. A warning's code is its own group.

/// Each group, and the groups that it includes.
const GROUPS: &[(&str, &[&str])] = &[
    ("all", &["most", "parentheses", "switch", "switch-bool"]),
    ("most", &["comment", "return-type", "uninitialized", "unused"]),
    ("attributes", &["ignored-attributes", "unknown-attributes"]),
    ("comments", &["comment"]),
    ("conversion", &["constant-conversion", "literal-conversion"]),
    ("constant-conversion", &["bitfield-constant-conversion"]),
    // All that DXC's passes report.
    ("inline-asm", &["output-not-written", "overridden-semantic", "wave-sensitive-gradient"]),
    ("parentheses", &["bitwise-op-parentheses", "dangling-else", "logical-op-parentheses"]),
    ("parentheses", &["parentheses-equality", "shift-op-parentheses"]),
    ("pragmas", &["ignored-pragmas"]),
    ("sequence-point", &["unsequenced"]),
    ("unused", &["unused-value"]),
    ("unused-value", &["unused-comparison"]),
    // Clang's names for two of our codes.
    ("#pragma-messages", &["pragma-messages"]),
    ("#warnings", &["warning-directive"]),
];

pub fn is_in_group(code: &str, group: &str) -> bool {
    let mut members = GROUPS.iter().filter(|(name, _)| *name == group).flat_map(|(_, members)| *members);
    code == group || group == "everything" || members.any(|member| is_in_group(code, member))
}

/// Whether the warning is an error unless a flag or a pragma says otherwise.
pub fn is_error_by_default(code: &str) -> bool {
    code == "return-type"
}

/// Whether `-WX` leaves it a warning, as it does those that DXC's code generator words itself.
pub fn is_exempt_from_wx(code: &str) -> bool {
    matches!(code, "entry-attribute" | "ignored-initializer" | "patch-constant-overload")
}

/// Whether DXC gives the warning no location, so that the pragmas in force at the end of the file govern it.
pub fn is_governed_by_last_pragma(code: &str) -> bool {
    matches!(code, "output-not-written" | "overridden-semantic")
}

/// Whether the warning is about style, which the user of a macro cannot be expected to fix.
pub fn is_hidden_in_macros(code: &str) -> bool {
    is_in_group(code, "unused-value")
        || matches!(code, "bitwise-op-parentheses" | "logical-op-parentheses" | "parentheses-equality")
}
