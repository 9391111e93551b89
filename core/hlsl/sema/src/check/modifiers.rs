//! Which modifiers and annotations each kind of declaration may have.

use super::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Declared {
    Global,
    Local,
    Parameter,
    Field,
    Function,
    Alias,
}

const INTERPOLATION: Written = Written::LINEAR
    .union(Written::CENTROID)
    .union(Written::NOPERSPECTIVE)
    .union(Written::SAMPLE)
    .union(Written::CENTER);
const PRIMITIVE: Written =
    Written::POINT.union(Written::LINE).union(Written::TRIANGLE).union(Written::LINE_ADJ).union(Written::TRIANGLE_ADJ);
const MESH: Written = Written::VERTICES.union(Written::INDICES).union(Written::PRIMITIVES).union(Written::PAYLOAD);

/// Each modifier's spelling, and what it becomes in the typed tree.
const MODIFIERS: [(Written, &str, Modifiers); 30] = [
    (Written::VOLATILE, "volatile", Modifiers::empty()),
    (Written::ROW_MAJOR, "row_major", Modifiers::empty()),
    (Written::COLUMN_MAJOR, "column_major", Modifiers::empty()),
    (Written::CONST, "const", Modifiers::CONST),
    (Written::STATIC, "static", Modifiers::empty()),
    (Written::EXTERN, "extern", Modifiers::empty()),
    (Written::UNIFORM, "uniform", Modifiers::UNIFORM),
    (Written::GROUPSHARED, "groupshared", Modifiers::empty()),
    (Written::SHARED, "shared", Modifiers::empty()),
    (Written::PRECISE, "precise", Modifiers::PRECISE),
    (Written::INLINE, "inline", Modifiers::empty()),
    (Written::EXPORT, "export", Modifiers::empty()),
    (Written::IN, "in", Modifiers::IN),
    (Written::OUT, "out", Modifiers::OUT),
    (Written::LINEAR, "linear", Modifiers::LINEAR),
    (Written::CENTROID, "centroid", Modifiers::CENTROID),
    (Written::NOINTERPOLATION, "nointerpolation", Modifiers::NOINTERPOLATION),
    (Written::NOPERSPECTIVE, "noperspective", Modifiers::NOPERSPECTIVE),
    (Written::SAMPLE, "sample", Modifiers::SAMPLE),
    (Written::CENTER, "center", Modifiers::empty()),
    (Written::POINT, "point", Modifiers::POINT),
    (Written::LINE, "line", Modifiers::LINE),
    (Written::TRIANGLE, "triangle", Modifiers::TRIANGLE),
    (Written::LINE_ADJ, "lineadj", Modifiers::LINEADJ),
    (Written::TRIANGLE_ADJ, "triangleadj", Modifiers::TRIANGLEADJ),
    (Written::VERTICES, "vertices", Modifiers::VERTICES),
    (Written::INDICES, "indices", Modifiers::INDICES),
    (Written::PRIMITIVES, "primitives", Modifiers::PRIMITIVES),
    (Written::PAYLOAD, "payload", Modifiers::PAYLOAD),
    (Written::GLOBALLY_COHERENT, "globallycoherent", Modifiers::empty()),
];

/// A modifier, and those that cannot go with it.
const CONFLICTS: [(Written, Written); 7] = [
    (Written::ROW_MAJOR, Written::COLUMN_MAJOR),
    (Written::STATIC, Written::EXTERN.union(Written::UNIFORM).union(Written::EXPORT)),
    (Written::GROUPSHARED, Written::UNIFORM),
    (Written::OUT, Written::UNIFORM),
    (Written::NOINTERPOLATION, INTERPOLATION),
    (Written::IN, Written::VERTICES.union(Written::INDICES).union(Written::PRIMITIVES)),
    (Written::OUT, Written::PAYLOAD),
];

fn spelling(modifiers: Written) -> &'static str {
    MODIFIERS.iter().find(|row| modifiers.contains(row.0)).map_or("", |row| row.1)
}

