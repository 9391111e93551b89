//! Enumerations whose numbers DXIL fixes.

/// Declares an enumeration from rows of `Variant = number, "name";`, with `ALL`, `code`, `from_code` and `name`.
#[macro_export]
macro_rules! numbered {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$row:meta])* $variant:ident = $code:literal, $text:literal;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$row])* $variant = $code,)*
        }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            /// The number that metadata and containers hold.
            pub const fn code(self) -> u32 {
                self as u32
            }

            pub const fn from_code(code: u32) -> Option<$name> {
                match code {
                    $($code => Some($name::$variant),)*
                    _ => None,
                }
            }

            pub const fn name(self) -> &'static str {
                match self {
                    $($name::$variant => $text,)*
                }
            }
        }
    };
}
