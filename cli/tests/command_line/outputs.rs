//! That no command loses a file, and that make, ninja and a C compiler read what it writes.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output};
use std::time::{Duration, SystemTime};

use crate::{Folder, SHADER};

impl Folder {
    /// Runs a shell's command line, in which `dxilc` is ours.
    pub fn shell(&self, line: impl AsRef<OsStr>) -> Output {
        let folder = std::path::Path::new(env!("CARGO_BIN_EXE_dxilc")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        Command::new("sh").current_dir(&self.0).env("PATH", path).arg("-c").arg(line).output().unwrap()
    }

    /// The standard output of a command line that must succeed.
    pub fn succeed(&self, line: &str) -> String {
        let output = self.shell(line);
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{line}\n{printed}{}", String::from_utf8_lossy(&output.stderr));
        printed.into()
    }

    /// Dates a file after everything that has been built.
    pub fn touch(&self, name: &str) {
        let file = File::options().append(true).open(self.0.join(name)).unwrap();
        file.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    }

    fn snapshot(&self) -> Vec<(String, Option<Vec<u8>>)> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> = paths.map(|path| (path.display().to_string(), fs::read(path).ok())).collect();
        files.sort();
        files
    }

    fn assert_refused(&self, line: &str, message: &str) {
        let before = self.snapshot();
        let output = self.shell(line);
        let printed = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{line}\n{printed}");
        assert!(printed.contains(message), "{line}\n{printed}");
        assert!(self.snapshot() == before, "{line} changed a file");
    }
}

#[test]
fn no_output_overwrites_an_input() {
    let folder = Folder::new("overwrite");
    folder.succeed("ln -s main.hlsl soft && ln main.hlsl hard && ln -s . here && cp main.hlsl own.d");
    folder.succeed("dxilc main.hlsl -T cs_6_6 -Fo a.dxil && dxilc trace main.hlsl -T cs_6_6 --stage codegen > a.ll");
    for flag in ["-Fo", "-Fc", "-Fh", "-Fe", "-MF", "-P -Fi"] {
        for name in ["main.hlsl", "'size é.hlsli'", "soft", "hard", "here/./main.hlsl"] {
            folder.assert_refused(&format!("dxilc main.hlsl -T cs_6_6 {flag} {name}"), "would overwrite the input");
        }
    }
    for line in [
        "dxilc - -T cs_6_6 -Fo main.hlsl < main.hlsl",
        "dxilc main.hlsl -T cs_6_6 >> main.hlsl",
        "dxilc main.hlsl -T cs_6_6 -E missing -Fe main.hlsl",
        "dxilc own.d -T cs_6_6 -MD -Fo b.dxil",
        "dxilc -dumpbin a.dxil -Fc a.dxil",
        "dxilc opt -S a.ll -o a.ll",
        "dxilc llc a.ll -o here/a.ll",
    ] {
        folder.assert_refused(line, "would overwrite the input");
    }
    folder.assert_refused("dxilc run - -T cs_6_6 --inputs - < main.hlsl", "only one input can be '-'");
}

#[test]
fn no_output_overwrites_another() {
    let folder = Folder::new("clash");
    folder.succeed("echo kept > old && ln old hard && ln -s new dangling");
    for flags in [
        "-Fo new -Fc ./new",
        "-Fo new -Fh dangling",
        "-Fo old -MF hard",
        "-Fo old -Fe old -E x",
        "-Fo old -Fc - >> old",
    ] {
        folder.assert_refused(&format!("dxilc main.hlsl -T cs_6_6 {flags}"), "are the same file");
    }
    folder.succeed("dxilc main.hlsl -T cs_6_6 -Fo /dev/null -Fc /dev/null");
}

