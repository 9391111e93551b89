//! `dxilc batch`.

use crate::Folder;

const PERMUTED: &str = "#include \"size é.hlsli\"\nRWBuffer<uint> Out;\n\
    [numthreads(SIZE, 1, 1)] void a() { Out[0] = VALUE; }\n[numthreads(SIZE, 1, 1)] void b() { Out[1] = VALUE; }";

fn batch(folder: &Folder, list: &str) -> (Option<i32>, String) {
    folder.write("main.hlsl", PERMUTED);
    folder.write("list.txt", list);
    let output = folder.run(&["batch", "list.txt", "-T", "cs_6_6", "--jobs", "3"], "");
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn each_line_gives_what_it_gives_alone() {
    let folder = Folder::new("batch");
    let flags = |index: usize| format!("main.hlsl -E {} -DVALUE={}", ["a", "b"][index % 2], index / 8);
    let lines: String = (0..24).map(|index| format!("{} -Fo \"out {index}.dxil\"\r\n", flags(index))).collect();
    assert_eq!(batch(&folder, &format!("\u{feff}# Saved on Windows.\r\n\r\n{lines}")), (Some(0), String::new()));
    for index in 0..24 {
        let alone = folder.run(
            &compiler::split_flags(&format!("{} -T cs_6_6 -Fo -", flags(index)))
                .iter()
                .map(|arg| &**arg)
                .collect::<Vec<_>>(),
            "",
        );
        assert_eq!(folder.read(&format!("out {index}.dxil")), alone.stdout);
    }
}

#[test]
fn a_failure_is_named_with_its_command_and_stops_no_other_compile() {
    let folder = Folder::new("batch failure");
    let list =
        "main.hlsl -E a \"-DVALUE=no such\" -Fo 1.dxil\nmissing.hlsl -Fo 2.dxil\nmain.hlsl -E a -DVALUE=1 -Fo 3.dxil";
    let (status, messages) = batch(&folder, list);
    assert_eq!(status, Some(1));
    let failures: Vec<&str> =
        messages.lines().filter(|line| line.contains("FAILED") || line.ends_with("failed")).collect();
    assert_eq!(
        failures,
        [
            "list.txt:1: FAILED: dxilc -T cs_6_6 main.hlsl -E a '-DVALUE=no such' -Fo 1.dxil",
            "list.txt:2: FAILED: dxilc -T cs_6_6 missing.hlsl -Fo 2.dxil",
            "dxilc: error: 2 of 3 compiles failed"
        ]
    );
    assert!(!folder.0.join("1.dxil").exists() && folder.read("3.dxil").starts_with(b"DXBC"));
}

#[test]
fn a_fault_of_the_list_is_located_and_loses_nothing() {
    let folder = Folder::new("batch list");
    folder.write("later.hlsl", "kept");
    let first = "main.hlsl -E a -DVALUE=1 -Fo";
    for (list, message) in [
        (format!("{first} a.dxil\nmain.hlsl -quickly"), "list.txt:2: "),
        (format!("{first} a.dxil\n{first} ./a.dxil"), "list.txt:1 and list.txt:2 both write './a.dxil'"),
        (format!("{first} later.hlsl\nlater.hlsl"), "would overwrite the input 'later.hlsl'"),
        (format!("{first} list.txt"), "would overwrite the input 'list.txt'"),
    ] {
        let (status, messages) = batch(&folder, &list);
        assert!(status == Some(2) && messages.contains(message), "{list}\n{messages}");
        assert!(!folder.0.join("a.dxil").exists() && folder.read("later.hlsl") == b"kept");
    }
}
