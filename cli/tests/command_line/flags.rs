//! dxc's flags that read or write files other than the container.

use crate::{Folder, SHADER};

impl Folder {
    /// The exit status and standard output of `dxilc` with these arguments.
    fn dxilc(&self, args: &str) -> (i32, String) {
        let output = self.run(&args.split(' ').collect::<Vec<_>>(), "");
        (output.status.code().unwrap(), String::from_utf8_lossy(&output.stdout).into())
    }

    fn has_part(&self, file: &str, name: &[u8; 4]) -> bool {
        self.read(file).windows(4).any(|window| window == name)
    }
}

#[test]
fn includes_are_listed() {
    let folder = Folder::new("includes");
    assert_eq!(
        folder.dxilc("main.hlsl -T cs_6_6 -M -Fo a.dxil"),
        (0, "a.dxil: main.hlsl \\\n  size\\ é.hlsli\n".into())
    );
    assert!(!folder.0.join("a.dxil").exists());
    let opened = "; Opening file [size é.hlsli], stack top [0]\n";
    assert_eq!(folder.dxilc("main.hlsl -T cs_6_6 -Vi -Fo a.dxil"), (0, opened.into()));
    assert!(folder.dxilc("main.hlsl -T cs_6_6 -H -Fo -").1.starts_with("DXBC"));
}

#[test]
fn a_root_signature_is_extracted_verified_and_attached() {
    let folder = Folder::new("root signature");
    let macros = "#define FITS \"DescriptorTable(UAV(u0))\"\n#define OTHER \"CBV(b0)\"\n";
    folder.write("main.hlsl", &format!("{macros}{SHADER}"));
    for args in [
        "main.hlsl -T cs_6_6 -rootsig-define FITS -Fo whole",
        "main.hlsl -T cs_6_6 -rootsig-define FITS -Fo bare -Qstrip_rootsignature -Frs fits",
        "main.hlsl -T rootsig_1_1 -E OTHER -Fo other",
        "main.hlsl -T rootsig_1_1 -E FITS -Fo alone",
        "-dumpbin whole -extractrootsignature -Fo extracted",
        "-dumpbin whole -Qstrip_rootsignature -Fo stripped",
        "-dumpbin bare -verifyrootsignature fits",
        "-dumpbin bare -setrootsignature fits -Fo attached",
    ] {
        assert_eq!(folder.dxilc(args), (0, String::new()), "{args}");
    }
    assert_eq!([folder.read("fits"), folder.read("extracted")], [folder.read("alone"), folder.read("alone")]);
    assert_eq!(folder.read("stripped"), folder.read("bare"));
    assert!(folder.has_part("attached", b"RTS0") && !folder.has_part("bare", b"RTS0"));
    for (args, status) in [
        ("-dumpbin bare -verifyrootsignature other", 1),
        ("-dumpbin bare -setrootsignature other -Fo none", 1),
        ("-dumpbin bare -setrootsignature main.hlsl -Fo none", 1),
        ("-dumpbin bare -Frs none", 1),
        ("-dumpbin main.hlsl -Fo none", 1),
        ("-dumpbin bare -setrootsignature missing -Fo none", 2),
        ("-dumpbin bare -setrootsignature fits -Fo fits", 2),
    ] {
        assert_eq!(folder.dxilc(args).0, status, "{args}");
        assert!(!folder.0.join("none").exists());
    }
}

#[test]
fn private_data_and_the_hash_come_back_out() {
    let folder = Folder::new("private");
    folder.write("note", "seven b");
    for args in [
        "main.hlsl -T cs_6_6 -Fo plain -Fsh hash",
        "main.hlsl -T cs_6_6 -Fo noted -setprivate note",
        "-dumpbin noted -getprivate back",
        "-dumpbin noted -Qstrip_priv -Fo stripped",
    ] {
        assert_eq!(folder.dxilc(args), (0, String::new()), "{args}");
    }
    assert_eq!(folder.read("back"), b"seven b");
    assert_eq!(folder.read("stripped"), folder.read("plain"));
    let part = [b"HASH\x14\0\0\0", &folder.read("hash")[..]].concat();
    assert!(folder.read("plain").windows(28).any(|window| window == part));
}

#[test]
fn text_can_be_wide() {
    let folder = Folder::new("encoding");
    std::fs::write(
        folder.0.join("size é.hlsli"),
        "#define SIZE 12".bytes().flat_map(|it| [it, 0, 0, 0]).collect::<Vec<_>>(),
    )
    .unwrap();
    assert_eq!(folder.dxilc("main.hlsl -T cs_6_6 -encoding utf32 -Fh out.h").0, 0);
    assert!(folder.read("out.h").starts_with(b"\xff\xfe\0\0c\0\0\0o\0\0\0"));
    folder.write("size é.hlsli", "#define SIZE 12");
    assert_eq!(folder.dxilc("main.hlsl -T cs_6_6 -encoding utf16 -Fh out.h").0, 0);
    assert!(folder.read("out.h").starts_with(b"\xff\xfec\0o\0"));
}

#[test]
fn passes_are_printed_and_timed() {
    let folder = Folder::new("passes");
    let printed = |flag: &str| {
        let output = folder.run(&["main.hlsl", "-T", "cs_6_6", "-Fo", "out", flag], "");
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(!printed("-print-before dxil-op-lower").contains("@dx.op."));
    assert!(printed("-print-after dxil-op-lower").contains("@dx.op.bufferStore"));
    assert!(printed("-print-after-all").contains("; *** IR Dump After sroa.2 ***"));
    assert!(printed("-print-after nothing").contains("no stage named 'nothing'"));
    assert!(printed("-ftime-report").ends_with("100.0%  total\n"));
    assert_eq!(printed("-ftime-trace=times.json"), "");
    let times: serde_json::Value = serde_json::from_slice(&folder.read("times.json")).unwrap();
    assert!(times["traceEvents"].as_array().unwrap().iter().any(|event| event["name"] == "codegen"));
}
