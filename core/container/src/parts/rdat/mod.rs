//! RDAT: a library's functions, resources and subobjects, in tables that share strings and lists.

mod nodes;

use rustc_hash::FxHashMap;
use shader::{Subobject, SubobjectKind, SubobjectValue};

pub(crate) use self::nodes::NodeShader;
use self::nodes::NodeTables;
use super::program::ProgramVersion;
use crate::bytes::{Cursor, pad_to_word, put_words};
use crate::error::{Expansion, Result};

const VERSION: u32 = 0x10;
/// A reference to no list or record.
const NONE: u32 = u32::MAX;

// The kinds of section.
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;
const BYTES: u32 = 5;
const SUBOBJECTS: u32 = 6;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Resource<'a> {
    pub name: &'a str,
    pub class: u32,
    pub kind: u32,
    pub id: u32,
    pub space: u32,
    pub first: u32,
    pub last: u32,
    pub flags: u32,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Function<'a> {
    pub name: &'a str,
    pub unmangled_name: &'a str,
    /// Indices into `RuntimeData::resources`.
    pub resources: Vec<u32>,
    /// The functions that it calls and the library does not define.
    pub imports: Vec<&'a str>,
    pub payload_size: u32,
    pub attribute_size: u32,
    pub features: u64,
    /// A bit for each stage in which it may run.
    pub stages: u32,
    /// Its own shader kind, and the least shader model that it needs.
    pub target: ProgramVersion,
    /// The least and the most lanes; zero if it does not care.
    pub wave_size: [u8; 2],
    /// Reading leaves it out.
    pub node: Option<NodeShader<'a>>,
}

#[derive(Debug, Default)]
pub(crate) struct RuntimeData<'a> {
    pub resources: Vec<Resource<'a>>,
    /// The imports of all functions, in the order in which their names are stored. Reading leaves it empty.
    pub imports: Vec<&'a str>,
    pub functions: Vec<Function<'a>>,
    pub subobjects: Vec<Subobject>,
}

/// A section that holds each distinct item once.
#[derive(Default)]
struct Pool {
    data: Vec<u8>,
    offsets: FxHashMap<Vec<u8>, u32>,
}

impl Pool {
    fn add(&mut self, item: Vec<u8>) -> u32 {
        *self.offsets.entry(item).or_insert_with_key(|item| {
            self.data.extend_from_slice(item);
            (self.data.len() - item.len()) as u32
        })
    }

    fn text(&mut self, text: &str) -> u32 {
        self.add([text.as_bytes(), &[0]].concat())
    }

    /// Lists start with their length, and are addressed in words.
    fn list(&mut self, items: &[u32]) -> u32 {
        let mut list = Vec::new();
        put_words(&mut list, &[items.len() as u32]);
        put_words(&mut list, items);
        self.add(list) / 4
    }

    fn list_or_none(&mut self, items: &[u32]) -> u32 {
        if items.is_empty() { NONE } else { self.list(items) }
    }
}

#[derive(Default)]
struct Pools {
    strings: Pool,
    lists: Pool,
    bytes: Pool,
    nodes: NodeTables,
}

/// A section of equally long records; empty if there are none.
fn table(records: Vec<Vec<u32>>) -> Vec<u8> {
    let mut out = Vec::new();
    if let Some(first) = records.first() {
        put_words(&mut out, &[records.len() as u32, 4 * first.len() as u32]);
    }
    put_words(&mut out, &records.concat());
    out
}

