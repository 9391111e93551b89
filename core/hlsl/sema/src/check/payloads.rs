//! The access qualifiers on the fields of ray payloads.

use super::*;

const IGNORED: &str = "payload-access-qualifier";

const STAGES: [(&str, PayloadStages); 4] = [
    ("caller", PayloadStages::CALLER),
    ("anyhit", PayloadStages::ANY_HIT),
    ("closesthit", PayloadStages::CLOSEST_HIT),
    ("miss", PayloadStages::MISS),
];

pub fn access(reporter: &mut Reporter, ast: &Ast, program: &Program, decl: &ast::Decl) -> PayloadAccess {
    let mut access = PayloadAccess::default();
    let mut seen = [false; 2];
    for annotation in &ast[decl.annotations] {
        let ast::AnnotationKind::PayloadAccess { write, stages } = annotation.kind else { continue };
        if std::mem::replace(&mut seen[usize::from(write)], true) {
            reporter.error("payload-access", annotation.span, "this access qualifier is given twice".into());
        }
        access.is_given = true;
        reporter.spend_or_report(2 * stages.len(), annotation.span);
        for name in &ast[stages] {
            match STAGES.iter().find(|row| row.0 == program.name(name.symbol)) {
                Some(row) if write => access.write |= row.1,
                Some(row) => access.read |= row.1,
                None => {
                    reporter.error("payload-access", name.span, "expected caller, anyhit, closesthit or miss".into())
                }
            }
        }
    }
    access
}

impl Checker<'_> {
    /// `ty` is that of a parameter or a local. DXC warns once, and only in a function that it emits.
    #[inline]
    pub(super) fn warn_if_ignored_payload(&mut self, ty: TypeId) {
        if self.has_ignored_payloads
            && let Some(&crate::types::Struct { is_ray_payload: true, span, .. }) = self.types().as_struct(ty)
            && self.is_surely_emitted()
            && !self.reporter.diagnostics.iter().any(|earlier| earlier.code == IGNORED)
        {
            let message = "payload access qualifiers ignored. These are only supported for lib_6_7+ targets and lib_6_6 \
                           with the -enable-payload-qualifiers flag.";
            self.reporter.warn(IGNORED, span, message.into());
        }
    }

    fn is_surely_emitted(&self) -> bool {
        let Some(function) = self.context.function.map(|id| &self.program[id]) else { return false };
        let is_kept = self.options.is_library() || self.text(function.name) == self.options.entry;
        is_kept && !function.is_static && !function.is_inline && !self.is_dependent_context && !self.is_dead_code()
    }
}

pub fn check_fields(reporter: &mut Reporter, program: &Program, id: StructId) {
    if !program.types[id].is_ray_payload {
        return;
    }
    for at in 0..program.types[id].fields.len() {
        let Field { name, span, ty, payload_access: access, .. } = program.types[id].fields[at];
        let is_payload = program.types.as_struct(ty).is_some_and(|inner| inner.is_ray_payload);
        let problem = match (is_payload, !access.is_given) {
            (true, true) => None,
            (true, false) => Some("is itself a payload, so it cannot have access qualifiers".into()),
            (false, true) => Some("has no access qualifiers".into()),
            (false, false) => unmatched_access(access),
        };
        if let Some(problem) = problem {
            reporter.error("payload-access", span, format!("the payload field '{}' {problem}", program.name(name)));
        }
    }
}

/// A stage that reads what no earlier stage writes, or writes what no later one reads.
fn unmatched_access(access: PayloadAccess) -> Option<String> {
    let last = PayloadStages::CLOSEST_HIT | PayloadStages::MISS;
    STAGES.iter().find_map(|&(name, stage)| {
        let (earlier, later) = match stage {
            PayloadStages::CALLER => (PayloadStages::all(), PayloadStages::all()),
            PayloadStages::ANY_HIT => (PayloadStages::all() - last, PayloadStages::all()),
            _ => (PayloadStages::all() - last, PayloadStages::CALLER),
        };
        if access.read.contains(stage) && !access.write.intersects(earlier) {
            Some(format!("is read in '{name}', but no stage before it writes it"))
        } else {
            let is_unread = access.write.contains(stage) && !access.read.intersects(later);
            is_unread.then(|| format!("is written in '{name}', but no stage after it reads it"))
        }
    })
}
