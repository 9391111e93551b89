//! `--help` and `--version`.

pub const VERSION: &str = concat!("dxilc ", env!("CARGO_PKG_VERSION"), "\n");

const FORMS: &str = "\
Compiles HLSL or LLVM IR to DXIL, and shows every step.

Usage:
  dxilc FILE -T PROFILE [flags]     Compile; prints DXIL when given no output
  dxilc FILE ... --repeat N         Do the whole compile N times, for benchmarks
  dxilc batch LIST [flags] [--jobs N]
                                    Do the compile on each line of a file, on all cores
  dxilc -dumpbin FILE               Disassemble a container
  dxilc reflect FILE [flags]        Print bindings, layouts, signatures and counts as JSON
  dxilc trace FILE [flags] [--stage ID] [--readable] [--json]
                                    Print every stage, or one; exactly, or in a short form
  dxilc run FILE [flags] [--inputs FILE] [--seed N] [--stage ID] [--json]
                                    Run HLSL, IR or a container
  dxilc run FILE ... [--size WxH] --pictures FOLDER
                                    Write each render target, the depth and each RWTexture as PNG and DDS
  dxilc run FILE ... --every-pass   Run every stage, and name any pass that changes the results
  dxilc debug FILE [flags of run] --thread X,Y,Z [--json]
                                    Print one thread's way through the source, with its variables
  dxilc cost FILE [flags] [--json]  Count what the shader and each of its lines cost
  dxilc lsp                         Serve an editor with the Language Server Protocol
  dxilc check FILE [flags] [--json] Compile, and list what may misbehave on some GPU; exits with 1 if anything may
  dxilc diff A B [flags] [--flags-a FLAGS] [--flags-b FLAGS] [--inputs FILE] [--seed N] [--json]
                                    Compare interface, cost, code and results; exits with 1 if the first or last differ
  dxilc opt [FILE] -S -passes=a,b [-mtriple=T] [-o FILE]
                                    Run the named passes, as LLVM's opt does
  dxilc llc [FILE] [--filetype=asm|obj] [-start-after=ID] [-stop-after=ID] [-o FILE]
                                    Run the DirectX passes, as LLVM's llc does
  dxilc lit FILE... [--json]        Run the RUN lines of LLVM's tests, with FileCheck built in
  dxilc lit FILE... --update        Write their CHECK lines from the output
  dxilc lit FILE [flags] --from-stage ID [-o FILE]
                                    Turn a stage into a test for the next pass
  dxilc reduce FILE [flags] --error TEXT [-o FILE]
                                    Shrink IR while an error has that text or code
  dxilc reduce FILE [flags] --changed-by ID [--inputs FILE] [--seed N] [-o FILE]
                                    Shrink IR while that stage's pass changes the results

Flags start with - or /, and a value may be joined or apart. The file - is standard input or output.
";

const STATUSES: &str = "
Exit status: 0 success, 1 the input has errors, 2 wrong usage, 3 not supported or past a limit.
";

/// The room before the explanations, as in `FORMS`.
const FLAG_WIDTH: usize = 34;

pub fn text() -> String {
    let row = |flag: &compiler::Flag| match format!("-{} {}", flag.name, flag.value).replace("= ", "=") {
        usage if usage.len() < FLAG_WIDTH => format!("  {usage:FLAG_WIDTH$}{}\n", flag.help),
        usage => format!("  {usage}\n  {:FLAG_WIDTH$}{}\n", "", flag.help),
    };
    format!("{FORMS}{}{STATUSES}", compiler::FLAGS.iter().map(row).collect::<String>())
}
