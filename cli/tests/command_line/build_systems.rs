//! The CMake example of the manual's page on switching from dxc.

use crate::Folder;

#[test]
fn the_cmake_example_builds_once_and_again_after_an_include_changes() {
    let page = include_str!("../../../docs/switching.md");
    let example = page.split("```cmake\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    for generator in ["Ninja", "Unix Makefiles"] {
        let folder = Folder::new(&format!("cmake {generator}"));
        folder.write("CMakeLists.txt", example);
        folder.succeed("mkdir shaders && mv main.hlsl shaders/blur.hlsl && mv *.hlsli shaders");
        folder.write("shaders/tonemap.hlsl", "float4 main() : SV_Target { return 1; }");
        folder.succeed(&format!("cmake -B build -G '{generator}'"));
        let compiled = || {
            let printed = folder.succeed("cmake --build build");
            ["blur", "tonemap"].map(|name| printed.contains(&format!("Generating {name}.dxil")))
        };
        assert_eq!(compiled(), [true, true], "{generator}");
        assert!(folder.read("build/blur.dxil").starts_with(b"DXBC"));
        assert_eq!(compiled(), [false, false], "{generator}");
        folder.touch("shaders/size é.hlsli");
        assert_eq!(compiled(), [true, false], "{generator}");
    }
}
