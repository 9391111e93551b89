//! Inline ray tracing. A query tries the scene's primitives in order.

use dxil::ops::Op;

use super::calls::Call;
use super::{Lane, Machine};
use crate::scene::{DEFAULT_SCENE, Instance, Intersection, Ray};

// HLSL's `RAY_FLAG`s.
const FORCE_OPAQUE: u32 = 0x1;
const FORCE_NON_OPAQUE: u32 = 0x2;
const ACCEPT_FIRST_HIT: u32 = 0x4;
const CULL_BACK_FACING: u32 = 0x10;
const CULL_FRONT_FACING: u32 = 0x20;
const CULL_OPAQUE: u32 = 0x40;
const CULL_NON_OPAQUE: u32 = 0x80;
const SKIP_TRIANGLES: u32 = 0x100;
const SKIP_PROCEDURAL: u32 = 0x200;

/// A query is kept until its group ends, so the budget must bound how many there are.
const QUERY_STEPS: u64 = 100;
const PRIMITIVE_STEPS: u64 = 16;

#[derive(Clone, Copy, Default)]
pub struct Query {
    declared_flags: u32,
    flags: u32,
    mask: u32,
    ray: Ray,
    near: f32,
    /// The ray's end, or the committed hit.
    far: f32,
    /// The instance to try next, and its primitive, counting triangles and then boxes. None once the search is over.
    next: Option<(usize, usize)>,
    candidate: Option<Hit>,
    committed: Option<Hit>,
}

#[derive(Clone, Copy, Default)]
struct Hit {
    instance: u32,
    geometry: u32,
    primitive: u32,
    is_triangle: bool,
    is_opaque: bool,
    at: Intersection,
}

impl Query {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// Searches up to a candidate that the shader must judge. Counts the primitives that it tries.
    fn proceed(&mut self, scene: &[Instance], tried: &mut u64) -> bool {
        self.candidate = None;
        let mut local: Option<Ray> = None;
        while let Some((number, index)) = self.next.filter(|next| next.0 < scene.len()) {
            *tried += 1;
            let instance = &scene[number];
            let is_opaque = self.has(FORCE_OPAQUE) || instance.opaque && !self.has(FORCE_NON_OPAQUE);
            let is_culled = self.mask & u32::from(instance.mask) == 0
                || self.has(if is_opaque { CULL_OPAQUE } else { CULL_NON_OPAQUE });
            if is_culled || index >= instance.triangles.len() + instance.boxes.len() {
                self.next = Some((number + 1, 0));
                local = None;
                continue;
            }
            self.next = Some((number, index + 1));
            let ray = *local.get_or_insert_with(|| self.ray.transformed(&instance.world_to_object()));
            match self.test(ray, instance, index).map(|hit| Hit { instance: number as u32, is_opaque, ..hit }) {
                Some(hit) if hit.is_triangle && is_opaque => self.commit(hit),
                Some(hit) => {
                    self.candidate = Some(hit);
                    return true;
                }
                None => {}
            }
        }
        false
    }

    fn test(&self, ray: Ray, instance: &Instance, index: usize) -> Option<Hit> {
        let Some(primitive) = index.checked_sub(instance.triangles.len()) else {
            let at = ray.meet_triangle(instance.triangles[index])?;
            let is_culled = self.has(SKIP_TRIANGLES | if at.is_front { CULL_FRONT_FACING } else { CULL_BACK_FACING });
            let hit = Hit { primitive: index as u32, is_triangle: true, at, ..Hit::default() };
            return (!is_culled && self.near < at.distance && at.distance < self.far).then_some(hit);
        };
        let hit =
            Hit { geometry: (!instance.triangles.is_empty()).into(), primitive: primitive as u32, ..Hit::default() };
        (!self.has(SKIP_PROCEDURAL) && ray.meets_box(instance.boxes[primitive], self.near, self.far)).then_some(hit)
    }

    fn commit(&mut self, hit: Hit) {
        self.committed = Some(hit);
        self.far = hit.at.distance;
        self.next.take_if(|_| self.flags & ACCEPT_FIRST_HIT != 0);
    }

