//! `-Zi`, `-Zs` and their kin: what goes into the container, and what into the PDB.

use container::OptionalPart::{DebugName, DebugProgram, Hash, Reflection};
use container::debug::{self, PdbContents};
use diagnostics::{Diagnostic, SourceMap};
use rustc_hash::FxHashSet;
use shader::Shader;
use shader_metadata::Invocation;

use crate::options::flag_pairs;
use crate::{Options, Report, steps};

/// The file that `-Fd` asks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pdb {
    /// The value of `-Fd`. If that is a folder, the name that comes from the shader's hash is added.
    pub path: String,
    pub bytes: Vec<u8>,
}

/// Takes IR through the passes again, now with its debug information beside the code. A trace's stages keep that in nodes.
pub fn compile_imported(mut shader: Shader, options: &Options) -> Option<Shader> {
    let mut report = Report::default();
    shader_metadata::import_debug_info(&mut shader.module);
    steps::run_steps(&steps::plan(&shader.module, options, &mut report), &mut shader, &mut report);
    report.is_ok().then_some(shader)
}

/// Adds the debug parts to a shader's container, and makes its PDB.
pub fn attach(
    mut container: Vec<u8>,
    shader: &Shader,
    sources: &SourceMap,
    options: &Options,
) -> Result<(Vec<u8>, Option<Pdb>), Diagnostic> {
    let mut seen = FxHashSet::default();
    let files = sources.files().iter().enumerate().filter(|(index, file)| *index == 0 || !file.name.starts_with('<'));
    let files = files.map(|(_, file)| (&*file.name, &*file.text)).filter(|file| seen.insert(file.0));
    let contents = match shader.module.debug_info().filter(|it| options.debug_info || it.original_source.is_some()) {
        Some(debug) => {
            let Options { arguments, defines, .. } = options;
            let main_file = &sources.files()[0].name;
            let is_optimized = !options.unoptimized;
            let mut invocation = Invocation { main_file, files: files.collect(), arguments, defines, is_optimized };
            if let Some(source) = &debug.original_source {
                invocation.main_file = &source.files[0].0;
                invocation.files =
                    source.files.iter().filter_map(|(name, text)| Some((&**name, text.as_deref()?))).collect();
                invocation.is_optimized |= source.is_optimized;
            }
            let module = shader_metadata::with_debug_info(
                &shader_metadata::with_reflection(shader),
                debug,
                sources,
                &invocation,
            )?;
            PdbContents::Program(debug::debug_program(&module, shader.settings.target)?)
        }
        None if options.source_only_debug_info => {
            let mut pairs = flag_pairs(&options.arguments);
            pairs.extend(options.entry.is_none().then_some(("E", options.entry())));
            PdbContents::Sources(debug::source_info(&files.collect::<Vec<_>>(), &pairs))
        }
        None => return Ok((container, None)),
    };

    let (PdbContents::Program(data) | PdbContents::Sources(data)) = &contents;
    if options.hashes_sources {
        container = Hash.replace(&container, Some(&debug::hash_with_sources(data)))?;
    }
    let hash = Hash.read(&container)?.unwrap_or_default().to_vec();
    let folder = options.pdb_file.as_deref().filter(|path| path.ends_with(['/', '\\']));
    let name =
        options.pdb_file.clone().filter(|_| folder.is_none()).unwrap_or_else(|| debug::automatic_pdb_name(&hash));
    container = DebugName.replace(&container, Some(&debug::debug_name(&name)))?;
    // Without a PDB to go to, the debug information would be lost.
    if matches!(contents, PdbContents::Program(_)) && (options.embeds_debug_info || options.pdb_file.is_none()) {
        container = DebugProgram.replace(&container, Some(data))?;
    }
    let reflection = Reflection.read(&container)?;
    let pdb = options.pdb_file.is_some().then(|| Pdb {
        path: [folder.unwrap_or_default(), &name].concat(),
        bytes: debug::write_pdb(contents, &name, &hash, reflection),
    });
    Ok((container, pdb))
}
