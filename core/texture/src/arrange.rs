//! Making arrays, cubes, volumes and mip levels out of plain images.

use std::f32::consts::PI;

use crate::{
    Address, Detail, Encoding, Fallible, Format, Layout, Lookup, Sampler, Shape, Texture, View, cube, invalid,
};

/// The column and row of each face in a cross that is four faces wide.
const CROSS: [[u32; 2]; 6] = [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]];

impl Texture {
    /// One texture with the slices of all, which must be alike. Flat textures and cubes keep their mip levels.
    pub fn stack(parts: &[Texture], shape: Shape) -> Fallible<Texture> {
        let Some(first) = parts.first().map(|part| &part.layout) else { return Err(invalid("it has no files")) };
        let traits = |layout: &Layout| (layout.format, layout.size(0), layout.levels());
        if let Some(other) = parts.iter().map(|part| &part.layout).find(|other| traits(other) != traits(first)) {
            let [a, b] = [first, other].map(|layout| format!("{layout} in {}", layout.format));
            return Err(invalid(format!("its files must be alike, but one is {a} and another {b}")));
        }
        let [width, height, each] = first.size(0);
        let levels = if shape == Shape::Volume || first.shape == Shape::Volume { 1 } else { first.levels() };
        let size = [width, height, each.saturating_mul(parts.len() as u32)];
        let mut whole = Texture::blank(Layout::new(first.format, shape, size, levels)?);
        for slice in 0..size[2] {
            for level in 0..levels {
                whole.copy_slice(slice, level, &parts[(slice / each) as usize], [0, 0, slice % each]);
            }
        }
        Ok(whole)
    }

    /// Cuts one image into slices: side by side if they are then square, and otherwise from the top down.
    pub fn split(&self, slices: u32, shape: Shape) -> Fallible<Texture> {
        let [width, height, _] = self.layout.size(0);
        if height.checked_mul(slices) == Some(width) {
            self.tiles([height, height, slices], shape, &|slice| [slice, 0])
        } else if height.is_multiple_of(slices) {
            self.tiles([width, height / slices, slices], shape, &|slice| [0, slice])
        } else {
            Err(invalid(format!("an image of {width} by {height} cannot be cut into {slices} slices")))
        }
    }

    /// A cube from one image, whose proportions tell whether it is a strip, a cross or a panorama.
    pub fn to_cube(&self) -> Fallible<Texture> {
        match self.layout.size(0) {
            [width, height, _] if width == 6 * height || height == 6 * width => self.split(6, Shape::Cube),
            [width, height, _] if 3 * width == 4 * height => {
                self.tiles([width / 4, width / 4, 6], Shape::Cube, &|face| CROSS[face as usize])
            }
            [width, height, _] if width == 2 * height => self.panorama_to_cube(height.div_ceil(2)),
            [width, height, _] => Err(invalid(format!(
                "a cube needs six files, a DDS cube, a strip (6:1 or 1:6), a cross (4:3) or a panorama (2:1), \
                 and this is {width} by {height}"
            ))),
        }
    }

    /// With up to `levels` mip levels. Those that it lacks are each the mean of the texels above them.
    pub fn with_levels(self, levels: u32) -> Fallible<Texture> {
        let Layout { format, shape, .. } = self.layout;
        // Shared exponents cannot be written.
        let levels =
            if format.encoding == Encoding::SharedExponent { levels.min(self.layout.levels()) } else { levels };
        let layout = Layout::new(format, shape, self.layout.size(0), levels)?;
        if layout == self.layout {
            return Ok(self);
        }
        let mut texture = Texture::blank(layout);
        for level in 0..texture.layout.levels() {
            if level >= self.layout.levels() {
                texture.fill(level, &|texture, at| texture.mean_above(at, level));
                continue;
            }
            (0..self.layout.size(level)[2]).for_each(|slice| texture.copy_slice(slice, level, &self, [0, 0, slice]));
        }
        Ok(texture)
    }

    /// The same values in another format.
    pub fn converted(&self, format: Format) -> Fallible<Texture> {
        let old = &self.layout;
        if format.is_integer() != old.format.is_integer() || format.encoding == Encoding::SharedExponent {
            return Err(invalid(format!("{} cannot be converted to {format}", old.format)));
        }
        let mut texture = Texture::blank(Layout::new(format, old.shape, old.size(0), old.levels())?);
        (0..old.levels()).for_each(|level| texture.fill(level, &|_, at| self.get(at, level)));
        Ok(texture)
    }

    fn tiles(&self, size: [u32; 3], shape: Shape, position: &dyn Fn(u32) -> [u32; 2]) -> Fallible<Texture> {
        let mut texture = Texture::blank(Layout::new(self.layout.format, shape, size, 1)?);
        for slice in 0..size[2] {
            let [column, row] = position(slice);
            texture.copy_slice(slice, 0, self, [column * size[0], row * size[1], 0]);
        }
        Ok(texture)
    }

    /// Fills a slice from the same level of a texture in the same format, starting at a texel.
    fn copy_slice(&mut self, slice: u32, level: u32, source: &Texture, [left, top, from]: [u32; 3]) {
        for y in 0..self.layout.size(level)[1] {
            let row = self.row(y, slice, level);
            let start = source.row(top + y, from, level).start + left as usize * source.layout.format.bytes();
            self.bytes[row.clone()].copy_from_slice(&source.bytes[start..start + row.len()]);
        }
    }

    /// The middle of the panorama faces +Z.
    fn panorama_to_cube(&self, side: u32) -> Fallible<Texture> {
        let mut texture = Texture::blank(Layout::new(self.layout.format, Shape::Cube, [side, side, 6], 1)?);
        let view = View { layout: &self.layout, bytes: &self.bytes, axes: 2, is_cube: false };
        let sampler = Sampler { address: [Address::Wrap, Address::Clamp, Address::Clamp], ..Sampler::default() };
        texture.fill(0, &|_, [x, y, face]| {
            let [x, y, z] = cube::direction(face, [x, y].map(|texel| (2 * texel + 1) as f32 / side as f32 - 1.0));
            let across = 0.5 + libm::atan2f(x, z) / (2.0 * PI);
            let down = libm::atan2f(libm::hypotf(x, z), y) / PI;
            view.sample(&sampler, &Lookup::new([across, down, 0.0, 0.0], Detail::Level(0.0)))
        });
        Ok(texture)
    }

    /// The mean of the texels of the level above that a texel covers. Integers take the first.
    fn mean_above(&self, at: [u32; 3], level: u32) -> [f32; 4] {
        let size = self.layout.size(level);
        let above = self.layout.size(level - 1);
        let [columns, rows, slices] = [0, 1, 2]
            .map(|axis| at[axis] * above[axis] / size[axis]..((at[axis] + 1) * above[axis]).div_ceil(size[axis]));
        if self.layout.format.is_integer() {
            return self.get([columns.start, rows.start, slices.start], level - 1);
        }
        let share = 1.0 / (columns.len() * rows.len() * slices.len()) as f32;
        let mut mean = [0.0; 4];
        for z in slices {
            for y in rows.clone() {
                for x in columns.clone() {
                    mean.iter_mut().zip(self.get([x, y, z], level - 1)).for_each(|(sum, value)| *sum += share * value);
                }
            }
        }
        mean
    }
}
