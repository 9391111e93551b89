//! The attributes of functions and statements.

use super::*;
use crate::attributes::{AttributeInfo, DOMAINS, PARTITIONINGS, Subject, TOPOLOGIES};

/// The least and the greatest number of arguments of a function's attribute.
fn arity(name: &str) -> Option<(usize, usize)> {
    AttributeInfo::arity(name, Subject::Function).or_else(|| AttributeInfo::arity(name, Subject::Node))
}

/// What a statement's attributes ask for.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub branch: Option<BranchHint>,
    pub looping: Option<LoopHint>,
}

impl Checker<'_> {
    pub(super) fn has_attribute(&self, attributes: ast::List<ast::Attribute>, name: &str) -> bool {
        self.budget.spend(attributes.len())
            && self.ast[attributes].iter().any(|attribute| self.text(attribute.name.symbol).eq_ignore_ascii_case(name))
    }

    pub(super) fn function_attributes(&mut self, function: FunctionId, attributes: ast::List<ast::Attribute>) {
        for attribute in self.ast[attributes].iter().filter(|attribute| attribute.namespace.is_none()) {
            let name = self.text(attribute.name.symbol).to_ascii_lowercase();
            match arity(&name) {
                None => self.ignore_attribute(attribute, "a function"),
                Some((least, most)) if !self.has_arity(attribute, least, most) => {}
                Some(_) if name == "noinline" => self.program[function].is_noinline = true,
                Some(_) if AttributeInfo::arity(&name, Subject::Node).is_some() => {
                    self.functions[function.index()].node_attributes.push(*attribute)
                }
                Some(_) => {
                    let mut entry = self.program[function].attributes.take().unwrap_or_default();
                    self.entry_attribute(function, &mut entry, &name, attribute);
                    self.program[function].attributes = Some(entry);
                }
            }
        }
    }

    pub(super) fn ignore_attribute(&mut self, attribute: &ast::Attribute, target: &str) {
        self.index_skipped(&self.ast[attribute.args]);
        let name = self.text(attribute.name.symbol);
        let code = match name.to_ascii_lowercase() {
            name if AttributeInfo::arity(&name, Subject::Statement).is_some() => "attribute-statement",
            name if arity(&name).is_some() => "ignored-attributes",
            _ => "unknown-attributes",
        };
        let message = format!("'{name}' is not an attribute of {target}, and is ignored");
        self.reporter.warn(code, attribute.name.span, message);
    }

    pub(super) fn has_arity(&mut self, attribute: &ast::Attribute, least: usize, most: usize) -> bool {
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
        name: &str,
        attribute: &ast::Attribute,
    ) -> Option<()> {
        let args = &self.ast[attribute.args];
        let span = attribute.name.span;
        let conflict = match name {
            "shader" => set(&mut entry.shader, self.shader_stage(attribute)?, span),
            "numthreads" => set(&mut entry.num_threads, self.group_size(attribute)?, span),
            "maxvertexcount" => set(&mut entry.max_vertex_count, self.counts(args)?[0], span),
            "instance" => set(&mut entry.instance, self.counts(args)?[0], span),
            "outputcontrolpoints" => set(&mut entry.output_control_points, self.counts(args)?[0], span),
            "wavesize" => set(&mut entry.wave_size, self.wave_size(attribute)?, span),
            "domain" => set(&mut entry.domain, DOMAINS[self.choice(attribute, &DOMAINS.map(|row| row.0))?].1, span),
            "partitioning" => {
                let at = self.choice(attribute, &PARTITIONINGS.map(|row| row.0))?;
                set(&mut entry.partitioning, PARTITIONINGS[at].1, span)
            }
            "outputtopology" => {
                let at = self.choice(attribute, &TOPOLOGIES.map(|row| row.0))?;
                set(&mut entry.output_topology, TOPOLOGIES[at].1, span)
            }
            "rootsignature" => set(&mut entry.root_signature, self.string_constant(args[0])?, self.ast[args[0]].span),
            "maxtessfactor" => set(&mut entry.max_tess_factor, self.float_constant(args[0])?, span),
            "earlydepthstencil" => set(&mut entry.early_depth_stencil, (), span),
            "waveopsincludehelperlanes" => set(&mut entry.wave_ops_include_helper_lanes, (), span),
            "clipplanes" => {
                set(&mut entry.clip_planes, args.iter().filter_map(|&arg| self.clip_plane(arg)).collect(), span)
            }
            "patchconstantfunc" => {
                let name = self.string_constant(args[0])?;
                self.patch_constant_names.push((function, name, span));
                None
            }
            _ => None,
        };
        if let Some(earlier) = conflict
            && matches!(name, "shader" | "wavesize")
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
        let names = AttributeInfo::choices("shader");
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
        use ast::StmtKind::*;
        let mut hints = Hints::default();
        let is_loop = matches!(stmt.kind, For { .. } | While { .. } | DoWhile { .. });
        let is_switch = matches!(stmt.kind, Switch { .. });
        let is_branch = is_switch || matches!(stmt.kind, If { .. });
        for attribute in self.ast[stmt.attributes].iter().filter(|attribute| attribute.namespace.is_none()) {
            let is = |name: &str| self.text(attribute.name.symbol).eq_ignore_ascii_case(name);
            let opposites = [("loop", "unroll"), ("fastopt", "unroll"), ("flatten", "branch")];
            if let Some((_, other)) =
                opposites.iter().find(|(one, other)| is(one) && self.has_attribute(stmt.attributes, other))
            {
                self.bad_attribute(attribute, &format!("cannot be used together with '{other}'"));
                break;
            }
            if is_loop && is("unroll") {
                hints.looping = Some(match self.unroll_count(attribute) {
                    None if self.options.version == 2016 => LoopHint::TryUnroll,
                    count => LoopHint::Unroll(count),
                });
            } else if is_loop && is("loop") {
                hints.looping = Some(LoopHint::Loop);
            } else if is_branch && (is("branch") || is("flatten")) {
                hints.branch = Some(if is("branch") { BranchHint::Branch } else { BranchHint::Flatten });
                self.has_arity(attribute, 0, 0);
            } else if is_switch && is("forcecase") {
                hints.branch = Some(BranchHint::ForceCase);
            } else if !(is_loop && (is("fastopt") || is("allow_uav_condition")) || is_switch && is("call")) {
                self.ignore_attribute(attribute, "this statement");
            }
        }
        hints
    }

    /// A count that is not a positive constant is left out, as in DXC.
    fn unroll_count(&mut self, attribute: &ast::Attribute) -> Option<u32> {
        self.has_arity(attribute, 0, 1);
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

/// Returns where the attribute was given another value, if it was.
fn set<T: PartialEq>(slot: &mut Attribute<T>, value: T, span: Span) -> Option<Span> {
    let conflict = slot.as_ref().filter(|earlier| earlier.0 != value).map(|earlier| earlier.1);
    *slot = Some((value, span));
    conflict
}
