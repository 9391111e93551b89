//! What `dxilc` does with files, standard input and its exit status.

mod batch;
#[cfg(unix)]
mod build_systems;
mod flags;
mod hazards;
mod lsp;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod outputs;
mod run;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

const SHADER: &str =
    "#include \"size é.hlsli\"\nRWBuffer<uint> Out;\n[numthreads(SIZE, 1, 1)] void main() { Out[0] = 7; }";
const OUTPUTS: [(&str, &str); 4] = [("-Fo", "out.dxil"), ("-Fc", "out.txt"), ("-Fh", "out.h"), ("-MF", "out.d")];

/// A folder of a test's own, with the shader and its include.
struct Folder(PathBuf);

impl Folder {
    fn new(test: &str) -> Folder {
        let folder = Folder(Path::new(env!("CARGO_TARGET_TMPDIR")).join("dégradé shaders").join(test));
        let _ = fs::remove_dir_all(&folder.0);
        fs::create_dir_all(&folder.0).unwrap();
        folder.write("main.hlsl", SHADER);
        folder.write("size é.hlsli", "#define SIZE 48");
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    fn run(&self, args: &[&str], input: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dxilc"));
        command.current_dir(&self.0).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    fn compile_to_every_output(&self) -> Option<i32> {
        let outputs = OUTPUTS.iter().flat_map(|&(flag, name)| [flag, name]);
        self.run(&["main.hlsl", "-T", "cs_6_6"].into_iter().chain(outputs).collect::<Vec<_>>(), "").status.code()
    }
}

#[test]
fn every_output_is_written() {
    let folder = Folder::new("outputs");
    assert_eq!(folder.compile_to_every_output(), Some(0));
    assert!(folder.read("out.dxil").starts_with(b"DXBC"));
    assert_eq!(folder.read("out.txt"), folder.run(&["-dumpbin", "out.dxil"], "").stdout);
    assert!(folder.read("out.h").starts_with(b"const unsigned char g_main[] = {\n  0x44, 0x58, 0x42, 0x43,"));
    assert_eq!(folder.read("out.d"), "out.dxil: main.hlsl \\\n  size\\ é.hlsli\n".as_bytes());
}

#[test]
fn a_failure_leaves_every_output_as_it_was() {
    let folder = Folder::new("failure");
    OUTPUTS.iter().for_each(|(_, name)| folder.write(name, "kept"));
    let overlap =
        "RWBuffer<int> A : register(u0), B : register(u0); [numthreads(1, 1, 1)] void main() { A[0] = B[0]; }";
    for (source, status) in [("void main( {", 1), (overlap, 1), ("#include \"main.hlsl\"", 3)] {
        folder.write("main.hlsl", source);
        assert_eq!(folder.compile_to_every_output(), Some(status), "{source}");
    }
    assert_eq!(folder.run(&["main.hlsl", "-P", "-Fi", "out.txt"], "").status.code(), Some(3));
    assert_eq!(folder.run(&["opt", "main.hlsl", "-o", "out.txt"], "").status.code(), Some(1));
    OUTPUTS.iter().for_each(|(_, name)| assert_eq!(folder.read(name), b"kept", "{name}"));
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let folder = Folder::new("pipes");
    let by_path = folder.run(&[folder.0.join("main.hlsl").to_str().unwrap(), "-T", "cs_6_6", "-Fo", "-"], "");
    assert!(by_path.stdout.starts_with(b"DXBC"));
    assert_eq!(folder.run(&["-", "-T", "cs_6_6", "-Fo", "-"], SHADER).stdout, by_path.stdout);
    assert!(folder.run(&["-", "-T", "cs_6_6"], "oops").stderr.starts_with(b"<stdin>:1:"));
}

#[test]
fn preprocessing_needs_no_target() {
    let output = Folder::new("preprocess").run(&["main.hlsl", "-P"], "");
    assert!(String::from_utf8(output.stdout).unwrap().contains("numthreads(48"));
}

#[test]
fn wrong_usage_is_told_from_what_is_not_supported() {
    let folder = Folder::new("statuses");
    for (args, status) in [
        ("--version", 0),
        ("", 2),
        ("main.hlsl", 2),
        ("main.hlsl -T cs_6_6 -quickly", 2),
        ("missing.hlsl -T cs_6_6", 2),
        ("main.hlsl -T cs_6_6 -Fo missing/out.dxil", 2),
        ("main.hlsl -T cs_6_6 -start-after inline", 2),
        ("main.hlsl -T cs_6_6 -spirv", 3),
        ("main.hlsl -T cs_6_6 -Fo out.dxil", 0),
        ("out.dxil -P", 2),
        ("out.dxil -start-after nothing", 2),
        ("opt out.dxil", 3),
        ("run out.dxil --every-pass --stage input", 2),
    ] {
        assert_eq!(folder.run(&args.split_whitespace().collect::<Vec<_>>(), "").status.code(), Some(status), "{args}");
    }
}

#[cfg(unix)]
#[test]
fn an_endless_file_meets_the_limit() {
    let output = Folder::new("endless").run(&["-", "-T", "cs_6_6"], "#include \"/dev/zero\"");
    assert_eq!(output.status.code(), Some(3));
}

#[cfg(unix)]
#[test]
fn a_pipe_may_be_named_by_a_path() {
    let folder = Folder::new("devices");
    let expected = folder.run(&["main.hlsl", "-T", "cs_6_6", "-Fo", "-"], "").stdout;
    let output = folder.run(&["/dev/stdin", "/T", "cs_6_6", "/I.", "/Fo/dev/stdout", "--repeat", "2"], SHADER);
    assert_eq!((output.status.code(), output.stdout), (Some(0), expected));
}

#[test]
fn a_debug_build_writes_its_pdb_without_a_warning() {
    let folder = Folder::new("debug");
    let flags = "main.hlsl /T cs_6_6 /WX /Zi /Qembed_debug /Fd out.pdb /Od /Fo out.dxil /MD /Fe out.log";
    let output = folder.run(&flags.split(' ').collect::<Vec<_>>(), "");
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    assert!(folder.read("out.dxil").starts_with(b"DXBC") && folder.read("main.d").starts_with(b"out.dxil: main.hlsl"));
    assert!(folder.read("out.pdb").starts_with(b"Microsoft C/C++ MSF 7.00"));
    assert_eq!(folder.read("out.log"), b"");
}

#[test]
fn an_output_that_a_command_does_not_write_is_named() {
    let output = Folder::new("unwritten").run(&["run", "main.hlsl", "-T", "cs_6_6", "-Fo", "out.dxil"], "");
    assert_eq!(output.stderr, b"dxilc: warning: '-Fo out.dxil' has no effect: this command does not write that file\n");
}

#[test]
fn messages_about_a_container_name_it() {
    let folder = Folder::new("container");
    assert_eq!(folder.compile_to_every_output(), Some(0));
    let warning = folder.run(&["out.dxil", "-T", "ps_6_0"], "").stderr;
    assert_eq!(warning, b"out.dxil: warning: '-T ps_6_0' has no effect: the module's own target is cs_6_6\n");
    assert!(folder.run(&["-dumpbin", "out.h"], "").stderr.starts_with(b"out.h: error: in the container's header"));
}

#[test]
fn the_check_of_every_pass_can_be_json() {
    let output = Folder::new("every pass").run(&["run", "main.hlsl", "-T", "cs_6_6", "--every-pass", "--json"], "");
    let checks: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(checks["stages"][1], serde_json::json!({ "name": "codegen", "verdict": "same", "detail": "" }));
}
