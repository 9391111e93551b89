//! What a stage is given and hands on: thread ids, inputs and outputs.

use std::collections::BTreeMap;
use std::rc::Rc;

use dxil::eval::Scalar;
use dxil::ops::Op;
use dxil::semantic::Semantic;
use dxil::signature::Element;
use dxil::target::ShaderStage;
use shader::Entry;

use super::calls::Call;
use super::{Lane, Machine};
use crate::{Cell, Inputs, Location, Outcome, Picture};

pub struct Signatures {
    /// The semantic of each input and output, in capitals.
    names: [Vec<Rc<str>>; 2],
    outputs: BTreeMap<Location, (Scalar, u64)>,
    discarded: Vec<u32>,
    /// When there is one, it takes the place of `outputs`.
    picture: Option<Picture>,
    /// The semantic and its index of the output that the picture shows.
    drawn: Option<(Semantic, u32)>,
}

impl Signatures {
    pub fn new(entry: &Entry, inputs: &Inputs) -> Signatures {
        let names =
            |elements: &[Element]| elements.iter().map(|element| element.name.to_ascii_uppercase().into()).collect();
        let outputs =
            entry.output.elements.iter().flat_map(|element| element.indices.iter().map(move |&index| (element, index)));
        let drawn = outputs.min_by_key(|&(element, index)| match element.semantic {
            Semantic::Target => (0, index),
            _ if element.component.is_float() => (1, 0),
            _ => (2, 0),
        });
        let output = drawn.map_or(String::new(), |(element, index)| match element.semantic {
            Semantic::Target => format!("{}{index}", element.name),
            _ => element.name.clone(),
        });
        let blank = |[width, height]: [u32; 2]| Picture {
            output,
            width,
            height,
            pixels: vec![Some([0.0, 0.0, 0.0, 1.0]); (width * height) as usize],
        };
        let picture = inputs.picture.filter(|_| entry.stage == ShaderStage::Pixel).map(blank);
        Signatures {
            names: [names(&entry.input.elements), names(&entry.output.elements)],
            outputs: BTreeMap::new(),
            discarded: Vec::new(),
            picture,
            drawn: drawn.map(|(element, index)| (element.semantic, index)),
        }
    }

    pub fn finish(mut self, outcome: &mut Outcome) {
        self.discarded.sort_unstable();
        if let Some(picture) = &mut self.picture {
            self.discarded.drain(..).for_each(|pixel| picture.pixels[pixel as usize] = None);
        }
        let is_kept = |place: &Location| !matches!(place, Location::Signature { invocation, .. } if self.discarded.binary_search(invocation).is_ok());
        outcome.written.extend(
            self.outputs.into_iter().filter(|(place, _)| is_kept(place)).map(|(place, (ty, bits))| Cell {
                place,
                ty,
                bits,
            }),
        );
        let discarded = self.discarded.into_iter().map(|invocation| Cell {
            place: Location::Discarded { invocation },
            ty: Scalar::I32,
            bits: 1,
        });
        outcome.written.extend(discarded);
        outcome.picture = self.picture;
    }
}

impl<'a> Machine<'a> {
    /// Whether the operation is one of these.
    pub(super) fn stage_op(&mut self, op: Op, call: &Call, lanes: &[Lane]) -> bool {
        let result = call.result;
        let ty = self.scalar_of(call.inst);
        let axis = |m: &Self, lane| m.arg(call, 0, lane) as usize % 3;
        match op {
            Op::ThreadId => self.fill(result, lanes, |m, _, lane| m.threads[lane].global[axis(m, lane)].into()),
            Op::GroupId => self.fill(result, lanes, |m, _, lane| m.threads[lane].group[axis(m, lane)].into()),
            Op::ThreadIdInGroup => self.fill(result, lanes, |m, _, lane| m.threads[lane].local[axis(m, lane)].into()),
            Op::FlattenedThreadIdInGroup => self.fill(result, lanes, |m, _, lane| {
                let [x, y, z] = m.threads[lane].local;
                let [width, height, _] = m.grid.group_size;
                (x + width * (y + height * z)).into()
            }),
            Op::IsHelperLane => self.fill(result, lanes, |m, _, lane| m.threads[lane].helper.into()),
            Op::Coverage | Op::InnerCoverage => self.fill(result, lanes, |m, _, lane| (!m.threads[lane].helper).into()),
            Op::SampleIndex | Op::RenderTargetGetSamplePosition => self.fill(result, lanes, |_, _, _| 0),
            Op::RenderTargetGetSampleCount => self.fill(result, lanes, |_, _, _| 1),
            Op::ViewID | Op::StartVertexLocation | Op::StartInstanceLocation => {
                self.fill(result, lanes, |m, _, _| m.environment.key().with(op.opcode()).value(ty));
            }
            Op::LoadInput | Op::EvalSnapped | Op::EvalSampleIndex | Op::EvalCentroid | Op::AttributeAtVertex => {
                for &lane in lanes {
                    let bits = self.input(call, ty, lane).unwrap_or(0);
                    self.set(result, 0, lane, bits);
                }
            }
            Op::StoreOutput => lanes.iter().for_each(|&lane| _ = self.output(call, lane)),
            Op::Discard => {
                for &lane in lanes {
                    if self.arg(call, 0, lane) != 0 && !std::mem::replace(&mut self.threads[lane].helper, true) {
                        self.signature.discarded.push(self.invocation(lane));
                    }
                }
            }
            _ => return false,
        }
        true
    }

