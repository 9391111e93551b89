//! The checks that can be made only once it is known which resources a shader keeps.

use shader::{Pass, Resources};

pub static PASS: Pass = Pass {
    name: "dxil-post-optimization-validation",
    summary: "Checks the resources that are left: no counter goes both up and down, no two bindings overlap, and the \
              root signature has no overlaps, covers each binding with a fitting parameter and does not deny the stage.",
    run: |shader, diagnostics| validation::bindings::check(shader, &Resources::of(shader), diagnostics),
};