impl<'a> RuntimeData<'a> {
    /// The validator compares bytes, so strings and lists are added in the order in which it meets them.
    pub fn write(&self, with_wave_sizes: bool) -> Vec<u8> {
        let mut pools = Pools::default();
        pools.strings.text("");
        let resources = self.resources.iter().map(|resource| {
            let &Resource { name, class, kind, id, space, first, last, flags } = resource;
            vec![class, kind, id, space, first, last, pools.strings.text(name), flags]
        });
        let resources = table(resources.collect());
        for name in &self.imports {
            pools.strings.text(name);
        }
        let functions =
            table(self.functions.iter().map(|function| pools.function(function, with_wave_sizes)).collect());
        let subobjects = table(self.subobjects.iter().map(|subobject| pools.subobject(subobject)).collect());

        let mut sections = vec![
            (STRINGS, pools.strings.data),
            (RESOURCES, resources),
            (FUNCTIONS, functions),
            (LISTS, pools.lists.data),
            (BYTES, pools.bytes.data),
            (SUBOBJECTS, subobjects),
        ];
        sections.extend(pools.nodes.into_sections());
        sections.retain(|(_, data)| !data.is_empty());
        let mut out = Vec::new();
        let mut body = Vec::new();
        put_words(&mut out, &[VERSION, sections.len() as u32]);
        let header_size = 8 + 4 * sections.len();
        for (kind, mut data) in sections {
            pad_to_word(&mut data);
            put_words(&mut out, &[(header_size + body.len()) as u32]);
            put_words(&mut body, &[kind, data.len() as u32]);
            body.append(&mut data);
        }
        out.append(&mut body);
        out
    }

    pub fn read(data: Cursor<'a>) -> Result<RuntimeData<'a>> {
        let mut sections = Sections::read(data)?;
        let mut part = RuntimeData::default();
        for mut record in sections.records(RESOURCES)? {
            let [class, kind, id, space, first, last, name, flags] = record.words()?;
            part.resources.push(Resource { name: sections.text(name)?, class, kind, id, space, first, last, flags });
        }
        for record in sections.records(FUNCTIONS)? {
            part.functions.push(sections.function(record)?);
        }
        for record in sections.records(SUBOBJECTS)? {
            part.subobjects.push(sections.subobject(record)?);
        }
        Ok(part)
    }
}

impl Pools {
    fn function(&mut self, function: &Function, with_wave_size: bool) -> Vec<u32> {
        let imports: Vec<u32> = function.imports.iter().map(|name| self.strings.text(name)).collect();
        let mut record = vec![
            self.strings.text(function.name),
            self.strings.text(function.unmangled_name),
            self.lists.list_or_none(&function.resources),
            self.lists.list_or_none(&imports),
            function.target.kind,
            function.payload_size,
            function.attribute_size,
            function.features as u32,
            (function.features >> 32) as u32,
            function.stages,
            function.target.pack(),
        ];
        if with_wave_size {
            let [least, most] = function.wave_size;
            let is_program_entry = function.node.as_ref().is_some_and(|shader| shader.node.is_program_entry);
            record.push(u32::from_le_bytes([least, most, is_program_entry.into(), 0]));
            record.push(function.node.as_ref().map_or(NONE, |node| self.node(node)));
        }
        record
    }

    fn subobject(&mut self, subobject: &Subobject) -> Vec<u32> {
        let name = self.strings.text(&subobject.name);
        let fields = match &subobject.value {
            &SubobjectValue::StateObjectConfig { flags } => [flags, 0, 0, 0],
            SubobjectValue::RootSignature { bytes, .. } => [self.bytes.add(bytes.clone()), bytes.len() as u32, 0, 0],
            SubobjectValue::Association { subobject, exports } => {
                let subobject = self.strings.text(subobject);
                let exports: Vec<u32> = exports.iter().map(|name| self.strings.text(name)).collect();
                [subobject, self.lists.list(&exports), 0, 0]
            }
            &SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size } => {
                [max_payload_size, max_attribute_size, 0, 0]
            }
            &SubobjectValue::PipelineConfig { max_depth, flags } => [max_depth, flags.unwrap_or(0), 0, 0],
            SubobjectValue::HitGroup { procedural, intersection, any_hit, closest_hit } => {
                let [any_hit, closest_hit, intersection] =
                    [any_hit, closest_hit, intersection].map(|name| self.strings.text(name));
                [u32::from(*procedural), any_hit, closest_hit, intersection]
            }
        };
        [&[subobject.value.kind().code(), name][..], &fields].concat()
    }
}

struct Sections<'a> {
    /// By kind. Those that are absent are empty.
    sections: [Cursor<'a>; SUBOBJECTS as usize + 1],
    /// Records share strings and lists, so a small part could otherwise expand without bound.
    expansion: Expansion,
}