impl Declared {
    fn name(self) -> &'static str {
        ["global variable", "local variable", "parameter", "field", "function", "typedef"][self as usize]
    }

    fn forbidden(self) -> Written {
        let storage = Written::EXTERN | Written::SHARED | Written::GROUPSHARED;
        let passing = Written::INOUT | PRIMITIVE | MESH;
        let interpolation = INTERPOLATION | Written::NOINTERPOLATION;
        let linkage = Written::INLINE | Written::EXPORT;
        match self {
            Declared::Global => passing | interpolation | linkage | Written::VOLATILE,
            Declared::Local => passing | interpolation | linkage | storage | Written::UNIFORM,
            Declared::Parameter => linkage | storage | Written::STATIC | Written::VOLATILE,
            Declared::Field => passing | linkage | storage | Written::UNIFORM | Written::VOLATILE | Written::CONST,
            Declared::Function => passing | (storage - Written::EXTERN) | Written::UNIFORM | Written::VOLATILE,
            Declared::Alias => passing | interpolation | linkage | storage | Written::STATIC | Written::UNIFORM,
        }
    }
}

#[inline]
pub fn check(reporter: &mut Reporter, decl: &ast::Decl, declared: Declared) -> Modifiers {
    if decl.modifiers.is_empty() { Modifiers::empty() } else { written_modifiers(reporter, decl, declared) }
}

fn written_modifiers(reporter: &mut Reporter, decl: &ast::Decl, declared: Declared) -> Modifiers {
    let written = decl.modifiers;
    let span = decl.name.span.or(decl.span);
    let conflict = CONFLICTS.iter().find(|row| written.contains(row.0) && written.intersects(row.1));
    let several = [PRIMITIVE, MESH].map(|group| written & group).into_iter().find(|set| set.bits().count_ones() > 1);
    if written.intersects(declared.forbidden()) {
        let modifier = spelling(written & declared.forbidden());
        reporter.error(
            "invalid-modifier",
            span,
            format!("'{modifier}' is not a valid modifier for a {}", declared.name()),
        );
    } else if let Some((a, b)) = conflict.map(|row| (row.0, written & row.1)).or(several.and_then(|set| {
        let first = set.iter().next()?;
        Some((first, set - first))
    })) {
        reporter.error(
            "invalid-modifier",
            span,
            format!("'{}' and '{}' cannot be used together", spelling(a), spelling(b)),
        );
    }
    if written.contains(Written::CENTROID | Written::SAMPLE) {
        reporter.warn("specifier-override", span, "'centroid' is overridden by 'sample'".into());
    }
    MODIFIERS.iter().filter(|row| written.contains(row.0)).fold(Modifiers::empty(), |all, row| all | row.2)
}

/// The semantic of anything but a global, whose other annotations are checked too.
pub fn semantic(reporter: &mut Reporter, ast: &Ast, decl: &ast::Decl, declared: Declared) -> Option<Semantic> {
    let mut semantic = None;
    for annotation in &ast[decl.annotations] {
        let what = match annotation.kind {
            ast::AnnotationKind::Semantic(_) if matches!(declared, Declared::Local | Declared::Alias) => "a semantic",
            ast::AnnotationKind::Semantic(name) => {
                semantic = semantic.or(Some(Semantic { name, span: annotation.span }));
                continue;
            }
            ast::AnnotationKind::Register(_) if matches!(declared, Declared::Parameter | Declared::Field) => continue,
            ast::AnnotationKind::Register(_) => "a register",
            ast::AnnotationKind::PackOffset { .. } => "packoffset",
            ast::AnnotationKind::PayloadAccess { .. } if declared == Declared::Field => continue,
            ast::AnnotationKind::PayloadAccess { .. } => "a payload access qualifier",
        };
        reporter.error("invalid-annotation", annotation.span, format!("a {} cannot have {what}", declared.name()));
    }
    semantic
}
