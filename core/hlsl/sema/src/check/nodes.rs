//! The nodes of work graphs: their attributes and parameters, and what each launch type allows.

use dxil::node::{IoFlags, Launch, Node, NodeId, NodeIo};
use dxil::ops::Op;
use dxil::semantic::split_index;

use super::*;
use crate::attributes::{AttributeKind, Subject};

const MAX_GRID_SIZE: u32 = 0xffff;
const MAX_GRID_GROUPS: u64 = 0xff_ffff;
const MAX_RECURSION: u32 = 32;

/// Each system value that a node can take, with the operation that reads it.
const SYSTEM_VALUES: [(&str, Op); 4] = [
    ("SV_DispatchThreadID", Op::ThreadId),
    ("SV_GroupID", Op::GroupId),
    ("SV_GroupThreadID", Op::ThreadIdInGroup),
    ("SV_GroupIndex", Op::FlattenedThreadIdInGroup),
];

/// A field with `SV_DispatchGrid`.
struct GridField {
    path: Vec<u32>,
    ty: TypeId,
    span: Span,
}

impl Checker<'_> {
    /// Describes a function that is being defined as a node, if it is one.
    pub(super) fn define_node(&mut self, id: FunctionId, decl: &ast::Decl) {
        let attributes = std::mem::take(&mut self.functions[id.index()].node_attributes);
        match self.program[id].attributes.as_ref().and_then(|entry| entry.shader) {
            Some((ShaderStage::Node, _)) => {}
            Some(_) => return attributes.iter().for_each(|(_, it)| self.bad_attribute(it, "is only for a node")),
            None => {
                return attributes.iter().for_each(|(_, it)| self.ignore_attribute(it, "a function that is no node"));
            }
        }
        let ast::DeclKind::Function { params, .. } = decl.kind else { return };
        let errors = self.reporter.diagnostics.error_count();
        let mut declared = NodeDeclaration::default();
        declared.node.id.name = self.text(self.program[id].name).into();
        // The other attributes are judged by the launch type.
        let (launches, others): (Vec<_>, Vec<_>) =
            attributes.into_iter().partition(|(kind, _)| *kind == AttributeKind::NodeLaunch);
        for (kind, attribute) in launches.into_iter().chain(others) {
            self.node_attribute(&mut declared.node, kind, &attribute);
        }
        if self.reporter.diagnostics.error_count() > errors {
            return;
        }
        self.node_parameters(id, params, &mut declared);
        if self.reporter.diagnostics.error_count() == errors {
            self.check_launch(id, &declared);
        }
        if let Some(entry) = &mut self.program[id].attributes {
            entry.num_threads.get_or_insert(([1; 3], decl.name.span));
            entry.node = Some(declared);
        }
    }

    fn node_attribute(&mut self, node: &mut Node, kind: AttributeKind, attribute: &ast::Attribute) -> Option<()> {
        let args = &self.ast[attribute.args];
        match kind {
            AttributeKind::NodeLaunch => {
                let text = self.string_constant(args[0])?;
                match Launch::ALL.iter().find(|launch| launch.name() == self.text(text)) {
                    Some(&launch) => node.launch = launch,
                    None => self.bad_attribute(attribute, "must be \"broadcasting\", \"coalescing\" or \"thread\""),
                }
            }
            AttributeKind::NodeIsProgramEntry => node.is_program_entry = true,
            AttributeKind::NodeId => node.id = self.node_id(args)?,
            AttributeKind::NodeShareInputOf => node.shares_input_of = Some(self.node_id(args)?),
            AttributeKind::NodeLocalRootArgumentsTableIndex => {
                node.root_arguments = Some(self.counts(args)?[0]).filter(|row| row.cast_signed() >= 0);
            }
            AttributeKind::NodeMaxRecursionDepth => {
                node.max_recursion = self.counts(args)?[0];
                if node.max_recursion > MAX_RECURSION {
                    self.bad_attribute(attribute, &format!("may be at most {MAX_RECURSION}"));
                }
            }
            _ if node.launch != Launch::Broadcasting => {
                self.bad_attribute(attribute, "is only for a broadcasting node")
            }
            AttributeKind::NodeDispatchGrid => node.grid = self.grid(attribute),
            _ => node.max_grid = self.grid(attribute),
        }
        if node.grid.is_some() && node.max_grid.take().is_some() {
            let message = "a node cannot have both NodeDispatchGrid and NodeMaxDispatchGrid";
            self.reporter.error("invalid-attribute", attribute.name.span, message.into());
        }
        Some(())
    }

    fn node_id(&mut self, args: &[ast::ExprId]) -> Option<NodeId> {
        let name = self.string_constant(args[0])?;
        Some(NodeId { name: self.text(name).into(), index: self.counts(&args[1..])?[0] })
    }

    fn grid(&mut self, attribute: &ast::Attribute) -> Option<[u32; 3]> {
        let sizes = self.counts(&self.ast[attribute.args])?;
        if sizes.iter().any(|size| !(1..=MAX_GRID_SIZE).contains(size)) {
            self.bad_attribute(attribute, &format!("takes sizes from 1 to {MAX_GRID_SIZE}"));
        } else if sizes.map(u64::from).iter().product::<u64>() > MAX_GRID_GROUPS {
            self.bad_attribute(attribute, &format!("may give at most {MAX_GRID_GROUPS} thread groups"));
        }
        Some(sizes)
    }

    fn node_error(&mut self, span: Span, message: impl Into<String>) {
        self.reporter.error("entry-parameter", span, message.into());
    }

    fn node_parameters(&mut self, id: FunctionId, params: ast::List<ast::DeclId>, declared: &mut NodeDeclaration) {
        let launch = declared.node.launch;
        let locals: Vec<Local> = self.program[id].params.iter().map(|&param| self.program[param]).collect();
        let is_output = |local: &&Local| self.types().node_flags(local.ty).is_some_and(IoFlags::is_node_output);
        let outputs: Vec<Symbol> = locals.iter().filter(is_output).map(|local| local.name).collect();
        for (local, &param) in locals.iter().zip(&self.ast[params]) {
            let Some((object, flags)) = self.types().object(local.ty).zip(self.types().node_flags(local.ty)) else {
                self.check_plain_node_parameter(local, launch);
                continue;
            };
            let mut io = NodeIo { flags, ..NodeIo::default() };
            if flags.is_node_output() {
                io.target.name = self.text(local.name).into();
            } else {
                self.check_node_input(local, flags, &declared.node);
            }
            for attribute in self.ast[self.ast[param].attributes].iter().filter(|it| it.namespace.is_none()) {
                self.io_attribute(&mut io, attribute, &outputs, declared.node.outputs.len());
            }
            if let Some(path) = self.grid_field(object.element) {
                declared.grid_fields.push((object.element, path));
            }
            if flags.is_node_output() { &mut declared.node.outputs } else { &mut declared.node.inputs }.push(io);
        }
    }

    fn check_plain_node_parameter(&mut self, local: &Local, launch: Launch) {
        if self.types().contains_node_object(local.ty) {
            return self.node_error(local.span, "an input or an output of a node must be a parameter of its own");
        }
        let Some(semantic) = local.semantic else { return };
        let written = split_index(self.text(semantic.name)).0;
        let is_refused = |(name, op): &&(&str, Op)| name.eq_ignore_ascii_case(written) && !launch.allows(*op);
        if let Some((name, _)) = SYSTEM_VALUES.iter().find(is_refused) {
            self.node_error(semantic.span, format!("a {} node has no {name}", launch.name()));
        }
    }

    fn check_node_input(&mut self, local: &Local, flags: IoFlags, node: &Node) {
        let scope = if flags.contains(IoFlags::EMPTY) { IoFlags::GROUP } else { flags.scope() };
        let is_shared = flags.contains(IoFlags::WRITABLE | IoFlags::DISPATCH);
        let message = if !flags.contains(IoFlags::INPUT) {
            "output records cannot be a parameter of a node; get them from a NodeOutput".into()
        } else if scope != node.launch.input_scope() {
            format!("the input of a {} node must be {}", node.launch.name(), node.launch.input_types())
        } else if !node.inputs.is_empty() {
            "a node can have only one input".into()
        } else if flags.contains(IoFlags::TRACKS_SHARING) && !is_shared {
            "an input whose record has [NodeTrackRWInputSharing] must be an RWDispatchNodeInputRecord".into()
        } else {
            return;
        };
        self.node_error(local.span, message);
    }

    /// `position` is that of `io` among `outputs`, if it is one.
    fn io_attribute(
        &mut self,
        io: &mut NodeIo,
        attribute: &ast::Attribute,
        outputs: &[Symbol],
        position: usize,
    ) -> Option<()> {
        let Some(kind) = self.attribute_kind(attribute).filter(|kind| kind.is_for(Subject::NodeParameter)) else {
            self.ignore_attribute(attribute, "a parameter");
            return None;
        };
        self.has_arity(attribute, kind).then_some(())?;
        let args = &self.ast[attribute.args];
        let is_output = io.flags.is_node_output();
        let is_counted = is_output || io.flags.scope() == IoFlags::GROUP || io.flags.contains(IoFlags::EMPTY);
        let mut problem = None;
        match kind {
            AttributeKind::MaxRecords if !is_counted => {
                problem = Some("is only for an output, or the input of a coalescing node")
            }
            AttributeKind::MaxRecords => io.max_records = self.counts(args)?[0],
            _ if !is_output => problem = Some("is only for an output"),
            AttributeKind::MaxRecordsSharedWith => {
                let is_meant =
                    |&output: &Symbol| matches!(self.ast[args[0]].kind, ast::ExprKind::Ident(it) if it == output);
                let other = outputs.iter().position(is_meant).filter(|&other| other != position);
                io.shares_limit_with = other.map(|other| other as u32);
                problem = other.is_none().then_some("must name another output of the node");
            }
            AttributeKind::NodeId => io.target = self.node_id(args)?,
            AttributeKind::AllowSparseNodes => io.is_sparse = true,
            _ if !io.flags.contains(IoFlags::ARRAY) => problem = Some("is only for an array of outputs"),
            _ => {
                let size = if args.is_empty() { NodeIo::UNBOUNDED } else { self.counts(args)?[0] };
                problem =
                    (![0, size].contains(&io.array_size)).then_some("conflicts with the size that is given already");
                io.array_size = size;
                io.is_sparse |= args.is_empty();
            }
        }
        if io.max_records != 0 && io.shares_limit_with.take().is_some() {
            problem = Some("cannot be used here: an output has either MaxRecords or MaxRecordsSharedWith");
        }
        problem.map(|problem| self.bad_attribute(attribute, problem))
    }

    /// The way to the one field of a record that has `SV_DispatchGrid`, if there is one.
    fn grid_field(&mut self, record: TypeId) -> Option<Vec<u32>> {
        let mut fields = Vec::new();
        self.find_grid_fields(record, &mut Vec::new(), &mut fields);
        if let Some(second) = fields.get(1) {
            self.node_error(second.span, "a record can have only one field with SV_DispatchGrid");
        }
        let GridField { path, ty, span } = fields.into_iter().next()?;
        let types = self.types();
        let is_flat = match types[ty] {
            Type::Array(element, _) => types.numeric(element).is_some_and(|it| it.shape == Shape::Scalar),
            _ => types.numeric(ty).is_some_and(|it| !matches!(it.shape, Shape::Matrix(..))),
        };
        let is_unsigned = |numeric: Numeric| matches!(numeric.scalar, Scalar::UInt | Scalar::UInt16);
        if !is_flat || types.scalar_count(ty) > 3 || !types.numeric(types.innermost(ty)).is_some_and(is_unsigned) {
            self.node_error(span, "SV_DispatchGrid takes up to three values of type uint or uint16_t");
        }
        Some(path)
    }

    fn find_grid_fields(&self, ty: TypeId, path: &mut Vec<u32>, found: &mut Vec<GridField>) {
        let Some(record) = self.types().as_struct(ty).filter(|record| self.budget.spend(record.fields.len())) else {
            return;
        };
        let fields = record.fields.iter().map(|field| (field.ty, field.semantic));
        for ((ty, semantic), part) in record.base.map(|base| (base, None)).into_iter().chain(fields).zip(0..) {
            path.push(part);
            match semantic.filter(|semantic| self.text(semantic.name).eq_ignore_ascii_case("SV_DispatchGrid")) {
                Some(semantic) => found.push(GridField { path: path.clone(), ty, span: semantic.span }),
                None => self.find_grid_fields(ty, path, found),
            }
            path.pop();
        }
    }

    /// Checks that a node says how many threads it starts, in the way that its launch type needs.
    fn check_launch(&mut self, id: FunctionId, declared: &NodeDeclaration) {
        let function = &self.program[id];
        let node = &declared.node;
        let threads = function.attributes.as_ref().and_then(|entry| entry.num_threads);
        let takes_grid = function.params.iter().any(|&param| {
            let ty = self.program[param].ty;
            let has_grid = |object: Object| declared.grid_fields.iter().any(|field| field.0 == object.element);
            self.types().node_flags(ty).is_some_and(|flags| flags.contains(IoFlags::INPUT))
                && self.types().object(ty).is_some_and(has_grid)
        });
        let (span, message) = match (node.launch, threads) {
            _ if function.result != TypeId::VOID => (function.span, "a node cannot return a value"),
            (Launch::Thread, None | Some(([1, 1, 1], _))) => return,
            (Launch::Thread, Some((_, span))) => (span, "a thread node has no group, so NumThreads must be 1, 1, 1"),
            (_, None) => (function.span, "a broadcasting or coalescing node needs the attribute NumThreads"),
            (Launch::Broadcasting, _) if node.grid.is_none() && node.max_grid.is_none() => {
                (function.span, "a broadcasting node needs the attribute NodeDispatchGrid or NodeMaxDispatchGrid")
            }
            _ if node.max_grid.is_some() && !takes_grid => {
                (function.span, "a node with NodeMaxDispatchGrid needs an input record with an SV_DispatchGrid field")
            }
            _ => return,
        };
        self.reporter.error("entry-attribute", span, message.into());
    }
}
