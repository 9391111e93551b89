//! C++ and Rust structs with the same offsets as a buffer.
//!
//! Neither language can put a member into the padding of the last element of an array, as a constant buffer does. So
//! where that happens, the last element is a member of its own.
//! A name that is made up here has a dot until `make_distinct`, so that it yields to a member of the same spelling.

use dxil::resource::ComponentType;
use rustc_hash::FxHashSet;
use shader::layout::{DataType, Form, Member};

use super::buffers::lines_of;
use super::host_names::{identifier, make_distinct};

/// A type that both languages can spell.
#[derive(Clone, PartialEq)]
struct Host {
    element: Element,
    /// Outermost first.
    lengths: Vec<u32>,
    size: u32,
    align: u32,
}

#[derive(Clone, PartialEq)]
enum Element {
    /// Its names in C++ and in Rust.
    Scalar([&'static str; 2]),
    Struct(String),
}

#[derive(PartialEq)]
struct Struct {
    name: String,
    size: u32,
    /// Name, offset and type.
    fields: Vec<(String, u32, Host)>,
}

/// The structs so far, each after those that it uses.
#[derive(Default)]
struct Declarations(Vec<Struct>);

/// The declarations in C++ and in Rust.
pub fn declare(name: &str, contents: &DataType, size: u32) -> [String; 2] {
    let mut declarations = Declarations::default();
    declarations.structure(name, contents, size);
    let join = |spell: fn(&Struct) -> String| declarations.0.iter().map(spell).collect::<Vec<_>>().join("\n");
    [format!("#include <cstdint>\n\n{}", join(Struct::cpp)), join(Struct::rust)]
}

impl Declarations {
    /// A struct of `size` bytes that holds the members of `ty`, or `ty` itself if it has none.
    fn structure(&mut self, name: &str, ty: &DataType, size: u32) -> Host {
        let mut fields = Vec::new();
        match &ty.form {
            Form::Struct(members) => {
                let mut members: Vec<&Member> = members.iter().filter(|member| member.ty.size > 0).collect();
                members.sort_by_key(|member| member.offset);
                let groups: Vec<&[&Member]> = members.chunk_by(|a, b| a.offset == b.offset).collect();
                for (index, group) in groups.iter().enumerate() {
                    let name = group.iter().map(|member| &*member.name).collect::<Vec<_>>().join(".");
                    let end = groups.get(index + 1).map_or(size, |next| next[0].offset);
                    self.add_member(name, &group[0].ty, group[0].offset, end, &mut fields);
                }
            }
            _ => self.add_member("value".into(), ty, 0, size, &mut fields),
        }
        let mut fields = padded(fields, size);
        make_distinct(fields.iter_mut().map(|(name, ..)| name).collect());
        let mut structure = Struct { name: identifier(name), size, fields };
        while self.0.iter().any(|other| other.name == structure.name && *other != structure) {
            structure.name += if size == ty.size { "Packed" } else { "Padded" };
        }
        let host = Host {
            element: Element::Struct(structure.name.clone()),
            lengths: Vec::new(),
            size,
            align: structure.align(),
        };
        if !self.0.contains(&structure) {
            self.0.push(structure);
        }
        host
    }

    /// Adds a member that starts at `offset` and must be over by `end`.
    fn add_member(
        &mut self,
        name: String,
        ty: &DataType,
        offset: u32,
        end: u32,
        fields: &mut Vec<(String, u32, Host)>,
    ) {
        let (count, stride) = match &ty.form {
            Form::Struct(_) => {
                let size = ty.size.min(end.saturating_sub(offset));
                return fields.push((name, offset, self.structure(&ty.name, ty, size)));
            }
            Form::Number(number) => (lines_of(*number).1, lines_of(*number).2),
            Form::Array { length, stride, .. } => (*length, *stride),
        };
        let is_plain = count == 1 && matches!(ty.form, Form::Number(_));
        let whole = if u64::from(offset) + u64::from(count) * u64::from(stride) <= end.into() {
            count
        } else {
            count.saturating_sub(1)
        };
        if whole > 0 && !is_plain {
            let element = self.element(ty, stride);
            fields.push((name.clone(), offset, element.times(whole)));
        }
        if whole < count || is_plain {
            let (name, offset) = if count == 1 {
                (name, offset)
            } else {
                (format!("{name}.last"), offset.saturating_add(whole.saturating_mul(stride)))
            };
            match &ty.form {
                Form::Array { element, .. } => self.add_member(name, element, offset, end, fields),
                Form::Number(number) => fields.push((name, offset, scalars(number.component, lines_of(*number).3))),
                Form::Struct(_) => {}
            }
        }
    }

    /// An element of an array, or a line of a matrix, that takes a whole stride.
    fn element(&mut self, of: &DataType, stride: u32) -> Host {
        let element = if let Form::Array { element, .. } = &of.form { element } else { of };
        match element.form {
            Form::Number(number) if std::ptr::eq(element, of) || lines_of(number).1 == 1 => {
                scalars(number.component, stride / (number.component.bits() / 8).max(1))
            }
            Form::Struct(_) => self.structure(&element.name, element, stride),
            _ => {
                let mut fields = Vec::new();
                self.add_member("value".into(), element, 0, stride, &mut fields);
                match fields.pop().filter(|(_, _, host)| fields.is_empty() && host.size == stride) {
                    Some((_, _, host)) => host,
                    None => self.structure(&element.name, element, stride),
                }
            }
        }
    }
}

fn scalars(component: ComponentType, count: u32) -> Host {
    let names = match (component.is_float(), component.is_signed_int(), component.bits()) {
        (true, _, 32) => ["float", "f32"],
        (true, _, 64) => ["double", "f64"],
        (_, true, 16) => ["int16_t", "i16"],
        (_, true, 32) => ["int32_t", "i32"],
        (_, true, 64) => ["int64_t", "i64"],
        // Neither language has a portable half, so it is held as its bits.
        (_, _, 16) => ["uint16_t", "u16"],
        (_, _, 64) => ["uint64_t", "u64"],
        _ => ["uint32_t", "u32"],
    };
    let size = component.bits() / 8;
    let scalar = Host { element: Element::Scalar(names), lengths: Vec::new(), size, align: size };
    if count == 1 { scalar } else { scalar.times(count) }
}

/// The fields, with a member of bytes in each gap.
fn padded(fields: Vec<(String, u32, Host)>, size: u32) -> Vec<(String, u32, Host)> {
    let byte = Host { element: Element::Scalar(["uint8_t", "u8"]), lengths: Vec::new(), size: 1, align: 1 };
    let gap = |from: u32, to: u32| (to > from).then(|| (format!(".pad{from}"), from, byte.clone().times(to - from)));
    let mut all = Vec::new();
    let mut end = 0;
    for field in fields {
        all.extend(gap(end, field.1));
        end = field.1.saturating_add(field.2.size);
        all.push(field);
    }
    all.extend(gap(end, size));
    all
}

impl Host {
    fn times(mut self, count: u32) -> Host {
        self.lengths.insert(0, count);
        Host { size: self.size.saturating_mul(count), ..self }
    }

    fn element_name(&self, language: usize) -> &str {
        match &self.element {
            Element::Scalar(names) => names[language],
            Element::Struct(name) => name,
        }
    }
}

impl Struct {
    fn natural_align(&self) -> u32 {
        self.fields.iter().map(|(_, _, host)| host.align).max().unwrap_or(1)
    }

    /// The greatest alignment that leaves the size and every offset as they are.
    fn align(&self) -> u32 {
        let fits = |align: &u32| {
            self.size.is_multiple_of(*align)
                && self.fields.iter().all(|(_, offset, host)| offset.is_multiple_of(host.align.min(*align)))
        };
        [8, 4, 2].into_iter().filter(|&align| align <= self.natural_align()).find(fits).unwrap_or(1)
    }

    /// A constant buffer does not round a struct's size up to its alignment, so one with 64-bit members may need packing.
    fn packing(&self) -> Option<u32> {
        Some(self.align()).filter(|&align| align < self.natural_align())
    }

    fn cpp(&self) -> String {
        let names: FxHashSet<&str> = self.fields.iter().map(|(name, ..)| &**name).collect();
        let field = |(name, _, host): &(String, u32, Host)| {
            let lengths: String = host.lengths.iter().map(|length| format!("[{length}]")).collect();
            let ty = host.element_name(0);
            // A member hides the type of the same name, except after `struct`.
            let keyword = if names.contains(ty) { "struct " } else { "" };
            format!("{keyword}{ty} {name}{lengths};")
        };
        let Struct { name, size, .. } = self;
        let mut text = format!("struct {name} {{\n{}}};\n", self.body(&field));
        if let Some(align) = self.packing() {
            text = format!("#pragma pack(push, {align})\n{text}#pragma pack(pop)\n");
        }
        // An empty struct takes a byte in C++.
        if *size > 0 {
            text += &format!("static_assert(sizeof({name}) == {size});\n");
        }
        text
    }

    fn rust(&self) -> String {
        let field = |(name, _, host): &(String, u32, Host)| {
            let ty = host
                .lengths
                .iter()
                .rev()
                .fold(host.element_name(1).to_owned(), |ty, length| format!("[{ty}; {length}]"));
            format!("pub {name}: {ty},")
        };
        let Struct { name, size, .. } = self;
        let check = format!("const _: () = assert!(size_of::<{name}>() == {size});");
        let packed = self.packing().map(|align| format!(", packed({align})")).unwrap_or_default();
        format!("#[repr(C{packed})]\n#[derive(Clone, Copy)]\npub struct {name} {{\n{}}}\n{check}\n", self.body(&field))
    }

    fn body(&self, spell: &dyn Fn(&(String, u32, Host)) -> String) -> String {
        let lines: Vec<String> = self.fields.iter().map(spell).collect();
        let width = lines.iter().map(String::len).max().unwrap_or(0).min(60);
        lines
            .iter()
            .zip(&self.fields)
            .map(|(line, (_, offset, _))| format!("    {line:width$} // {offset}\n"))
            .collect()
    }
}
