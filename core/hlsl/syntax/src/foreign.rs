//! Names the cause when the input is not plain HLSL at all.

use diagnostics::{Diagnostic, Diagnostics, SourceFile, SourceMap};

const LISTING: &str = "this looks like a listing with line numbers; remove the number from the start of each line";
const FENCE: &str = "this is a Markdown fence; copy only what is inside it";
const HTML: &str = "this text has HTML's escapes; write < for &lt;, > for &gt; and & for &amp;";
const GLSL: &str = "this looks like GLSL; only HLSL can be compiled";
const SHADERLAB: &str = "this looks like a Unity ShaderLab file; compile only the code inside HLSLPROGRAM or CGPROGRAM";
const UNITY: &str = "this shader needs Unity's own include files, which are not among the files given";
const DIRECT3D_9: &str = "this is Direct3D 9 or Cg syntax, which Shader Model 6 does not have";

/// Words that identify another language when an error is reported at them.
const FOREIGN_WORDS: &[(&str, &[&str])] = &[
    (GLSL, &["vec2", "vec3", "vec4", "ivec2", "ivec3", "ivec4", "uvec2", "uvec3", "uvec4", "mat2", "mat3", "mat4"]),
    (GLSL, &["layout", "precision", "varying", "attribute", "gl_Position", "gl_FragCoord", "gl_FragColor"]),
    (GLSL, &["highp", "mediump", "lowp"]),
    (UNITY, &["CBUFFER_START", "TEXTURE2D"]),
    (DIRECT3D_9, &["tex1D", "tex2D", "tex3D", "texCUBE", "tex2Dlod", "tex2Dproj"]),
    (SHADERLAB, &["CGPROGRAM", "HLSLPROGRAM", "CGINCLUDE", "HLSLINCLUDE", "SubShader"]),
    (DIRECT3D_9, &["sampler1D", "sampler2D", "sampler3D", "samplerCUBE", "fixed2", "fixed3", "fixed4"]),
];

/// Replaces the diagnostics of a failed parse or type check by a single one, if the first error shows that the input
/// is another language or a numbered listing.
pub fn explain_foreign_source(sources: &SourceMap, diagnostics: &mut Diagnostics) {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let Some(first) = errors.min_by_key(|error| sources.written(error.span).start) else { return };
    let Some((file, line)) = sources.line(first.span) else { return };
    if let Some(cause) = cause(sources.file(file), line, sources.text(first.span)) {
        let explanation = Diagnostic::error("not-hlsl", first.span, cause);
        diagnostics.truncate(0);
        diagnostics.push(explanation);
    }
}

fn cause(file: &SourceFile, line: u32, spelling: &str) -> Option<&'static str> {
    let text = file.line(line).trim_start();
    let starts_with =
        |word: &str, next: char| text.strip_prefix(word).is_some_and(|rest| rest.trim_start().starts_with(next));
    if is_numbered(file, line) {
        Some(LISTING)
    } else if text.starts_with("```") {
        Some(FENCE)
    } else if ["&lt;", "&gt;", "&amp;"].iter().any(|escape| text.contains(escape)) {
        Some(HTML)
    } else if text.starts_with("#version") || text.starts_with("#extension") || starts_with("layout", '(') {
        Some(GLSL)
    } else if starts_with("Shader", '"') || file.text.lines().any(|line| line.starts_with("Shader \"")) {
        Some(SHADERLAB)
    } else if spelling.contains(".cginc") || spelling.contains("Packages/com.unity.") {
        Some(UNITY)
    } else {
        let first_word = text.split(|c: char| !c.is_alphanumeric()).next().filter(|&word| word != "layout");
        let shows = |word: &&str| *word == spelling || Some(*word) == first_word && !file.text.contains("#define");
        FOREIGN_WORDS.iter().find(|(_, words)| words.iter().any(shows)).map(|&(cause, _)| cause)
    }
}

/// Whether a line starts with a number, and one of the next two with the number after it.
fn is_numbered(file: &SourceFile, line: u32) -> bool {
    let number = |line: u32| {
        let text = file.line(line).trim_start();
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        digits.parse::<u64>().ok().filter(|_| !rest.starts_with(','))
    };
    number(line)
        .and_then(|first| first.checked_add(1))
        .is_some_and(|next| [1, 2].iter().any(|step| number(line + step) == Some(next)))
}
