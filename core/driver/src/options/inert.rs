//! dxc's flags that have no effect here, and what is said of each.

/// What happens when such a flag is given.
#[derive(Clone, Copy)]
pub enum Response {
    /// The result is what the flag asks for anyway, or dxc ignores it too.
    Accept,
    /// The shader works the same without the flag. The warning says what is missing.
    Warn(&'static str),
    /// The application would get something other than it asks for.
    Refuse,
}

use Response::*;

/// Names, separated by spaces. A name ends in one `=` for each value that it takes.
pub const INERT_FLAGS: &[(&str, Response)] = &[
    (
        "nologo Qstrip_reflect_from_dxil Ges Qsource_in_debug_module enable_unbounded_descriptor_tables disable-lifetime-markers \
         fdiagnostics-show-option fno-diagnostics-show-option fdiagnostics-show-category= fdisable-loc-tracking \
         disable-exception-handling select-validator= ftime-trace-granularity= verbose v all-warnings \
         fconstexpr-depth= fconstexpr-steps= fconstexpr-backtrace-limit= \
         ignore-opt-semdefs ignore-semdef= override-semdef= help help-hidden ? version",
        Accept,
    ),
    // Fast math is the default.
    ("funsafe-math-optimizations fassociative-math ffinite-math-only fno-honor-nans fno-honor-infinities", Accept),
    // These only steer SPIR-V, so one command line can serve both targets.
    (
        "fvk-stage-io-order= fvk-b-shift== fvk-t-shift== fvk-s-shift== fvk-u-shift== fvk-bind-globals== \
         fvk-bind-register==== vkbr==== fvk-bind-resource-heap== fvk-bind-sampler-heap== fvk-bind-counter-heap== \
         fvk-invert-y fvk-use-dx-position-w fvk-support-nonzero-base-instance fvk-support-nonzero-base-vertex \
         fvk-use-gl-layout fvk-use-dx-layout fvk-use-scalar-layout fvk-auto-shift-bindings \
         fspv-debug= fspv-extension= fspv-target-env= fspv-entrypoint-name= fspv-max-id= Oconfig= fspv-reflect \
         fspv-use-legacy-buffer-matrix-order fspv-flatten-resource-arrays fspv-reduce-load-size fspv-print-all \
         fspv-fix-func-call-arguments fspv-enable-maximal-reconvergence fspv-use-vulkan-memory-model \
         fspv-use-unknown-image-format fspv-use-emulated-heap fspv-use-descriptor-heap fspv-preserve-bindings \
         fspv-preserve-interface",
        Accept,
    ),
    ("Qpdb_in_private", Warn("the PDB goes only to the file that '-Fd' names")),
    ("Gfa Gfp", Warn("only [branch] and [flatten] give hints about control flow")),
    ("enable-lifetime-markers force-zero-store-lifetimes", Warn("no lifetime markers are written")),
    ("no-legacy-cbuf-layout not_use_legacy_cbuf_load", Warn("constant buffers are in rows, as in DXC 1.8")),
    ("Cc Ni No Lx", Warn("the disassembly has one form")),
    ("fdiagnostics-format= ignore-line-directives", Warn("messages have one form, and follow #line")),
    ("fdiagnostics-color fdiagnostics-color=", Warn("messages have colour on a terminal, unless NO_COLOR is set")),
    (
        "opt-enable= opt-disable= opt-select== memdep-block-scan-limit= fnew-inlining-behavior flimited-precision= \
         preserve-intermediate-values",
        Warn("it tunes dxc's own passes"),
    ),
    (
        "fno-unsafe-math-optimizations fno-associative-math fno-reciprocal-math fno-finite-math-only fsigned-zeros \
         fhonor-nans fhonor-infinities",
        Warn("it is '-Gis' that turns fast math off"),
    ),
    (
        "spirv metal fcgl ast-dump Odump d dD dI dM verify verify= link recompile skip-serialization external= \
         ast-dump-implicit external-fn= import-binding-table= binding-table-define= precise-output=",
        Refuse,
    ),
    // The flags of dxr, dxc's source rewriter.
    (
        "unchanged skip-fn-body skip-static global-extern-by-default keep-user-macro extract-entry-uniforms \
         remove-unused-globals remove-unused-functions line-directive decl-global-cb",
        Refuse,
    ),
];
