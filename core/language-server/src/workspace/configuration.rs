//! The flags of a file, from the nearest `dxilc_flags.txt` in its folder or above.

use driver::editor::resolve_include_folders;
use driver::{Files, Options, split_flags};
use hlsl_syntax::join_path;

use crate::uri::{file_name, folder_of};

const NAME: &str = "dxilc_flags.txt";

pub fn is_configuration(path: &str) -> bool {
    file_name(path) == NAME
}

#[derive(Default)]
pub struct Flags {
    pub options: Options,
    /// Why some flags were left out, with the place where they are written.
    pub errors: Vec<String>,
}

impl Flags {
    /// Flags that cannot be understood are left out, and the client reports them.
    pub fn given(arguments: &[String]) -> Flags {
        Flags { options: Options::parse(arguments).unwrap_or_default(), errors: Vec::new() }
    }

    /// With no configuration, includes are also looked for in the folders of the workspace.
    pub fn configured(path: &str, workspace_folders: &[String], files: &mut dyn Files) -> Flags {
        let mut folders = std::iter::successors(Some(folder_of(path)), |&folder| {
            Some(folder_of(folder)).filter(|parent| parent.len() < folder.len() && !parent.is_empty())
        });
        match folders.find_map(|folder| Some((folder, files.read(&join_path(folder, NAME))?))) {
            Some((folder, bytes)) => Flags::parse(&diagnostics::decode(&bytes), folder, path),
            None => Flags::given(&workspace_folders.iter().map(|folder| format!("-I{folder}")).collect::<Vec<_>>()),
        }
    }

    /// Each line is a pattern and then flags. A file gets those of every line that matches it, in order.
    fn parse(text: &str, folder: &str, path: &str) -> Flags {
        let relative = path[folder.len()..].trim_start_matches('/');
        let mut arguments = Vec::new();
        let mut flags = Flags::default();
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim_start().starts_with('#')) {
            let words = split_flags(line);
            let Some((pattern, own)) = words.split_first() else { continue };
            let place = format!("{}:{}", join_path(folder, NAME), index + 1);
            if pattern.starts_with('-') {
                flags.errors.push(format!("{place}: a line starts with a pattern, as in '* {}'", line.trim()));
            } else if matches(pattern, relative) {
                let all = [&arguments, own].concat();
                match Options::parse(&all) {
                    Ok(options) if !options.inputs.is_empty() => {
                        flags.errors.push(format!("{place}: '{}' is not a flag", options.inputs[0]));
                    }
                    Ok(options) => (flags.options, arguments) = (options, all),
                    Err(error) => flags.errors.push(format!("{place}: {error}")),
                }
            }
        }
        resolve_include_folders(&mut flags.options, folder);
        flags
    }
}

/// As in `.gitignore`, a pattern with no slash is for the file's name, in any folder.
fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.replace('\\', "/");
    let subject = if pattern.contains('/') { path } else { file_name(path) };
    fast_glob::glob_match(pattern.trim_start_matches("./").trim_start_matches('/'), subject)
}
