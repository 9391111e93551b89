//! PSV0: what the runtime needs to check a shader against a pipeline, without reading bitcode.

use dxil::target::Version;

use crate::bytes::{Cursor, pad_to_word, put_text, put_words};
use crate::error::Result;

/// The size of the leading record in each version of the part. Each version adds fields at its end.
const INFO_SIZES: [u32; 4] = [24, 36, 48, 52];
const ELEMENT_SIZE: u32 = 16;
const ALLOCATED: u8 = 0x40;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    /// An index into `BINDING_TYPES`.
    pub binding_type: u32,
    pub space: u32,
    pub first: u32,
    pub last: u32,
    pub kind: u32,
    pub flags: u32,
}

pub(crate) const BINDING_TYPES: [&str; 10] = [
    "invalid",
    "sampler",
    "CBV",
    "typed SRV",
    "raw SRV",
    "structured SRV",
    "typed UAV",
    "raw UAV",
    "structured UAV",
    "structured UAV with a counter",
];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Element<'a> {
    /// Empty for a system value.
    pub name: &'a str,
    /// The semantic index of each row, and any spare ones.
    pub indices: Vec<u32>,
    pub rows: u8,
    /// The first row and column, if the element is packed.
    pub start: Option<(u8, u8)>,
    pub columns: u8,
    pub semantic_kind: u8,
    pub component_type: u8,
    pub interpolation: u8,
    pub dynamic_mask: u8,
    pub stream: u8,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct PipelineState<'a> {
    pub version: usize,
    /// Four words whose meaning depends on the stage.
    pub stage_info: [u32; 4],
    /// The least and the most lanes.
    pub wave_size: [u32; 2],
    pub stage: u8,
    pub uses_view_id: bool,
    /// A geometry shader's vertex limit. Otherwise the rows of the third signature, then a mesh's topology.
    pub stage_extra: [u8; 2],
    pub input_rows: u8,
    /// For each stream.
    pub output_rows: [u8; 4],
    pub threads: [u32; 3],
    pub entry_name: &'a str,
    pub bindings: Vec<Binding>,
    /// Inputs, outputs, and patch constants or primitive outputs.
    pub signatures: [Vec<Element<'a>>; 3],
    /// The bit masks that say which outputs depend on the view and on each input.
    pub dependencies: Vec<u32>,
}

impl<'a> PipelineState<'a> {
    /// The version of the part that a validator of this version expects.
    pub fn version_for(validator: Version) -> usize {
        [1, 6, 8].iter().filter(|&&minor| validator.at_least(1, minor)).count()
    }

    fn binding_words(&self) -> usize {
        if self.version < 2 { 4 } else { 6 }
    }

    pub fn write(&self) -> Vec<u8> {
        let mut names = vec![0];
        let mut indices = Vec::new();
        let mut elements = Vec::new();
        for element in self.signatures.iter().flatten() {
            element.write(&mut elements, &mut names, &mut indices);
        }
        let entry_name = if self.version >= 3 { put_text(&mut names, self.entry_name) } else { 0 };
        pad_to_word(&mut names);

        let mut out = Vec::with_capacity(256);
        put_words(&mut out, &[INFO_SIZES[self.version]]);
        put_words(&mut out, &self.stage_info);
        put_words(&mut out, &self.wave_size);
        out.extend([self.stage, self.uses_view_id.into()]);
        out.extend(self.stage_extra);
        out.extend(self.signatures.iter().map(|elements| elements.len() as u8));
        out.push(self.input_rows);
        out.extend(self.output_rows);
        put_words(&mut out, &self.threads);
        put_words(&mut out, &[entry_name]);
        out.truncate(4 + INFO_SIZES[self.version] as usize);

        put_words(&mut out, &[self.bindings.len() as u32]);
        if !self.bindings.is_empty() {
            put_words(&mut out, &[4 * self.binding_words() as u32]);
        }
        for &Binding { binding_type, space, first, last, kind, flags } in &self.bindings {
            put_words(&mut out, &[binding_type, space, first, last, kind, flags][..self.binding_words()]);
        }
        if self.version == 0 {
            return out;
        }

        put_words(&mut out, &[names.len() as u32]);
        out.append(&mut names);
        put_words(&mut out, &[indices.len() as u32]);
        put_words(&mut out, &indices);
        if !elements.is_empty() {
            put_words(&mut out, &[ELEMENT_SIZE]);
        }
        out.append(&mut elements);
        put_words(&mut out, &self.dependencies);
        out
    }

