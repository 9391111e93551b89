//! The source types in a container's debug information.

use ir::debug::{SourceMember, SourceTypeData, SourceTypeKind};
use ir::{Md, SourceType};
use shader_metadata::debug_fields::{data_members, kind, member_name, node, number, operands, scalar_kind, text};

use super::dwarf::Importer;

impl Importer<'_> {
    /// DXC lists the members of every matrix by rows, and yet numbers its pieces as they are stored.
    pub fn source_type(&mut self, md: Md, is_by_rows: bool) -> Option<SourceType> {
        if let Some(&known) = self.types.get(&(md, is_by_rows)) {
            return known;
        }
        // A type that contains itself has no values.
        self.types.insert((md, is_by_rows), None);
        let data = self.nested(|this| this.type_data(md, is_by_rows))?;
        let ty = self.symbols.info.add_type(data);
        self.types.insert((md, is_by_rows), Some(ty));
        Some(ty)
    }

    fn type_data(&mut self, md: Md, is_by_rows: bool) -> Option<SourceTypeData> {
        let module = self.module;
        let name = text(module, md, "name");
        let bytes = u64::from(number(module, md, "size") / 8);
        let base = node(module, md, "baseType");
        let kind = match (kind(module, md), text(module, md, "tag")) {
            ("DIBasicType", _) => scalar_kind(module, md),
            (_, "DW_TAG_enumeration_type") if base.is_none() => SourceTypeKind::Signed,
            (_, "DW_TAG_array_type") => return self.array(md, is_by_rows),
            (_, "DW_TAG_class_type" | "DW_TAG_structure_type") => self.composite(md, name, is_by_rows)?,
            // A `typedef`, a reference or a qualifier.
            _ => {
                let inner = self.source_type(base?, is_by_rows)?;
                let inner = self.symbols.info[inner].clone();
                return Some(SourceTypeData { name: if name.is_empty() { inner.name } else { name.into() }, ..inner });
            }
        };
        Some(SourceTypeData { name: name.replace("unsigned int", "uint"), bytes, kind })
    }

    fn array(&mut self, md: Md, is_by_rows: bool) -> Option<SourceTypeData> {
        let module = self.module;
        let mut element = self.source_type(node(module, md, "baseType")?, is_by_rows)?;
        let scalar_name = self.symbols.info[element].name.clone();
        let mut sizes = String::new();
        let ranges: Vec<Md> = operands(module, node(module, md, "elements")).take(32).collect();
        for len in ranges.into_iter().rev().map(|range| number(module, range, "count")) {
            sizes = format!("[{len}]{sizes}");
            let bytes =
                self.symbols.info[element].bytes.checked_mul(len.into()).filter(|&bytes| bytes <= u32::MAX.into())?;
            let kind = SourceTypeKind::Array { element, len };
            element = self.symbols.info.add_type(SourceTypeData { name: format!("{scalar_name}{sizes}"), bytes, kind });
        }
        Some(self.symbols.info[element].clone())
    }

    fn composite(&mut self, md: Md, name: &str, is_by_rows: bool) -> Option<SourceTypeKind> {
        let module = self.module;
        let members = data_members(module, md);
        let names = || members.iter().map(|&member| text(module, member, "name"));
        if name.starts_with("vector<") || name.starts_with("matrix<") {
            let element = self.source_type(node(module, *members.first()?, "baseType")?, false)?;
            let len = members.len().min(16) as u32;
            if name.starts_with("vector<") {
                return Some(SourceTypeKind::Vector { element, len });
            }
            let columns = (names().filter(|name| name.starts_with("_1")).count() as u32).clamp(1, 4);
            let is_by_columns = if self.is_from_dxc { !is_by_rows } else { names().nth(1) == Some("_21") };
            return Some(SourceTypeKind::Matrix { element, rows: len / columns, columns, is_by_columns });
        }
        if name.starts_with("InputPatch<") || name.starts_with("OutputPatch<") {
            let points = self.source_type(node(module, *members.first()?, "baseType")?, is_by_rows)?;
            return Some(self.symbols.info[points].kind.clone());
        }
        let mut member = |md: Md| {
            let is_by_rows = self.member_is_by_rows(md);
            let ty = self.source_type(node(module, md, "baseType")?, is_by_rows)?;
            let bits = u64::from(number(module, md, "size"));
            let described = &self.symbols.info[ty];
            let is_integer = matches!(described.kind, SourceTypeKind::Signed | SourceTypeKind::Unsigned);
            let width = (is_integer && bits > 0 && bits < 8 * described.bytes).then_some(bits as u8);
            Some(SourceMember {
                name: member_name(module, md).into(),
                ty,
                offset_bits: number(module, md, "offset").into(),
                width,
            })
        };
        Some(SourceTypeKind::Struct(members.iter().filter_map(|&md| member(md)).collect()))
    }
}
