//! Where a texture's texels lie in its bytes: by layer, then mip level, depth, row and column, as in a DDS file.

use std::fmt;
use std::ops::Range;

use diagnostics::{Diagnostic, Span, limits};

use crate::{Fallible, Format, invalid};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// One image, or an array of them.
    #[default]
    Flat,
    /// Each six layers are the faces +X, -X, +Y, -Y, +Z and -Z.
    Cube,
    Volume,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub format: Format,
    pub shape: Shape,
    pub layers: u32,
    /// The width, height and depth of each mip level, and its offset in a layer.
    levels: Vec<([u32; 3], usize)>,
    layer_bytes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub layout: Layout,
    pub bytes: Vec<u8>,
}

impl Layout {
    /// `slices` are a volume's depth, or else its layers. It has `levels`, or as many as its size allows.
    pub fn new(format: Format, shape: Shape, [width, height, slices]: [u32; 3], levels: u32) -> Fallible<Layout> {
        let past = |message: String| Err(Diagnostic::limit(Span::NONE, message).into());
        if [width, height, slices].contains(&0) {
            return Err(invalid(format!("it has no texels: it is {width} by {height} by {slices}")));
        }
        if width.max(height) > limits::TEXTURE_SIDE || slices > limits::TEXTURE_SLICES {
            return past(format!(
                "it is {width} by {height} by {slices}, past the limit of {0} by {0} by {1} for a texture",
                limits::TEXTURE_SIDE,
                limits::TEXTURE_SLICES
            ));
        }
        if shape == Shape::Cube && (width != height || slices % 6 != 0) {
            return Err(invalid(format!(
                "a cube needs six square faces, and this has {slices} of {width} by {height}"
            )));
        }
        let [depth, layers] = if shape == Shape::Volume { [slices, 1] } else { [1, slices] };
        let count = levels.clamp(1, width.max(height).max(depth).ilog2() + 1);
        let sizes = (0..count).map(|level| [width, height, depth].map(|side| (side >> level).max(1)));
        let bytes_of = |size: [u32; 3]| size.into_iter().map(u64::from).product::<u64>() * format.bytes() as u64;
        let total = sizes.clone().map(bytes_of).sum::<u64>() * u64::from(layers);
        if total > limits::RUN_RESOURCE_BYTES as u64 {
            return past(format!("it takes {total} bytes, past the limit of {}", limits::RUN_RESOURCE_BYTES));
        }
        let mut layout = Layout { format, shape, layers, levels: Vec::new(), layer_bytes: 0 };
        for size in sizes {
            layout.levels.push((size, layout.layer_bytes));
            layout.layer_bytes += bytes_of(size) as usize;
        }
        Ok(layout)
    }

    /// One level over bytes that exist already, so no limit applies. Any side may be 0.
    pub fn packed(format: Format, [width, height, layers]: [u32; 3]) -> Layout {
        let layer_bytes = (width as usize).saturating_mul(height as usize).saturating_mul(format.bytes());
        Layout { format, shape: Shape::Flat, layers, levels: vec![([width, height, 1], 0)], layer_bytes }
    }

    pub fn levels(&self) -> u32 {
        self.levels.len() as u32
    }

    pub fn bytes(&self) -> usize {
        self.layer_bytes * self.layers as usize
    }

    /// The width, height and slices of a level. One that does not exist has none.
    #[inline]
    pub fn size(&self, level: u32) -> [u32; 3] {
        self.levels.get(level as usize).map_or([0; 3], |&([x, y, depth], _)| [x, y, depth * self.layers])
    }

    /// The bytes of a texel, if it is inside.
    #[inline]
    pub fn texel(&self, [x, y, slice]: [u32; 3], level: u32) -> Option<Range<usize>> {
        let &([width, height, depth], offset) = self.levels.get(level as usize)?;
        let [layer, z] = if self.shape == Shape::Volume { [0, slice] } else { [slice, 0] };
        (x < width && y < height && z < depth && layer < self.layers).then(|| {
            let index = x as usize + width as usize * (y as usize + height as usize * z as usize);
            let start = layer as usize * self.layer_bytes + offset + index * self.format.bytes();
            start..start + self.format.bytes()
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height, slices] = self.size(0);
        write!(f, "{width} × {height}")?;
        match self.shape {
            Shape::Volume => write!(f, " × {slices}")?,
            Shape::Cube if slices == 6 => write!(f, " cube")?,
            Shape::Cube => write!(f, ", {} cubes", slices / 6)?,
            Shape::Flat if slices > 1 => write!(f, ", {slices} slices")?,
            Shape::Flat => {}
        }
        if self.levels() > 1 { write!(f, ", {} mips", self.levels()) } else { Ok(()) }
    }
}

impl Texture {
    /// All zeros.
    pub fn blank(layout: Layout) -> Texture {
        Texture { bytes: vec![0; layout.bytes()], layout }
    }

    /// Zeros outside.
    #[inline]
    pub fn get(&self, at: [u32; 3], level: u32) -> [f32; 4] {
        self.layout.texel(at, level).map_or([0.0; 4], |texel| self.layout.format.read_all(&self.bytes[texel]))
    }

    /// Sets each texel of a level.
    pub(crate) fn fill(&mut self, level: u32, value: &dyn Fn(&Texture, [u32; 3]) -> [f32; 4]) {
        let [width, height, slices] = self.layout.size(level);
        for at in (0..slices).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z]))) {
            let value = value(self, at);
            if let Some(texel) = self.layout.texel(at, level) {
                self.layout.format.write_all(&mut self.bytes[texel], value);
            }
        }
    }

    /// The bytes of one row.
    pub(crate) fn row(&self, y: u32, slice: u32, level: u32) -> Range<usize> {
        let length = self.layout.size(level)[0] as usize * self.layout.format.bytes();
        self.layout.texel([0, y, slice], level).map_or(0..0, |first| first.start..first.start + length)
    }
}