    pub fn read(mut data: Cursor<'a>) -> Result<PipelineState<'a>> {
        let size = data.word()?;
        let mut info = data.take(size)?;
        let mut state = PipelineState { stage_info: info.words()?, wave_size: info.words()?, ..Default::default() };
        state.version = INFO_SIZES.iter().rposition(|&known| size >= known).unwrap_or(0);

        let count = data.word()?;
        let stride = if count > 0 { data.word()? } else { 0 };
        for mut record in data.records(count, stride)? {
            let [binding_type, space, first, last] = record.words()?;
            let [kind, flags] = record.words().unwrap_or_default();
            state.bindings.push(Binding { binding_type, space, first, last, kind, flags });
        }
        if state.version == 0 {
            return Ok(state);
        }

        let [stage, uses_view_id] = info.bytes()?;
        state.stage = stage;
        state.uses_view_id = uses_view_id != 0;
        state.stage_extra = info.bytes()?;
        let counts = info.bytes::<3>()?;
        [state.input_rows] = info.bytes()?;
        state.output_rows = info.bytes()?;
        let names = data.word().and_then(|size| data.take(size))?;
        let indices = data.word().and_then(|count| data.take_items(count, 4))?;
        if state.version >= 2 {
            state.threads = info.words()?;
        }
        if state.version >= 3 {
            state.entry_name = names.text_at(info.word()?)?;
        }
        let stride = if counts != [0; 3] { data.word()? } else { 0 };
        for (elements, count) in state.signatures.iter_mut().zip(counts) {
            for record in data.records(count.into(), stride)? {
                elements.push(Element::read(record, names, indices)?);
            }
        }
        state.dependencies = data.word_list(data.rest.len() as u32 / 4)?;
        Ok(state)
    }
}

impl<'a> Element<'a> {
    fn write(&self, out: &mut Vec<u8>, names: &mut Vec<u8>, indices: &mut Vec<u32>) {
        let name = if self.name.is_empty() { 0 } else { put_text(names, self.name) };
        let known = (0..indices.len()).find(|&start| indices[start..].starts_with(&self.indices));
        let first_index = known.unwrap_or(indices.len());
        if known.is_none() {
            indices.extend_from_slice(&self.indices);
        }
        put_words(out, &[name, first_index as u32]);
        let (row, placement) = self.start.map_or((0, 0), |(row, column)| (row, ALLOCATED | column << 4));
        out.extend([self.rows, row, placement | self.columns & 15, self.semantic_kind]);
        out.extend([self.component_type, self.interpolation, (self.stream & 3) << 4 | self.dynamic_mask & 15, 0]);
    }

    fn read(mut record: Cursor, names: Cursor<'a>, indices: Cursor) -> Result<Element<'a>> {
        let [name, first_index] = record.words()?;
        let [rows, row, placement, semantic_kind, component_type, interpolation, mask_and_stream] = record.bytes()?;
        Ok(Element {
            name: names.text_at(name)?,
            indices: indices.at(first_index.saturating_mul(4))?.word_list(rows.into())?,
            rows,
            start: (placement & ALLOCATED != 0).then_some((row, placement >> 4 & 3)),
            columns: placement & 15,
            semantic_kind,
            component_type,
            interpolation,
            dynamic_mask: mask_and_stream & 15,
            stream: mask_and_stream >> 4 & 3,
        })
    }
}