    /// Gives each output of each thread the value 0, since compilers differ in whether they store an undefined one.
    pub(super) fn clear_outputs(&mut self) {
        for lane in (0..self.threads.len()).filter(|&lane| !self.threads[lane].helper) {
            let invocation = self.invocation(lane);
            let elements = self.entry.output.elements.iter().zip(&self.signature.names[1]);
            for (element, semantic) in elements.filter(|_| self.signature.picture.is_none()) {
                let ty = match (element.component.is_float(), element.component.bits()) {
                    (true, 16) => Scalar::F16,
                    (true, _) => Scalar::F32,
                    (false, 16) => Scalar::Int(16),
                    (false, _) => Scalar::I32,
                };
                let scalars = element
                    .indices
                    .iter()
                    .flat_map(|&index| (0..element.columns.into()).map(move |column| (index, column)));
                let place = |(index, column)| Location::Signature {
                    output: true,
                    invocation,
                    semantic: semantic.clone(),
                    index,
                    column,
                };
                self.signature.outputs.extend(scalars.map(|scalar| (place(scalar), (ty, 0))));
            }
        }
    }

    /// The number of a lane's vertex or pixel.
    fn invocation(&self, lane: Lane) -> u32 {
        self.threads[lane].global[0] + self.grid.extent[0] * self.threads[lane].global[1]
    }

    /// The element and the scalar of it that an access names.
    fn signature_place(
        &self,
        call: &Call,
        output: bool,
        invocation: u32,
        lane: Lane,
    ) -> Option<(&'a Element, Location)> {
        let [number, row, column] = [0, 1, 2].map(|index| self.arg(call, index, lane) as usize);
        let element = (if output { &self.entry.output } else { &self.entry.input }).elements.get(number)?;
        let semantic = self.signature.names[usize::from(output)][number].clone();
        Some((
            element,
            Location::Signature {
                output,
                invocation,
                semantic,
                index: *element.indices.get(row)?,
                column: column as u32,
            },
        ))
    }

    fn input(&mut self, call: &Call, ty: Scalar, lane: Lane) -> Option<u64> {
        let is_pixel = self.grid.stage == ShaderStage::Pixel;
        let (element, place) =
            self.signature_place(call, false, if is_pixel { 0 } else { self.invocation(lane) }, lane)?;
        let column = self.arg(call, 2, lane) as usize;
        let centre = [0, 1].map(|axis| f64::from(self.threads[lane].global[axis]) + 0.5);
        let across = [0, 1].map(|axis| centre[axis] / f64::from(self.grid.extent[axis]));
        let varies = is_pixel && ty.is_float() && element.interpolation.is_linear();
        Some(match element.semantic {
            Semantic::VertexId => self.invocation(lane).into(),
            Semantic::Position if is_pixel && column < 2 => ty.round(centre[column]),
            _ if varies && self.signature.picture.is_some() && column < 2 => ty.round(across[column]),
            _ if varies && self.signature.picture.is_none() && self.environment.given_value(&place, ty).is_none() => {
                ty.round(self.environment.key().with_place(&place).smooth(&[("x", across[0]), ("y", across[1])]))
            }
            _ => self.environment.generated(place, ty),
        })
    }

    fn output(&mut self, call: &Call, lane: Lane) -> Option<()> {
        let invocation = Some(self.invocation(lane)).filter(|_| !self.threads[lane].helper)?;
        let (element, place) = self.signature_place(call, true, invocation, lane)?;
        let ty = call.operand_type(3);
        let bits = self.arg(call, 3, lane);
        match (&mut self.signature.picture, place) {
            (None, place) => _ = self.signature.outputs.insert(place, (ty, bits)),
            (Some(picture), Location::Signature { index, column, .. })
                if self.signature.drawn == Some((element.semantic, index)) =>
            {
                let level = if ty.is_float() { ty.float(bits) } else { bits as f64 / 255.0 };
                let pixel = picture.pixels[invocation as usize].as_mut()?;
                if element.semantic == Semantic::Target {
                    *pixel.get_mut(column as usize)? = level as f32;
                } else {
                    pixel[..3].fill(level as f32);
                }
            }
            _ => {}
        }
        Some(())
    }
}
