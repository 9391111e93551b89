//! Makes the contents of one binding, from whatever it is described by.

use std::sync::Arc;

use diagnostics::{Diagnostic, Span, limits};
use dxil::eval::Scalar;
use dxil::resource::{ComponentType, Properties, ResourceClass, ResourceKind};
use rustc_hash::FxHashMap;
use texture::files::Kind;
use texture::{Encoding, Format, Layout, Shape, Texture, invalid};

use super::fields::{Element, Field, checked_size};
use super::written::Source;
use super::{
    Contents, Description, FileBytes, Packing, Target, TextureCache, WrittenBinding, about, images, json, table,
};
use crate::{Fallible, Inputs, Signedness, Slot};

const IMAGE_ENDINGS: [&str; 5] = ["png", "jpg", "jpeg", "dds", "hdr"];

pub(super) struct Reader<'a> {
    pub inputs: &'a Inputs,
    pub description: &'a Description,
    pub target: Option<Target<'a>>,
}

impl Reader<'_> {
    pub fn contents(&self, slot: Slot, textures: &TextureCache) -> Fallible<Contents> {
        if let Slot::Register { class: ResourceClass::Sampler, .. } | Slot::Heap { samplers: true, .. } = slot {
            return Ok(Contents::Sampler(self.description.written.sampler()));
        }
        let names = self.description.files();
        let files = names.iter().map(|name| self.file(name).map_err(about(name))).collect::<Fallible<Vec<_>>>()?;
        let mut bytes = match &self.description.source {
            Source::Zeros => self.zeros()?,
            Source::Bytes(bytes) => bytes.clone(),
            Source::Fields(fields) => self.by_fields(&|element| json::read(fields, element))?,
            Source::Files(_) if files.len() == 1 && !self.is_image(&names[0], &files[0]) => {
                self.read_buffer(&names[0], &files[0].0).map_err(about(&names[0]))?
            }
            Source::Files(_) if self.declared().is_some_and(|declared| !declared.kind.is_texture()) => {
                return Err(invalid("it is a buffer, which takes one CSV, JSON or binary file, and no image"));
            }
            Source::Files(_) => return textures.load(self.description, files, self.declared()).map(Contents::Texture),
        };
        self.edit(&mut bytes)?;
        self.arrange(bytes)
    }

    fn declared(&self) -> Option<Properties> {
        self.target.map(|target| target.resource.properties)
    }

    /// What a slot with no declaration is taken for.
    fn declared_or_typical(&self) -> Properties {
        let component = ComponentType::F32;
        self.declared()
            .unwrap_or(Properties { component, ..Properties::new(ResourceClass::Srv, ResourceKind::Texture2D) })
    }

    fn packing(&self) -> Packing {
        let WrittenBinding { ty, channels, width, height, .. } = self.description.written;
        Packing { format: self.description.format, ty, channels, width, height }
    }

    fn file(&self, name: &str) -> Fallible<FileBytes> {
        let file = self.inputs.files.get(name).ok_or_else(|| invalid("it is not among the inputs' files"))?;
        if file.0.len() > limits::RUN_FILE_BYTES {
            let message = format!("it is past the limit of {} bytes for an image or a table", limits::RUN_FILE_BYTES);
            return Err(Diagnostic::limit(Span::NONE, message).into());
        }
        Ok(file.clone())
    }

    fn is_image(&self, name: &str, file: &FileBytes) -> bool {
        let ending = ending_of(name);
        let is_texture = self.declared().map_or(Kind::of(&file.0).is_some(), |declared| declared.kind.is_texture());
        IMAGE_ENDINGS.contains(&&*ending)
            || is_texture && self.description.written.width.is_none() && !matches!(&*ending, "csv" | "tsv" | "json")
    }

    fn read_buffer(&self, name: &str, bytes: &[u8]) -> Fallible<Vec<u8>> {
        let read = match &*ending_of(name) {
            "csv" | "tsv" | "txt" => table::read,
            "json" => json::read_text,
            _ if bytes.len().is_multiple_of(self.stride()) => return Ok(bytes.into()),
            _ => {
                return Err(invalid(format!(
                    "its {} bytes do not fill elements of {} each",
                    bytes.len(),
                    self.stride()
                )));
            }
        };
        let text = diagnostics::decode(bytes);
        diagnostics::check_decoded(name, &text, Span::NONE)?;
        self.by_fields(&|element| read(&text, element))
    }

    /// The bytes of an element, or 1 if the buffer has none.
    fn stride(&self) -> usize {
        let declared = self.declared_or_typical();
        match declared.kind {
            ResourceKind::StructuredBuffer => declared.stride.max(1) as usize,
            kind if kind.is_typed() && (self.target.is_some() || self.has_format()) => {
                self.packing().format(declared).bytes()
            }
            _ => 1,
        }
    }

    fn has_format(&self) -> bool {
        self.description.format.is_some() || self.description.written.ty.is_some()
    }

    fn zeros(&self) -> Fallible<Vec<u8>> {
        let WrittenBinding { count, width, height, slices, .. } = self.description.written;
        let is_cube = self.declared().is_some_and(|declared| declared.kind.is_cube());
        let sides = [count.or(width).unwrap_or(0), height.unwrap_or(1), slices.unwrap_or(if is_cube { 6 } else { 1 })];
        let size = sides.into_iter().fold(self.stride() as u64, |size, side| size.saturating_mul(side.into()));
        Ok(vec![0; checked_size(size)?])
    }

    /// Reads a table into the element's fields. With a `format`, its values are converted to that.
    fn by_fields(&self, read: &dyn Fn(&Element) -> Fallible<Vec<u8>>) -> Fallible<Vec<u8>> {
        let declared = self.declared_or_typical();
        let packing = self.packing();
        if let Some(format) = packing.format {
            let wide = Format::uniform(if format.is_integer() { format.encoding } else { Encoding::Float }, 32, 4);
            let ty = if format.is_integer() { Scalar::I32 } else { Scalar::F32 };
            let element = Element {
                stride: wide.bytes(),
                ..Element::vector(ty, signedness_of(format.encoding), format.channels())
            };
            let values = read(&element)?;
            let mut bytes = vec![0; values.len() / wide.bytes() * format.bytes()];
            for (texel, values) in bytes.chunks_exact_mut(format.bytes()).zip(values.chunks_exact(wide.bytes())) {
                format.write_all(texel, wide.read_all(values));
            }
            return Ok(bytes);
        }
        let is_typed = self.target.is_some() && declared.kind.is_typed();
        let channels = if is_typed { packing.channels(declared) } else { packing.channels.unwrap_or(1) };
        read(&match (packing.ty, self.target.and_then(|target| target.element())) {
            (Some(ty), _) => Element::vector(ty.scalar(), Signedness::Unknown, channels),
            (None, Some(element)) => element?,
            (None, None) if is_typed => {
                let (ty, signedness) = Signedness::with_scalar(declared.component);
                let word = if ty.is_float() { Scalar::F32 } else { Scalar::I32 };
                Element::vector(if ty.width() < 32 { word } else { ty }, signedness, channels)
            }
            (None, None) => {
                return Err(invalid("it declares no fields, so it needs a 'type', such as \"f32\" or \"u32\""));
            }
        })
    }

    /// Puts the inputs' `values` in a buffer's fields. One that its type cannot hold is not used.
    fn edit(&self, bytes: &mut [u8]) -> Fallible {
        let Some(target @ Target { resource, index, .. }) = self.target else { return Ok(()) };
        let prefix = format!("{} ", Slot::name_in(resource, index));
        let values = self.inputs.values.range(prefix.clone()..);
        let mut values = values.map_while(|(key, value)| Some((key.strip_prefix(&prefix)?, value))).peekable();
        let Some(element) = values.peek().and_then(|_| target.element()).transpose()? else { return Ok(()) };
        let fields: FxHashMap<&str, &Field> =
            element.fields.iter().map(|it| (it.path.trim_start_matches('.'), it)).collect();
        for (name, value) in values {
            let indexed =
                || name.strip_prefix('[')?.split_once(']').and_then(|(index, path)| Some((index.parse().ok()?, path)));
            let Some((index, path)) = (if element.is_single { Some((0, name)) } else { indexed() }) else { continue };
            let rest = bytes.get_mut(element.stride.saturating_mul(index)..).unwrap_or_default();
            if let Some(field) = fields.get(path.trim_start_matches('.')) {
                _ = field.set(rest, value);
            }
        }
        Ok(())
    }

    /// Plain bytes become a texture where they need mip levels or faces.
    fn arrange(&self, mut bytes: Vec<u8>) -> Fallible<Contents> {
        let WrittenBinding { mips, shape, .. } = self.description.written;
        let declared = self.declared_or_typical();
        let shape = self.declared().map(|declared| images::shape_of(declared.kind)).or(shape).unwrap_or_default();
        if !declared.kind.is_texture() || mips.is_none() && shape != Shape::Cube {
            return Ok(Contents::Bytes(self.packing(), bytes));
        }
        let mut packing = self.packing();
        packing.height = packing.height.or(packing.width.filter(|_| shape == Shape::Cube));
        let packed = packing.layout(declared, bytes.len());
        let layout = Layout::new(packed.format, shape, packed.size(0), 1)?;
        bytes.truncate(layout.bytes());
        Ok(Contents::Texture(Arc::new(Texture { layout, bytes }.with_levels(mips.unwrap_or(1))?)))
    }
}

fn signedness_of(encoding: Encoding) -> Signedness {
    if encoding == Encoding::Uint { Signedness::Unsigned } else { Signedness::Signed }
}

fn ending_of(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, ending)| ending).to_ascii_lowercase()
}
