//! HLSL's names as identifiers that both C++ and Rust take.

use rustc_hash::FxHashSet;

const CPP_KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if \
    inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void \
    volatile wchar_t while xor xor_eq";

const RUST_KEYWORDS: &str = "Self abstract as async await become box crate dyn final fn gen impl in let loop macro match \
    mod move mut override priv pub ref self super trait type unsafe unsized use where yield";

/// Types that the declarations rely on, and macros of compilers and of `windows.h`.
const PREDEFINED: &str = "f32 f64 i16 i32 i64 u8 u16 u32 u64 std size_t ptrdiff_t NULL linux unix near far";

fn is_reserved(name: &str) -> bool {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let is_limit = ["_MIN", "_MAX", "_WIDTH"].iter().any(|suffix| name.ends_with(suffix));
    let is_from_cstdint = starts(&["int", "uint"]) && name.ends_with("_t")
        || starts(&["INT", "UINT", "PTRDIFF_", "SIG_ATOMIC_", "SIZE_", "WCHAR_", "WINT_"]) && is_limit;
    is_from_cstdint
        || [CPP_KEYWORDS, RUST_KEYWORDS, PREDEFINED].iter().any(|words| words.split(' ').any(|word| word == name))
}

/// The name itself where both languages take it, and else one like it.
pub fn identifier(name: &str) -> String {
    let spelled: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let bare = spelled.trim_matches('_');
    if bare.is_empty() || spelled.starts_with(|c: char| c.is_ascii_digit()) {
        format!("field{bare}")
    } else if is_reserved(&spelled) {
        spelled + "_"
    } else if spelled.starts_with("__") {
        // Such names belong to the C++ compiler.
        identifier(bare)
    } else {
        spelled
    }
}

/// Makes identifiers of the members of one struct. A name that is fine as it is does not yield to one that was changed.
pub fn make_distinct(names: Vec<&mut String>) {
    let mut taken = FxHashSet::default();
    let (_, to_change): (Vec<_>, Vec<_>) =
        names.into_iter().partition(|name| identifier(name) == **name && taken.insert(name.to_string()));
    for name in to_change {
        let stem = identifier(name);
        let mut number = 1;
        *name = stem.clone();
        while !taken.insert(name.clone()) {
            number += 1;
            *name = format!("{}_{number}", stem.trim_end_matches('_'));
        }
    }
}