#[test]
fn outputs_are_written_all_or_none() {
    let folder = Folder::new("all or none");
    folder.succeed("echo kept > a.dxil && mkdir folder && ln -s loop loop");
    let full = cfg!(target_os = "linux").then_some("/dev/full");
    for name in ["missing/a.txt", "folder", "missing/", "loop", "''", &"long".repeat(80)].into_iter().chain(full) {
        folder.assert_refused(&format!("dxilc main.hlsl -T cs_6_6 -Fo a.dxil -MF a.d -Fc {name}"), "cannot write");
    }
    folder.assert_refused("trap '' XFSZ; ulimit -f 1; dxilc main.hlsl -T cs_6_6 -Fo a.dxil", "cannot write");
    folder.assert_refused("dxilc main.hlsl -T cs_6_6 -E absent -Fe missing/log", "absent");
}

#[test]
fn links_permissions_and_redirections_survive() {
    let folder = Folder::new("survive");
    folder.write("real", "old");
    fs::set_permissions(folder.0.join("real"), Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.0.join("link")).unwrap();
    folder.succeed("umask 022; echo first > log; dxilc main.hlsl -T cs_6_6 -Fo link -Fh new -Fc /dev/stdout >> log");
    assert!(folder.0.join("link").is_symlink() && folder.read("real").starts_with(b"DXBC"));
    let mode = |name| fs::metadata(folder.0.join(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("real"), mode("new")), (0o640, 0o644));
    assert!(folder.read("log").starts_with(b"first\n;"));
}

#[test]
fn a_header_compiles_as_c() {
    let folder = Folder::new("header");
    for name in ["1st", "int", "class", "'a;b'", "a::b", "''"] {
        folder.assert_refused(&format!("dxilc main.hlsl -T cs_6_6 -Fh a.h -Vn {name}"), "cannot name a variable");
    }
    let program = "#include <stdio.h>\n#include \"a.h\"\nint main(void) { fwrite(blur_1, sizeof blur_1, 1, stdout); }";
    folder.write("print.c", program);
    folder.succeed("dxilc main.hlsl -T cs_6_6 -Fh a.h -Vn blur_1 -Fo a.dxil && cc print.c && ./a.out | cmp - a.dxil");
}

#[test]
fn make_and_ninja_follow_includes_with_odd_names() {
    let names = ["a:b.h", "c d.h", "e#f.h", "g$h.h", "i=j.h", "k%l.h", "m (1).h", "n[0].h"];
    let compile = "dxilc main.hlsl -T cs_6_6 -Fo o:ut -MF out.d";
    for (tool, is_current) in [("make", "make -q"), ("ninja", "ninja -n | grep 'no work'")] {
        let folder = Folder::new(tool);
        folder.write("main.hlsl", &(names.map(|name| format!("#include \"{name}\"\n")).concat() + SHADER));
        names.iter().for_each(|name| folder.write(name, ""));
        folder.write("Makefile", &format!("o\\:ut:\n\t{compile}\n-include out.d\n"));
        folder.write("build.ninja", &format!("rule c\n command = {compile}\n depfile = out.d\nbuild o$:ut: c\n"));
        for name in names {
            folder.succeed(&format!("{tool} && {is_current}"));
            folder.touch(name);
            assert!(!folder.shell(is_current).status.success(), "{tool} missed {name}");
            folder.write(name, " ");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn names_need_not_be_utf_8() {
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new("bytes");
    // The second output's name holds one of the characters that stand for such bytes.
    let line = b"mkdir d\xe9 && mv *.hlsl* d\xe9 && \
                 dxilc d\xe9/main.hlsl -T cs_6_6 -Fo\xff.dxil -Fc \xf4\x8f\xbb\xa9 -MF - && \
                 test -s \xff.dxil -a -s \xf4\x8f\xbb\xa9 && dxilc \xe8.hlsl";
    let output = folder.shell(OsStr::from_bytes(line));
    assert_eq!(output.stdout, b"\xff.dxil: d\xe9/main.hlsl \\\n  d\xe9/size\\ \xc3\xa9.hlsli\n");
    assert!(output.stderr.starts_with(b"dxilc: error: cannot read '\xe8.hlsl'"));
}
