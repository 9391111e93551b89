//! What a debugger needs to know of the source: scopes, inlined calls, variables and their types.
//!
//! None of it is an instruction or a use, so it cannot change the code. A module has it only on request, and without it
//! every method here does nothing. A trace always has the scopes, which cost little; variables come with `-Zi`.

mod records;

use std::ops::Index;

use diagnostics::Span;
pub use records::{Anchor, Declaration, Element, Record};
use rustc_hash::FxHashMap;

use crate::{Func, Inst, Module, Opcode, Scope, SourceType, Symbol, Value, Variable};

/// A place in the source, with the function, block and inlined calls around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub span: Span,
    pub scope: Option<Scope>,
}

#[derive(Clone, Debug)]
pub enum ScopeData {
    /// `signature` is the result and then the parameters. A `void` result is `None`. The scope of a global variable is a
    /// function with no signature.
    Function {
        name: String,
        span: Span,
        signature: Vec<Option<SourceType>>,
    },
    Block {
        parent: Scope,
        span: Span,
    },
    /// One copy of a function or a block, made by inlining a call.
    Inlined {
        scope: Scope,
        call: Location,
    },
}

#[derive(Clone, Debug)]
pub struct VariableData {
    pub name: String,
    pub span: Span,
    pub scope: Scope,
    pub ty: SourceType,
    /// A parameter's position, from 1.
    pub parameter: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct SourceTypeData {
    pub name: String,
    /// The size in private memory, as the front end lays it out.
    pub bytes: u64,
    pub kind: SourceTypeKind,
}

#[derive(Clone, Debug)]
pub enum SourceTypeKind {
    Bool,
    Signed,
    Unsigned,
    Float,
    Vector {
        element: SourceType,
        len: u32,
    },
    Matrix {
        element: SourceType,
        rows: u32,
        columns: u32,
        is_by_columns: bool,
    },
    Array {
        element: SourceType,
        len: u32,
    },
    /// A resource or another object is a struct with no members.
    Struct(Vec<SourceMember>),
}

#[derive(Clone, Debug)]
pub struct SourceMember {
    /// Empty for a base.
    pub name: String,
    pub ty: SourceType,
    pub offset_bits: u64,
    /// The width of a bit-field.
    pub width: Option<u8>,
}

/// An index into an array, a vector or a matrix that is not known to be in range, in the front end's module.
#[derive(Clone, Copy, Debug)]
pub struct Subscript {
    pub anchor: Anchor,
    pub location: Location,
    /// The expression that is indexed.
    pub array: Span,
    pub index: Value,
    pub length: u32,
}

/// The name of a variable in the front end's module, where no instruction has its span: the declaration of one in
/// memory, with its address, or any mention of one that is a plain value.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub anchor: Anchor,
    pub location: Location,
    pub value: Value,
}

/// The source that IR text was compiled from, as its own debug information has it.
#[derive(Clone, Default)]
pub struct OriginalSource {
    /// The name of each file, and its text if the IR holds that. The main one is first.
    pub files: Vec<(String, Option<String>)>,
    /// By the span of an instruction or a node in the IR text: the file's index, the line and the column.
    pub positions: FxHashMap<Span, (usize, u32, u32)>,
    pub is_optimized: bool,
}

#[derive(Clone, Default)]
pub struct DebugInfo {
    has_variables: bool,
    pub original_source: Option<OriginalSource>,
    /// Passes do not keep these two true.
    pub subscripts: Vec<Subscript>,
    pub mentions: Vec<Mention>,
    /// By the span of an `alloca` or a global, which its copies and pieces keep while their own names change.
    source_names: FxHashMap<Span, Symbol>,
    scopes: Vec<ScopeData>,
    variables: Vec<VariableData>,
    types: Vec<SourceTypeData>,
    function_scopes: FxHashMap<Func, Scope>,
    inlined_scopes: FxHashMap<(Scope, Location), Scope>,
    /// The scope of code that is built for a span, as opposed to for an instruction. Only a front end sets it.
    pub current_scope: Option<Scope>,

    /// Static and groupshared variables in the order of their globals, each with whether it is local to its scope.
    pub globals: Vec<(Variable, crate::Global, bool)>,
    /// The other global variables, which have no memory: resources, members of buffers and constants.
    pub uniforms: Vec<Variable>,

    records: FxHashMap<Anchor, Vec<Record>>,
    /// How many records and declarations have been made.
    record_count: usize,
    /// By `alloca` or pointer parameter: the variables that live there.
    declarations: FxHashMap<Value, Vec<Declaration>>,
    /// Where the elements of an instruction's result can be found without that instruction.
    elements: FxHashMap<(Inst, u32), Option<Element>>,
}

impl DebugInfo {
    pub fn add_scope(&mut self, scope: ScopeData) -> Scope {
        self.scopes.push(scope);
        Scope::from_index(self.scopes.len() - 1)
    }

    pub fn add_variable(&mut self, variable: VariableData) -> Variable {
        self.variables.push(variable);
        Variable::from_index(self.variables.len() - 1)
    }

