//! Which outputs depend on which inputs and on the view, and the two ways in which that is stored.

use dxil::signature::{ROWS, STREAMS};
use dxil::target::ShaderStage;

use crate::Entry;

/// A bit for each component of a signature's grid, row by row.
pub type Components = u128;

const MAX_COMPONENTS: u32 = 4 * ROWS;

/// How one set of outputs depends on one set of inputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub outputs: u32,
    pub on_view: Components,
    /// For each input, the outputs that depend on it.
    pub on_input: Vec<Components>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ViewIdState {
    /// Four for a geometry shader, and one otherwise.
    pub streams: Vec<Table>,
    /// From inputs to patch constants or primitive outputs; in a domain shader, from patch constants to outputs.
    pub patch: Option<Table>,
}

pub fn stream_count(stage: ShaderStage) -> u32 {
    if stage == ShaderStage::Geometry { STREAMS } else { 1 }
}

pub fn has_patch_table(stage: ShaderStage) -> bool {
    matches!(stage, ShaderStage::Hull | ShaderStage::Domain | ShaderStage::Mesh)
}

fn put_mask(out: &mut Vec<u32>, mask: Components, components: u32) {
    out.extend((0..components.min(MAX_COMPONENTS).div_ceil(32)).map(|word| (mask >> (32 * word)) as u32));
}

impl Table {
    fn write(&self, out: &mut Vec<u32>, with_view: bool) {
        for &mask in with_view.then_some(&self.on_view).into_iter().chain(&self.on_input) {
            put_mask(out, mask, self.outputs);
        }
    }

    fn read(words: &mut dyn Iterator<Item = u32>, inputs: u32, outputs: u32, with_view: bool) -> Option<Table> {
        if inputs.max(outputs) > MAX_COMPONENTS {
            return None;
        }
        let mut mask =
            || (0..outputs.div_ceil(32)).try_fold(0, |mask, at| Some(mask | u128::from(words.next()?) << (32 * at)));
        let on_view = if with_view { mask()? } else { 0 };
        Some(Table { outputs, on_view, on_input: (0..inputs).map(|_| mask()).collect::<Option<_>>()? })
    }
}

impl ViewIdState {
    /// The words of `dx.viewIdState`.
    pub fn to_words(&self, stage: ShaderStage, uses_view: bool) -> Vec<u32> {
        let mut words = vec![self.streams[0].on_input.len() as u32];
        for table in &self.streams {
            words.push(table.outputs);
            table.write(&mut words, uses_view);
        }
        if let Some(table) = &self.patch {
            words.push(if stage == ShaderStage::Domain { table.on_input.len() as u32 } else { table.outputs });
            table.write(&mut words, uses_view && stage != ShaderStage::Domain);
        }
        words
    }

    pub fn from_words(words: &[u32], stage: ShaderStage, uses_view: bool) -> Option<ViewIdState> {
        let words = &mut words.iter().copied();
        let inputs = words.next()?;
        let mut state = ViewIdState::default();
        for _ in 0..stream_count(stage) {
            let outputs = words.next()?;
            state.streams.push(Table::read(words, inputs, outputs, uses_view)?);
        }
        if has_patch_table(stage) {
            let count = words.next()?;
            state.patch = Some(match stage {
                ShaderStage::Domain => Table::read(words, count, state.streams[0].outputs, false)?,
                _ => Table::read(words, inputs, count, uses_view)?,
            });
        }
        Some(state)
    }

    /// The words that end the PSV0 part: all the view masks, then all the tables, each widened to whole rows. None if
    /// a table does not fit the signatures, as the validator then copies other words.
    pub fn to_pipeline_state(&self, entry: &Entry, uses_view: bool) -> Option<Vec<u32>> {
        let empty = Table::default();
        let input_rows = entry.input.rows(0);
        let patch_rows = entry.patch_constant.rows(0);
        let stream = |index| (self.streams.get(index as usize).unwrap_or(&empty), input_rows, entry.output.rows(index));
        let mut tables: Vec<_> = (0..stream_count(entry.stage)).map(stream).collect();
        let mut view_masks = tables.len();
        let patch = self.patch.as_ref().unwrap_or(&empty);
        if entry.stage == ShaderStage::Domain {
            tables.push((patch, patch_rows, entry.output.rows(0)));
        } else if has_patch_table(entry.stage) {
            tables.push((patch, input_rows, patch_rows));
            view_masks += 1;
        }

        let mut words = Vec::new();
        for &(table, _, output_rows) in &tables[..if uses_view { view_masks } else { 0 }] {
            put_mask(&mut words, table.on_view, 4 * output_rows.min(ROWS));
        }
        for (table, input_rows, output_rows) in tables {
            let is_as_wide = table.outputs == 0 || table.outputs.div_ceil(32) == output_rows.div_ceil(8);
            if !is_as_wide || table.on_input.len().div_ceil(4) > input_rows as usize {
                return None;
            }
            for input in 0..4 * input_rows.min(ROWS) as usize {
                put_mask(&mut words, table.on_input.get(input).copied().unwrap_or(0), 4 * output_rows.min(ROWS));
            }
        }
        Some(words)
    }
}
