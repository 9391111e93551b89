//! The `RTS0` part of a container: 32-bit words, in records that find each other by byte offset.

use diagnostics::Span;
use dxil::resource::ResourceClass;

use crate::keywords::SAMPLER_FIELDS;
use crate::model::*;

pub const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

const TABLE: u32 = 0;
const CONSTANTS: u32 = 1;
/// The classes of root descriptors, whose parameter types follow `CONSTANTS` in this order.
const DESCRIPTORS: [ResourceClass; 3] = [ResourceClass::Cbv, ResourceClass::Srv, ResourceClass::Uav];

impl ParameterKind {
    /// The number of `D3D12_ROOT_PARAMETER_TYPE`.
    pub fn type_number(&self) -> u32 {
        match self {
            ParameterKind::Table(_) => TABLE,
            ParameterKind::Constants { .. } => CONSTANTS,
            ParameterKind::Descriptor { class, .. } => {
                CONSTANTS + 1 + DESCRIPTORS.iter().take_while(|&other| other != class).count() as u32
            }
        }
    }
}

/// Why some bytes are not a root signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// From the start of the part.
    pub offset: usize,
    pub message: String,
}

impl RootSignature {
    /// The bytes that DXC writes: the header, the parameters, each one's payload, then the static samplers.
    pub fn to_bytes(&self) -> Vec<u8> {
        let next_offset = |words: &Vec<u32>| 4 * words.len() as u32;
        let flags_word = |flags: DescriptorFlags| (self.version > Version::V1_0).then_some(flags.bits());
        let mut words = vec![0; HEADER_WORDS + PARAMETER_WORDS * self.parameters.len()];
        for (index, parameter) in self.parameters.iter().enumerate() {
            let record = [parameter.kind.type_number(), parameter.visibility as u32, next_offset(&words)];
            words[HEADER_WORDS + PARAMETER_WORDS * index..][..PARAMETER_WORDS].copy_from_slice(&record);
            match parameter.kind {
                ParameterKind::Table(ref ranges) => {
                    words.extend([ranges.len() as u32, next_offset(&words) + 8]);
                    for range in ranges {
                        words.extend([range.class as u32, range.count, range.register, range.space]);
                        words.extend(flags_word(range.flags));
                        words.push(range.offset);
                    }
                }
                ParameterKind::Constants { register, space, count } => words.extend([register, space, count]),
                ParameterKind::Descriptor { register, space, flags, .. } => {
                    words.extend([register, space]);
                    words.extend(flags_word(flags));
                }
            }
        }
        let parameters = self.parameters.len() as u32;
        let samplers = self.static_samplers.len() as u32;
        let header = [
            self.version as u32,
            parameters,
            4 * HEADER_WORDS as u32,
            samplers,
            next_offset(&words),
            self.flags.bits(),
        ];
        words[..HEADER_WORDS].copy_from_slice(&header);
        for sampler in &self.static_samplers {
            words.extend(sampler.state);
            words.extend([sampler.register, sampler.space, sampler.visibility as u32]);
            words.extend((self.version >= Version::V1_2).then_some(sampler.flags));
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// Reads a part. It may still break the rules that [`RootSignature::check`] knows.
    pub fn from_bytes(bytes: &[u8]) -> Result<RootSignature, ReadError> {
        let mut reader = Reader { bytes, offset: 0, words_left: bytes.len() / 4, version: Version::default() };
        reader.version = reader.decode("version", Version::from_number)?;
        let [parameters, parameters_offset, samplers, samplers_offset, flags] = reader.words()?;
        let flags = RootFlags::from_bits_retain(flags);
        let mut signature = RootSignature { version: reader.version, flags, ..RootSignature::default() };
        reader.offset = parameters_offset as usize;
        for _ in 0..parameters {
            signature.parameters.push(reader.parameter()?);
        }
        reader.offset = samplers_offset as usize;
        for _ in 0..samplers {
            signature.static_samplers.push(reader.static_sampler()?);
        }
        Ok(signature)
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    /// No word of a sound part is read twice, so records that share bytes cannot make more than the part's size.
    words_left: usize,
    version: Version,
}

impl Reader<'_> {
    fn parameter(&mut self) -> Result<Parameter, ReadError> {
        let last_type = CONSTANTS + DESCRIPTORS.len() as u32;
        let type_number = self.decode("parameter type", |number| (number <= last_type).then_some(number))?;
        let visibility = self.decode("visibility", Visibility::from_number)?;
        let payload = self.word()? as usize;
        let next_parameter = std::mem::replace(&mut self.offset, payload);
        let kind = match type_number {
            TABLE => {
                let [count, ranges_offset] = self.words()?;
                self.offset = ranges_offset as usize;
                ParameterKind::Table((0..count).map(|_| self.range()).collect::<Result<_, _>>()?)
            }
            CONSTANTS => {
                let [register, space, count] = self.words()?;
                ParameterKind::Constants { register, space, count }
            }
            _ => {
                let class = DESCRIPTORS[(type_number - CONSTANTS - 1) as usize];
                let [register, space] = self.words()?;
                ParameterKind::Descriptor { class, register, space, flags: self.flags(class, false)? }
            }
        };
        self.offset = next_parameter;
        Ok(Parameter { kind, visibility, span: Span::NONE })
    }

    fn range(&mut self) -> Result<Range, ReadError> {
        let class = self.decode("range type", ResourceClass::from_code)?;
        let [count, register, space] = self.words()?;
        let flags = self.flags(class, true)?;
        Ok(Range { class, register, space, count, offset: self.word()?, flags, span: Span::NONE })
    }

    fn flags(&mut self, class: ResourceClass, in_table: bool) -> Result<DescriptorFlags, ReadError> {
        match self.version {
            Version::V1_0 => Ok(self.version.default_flags(class, in_table)),
            _ => self.word().map(DescriptorFlags::from_bits_retain),
        }
    }

    fn static_sampler(&mut self) -> Result<StaticSampler, ReadError> {
        let state = self.words::<{ SAMPLER_FIELDS.len() }>()?;
        let [register, space] = self.words()?;
        let visibility = self.decode("visibility", Visibility::from_number)?;
        let flags = if self.version >= Version::V1_2 { self.word()? } else { 0 };
        Ok(StaticSampler { state, register, space, visibility, flags, span: Span::NONE })
    }

    fn decode<T>(&mut self, what: &str, decode: impl Fn(u32) -> Option<T>) -> Result<T, ReadError> {
        let offset = self.offset;
        let number = self.word()?;
        decode(number).ok_or_else(|| ReadError { offset, message: format!("unknown root signature {what} {number}") })
    }

    fn words<const N: usize>(&mut self) -> Result<[u32; N], ReadError> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Ok(words)
    }

    fn word(&mut self) -> Result<u32, ReadError> {
        let error = |message: &str| ReadError { offset: self.offset, message: message.into() };
        let word = self.bytes.get(self.offset..).and_then(<[u8]>::first_chunk);
        let word = word.ok_or_else(|| error("a record of the root signature runs past the end of the part"))?;
        self.words_left =
            self.words_left.checked_sub(1).ok_or_else(|| error("records of the root signature overlap"))?;
        self.offset += 4;
        Ok(u32::from_le_bytes(*word))
    }
}
