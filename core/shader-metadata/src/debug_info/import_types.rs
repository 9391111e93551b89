//! The source types in the debug information of Clang's IR.

use ir::debug::{SourceMember, SourceTypeData, SourceTypeKind};
use ir::{Md, SourceType};

use super::fields::{data_members, kind, member_name, node, number, operands, scalar_kind, text};
use super::import::Importer;

impl Importer<'_> {
    /// A reference or a pointer stands for what it leads to, since HLSL has them only for `inout` and `this`.
    pub fn source_type(&mut self, md: Md) -> Option<SourceType> {
        if let Some(&known) = self.types.get(&md) {
            return known;
        }
        // A type that contains itself has no values.
        self.types.insert(md, None);
        let ty = self.nested(|this| this.new_type(md));
        self.types.insert(md, ty);
        ty
    }

    fn new_type(&mut self, md: Md) -> Option<SourceType> {
        let module = self.module;
        let name = text(module, md, "name");
        let base = node(module, md, "baseType");
        let kind = match (kind(module, md), text(module, md, "tag")) {
            ("DIBasicType", _) => scalar_kind(module, md),
            (_, "DW_TAG_enumeration_type") if base.is_none() => SourceTypeKind::Signed,
            (_, "DW_TAG_array_type") => return self.array(md),
            (_, "DW_TAG_class_type" | "DW_TAG_structure_type") => {
                let members = if self.is_built_in(md) { Vec::new() } else { data_members(module, md) };
                SourceTypeKind::Struct(members.into_iter().filter_map(|member| self.member(member)).collect())
            }
            _ => return self.source_type(base?),
        };
        let name = match name {
            "" => "(anonymous)",
            "unsigned int" => "uint",
            _ => name,
        };
        self.add_type(name.into(), u64::from(number(module, md, "size") / 8), kind)
    }

    /// The sizes are those in memory. Clang gives a vector of three the size of four.
    fn array(&mut self, md: Md) -> Option<SourceType> {
        let module = self.module;
        let mut element = self.source_type(node(module, md, "baseType")?)?;
        let scalar = self.info[element].name.clone();
        let lengths: Vec<u32> =
            operands(module, node(module, md, "elements")).map(|it| number(module, it, "count")).collect();
        let bytes = |this: &Self, element: SourceType, len: u32| this.info[element].bytes * u64::from(len);
        if let [len @ 1..=4] = lengths[..]
            && text(module, md, "flags").contains("DIFlagVector")
        {
            return self.add_type(
                format!("{scalar}{len}"),
                bytes(self, element, len),
                SourceTypeKind::Vector { element, len },
            );
        }
        // The name of an array is never written.
        for len in lengths.into_iter().rev() {
            element =
                self.add_type(String::new(), bytes(self, element, len), SourceTypeKind::Array { element, len })?;
        }
        Some(element)
    }

    fn member(&mut self, md: Md) -> Option<SourceMember> {
        let module = self.module;
        let is_bit_field = text(module, md, "flags").contains("DIFlagBitField");
        Some(SourceMember {
            name: member_name(module, md).into(),
            ty: self.source_type(node(module, md, "baseType")?)?,
            offset_bits: number(module, md, "offset").into(),
            width: u8::try_from(number(module, md, "size")).ok().filter(|_| is_bit_field),
        })
    }

    /// None for a type that is too large or too deep to be a variable's.
    fn add_type(&mut self, name: String, bytes: u64, kind: SourceTypeKind) -> Option<SourceType> {
        let height_of = |ty: SourceType| self.heights[ty.index()] + 1;
        let height = match &kind {
            SourceTypeKind::Vector { element, .. } | SourceTypeKind::Array { element, .. } => height_of(*element),
            SourceTypeKind::Struct(members) => members.iter().map(|member| height_of(member.ty)).max().unwrap_or(0),
            _ => 0,
        };
        (bytes <= u32::MAX.into() && height <= diagnostics::limits::NESTING).then(|| {
            self.heights.push(height);
            self.info.add_type(SourceTypeData { name, bytes, kind })
        })
    }
}