    pub fn add_type(&mut self, ty: SourceTypeData) -> SourceType {
        self.types.push(ty);
        SourceType::from_index(self.types.len() - 1)
    }

    /// Says which function of the source `func` stands for. A wrapper has the scope of the function that it calls.
    pub fn set_function_scope(&mut self, func: Func, scope: Scope) {
        self.function_scopes.insert(func, scope);
    }

    pub fn function_scope(&self, func: Func) -> Option<Scope> {
        self.function_scopes.get(&func).copied()
    }

    /// Every scope, each after those that it names.
    pub fn scopes(&self) -> impl Iterator<Item = Scope> + use<> {
        (0..self.scopes.len()).map(Scope::from_index)
    }

    /// The function that a function or a block is in. None for an inlined scope.
    pub fn function_around(&self, mut scope: Scope) -> Option<Scope> {
        loop {
            match self[scope] {
                ScopeData::Function { .. } => return Some(scope),
                ScopeData::Block { parent, .. } => scope = parent,
                ScopeData::Inlined { .. } => return None,
            }
        }
    }

    /// What a scope in a callee becomes when `call` is inlined.
    fn inline_scope(&mut self, scope: Option<Scope>, call: Location) -> Option<Scope> {
        // The callee may have had calls inlined already. They are rebuilt from the outermost.
        let mut inner_calls = Vec::new();
        let mut outermost = scope;
        while let Some(&ScopeData::Inlined { scope, call }) = outermost.map(|scope| &self[scope]) {
            inner_calls.push((scope, call.span));
            outermost = call.scope;
        }
        let mut result = match outermost {
            None => call.scope,
            // Only a wrapper calls the function whose scope it has, and a debugger should see one function.
            Some(scope) if self.function_around(scope) == call.scope => Some(scope),
            Some(scope) => Some(self.inlined(scope, call)),
        };
        for (scope, span) in inner_calls.into_iter().rev() {
            result = Some(self.inlined(scope, Location { span, scope: result }));
        }
        result
    }

    fn inlined(&mut self, scope: Scope, call: Location) -> Scope {
        *self.inlined_scopes.entry((scope, call)).or_insert_with(|| {
            self.scopes.push(ScopeData::Inlined { scope, call });
            Scope::from_index(self.scopes.len() - 1)
        })
    }
}

macro_rules! index_debug_info {
    ($($id:ident => $output:ident in $table:ident,)*) => {$(
        impl Index<$id> for DebugInfo {
            type Output = $output;

            fn index(&self, id: $id) -> &$output {
                &self.$table[id.index()]
            }
        }
    )*};
}

index_debug_info! {
    Scope => ScopeData in scopes,
    Variable => VariableData in variables,
    SourceType => SourceTypeData in types,
}

impl Module {
    /// Keeps scopes and variables from here on.
    pub fn enable_debug_info(&mut self) {
        self.debug.get_or_insert_default().has_variables = true;
    }

    /// Keeps scopes from here on, which tell through what calls an instruction was inlined.
    pub fn enable_scopes(&mut self) {
        self.debug.get_or_insert_default();
    }

    /// Whether variables are kept, and not only scopes.
    #[inline]
    pub fn tracks_variables(&self) -> bool {
        self.debug.as_ref().is_some_and(|debug| debug.has_variables)
    }

    #[inline]
    pub fn debug_info(&self) -> Option<&DebugInfo> {
        self.debug.as_deref()
    }

    #[inline]
    pub fn debug_info_mut(&mut self) -> Option<&mut DebugInfo> {
        self.debug.as_deref_mut()
    }

    #[inline]
    pub fn location(&self, inst: Inst) -> Location {
        let origin = &self.origins[inst.index()];
        Location { span: origin.span, scope: origin.scope }
    }

    /// Says what the source calls an `alloca` or a global, unless that has been said.
    pub fn set_source_name(&mut self, variable: Value, name: &str) -> Option<()> {
        let span = self.debug.as_ref().and_then(|_| self.storage_span(variable))?;
        let name = self.symbol(name);
        self.debug.as_mut()?.source_names.entry(span).or_insert(name);
        Some(())
    }

    pub fn source_name(&self, variable: Value) -> Option<&str> {
        Some(&self[*self.debug.as_ref()?.source_names.get(&self.storage_span(variable)?)?])
    }

    fn storage_span(&self, variable: Value) -> Option<Span> {
        let span = match variable {
            Value::Inst(inst) if matches!(self.opcode(inst), Opcode::Alloca { .. }) => self.span(inst),
            _ => self.global_span(variable.as_global()?),
        };
        (!span.is_none()).then_some(span)
    }

    pub fn set_scope(&mut self, inst: Inst, scope: Option<Scope>) {
        self.origins[inst.index()].scope = scope;
    }

    /// Says that `inst`, which is or was copied from a callee's, now stands at `call`.
    #[inline]
    pub fn mark_inlined(&mut self, inst: Inst, call: Location) {
        if let Some(debug) = &mut self.debug {
            let scope = &mut self.origins[inst.index()].scope;
            *scope = debug.inline_scope(*scope, call);
        }
    }
}
