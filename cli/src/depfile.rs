//! The Makefile rule that `-MF` writes, in the syntax that make and ninja share.

use compiler::{Options, UsageError};

use crate::system_names;

pub fn rule(options: &Options, sources: &[&str]) -> Result<Vec<u8>, UsageError> {
    let outputs = [&options.object_file, &options.header_file, &options.listing_file, &options.preprocessed_file];
    let target = outputs.into_iter().flatten().find(|&name| name != "-").unwrap_or(&options.inputs[0]);
    let sources = sources.iter().map(|source| escape(source)).collect::<Result<Vec<_>, _>>()?;
    Ok(system_names::to_bytes(&format!("{}: {}\n", escape(target)?, sources.join(" \\\n  "))))
}

fn escape(path: &str) -> Result<String, UsageError> {
    if path.contains(['\n', '\r']) {
        return Err(UsageError::new(format!("a Makefile rule cannot name {path:?}, which has a line break")));
    }
    let mut text = String::new();
    for (index, c) in path.char_indices() {
        match c {
            ':' if cfg!(windows) && index == 1 => {}
            '$' => text.push('$'),
            ' ' | '\t' | '#' | ':' | ';' | '|' => {
                // Backslashes are literal, except in a run that ends in an escape.
                let run = path[..index].bytes().rev().take_while(|&byte| byte == b'\\').count();
                text.extend(std::iter::repeat_n('\\', run + 1));
            }
            _ => {}
        }
        text.push(c);
    }
    Ok(text)
}
