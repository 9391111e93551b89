//! The types of variables. Debuggers know a vector or a matrix by DXC's class name and template parameters.

use ir::debug::{SourceMember, SourceTypeData, SourceTypeKind};
use ir::{Md, SourceType};

use super::nodes::{Nodes, Operand::*};

const WORD_BITS: u64 = 32;

impl Nodes<'_> {
    /// The recursion is as deep as the type, which is bounded.
    pub fn source_type(&mut self, ty: SourceType) -> Md {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let debug = self.debug;
        let SourceTypeData { ref name, bytes, ref kind } = debug[ty];
        let bits = 8 * bytes;
        let node = match *kind {
            SourceTypeKind::Bool => self.basic(name, bits, "DW_ATE_boolean"),
            SourceTypeKind::Signed => self.basic(name, bits, "DW_ATE_signed"),
            SourceTypeKind::Unsigned => self.basic(name, bits, "DW_ATE_unsigned"),
            SourceTypeKind::Float => self.basic(name, bits, "DW_ATE_float"),
            SourceTypeKind::Vector { element, len } => {
                let names = ["x", "y", "z", "w"].into_iter().map(String::from).take(len as usize).collect();
                self.numeric_class(ty, "vector", element, &[("element_count", len)], names)
            }
            SourceTypeKind::Matrix { element, rows, columns, is_by_columns } => {
                let cell = |index| {
                    if is_by_columns { (index % rows, index / rows) } else { (index / columns, index % columns) }
                };
                let names = (0..rows * columns).map(cell).map(|(row, column)| format!("_{}{}", row + 1, column + 1));
                self.numeric_class(
                    ty,
                    "matrix",
                    element,
                    &[("row_count", rows), ("col_count", columns)],
                    names.collect(),
                )
            }
            SourceTypeKind::Array { .. } => self.array(ty),
            SourceTypeKind::Struct(ref members) => self.composite("DW_TAG_structure_type", name, bits, members, None),
        };
        self.types.insert(ty, node);
        node
    }

    fn basic(&mut self, name: &str, bits: u64, encoding: &str) -> Md {
        let fields =
            [("name", Text(name)), ("size", Number(bits)), ("align", Number(bits)), ("encoding", Keyword(encoding))];
        self.node("DIBasicType", &fields)
    }

    /// Arrays of arrays are one type with several ranges.
    fn array(&mut self, ty: SourceType) -> Md {
        let mut ranges = Vec::new();
        let mut innermost = ty;
        while let SourceTypeKind::Array { element, len } = self.debug[innermost].kind {
            ranges.push(self.node("DISubrange", &[("count", Number(len.into()))]));
            innermost = element;
        }
        let fields = [
            ("tag", Keyword("DW_TAG_array_type")),
            ("baseType", Node(self.source_type(innermost))),
            ("size", Number(8 * self.debug[ty].bytes)),
            ("align", Number(WORD_BITS)),
            ("elements", Node(self.list(&ranges))),
        ];
        self.node("DICompositeType", &fields)
    }

    /// `float3` as a typedef of the class `vector<float, 3>`, with a member for each of `names`.
    fn numeric_class(
        &mut self,
        ty: SourceType,
        template: &str,
        element: SourceType,
        sizes: &[(&str, u32)],
        names: Vec<String>,
    ) -> Md {
        let debug = self.debug;
        let fields = [("name", Text("element")), ("type", Node(self.source_type(element)))];
        let mut parameters = vec![self.node("DITemplateTypeParameter", &fields)];
        let mut class_name = format!("{template}<{}", debug[element].name);
        let int = self.basic("int", WORD_BITS, "DW_ATE_signed");
        for &(name, size) in sizes {
            let fields = [("name", Text(name)), ("type", Node(int)), ("value", Node(self.module.md_i32(size)))];
            parameters.push(self.node("DITemplateValueParameter", &fields));
            class_name += &format!(", {size}");
        }
        let member = |(name, index)| SourceMember {
            name,
            ty: element,
            offset_bits: index * 8 * debug[element].bytes,
            width: None,
        };
        let members: Vec<SourceMember> = names.into_iter().zip(0u64..).map(member).collect();
        let parameters = self.list(&parameters);
        let class =
            self.composite("DW_TAG_class_type", &(class_name + ">"), 8 * debug[ty].bytes, &members, Some(parameters));
        self.node(
            "DIDerivedType",
            &[("tag", Keyword("DW_TAG_typedef")), ("name", Text(&debug[ty].name)), ("baseType", Node(class))],
        )
    }

    fn composite(&mut self, tag: &str, name: &str, bits: u64, members: &[SourceMember], parameters: Option<Md>) -> Md {
        let node = self.module.reserve_node();
        let file = self.position(diagnostics::Span::NONE).file;
        let mut elements = Vec::new();
        for member in members {
            let size = member.width.map_or(8 * self.debug[member.ty].bytes, u64::from);
            let debug = self.debug;
            let is_base = member.name.is_empty();
            let fields = [
                ("tag", Keyword(if is_base { "DW_TAG_inheritance" } else { "DW_TAG_member" })),
                // RenderDoc reads the name of a base too, and crashes if there is none.
                ("name", Text(if is_base { &debug[member.ty].name } else { &member.name })),
                ("scope", Node(node)),
                ("baseType", Node(self.source_type(member.ty))),
                ("size", Number(size)),
                ("align", Number(size.clamp(16, WORD_BITS).next_power_of_two())),
                ("offset", Number(member.offset_bits)),
            ];
            elements.push(self.node("DIDerivedType", &fields));
        }
        let fields = [
            ("tag", Keyword(tag)),
            ("name", Text(name)),
            ("file", Node(file)),
            ("size", Number(bits)),
            ("align", Number(WORD_BITS)),
            ("elements", Node(self.list(&elements))),
            ("templateParams", parameters.map_or(Absent, Node)),
        ];
        self.define(node, "DICompositeType", &fields, false);
        node
    }
}