impl<'a> Sections<'a> {
    fn read(data: Cursor<'a>) -> Result<Sections<'a>> {
        let mut header = data;
        let [_version, count] = header.words()?;
        let mut sections = [Cursor { rest: &[], ..data }; _];
        for offset in header.word_list(count)? {
            let mut section = data.at(offset)?;
            let [kind, size] = section.words()?;
            if let Some(slot) = sections.get_mut(kind as usize) {
                *slot = section.take(size)?;
            }
        }
        Ok(Sections { sections, expansion: Default::default() })
    }

    fn records(&self, kind: u32) -> Result<impl Iterator<Item = Cursor<'a>> + use<'a>> {
        let mut section = self.sections[kind as usize];
        let [count, stride] = if section.rest.is_empty() { [0, 0] } else { section.words()? };
        section.records(count, stride)
    }

    fn text(&mut self, offset: u32) -> Result<&'a str> {
        let strings = self.sections[STRINGS as usize];
        let text = strings.text_at(offset)?;
        self.expansion.add(text.len(), strings.offset)?;
        Ok(text)
    }

    fn list(&mut self, index: u32) -> Result<Vec<u32>> {
        if index == NONE {
            return Ok(Vec::new());
        }
        let mut list = self.sections[LISTS as usize].at(index.saturating_mul(4))?;
        let items = list.word().and_then(|count| list.word_list(count))?;
        self.expansion.add(size_of::<String>() * items.len(), list.offset)?;
        Ok(items)
    }

    fn texts(&mut self, index: u32) -> Result<Vec<&'a str>> {
        self.list(index)?.into_iter().map(|offset| self.text(offset)).collect()
    }

    fn function(&mut self, mut record: Cursor) -> Result<Function<'a>> {
        let [name, unmangled_name, resources, imports, kind, payload_size, attribute_size] = record.words()?;
        let features = u64::from_le_bytes(record.bytes()?);
        let [stages, target] = record.words()?;
        Ok(Function {
            name: self.text(name)?,
            unmangled_name: self.text(unmangled_name)?,
            resources: self.list(resources)?,
            imports: self.texts(imports)?,
            payload_size,
            attribute_size,
            features,
            stages,
            target: ProgramVersion { kind, ..ProgramVersion::unpack(target) },
            wave_size: record.bytes().unwrap_or_default(),
            node: None,
        })
    }

    fn subobject(&mut self, record: Cursor) -> Result<Subobject> {
        let [kind, name, first, second, third, fourth] = { record }.words()?;
        let kind = SubobjectKind::from_code(kind).ok_or_else(|| record.error("a subobject is of an unknown kind"))?;
        let value = match kind {
            SubobjectKind::StateObjectConfig => SubobjectValue::StateObjectConfig { flags: first },
            SubobjectKind::GlobalRootSignature | SubobjectKind::LocalRootSignature => {
                let bytes = self.sections[BYTES as usize].at(first)?.take(second)?.rest;
                self.expansion.add(bytes.len(), record.offset)?;
                let local = kind == SubobjectKind::LocalRootSignature;
                SubobjectValue::RootSignature { local, bytes: bytes.to_vec(), text: String::new() }
            }
            SubobjectKind::Association => SubobjectValue::Association {
                subobject: self.text(first)?.into(),
                exports: self.texts(second)?.into_iter().map(String::from).collect(),
            },
            SubobjectKind::ShaderConfig => {
                SubobjectValue::ShaderConfig { max_payload_size: first, max_attribute_size: second }
            }
            SubobjectKind::PipelineConfig => SubobjectValue::PipelineConfig { max_depth: first, flags: None },
            SubobjectKind::PipelineConfig1 => SubobjectValue::PipelineConfig { max_depth: first, flags: Some(second) },
            SubobjectKind::HitGroup => SubobjectValue::HitGroup {
                procedural: first != 0,
                any_hit: self.text(second)?.into(),
                closest_hit: self.text(third)?.into(),
                intersection: self.text(fourth)?.into(),
            },
        };
        Ok(Subobject { name: self.text(name)?.into(), value, span: diagnostics::Span::NONE })
    }
}
