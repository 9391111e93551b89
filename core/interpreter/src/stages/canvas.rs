//! The pictures of a run, as its groups fill them in.

use dxil::semantic::Semantic;

use super::table::Table;
use crate::grid::Grid;
use crate::{Picture, Signedness};

const BLANK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

pub struct Canvas {
    pub pictures: Vec<Picture>,
    /// The first component of each picture.
    firsts: Vec<usize>,
}

impl Picture {
    /// With no pixel drawn.
    pub(super) fn new(output: String, grid: &Grid, channels: u32) -> Picture {
        let [width, height, _] = grid.extent;
        Picture { output, width, height, channels, integers: None, pixels: vec![None; (width * height) as usize] }
    }
}

/// A pixel with some channels. One alone is grey if `spreads`.
pub fn pixel_of(channels: impl ExactSizeIterator<Item = f32>, spreads: bool) -> [f32; 4] {
    let mut pixel = BLANK;
    let is_grey = spreads && channels.len() == 1;
    pixel.iter_mut().zip(channels).for_each(|(channel, level)| *channel = level);
    if is_grey { [pixel[0], pixel[0], pixel[0], 1.0] } else { pixel }
}

impl Canvas {
    /// A picture for each render target, then for the depth and the other outputs. Without any, one shows what is drawn.
    pub fn new(outputs: &Table<'_>, grid: &Grid) -> Canvas {
        let components = &outputs.components;
        let mut firsts: Vec<usize> = (0..components.len()).filter(|&at| components[at].column == 0).collect();
        firsts.sort_by_key(|&at| match components[at].element.semantic {
            Semantic::Target => (0, components[at].index),
            _ => (if components[at].ty.is_float() { 1 } else { 2 }, 0),
        });
        let picture = |&at: &usize| {
            let element = components[at].element;
            let output = match element.semantic {
                Semantic::Target => format!("{}{}", element.name, components[at].index),
                _ => element.name.clone(),
            };
            let signedness = if element.component.is_signed_int() { Signedness::Signed } else { Signedness::Unsigned };
            Picture {
                integers: (!components[at].ty.is_float()).then_some(signedness),
                ..Picture::new(output, grid, element.columns.into())
            }
        };
        let mut pictures: Vec<Picture> = firsts.iter().map(picture).collect();
        pictures.extend(firsts.is_empty().then(|| Picture::new(String::new(), grid, 0)));
        Canvas { pictures, firsts }
    }

    /// Draws the outputs of a lane.
    pub fn draw(&mut self, pixel: u32, outputs: &Table<'_>, lane: usize) {
        let values = outputs.values(lane);
        for (picture, &first) in self.pictures.iter_mut().zip(self.firsts.iter().chain([&0])) {
            let level = |at: usize| match &outputs.components[at] {
                component if component.ty.is_float() => component.ty.float(values[at]) as f32,
                component if component.element.component.is_signed_int() => {
                    f32::from_bits(component.ty.signed(values[at]) as u32)
                }
                _ => f32::from_bits(values[at] as u32),
            };
            let is_target = outputs.components.get(first).is_some_and(|it| it.element.semantic == Semantic::Target);
            picture.pixels[pixel as usize] =
                Some(pixel_of((first..first + picture.channels as usize).map(level), !is_target));
        }
    }
}