    /// What a getter gives. `at` is its component, or its row and column. Without a hit, that hit's values are 0.
    fn state(&self, op: Op, scene: &[Instance], at: [usize; 2]) -> Option<u32> {
        use Op::*;
        let Self { candidate, committed, .. } = *self;
        let component = |vector: &[f32]| Some(vector.get(at[0])?.to_bits());
        let entry = |transform: [[f32; 4]; 3]| Some(transform.get(at[0])?.get(at[1])?.to_bits());
        let instance = |hit: Option<Hit>| scene.get(hit?.instance as usize);
        let local = |hit| Some(self.ray.transformed(&instance(hit)?.world_to_object()));
        Some(match op {
            RayQuery_RayFlags => self.flags,
            RayQuery_RayTMin => self.near.to_bits(),
            RayQuery_CommittedRayT => self.far.to_bits(),
            RayQuery_WorldRayOrigin => component(&self.ray.origin)?,
            RayQuery_WorldRayDirection => component(&self.ray.direction)?,
            RayQuery_CommittedStatus => 2 - u32::from(committed?.is_triangle),
            RayQuery_CandidateType => (!candidate?.is_triangle).into(),
            RayQuery_CandidateProceduralPrimitiveNonOpaque => (!candidate?.is_opaque).into(),
            RayQuery_CandidateTriangleRayT => candidate?.at.distance.to_bits(),
            RayQuery_CandidateTriangleFrontFace => candidate?.at.is_front.into(),
            RayQuery_CommittedTriangleFrontFace => committed?.at.is_front.into(),
            RayQuery_CandidateTriangleBarycentrics => component(&candidate?.at.barycentrics)?,
            RayQuery_CommittedTriangleBarycentrics => component(&committed?.at.barycentrics)?,
            RayQuery_CandidateInstanceIndex => candidate?.instance,
            RayQuery_CommittedInstanceIndex => committed?.instance,
            RayQuery_CandidateInstanceID => instance(candidate)?.id,
            RayQuery_CommittedInstanceID => instance(committed)?.id,
            RayQuery_CandidateGeometryIndex => candidate?.geometry,
            RayQuery_CommittedGeometryIndex => committed?.geometry,
            RayQuery_CandidatePrimitiveIndex => candidate?.primitive,
            RayQuery_CommittedPrimitiveIndex => committed?.primitive,
            RayQuery_CandidateObjectToWorld3x4 => entry(instance(candidate)?.transform)?,
            RayQuery_CommittedObjectToWorld3x4 => entry(instance(committed)?.transform)?,
            RayQuery_CandidateWorldToObject3x4 => entry(instance(candidate)?.world_to_object())?,
            RayQuery_CommittedWorldToObject3x4 => entry(instance(committed)?.world_to_object())?,
            RayQuery_CandidateObjectRayOrigin => component(&local(candidate)?.origin)?,
            RayQuery_CommittedObjectRayOrigin => component(&local(committed)?.origin)?,
            RayQuery_CandidateObjectRayDirection => component(&local(candidate)?.direction)?,
            RayQuery_CommittedObjectRayDirection => component(&local(committed)?.direction)?,
            RayQuery_CandidateInstanceContributionToHitGroupIndex => instance(candidate)?.hit_group,
            RayQuery_CommittedInstanceContributionToHitGroupIndex => instance(committed)?.hit_group,
            _ => return None,
        })
    }
}

impl Machine<'_> {
    /// Runs the operation if it is a ray query's, and tells whether it did.
    pub(super) fn ray_query_op(&mut self, op: Op, call: &Call, lanes: &[Lane]) -> bool {
        if op == Op::AllocateRayQuery {
            self.environment.steps += QUERY_STEPS * lanes.len() as u64;
            for &lane in lanes {
                self.queries.push(Query { declared_flags: self.arg(call, 0, lane) as u32, ..Query::default() });
                self.set(call.result, 0, lane, self.queries.len() as u64);
            }
            return true;
        }
        if op.info().class.params.first().is_none_or(|param| param.name != "query") {
            return false;
        }
        for &lane in lanes {
            let result = self.use_query(op, call, lane).unwrap_or(0);
            self.set(call.result, 0, lane, result.into());
        }
        true
    }

    fn use_query(&mut self, op: Op, call: &Call, lane: Lane) -> Option<u32> {
        let scene = self.environment.inputs.scene.as_deref().unwrap_or(&*DEFAULT_SCENE);
        let word = |index: usize| self.arg(call, index, lane) as u32;
        let float = |index: usize| f32::from_bits(word(index));
        let number = (word(0) as usize).checked_sub(1)?;
        let mut query = *self.queries.get(number)?;
        let mut result = 0;
        match op {
            Op::RayQuery_TraceRayInline => {
                query = Query {
                    declared_flags: query.declared_flags,
                    flags: query.declared_flags | word(2),
                    mask: word(3),
                    ray: Ray { origin: [4, 5, 6].map(float), direction: [8, 9, 10].map(float) },
                    near: float(7),
                    far: float(11),
                    next: Some((0, 0)),
                    candidate: None,
                    committed: None,
                }
            }
            Op::RayQuery_Proceed => {
                let mut tried = 0;
                result = query.proceed(scene, &mut tried).into();
                self.environment.steps += PRIMITIVE_STEPS * tried;
            }
            Op::RayQuery_Abort => query.next = None,
            Op::RayQuery_CommitNonOpaqueTriangleHit => query.commit(query.candidate.filter(|hit| hit.is_triangle)?),
            Op::RayQuery_CommitProceduralPrimitiveHit => {
                let hit = query.candidate.filter(|hit| !hit.is_triangle)?;
                query.commit(Hit { at: Intersection { distance: float(1), ..hit.at }, ..hit });
            }
            _ => return query.state(op, scene, [word(1) as usize, word(2) as usize]),
        }
        self.queries[number] = query;
        Some(result)
    }
}
