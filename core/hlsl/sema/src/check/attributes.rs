//! The attributes of functions and statements.

use super::*;
use crate::attributes::{AttributeKind, DOMAINS, PARTITIONINGS, Subject, TOPOLOGIES};

/// What a statement's attributes ask for.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub branch: Option<BranchHint>,
    pub looping: Option<LoopHint>,
}

impl Checker<'_> {
    pub(super) fn attribute_kind(&self, attribute: &ast::Attribute) -> Option<AttributeKind> {
        AttributeKind::from_name(self.text(attribute.name.symbol))
    }

    pub(super) fn has_attribute(&self, attributes: ast::List<ast::Attribute>, kind: AttributeKind) -> bool {
        self.budget.spend(attributes.len())
            && self.ast[attributes].iter().any(|attribute| self.attribute_kind(attribute) == Some(kind))
    }

    pub(super) fn function_attributes(&mut self, function: FunctionId, attributes: ast::List<ast::Attribute>) {
        for attribute in self.ast[attributes].iter().filter(|attribute| attribute.namespace.is_none()) {
            match self.attribute_kind(attribute).filter(|&kind| is_for_functions(kind)) {
                None => self.ignore_attribute(attribute, "a function"),
                Some(kind) if !self.has_arity(attribute, kind) => {}
                Some(AttributeKind::NoInline) => self.program[function].is_noinline = true,
                Some(kind) if kind.is_for(Subject::Node) => {
                    self.functions[function.index()].node_attributes.push((kind, *attribute))
                }
                Some(kind) => {
                    let mut entry = self.program[function].attributes.take().unwrap_or_default();
                    self.entry_attribute(function, &mut entry, kind, attribute);
                    self.program[function].attributes = Some(entry);
                }
            }
        }
    }

    pub(super) fn ignore_attribute(&mut self, attribute: &ast::Attribute, target: &str) {
        self.index_skipped(&self.ast[attribute.args]);
        let code = match self.attribute_kind(attribute) {
            Some(kind) if kind.is_for(Subject::Loop) || kind.is_for(Subject::Switch) => "attribute-statement",
            Some(kind) if is_for_functions(kind) => "ignored-attributes",
            _ => "unknown-attributes",
        };
        let message = format!("'{}' is not an attribute of {target}, and is ignored", self.text(attribute.name.symbol));
        self.reporter.warn(code, attribute.name.span, message);
    }

    /// `[unroll] int i; for (...)`, where the attribute is the variable's and not the loop's.
    pub(super) fn ignore_statement_attributes(&mut self, attributes: ast::List<ast::Attribute>) {
        for attribute in self.ast[attributes].iter().filter(|attribute| attribute.namespace.is_none()) {
            if self.attribute_kind(attribute).is_some_and(|kind| kind.is_for(Subject::Loop)) {
                self.ignore_attribute(attribute, "a variable");
            }
        }
    }

    pub(super) fn has_arity(&mut self, attribute: &ast::Attribute, kind: AttributeKind) -> bool {
        let (least, most) = kind.arity();
        let fits = (least..=most).contains(&attribute.args.len());
        if !fits {
            self.index_skipped(&self.ast[attribute.args]);
            let count = if least == most { least.to_string() } else { format!("from {least} to {most}") };
            let plural = if count == "1" { "" } else { "s" };
            self.bad_attribute(attribute, &format!("takes {count} argument{plural}"));
        }
        fits
    }

    pub(super) fn bad_attribute(&mut self, attribute: &ast::Attribute, problem: &str) {
        let message = format!("the attribute '{}' {problem}", self.text(attribute.name.symbol));
        self.reporter.error("invalid-attribute", attribute.name.span, message);
    }

    fn entry_attribute(
        &mut self,
        function: FunctionId,
        entry: &mut EntryAttributes,
        kind: AttributeKind,
        attribute: &ast::Attribute,
    ) -> Option<()> {
        let args = &self.ast[attribute.args];
        let span = attribute.name.span;
        let conflict = match kind {
            AttributeKind::Shader => set(&mut entry.shader, self.shader_stage(attribute)?, span),
            AttributeKind::NumThreads => set(&mut entry.num_threads, self.group_size(attribute)?, span),
            AttributeKind::MaxVertexCount => set(&mut entry.max_vertex_count, self.counts(args)?[0], span),
            AttributeKind::Instance => set(&mut entry.instance, self.counts(args)?[0], span),
            AttributeKind::OutputControlPoints => set(&mut entry.output_control_points, self.counts(args)?[0], span),
            AttributeKind::WaveSize => set(&mut entry.wave_size, self.wave_size(attribute)?, span),
            AttributeKind::Domain => {
                set(&mut entry.domain, DOMAINS[self.choice(attribute, &DOMAINS.map(|row| row.0))?].1, span)
            }
            AttributeKind::Partitioning => {
                let at = self.choice(attribute, &PARTITIONINGS.map(|row| row.0))?;
                set(&mut entry.partitioning, PARTITIONINGS[at].1, span)
            }
            AttributeKind::OutputTopology => {
                let at = self.choice(attribute, &TOPOLOGIES.map(|row| row.0))?;
                set(&mut entry.output_topology, TOPOLOGIES[at].1, span)
            }
            AttributeKind::RootSignature => {
                set(&mut entry.root_signature, self.string_constant(args[0])?, self.ast[args[0]].span)
            }
            AttributeKind::MaxTessFactor => set(&mut entry.max_tess_factor, self.float_constant(args[0])?, span),
            AttributeKind::EarlyDepthStencil => set(&mut entry.early_depth_stencil, (), span),
            AttributeKind::WaveOpsIncludeHelperLanes => set(&mut entry.wave_ops_include_helper_lanes, (), span),
            AttributeKind::ClipPlanes => {
                set(&mut entry.clip_planes, args.iter().filter_map(|&arg| self.clip_plane(arg)).collect(), span)
            }
            AttributeKind::PatchConstantFunc => {
                let name = self.string_constant(args[0])?;
                self.patch_constant_names.push((function, name, span));
                None
            }
            _ => None,
        };
        if let Some(earlier) = conflict
            && matches!(kind, AttributeKind::Shader | AttributeKind::WaveSize)
        {
            let error =
                Diagnostic::error("invalid-attribute", earlier, "this attribute is given again, with another value");
            self.reporter.report(error.with_note(span, "the other is here"));
        }
        Some(())
    }

    pub(super) fn counts(&mut self, args: &[ast::ExprId]) -> Option<[u32; 3]> {
        let mut counts = [0; 3];
        for (count, &arg) in counts.iter_mut().zip(args) {
            *count = match self.ast[arg].kind {
                ast::ExprKind::Float { value, .. } => value as u32,
                _ => self.integer_constant(arg, "this argument")? as u32,
            };
        }
        Some(counts)
    }

    /// The index of the attribute's string among `names`.
    fn choice(&mut self, attribute: &ast::Attribute, names: &[&str]) -> Option<usize> {
        let text = self.string_constant(self.ast[attribute.args][0])?;
        let found = names.iter().position(|name| name.eq_ignore_ascii_case(self.text(text)));
        if found.is_none() {
            self.bad_attribute(attribute, &format!("must have one of these values: {}", names.join(", ")));
        }
        found
    }

    fn shader_stage(&mut self, attribute: &ast::Attribute) -> Option<ShaderStage> {
        let names = AttributeKind::Shader.choices();
        ShaderStage::from_name(names[self.choice(attribute, &names)?])
    }

    fn group_size(&mut self, attribute: &ast::Attribute) -> Option<[u32; 3]> {
        let sizes = self.counts(&self.ast[attribute.args])?;
        let threads = sizes.iter().fold(1, |product: u32, &size| product.saturating_mul(size));
        if !(1..=1024).contains(&threads) {
            let message =
                format!("a group must have from 1 to 1024 threads, not {threads}, so this attribute is ignored");
            self.reporter.warn("ignored-attributes", attribute.name.span, message);
            return None;
        }
        Some(sizes)
    }

    fn wave_size(&mut self, attribute: &ast::Attribute) -> Option<[u32; 3]> {
        let sizes @ [least, greatest, preferred] = self.counts(&self.ast[attribute.args])?;
        let given = &sizes[..attribute.args.len()];
        let problem = if given.iter().any(|size| !size.is_power_of_two() || !(4..=128).contains(size)) {
            "takes powers of 2 from 4 to 128"
        } else if greatest != 0 && least > greatest {
            "has a minimum above its maximum"
        } else if preferred != 0 && !(least..=greatest).contains(&preferred) {
            "has a preferred size outside its range"
        } else {
            return Some(sizes);
        };
        self.bad_attribute(attribute, problem);
        None
    }

    fn clip_plane(&mut self, arg: ast::ExprId) -> Option<ExprId> {
        let plane = self.expr(arg);
        let mut part = plane;
        let problem = loop {
            part = match self.program[part].kind {
                ExprKind::Error => return None,
                ExprKind::Field(base, _) | ExprKind::Base(base) | ExprKind::BufferContents(base) => base,
                ExprKind::Index(base, index) if self.evaluate(index).is_some() => base,
                ExprKind::Global(_) if self.types().same(self.ty(plane), TypeId::vector(Scalar::Float, 4)) => {
                    return Some(plane);
                }
                ExprKind::Global(_) => break "a clip plane must be a float4",
                _ => break "a clip plane must be a global, or a member or constant element of one",
            };
        };
        self.reporter.error("invalid-attribute", self.ast[arg].span, problem.into());
        None
    }

    pub(super) fn hints(&mut self, stmt: &ast::Stmt) -> Hints {
        let subject = match stmt.kind {
            ast::StmtKind::For { .. } | ast::StmtKind::While { .. } | ast::StmtKind::DoWhile { .. } => {
                Some(Subject::Loop)
            }
            ast::StmtKind::If { .. } => Some(Subject::If),
            ast::StmtKind::Switch { .. } => Some(Subject::Switch),
            _ => None,
        };
        let mut hints = Hints::default();
        for attribute in self.ast[stmt.attributes].iter().filter(|attribute| attribute.namespace.is_none()) {
            let kind = self.attribute_kind(attribute);
            if let Some(other) = kind.and_then(AttributeKind::opposite)
                && self.has_attribute(stmt.attributes, other)
            {
                self.bad_attribute(attribute, &format!("cannot be used together with '{}'", other.name()));
                break;
            }
            match kind.filter(|kind| subject.is_some_and(|subject| kind.is_for(subject))) {
                None => self.ignore_attribute(attribute, "this statement"),
                Some(AttributeKind::Unroll) => {
                    hints.looping = Some(match self.unroll_count(attribute) {
                        None if self.options.version == 2016 => LoopHint::TryUnroll,
                        count => LoopHint::Unroll(count),
                    });
                }
                Some(AttributeKind::Loop) => hints.looping = Some(LoopHint::Loop),
                Some(kind @ (AttributeKind::Branch | AttributeKind::Flatten)) => {
                    hints.branch =
                        Some(if kind == AttributeKind::Branch { BranchHint::Branch } else { BranchHint::Flatten });
                    self.has_arity(attribute, kind);
                }
                Some(AttributeKind::ForceCase) => hints.branch = Some(BranchHint::ForceCase),
                Some(_) => {}
            }
        }
        hints
    }

    /// A count that is not a positive constant is left out, as in DXC.
    fn unroll_count(&mut self, attribute: &ast::Attribute) -> Option<u32> {
        self.has_arity(attribute, AttributeKind::Unroll);
        let count = self.expr(*self.ast[attribute.args].first()?);
        let count = self.convert(count, TypeId::INT);
        let value = self.evaluate(count).and_then(|values| u32::try_from(values.first()?.as_int()).ok());
        if value.is_none() && count != ERROR_EXPR && !self.is_dependent_context {
            self.reporter.warn(
                "attribute-type",
                self.span(count),
                "this count is ignored, as it is negative or not constant".into(),
            );
        }
        value.filter(|&count| count != 0)
    }
}

fn is_for_functions(kind: AttributeKind) -> bool {
    kind.is_for(Subject::Function) || kind.is_for(Subject::Node)
}

/// Returns where the attribute was given another value, if it was.
fn set<T: PartialEq>(slot: &mut Attribute<T>, value: T, span: Span) -> Option<Span> {
    let conflict = slot.as_ref().filter(|earlier| earlier.0 != value).map(|earlier| earlier.1);
    *slot = Some((value, span));
    conflict
}
