//! The stages of released pipelines. Links and embeds keep their ids after a pass is gone.

use crate::pipeline::Step;

/// Every pass's id that a release has had, in order.
const RELEASED: &str = "mem2reg inline dxil-signature-access globalopt sroa dxil-precise instcombine simplifycfg \
    loop-unroll globalopt.2 sroa.2 gvn adce dxil-finalize-linkage globaldce dxil-split-aggregates dxil-mem-intrinsics \
    dxil-index-handle-arrays dxil-cbuffer-access dxil-resource-access dxil-word-access dxil-intrinsic-expansion \
    dxil-data-scalarization scalarizer dxil-flatten-arrays dxil-forward-handle-accesses dse dxil-payload-access \
    dxil-split-memory dxil-widen-integers dxil-legalize dxil-attribute-evaluation instcombine.2 gvn.2 adce.2 \
    simplifycfg.2 dxil-unwritten-outputs dxil-merge-handles dxil-remove-unused-resources \
    dxil-resource-implicit-binding dxil-translate-metadata dxil-post-optimization-validation dxil-op-lower \
    dxil-prepare dxil-validator-fixups dxil-view-id-state dxil-typed-pointers dxil-validate";

/// The step with an id. For a pass that is gone, it is the last before it that is still there.
pub fn nearest_step(id: &str) -> Option<Step> {
    let step = |id: &str| Step::all().find(|step| step.id() == id);
    step(id).or_else(|| RELEASED.rsplit(' ').skip_while(|&released| released != id).find_map(step))
}
