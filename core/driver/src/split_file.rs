//! The parts of a file for LLVM's `split-file`, each of which starts after a line such as `;--- name`.

pub struct Part<'a> {
    pub name: &'a str,
    /// How many lines of the file come before the part.
    pub skipped_lines: usize,
    pub text: &'a str,
}

pub fn parts(file: &str) -> Vec<Part<'_>> {
    let mut parts: Vec<Part> = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for (index, line) in file.split_inclusive('\n').enumerate() {
        end += line.len();
        let after_comment = line.strip_prefix("//").or(line.get(1..));
        match (after_comment.and_then(|rest| rest.strip_prefix("--- ")), parts.last_mut()) {
            (Some(name), _) => {
                parts.push(Part { name: name.trim(), skipped_lines: index + 1, text: "" });
                start = end;
            }
            (None, Some(part)) => part.text = &file[start..end],
            (None, None) => {}
        }
    }
    parts
}
