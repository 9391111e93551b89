//! ISG1, OSG1 and PSG1: one row for each register of each signature element.

use super::std_sort;
use crate::bytes::{Cursor, pad_to_word, put_text, put_words};
use crate::error::{Expansion, Result};

const HEADER_SIZE: u32 = 8;
const ROW_SIZE: u32 = 32;

/// The register of a value that is not packed, such as `SV_Depth`.
pub(crate) const NO_REGISTER: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub stream: u32,
    /// An index into `SignaturePart::names`.
    pub name: usize,
    pub index: u32,
    /// A `D3D_NAME`.
    pub system_value: u32,
    pub component_type: u32,
    pub register: u32,
    pub mask: u8,
    /// The components of an input that are read, or those of an output that are not written.
    pub access_mask: u8,
    pub min_precision: u32,
}

#[derive(Debug, Default)]
pub(crate) struct SignaturePart<'a> {
    pub names: Vec<&'a str>,
    pub rows: Vec<Row>,
}

impl<'a> SignaturePart<'a> {
    /// Validators before 1.7 expect no padding.
    pub fn write(&self, padded: bool) -> Vec<u8> {
        let names_start = HEADER_SIZE + ROW_SIZE * self.rows.len() as u32;
        let mut names = Vec::new();
        let offsets: Vec<u32> = self.names.iter().map(|name| names_start + put_text(&mut names, name)).collect();
        let mut order: Vec<_> =
            self.rows.iter().map(|row| [row.stream, row.register, offsets[row.name]]).zip(0..).collect();
        std_sort::sort(&mut order);

        let mut out = Vec::with_capacity(names_start as usize + names.len() + 3);
        put_words(&mut out, &[self.rows.len() as u32, HEADER_SIZE]);
        for ([stream, register, name], index) in order {
            let row = &self.rows[index];
            let masks = u32::from_le_bytes([row.mask, row.access_mask, 0, 0]);
            put_words(&mut out, &[stream, name, row.index, row.system_value, row.component_type]);
            put_words(&mut out, &[register, masks, row.min_precision]);
        }
        out.append(&mut names);
        if padded {
            pad_to_word(&mut out);
        }
        out
    }

    pub fn read(data: Cursor<'a>) -> Result<SignaturePart<'a>> {
        let [count, start] = { data }.words()?;
        let mut part = SignaturePart::default();
        let mut expansion = Expansion::default();
        for mut record in data.at(start)?.records(count, ROW_SIZE)? {
            let [stream, name, index, system_value, component_type, register, masks, min_precision] = record.words()?;
            let [mask, access_mask, ..] = masks.to_le_bytes();
            part.names.push(data.text_at(name)?);
            let name = part.rows.len();
            expansion.add(part.names[name].len(), record.offset)?;
            part.rows.push(Row {
                stream,
                name,
                index,
                system_value,
                component_type,
                register,
                mask,
                access_mask,
                min_precision,
            });
        }
        Ok(part)
    }
}
