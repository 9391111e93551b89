//! The keywords that qualify a global variable or function.

use crate::inst::keywords;
use crate::{Align, Symbol};

keywords!(
    #[derive(Default)]
    Linkage {
        #[default]
        External "external",
        Private "private", Internal "internal", AvailableExternally "available_externally",
        LinkOnce "linkonce", LinkOnceOdr "linkonce_odr", Weak "weak", WeakOdr "weak_odr",
        Common "common", Appending "appending", ExternWeak "extern_weak",
    }
);

keywords!(
    #[derive(Default)]
    Visibility {
        #[default]
        Default "default",
        Hidden "hidden", Protected "protected",
    }
);

keywords!(UnnamedAddr { Local "local_unnamed_addr", Global "unnamed_addr", });

impl Linkage {
    /// Whether nothing outside the module can name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Internal)
    }

    /// Whether the global may go once nothing in the module uses it.
    pub fn is_discardable(self) -> bool {
        self.is_local() || matches!(self, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GlobalProps {
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub dso_local: bool,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub externally_initialized: bool,
    /// A variable that is never written.
    pub constant: bool,
    pub align: Align,
    pub section: Option<Symbol>,
    /// A function's calling convention, by its keyword. Calls take it from their callee.
    pub calling_convention: Option<Symbol>,
}
