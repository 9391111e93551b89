//! The built-in functions and methods: one row for each, with its overloads and a line of help.
//!
//! An overload is written `result(parameter, ...)`, and `;` stands between two. In a type:
//! - `any`, `numeric`, `floating`, `real`, `integer`, `unsigned` and the like are classes of scalars. All the uses of
//!   one class in an overload are the same scalar. `floating` has no `double`; `real` has.
//! - `<>` is any shape, the same for all its uses. `<N>` is a vector and `<R,C>` a matrix, whose letters are deduced.
//! - In a method, `T` is the object's element type and `texel` that type's scalar. `<D>` is the object's dimensions,
//!   `<P>` adds an array's slice, and `<L>` also a mip level. `<O>` is an offset, a parameter that cube maps lack.
//! - `U` is the template argument of a call, `struct` is any struct, and `uav` is any writable resource.
//! - The parameters after `[` may be left out, from the last one back. A `ref` parameter takes a place as it is.

mod functions;
mod methods;

pub use functions::Intrinsic;
pub use methods::Method;
