//! The table of resource bindings.

use shader::Shader;

use super::Comments;
use crate::derive::resources_in_order;

impl Comments {
    pub(super) fn bindings(&mut self, shader: &Shader) {
        self.heading("Resource Bindings:");
        self.line("Name                                 Type  Format         Dim      ID      HLSL Bind  Count");
        self.line("------------------------------ ---------- ------- ----------- ------- -------------- ------");
        for (_, resource) in resources_in_order(shader) {
            let [name, class, format, dimension, id, register, count] = resource.table_row();
            self.line(&format!("{name:31}{class:>10}{format:>8}{dimension:>12}{id:>8}{register:>15}{count:>6}"));
        }
        self.blank();
    }
}
