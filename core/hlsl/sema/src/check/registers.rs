//! `register(...)` and `packoffset(...)`.

use super::*;

const ROW_BYTES: u32 = 16;

impl Checker<'_> {
    fn is_for_this_stage(&self, written: ast::Register) -> bool {
        written.profile.is_none_or(|profile| self.text(profile).starts_with(self.options.profile.stage.short_name()))
    }

    fn register(&mut self, written: ast::Register, span: Span) -> Register {
        if let Some(offset) =
            written.offset.filter(|&offset| self.counts(&[offset]).is_some_and(|counts| counts[0] != 0))
        {
            let message = "this is not added to the register's number, as it is not in DXC";
            self.reporter.warn("ignored-attributes", self.ast[offset].span, message.into());
        }
        Register { slot: written.slot.map(|(class, number)| (class.into(), number)), space: written.space, span }
    }

    /// The registers of a declaration, where one that names the stage replaces one that does not. One that names
    /// another stage counts only if it is alone, since DXC 1.8 binds it.
    fn registers(&mut self, decl: &ast::Decl) -> Vec<Register> {
        let mut found: Vec<(Register, bool)> = vec![];
        let annotations = &self.ast[decl.annotations];
        for annotation in annotations {
            let ast::AnnotationKind::Register(written) = annotation.kind else { continue };
            if annotations.len() > 1 && !self.is_for_this_stage(written) {
                continue;
            }
            let register = self.register(written, annotation.span);
            let is_specific = written.profile.is_some();
            let class = |register: &Register| register.slot.map(|slot| slot.0);
            match found.iter_mut().find(|earlier| class(&earlier.0) == class(&register)) {
                None => found.push((register, is_specific)),
                Some(earlier) if is_specific && !earlier.1 => *earlier = (register, true),
                Some(earlier) if earlier.1 == is_specific && earlier.0.slot != register.slot => {
                    self.reporter.error(
                        "invalid-register",
                        annotation.span,
                        "this register conflicts with an earlier one".into(),
                    );
                }
                Some(_) => {}
            }
        }
        found.into_iter().map(|entry| entry.0).collect()
    }

    fn expect_class(&mut self, register: Register, wanted: char) -> bool {
        let fits = register.slot.is_none_or(|slot| slot.0 == wanted);
        if !fits {
            self.reporter.error(
                "invalid-register",
                register.span,
                format!("invalid register: expected a '{wanted}' binding"),
            );
        }
        fits
    }

    /// As in Direct3D 9, a texture and a sampler may each be given the other's letter.
    fn resource_register(&mut self, mut registers: Vec<Register>, ty: TypeId, class: char) -> Vec<Register> {
        let kind = self.types().object(self.types().innermost(ty)).map(|object| object.kind);
        let is_texture =
            class == 't' && kind.is_some_and(|kind| kind.is_texture() || kind == ObjectKind::TextureBuffer);
        let other = if is_texture {
            's'
        } else if class == 's' {
            't'
        } else {
            class
        };
        let is_of = |register: &Register, class| register.slot.is_some_and(|slot| slot.0 == class);
        registers.retain(|&register| is_of(&register, other) || self.expect_class(register, class));
        let chosen = registers.iter().rfind(|register| is_of(register, class)).or(registers.last());
        chosen.map(|&chosen| Register { slot: chosen.slot.map(|slot| (class, slot.1)), ..chosen }).into_iter().collect()
    }

    pub(super) fn buffer_register(&mut self, decl: &ast::Decl, class: char) -> Option<Register> {
        for annotation in &self.ast[decl.annotations] {
            let problem = match annotation.kind {
                ast::AnnotationKind::PackOffset { .. } => "packoffset belongs on a buffer's members, not on the buffer",
                ast::AnnotationKind::Register(ast::Register { profile: Some(_), .. }) => {
                    "the register of a buffer cannot name a target"
                }
                _ => continue,
            };
            self.reporter.error("invalid-annotation", annotation.span, problem.into());
        }
        self.registers(decl).into_iter().rfind(|&register| self.expect_class(register, class))
    }

    /// Fills in a global's registers and its offset.
    pub(super) fn place_global(&mut self, id: GlobalId, decl: &ast::Decl) {
        let ty = self.program[id].ty;
        let storage = self.program[id].storage;
        let mut registers = self.registers(decl);
        let class = self.types().object(self.types().innermost(ty)).and_then(|object| object.kind.register_class());
        match (storage, class) {
            (Storage::Resource | Storage::Buffer(_), Some(class)) => {
                registers = self.resource_register(registers, ty, class)
            }
            (Storage::Buffer(buffer), _) => {
                let row = registers.iter().find_map(|register| register.slot.filter(|slot| slot.0 == 'c'));
                if Some(buffer) == self.globals_buffer {
                    self.program[id].offset = row.map(|row| row.1.saturating_mul(ROW_BYTES));
                }
                let holds_resources = self.types().contains_object(ty);
                if let Some(register) = registers.iter().find(|register| register.space.is_some())
                    && Some(buffer) == self.globals_buffer
                    && !holds_resources
                {
                    let message = "a global constant is in $Globals, so its register cannot name a space";
                    self.reporter.error("invalid-register", register.span, message.into());
                }
                if let Some(wrong) = registers
                    .iter()
                    .find(|register| !holds_resources && register.slot.is_some_and(|slot| !"bci".contains(slot.0)))
                {
                    self.reporter.error(
                        "invalid-register",
                        wrong.span,
                        "invalid register: expected a 'b', 'c' or 'i' binding".into(),
                    );
                }
                registers.retain(|register| holds_resources && register.slot.is_none_or(|slot| slot.0 != 'c'));
            }
            _ => registers.clear(),
        }
        self.program[id].registers = registers;
        for annotation in &self.ast[decl.annotations] {
            let problem = match annotation.kind {
                ast::AnnotationKind::PackOffset { .. } if self.context.buffer.is_none() => {
                    "packoffset is only allowed in a constant buffer"
                }
                ast::AnnotationKind::PackOffset { register, component } if matches!(storage, Storage::Buffer(_)) => {
                    let offset = register.saturating_mul(ROW_BYTES).saturating_add(u32::from(component) * 4);
                    self.program[id].offset = Some(offset);
                    if component == 0 || self.fits_in_row(ty, component) {
                        continue;
                    }
                    "a member at this offset would cross the end of its 16-byte row"
                }
                ast::AnnotationKind::PayloadAccess { .. } => "only a field of a payload can have an access qualifier",
                _ => continue,
            };
            self.reporter.error("invalid-annotation", annotation.span, problem.into());
        }
    }

    fn fits_in_row(&self, ty: TypeId, component: u8) -> bool {
        self.types().numeric(ty).is_some_and(|numeric| {
            let bytes = self.types().storage_bytes(numeric.scalar) * numeric.shape.count();
            u32::from(component) * 4 + bytes <= ROW_BYTES
        })
    }

    pub(super) fn check_mixed_offsets(&mut self, buffer: BufferId) {
        let members = &self.program[buffer].members;
        let placed = members.iter().filter(|&&member| self.program[member].offset.is_some()).count();
        let is_resource =
            |member: GlobalId| self.types().object(self.types().innermost(self.program[member].ty)).is_some();
        if placed != 0 && members.iter().any(|&member| self.program[member].offset.is_none() && !is_resource(member)) {
            let message = "some members of this buffer have a packoffset and some have none";
            self.reporter.warn("packoffset-mix", self.program[buffer].span, message.into());
        }
    }
}
