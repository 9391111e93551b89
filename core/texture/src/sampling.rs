//! Filtering, by Direct3D's rules. Weights are not rounded to fixed point.

use crate::{Encoding, Filter, Format, Layout, Reduction, Sampler, cube};

/// A texture as a shader declares it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub layout: &'a Layout,
    pub bytes: &'a [u8],
    /// How many coordinates give a position or a direction. The next one is an array's slice.
    pub axes: usize,
    pub is_cube: bool,
}

/// The operands of a sample.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    pub coordinates: [f32; 4],
    pub detail: Detail,
    pub offset: [i32; 3],
    pub bias: f32,
    /// The least level of detail.
    pub clamp: f32,
    /// What each texel is compared with.
    pub reference: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
pub enum Detail {
    Level(f32),
    /// How the coordinates change from one pixel to the next, across and down.
    Gradients([[f32; 3]; 2]),
}

/// A position from 0 to 1 in one slice, or in a volume.
#[derive(Clone, Copy)]
struct Point {
    position: [f32; 3],
    slice: u32,
}

/// The part of a texture that a pixel covers: a number of taps along a line.
struct Footprint {
    level: f32,
    taps: u32,
    line: [f32; 3],
}

/// The texels of a gather, in the order of its results, as steps from the top left one.
const GATHER_CORNERS: [[i32; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

impl Lookup {
    pub fn new(coordinates: [f32; 4], detail: Detail) -> Lookup {
        Lookup { coordinates, detail, offset: [0; 3], bias: 0.0, clamp: 0.0, reference: None }
    }
}

impl View<'_> {
    /// Integers are not filtered, and are given as the floats with their bits.
    pub fn sample(&self, sampler: &Sampler, lookup: &Lookup) -> [f32; 4] {
        let point = self.point(lookup);
        let footprint = self.footprint(sampler, lookup, point);
        let wanted = footprint.level.min(sampler.max_lod).max(sampler.min_lod).max(lookup.clamp);
        let level = wanted.clamp(0.0, (self.layout.levels() - 1) as f32);
        let is_integer = self.layout.format.is_integer();
        let filter = if wanted > 0.0 { sampler.min_filter } else { sampler.mag_filter };
        let filter = if is_integer { Filter::Point } else { filter };
        let (first, share) = match sampler.mip_filter {
            Filter::Linear if !is_integer => (level as u32, level.fract()),
            _ => ((level + 0.5) as u32, 0.0),
        };
        let taps = if is_integer { 1 } else { footprint.taps };

        let mut result: Option<[f32; 4]> = None;
        let mut add = |texel: [f32; 4], weight: f32| {
            result = Some([0, 1, 2, 3].map(|channel| match (sampler.reduction, result) {
                _ if is_integer => texel[channel],
                (Reduction::Average, None) => weight * texel[channel],
                (Reduction::Average, Some(sum)) => sum[channel] + weight * texel[channel],
                (_, None) => texel[channel],
                (Reduction::Minimum, Some(least)) => least[channel].min(texel[channel]),
                (Reduction::Maximum, Some(greatest)) => greatest[channel].max(texel[channel]),
            }));
        };
        for tap in 0..taps {
            let along = (tap as f32 + 0.5) / taps as f32 - 0.5;
            let position = [0, 1, 2].map(|axis| point.position[axis] + along * footprint.line[axis]);
            for (level, weight) in [(first, 1.0 - share), (first + 1, share)].into_iter().filter(|it| it.1 > 0.0) {
                let (corner, shares) = self.corner(position, lookup, level, filter);
                for step in 0..1 << self.filtered_axes() {
                    let is_next = |axis: usize| step >> axis & 1 == 1;
                    let [x, y, z] = [0, 1, 2].map(|axis| if is_next(axis) { shares[axis] } else { 1.0 - shares[axis] });
                    if x * y * z > 0.0 {
                        let at = [0, 1, 2].map(|axis| corner[axis] + i32::from(is_next(axis)));
                        add(self.fetch(sampler, lookup, at, point.slice, level), x * y * z * weight / taps as f32);
                    }
                }
            }
        }
        result.unwrap_or_default()
    }

    /// One channel of the four texels of the top level that a linear filter would blend.
    pub fn gather(&self, sampler: &Sampler, lookup: &Lookup, channel: usize) -> [f32; 4] {
        self.gather_texels(sampler, lookup).map(|texel| texel[channel])
    }

    /// The first 64 bits of each of those texels.
    pub fn gather_raw(&self, sampler: &Sampler, lookup: &Lookup) -> [u64; 4] {
        let mut layout = self.layout.clone();
        let width = 8 * layout.format.bytes.min(8);
        let fields = [(0, width.min(32)), (32, width.saturating_sub(32)), (0, 0), (0, 0)];
        layout.format = Format { encoding: Encoding::Uint, fields, ..layout.format };
        let texels = View { layout: &layout, ..*self }.gather_texels(sampler, lookup);
        texels.map(|[low, high, ..]| u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32)
    }

    fn gather_texels(&self, sampler: &Sampler, lookup: &Lookup) -> [[f32; 4]; 4] {
        let point = self.point(lookup);
        let ([x, y, z], _) = self.corner(point.position, lookup, 0, Filter::Linear);
        GATHER_CORNERS.map(|[right, down]| self.fetch(sampler, lookup, [x + right, y + down, z], point.slice, 0))
    }

    pub fn level_of_detail(&self, sampler: &Sampler, lookup: &Lookup, is_clamped: bool) -> f32 {
        let level = self.footprint(sampler, lookup, self.point(lookup)).level;
        let clamped = level.min(sampler.max_lod).max(sampler.min_lod).clamp(0.0, (self.layout.levels() - 1) as f32);
        if is_clamped { clamped } else { level }
    }

    fn filtered_axes(&self) -> usize {
        if self.is_cube { 2 } else { self.axes }
    }

    fn point(&self, lookup: &Lookup) -> Point {
        let coordinates = lookup.coordinates.map(|coordinate| if coordinate.is_nan() { 0.0 } else { coordinate });
        let [x, y, z, _] = coordinates;
        let slice_among = |count: u32| (coordinates[self.axes].round_ties_even() as u32).min(count.saturating_sub(1));
        if self.is_cube {
            let (face, [across, down]) = cube::project([x, y, z]);
            return Point { position: [across, down, 0.0], slice: 6 * slice_among(self.layout.layers / 6) + face };
        }
        Point { position: [x, y, z], slice: slice_among(self.layout.layers) }
    }

    fn footprint(&self, sampler: &Sampler, lookup: &Lookup, point: Point) -> Footprint {
        let bias = sampler.mip_lod_bias + lookup.bias;
        let mut gradients = match lookup.detail {
            Detail::Level(level) => return Footprint { level: level + bias, taps: 1, line: [0.0; 3] },
            Detail::Gradients(gradients) => gradients,
        };
        if self.is_cube {
            let [x, y, z, _] = lookup.coordinates;
            gradients = gradients.map(|gradient| cube::project_gradient(point.slice % 6, [x, y, z], gradient));
        }
        let size = self.layout.size(0);
        let length = |gradient: [f32; 3]| {
            (0..self.filtered_axes()).map(|axis| (gradient[axis] * size[axis] as f32).powi(2)).sum::<f32>().sqrt()
        };
        let [across, down] = gradients.map(length);
        let major = across.max(down);
        // A footprint shorter than a texel needs no more taps than it has texels.
        let ratio = (major / across.min(down)).min(sampler.max_anisotropy as f32).min(major).max(1.0);
        let taps = if major.is_finite() { ratio.ceil() as u32 } else { 1 };
        let line = if taps > 1 { gradients[usize::from(down > across)] } else { [0.0; 3] };
        Footprint { level: libm::log2f(major / ratio) + bias, taps, line }
    }

    /// The first texel that a filter takes, and how far the position is towards the next, along each axis.
    #[inline]
    fn corner(&self, position: [f32; 3], lookup: &Lookup, level: u32, filter: Filter) -> ([i32; 3], [f32; 3]) {
        /// Far outside any texture, with room for an offset.
        const FAR: f32 = (1 << 30) as f32;
        let size = self.layout.size(level);
        let mut corner = [0; 3];
        let mut shares = [0.0; 3];
        for axis in 0..self.filtered_axes() {
            let scaled = position[axis] * size[axis] as f32 - if filter == Filter::Linear { 0.5 } else { 0.0 };
            let scaled = if scaled.is_nan() { 0.0 } else { scaled.clamp(-FAR, FAR) };
            corner[axis] = scaled.floor() as i32 + lookup.offset[axis].clamp(-(1 << 20), 1 << 20);
            if filter == Filter::Linear {
                shares[axis] = scaled - scaled.floor();
            } else if self.is_cube {
                corner[axis] = corner[axis].min(size[axis] as i32 - 1);
            }
        }
        (corner, shares)
    }

    /// A texel, or the outcome of comparing with it.
    #[inline]
    fn fetch(&self, sampler: &Sampler, lookup: &Lookup, at: [i32; 3], slice: u32, level: u32) -> [f32; 4] {
        let size = self.layout.size(level);
        let read = |at: [u32; 3]| {
            let texel = self.layout.texel(at, level).and_then(|texel| self.bytes.get(texel));
            self.compare(sampler, lookup, texel.map_or([0.0; 4], |texel| self.layout.format.read_all(texel)))
        };
        if !self.is_cube {
            let address = |axis: usize| sampler.address[axis].apply(at[axis], size[axis]);
            return match [address(0), if self.axes > 1 { address(1) } else { Some(0) }] {
                [Some(x), Some(y)] if self.axes < 3 => Some(read([x, y, slice])),
                [Some(x), Some(y)] => address(2).map(|z| read([x, y, z])),
                _ => None,
            }
            .unwrap_or_else(|| self.compare(sampler, lookup, self.border(sampler)));
        }
        let side = size[0].max(1);
        let [x, y] = [at[0], at[1]].map(|index| index.clamp(-1, side as i32));
        let [inner_x, inner_y] = [x, y].map(|index| index.clamp(0, side as i32 - 1));
        let own = || read([inner_x as u32, inner_y as u32, slice]);
        let beside = |texel: [i32; 2]| {
            let [x, y, face] = cube::over_edge(slice % 6, texel, side);
            read([x, y, slice / 6 * 6 + face])
        };
        match (x == inner_x, y == inner_y) {
            (true, true) => own(),
            (false, false) if self.layout.format.is_integer() => own(),
            // Only three texels meet at a corner, and their mean stands for the fourth.
            (false, false) => {
                let texels = [own(), beside([x, inner_y]), beside([inner_x, y])];
                [0, 1, 2, 3].map(|channel| texels.iter().map(|texel| texel[channel]).sum::<f32>() / 3.0)
            }
            _ => beside([x, y]),
        }
    }

    /// The border has only the channels and the range of the format.
    fn border(&self, sampler: &Sampler) -> [f32; 4] {
        let format = self.layout.format;
        [0, 1, 2, 3].map(|channel| match format.fields[channel] {
            (_, 0) => format.read(&[], channel).to_float(),
            _ => self.within_range(sampler.border[channel]),
        })
    }

    fn within_range(&self, value: f32) -> f32 {
        match self.layout.format.encoding {
            Encoding::Unorm | Encoding::Srgb => value.clamp(0.0, 1.0),
            Encoding::Snorm => value.clamp(-1.0, 1.0),
            _ => value,
        }
    }

    #[inline]
    fn compare(&self, sampler: &Sampler, lookup: &Lookup, texel: [f32; 4]) -> [f32; 4] {
        let Some(reference) = lookup.reference.map(|reference| self.within_range(reference)) else { return texel };
        texel.map(|value| u8::from(sampler.comparison.passes(reference, value)).into())
    }
}
