use compiler::{Options, Status, split_flags};

use crate::options;

#[test]
fn flags_take_either_prefix_and_values_joined_or_apart() {
    let parsed = options("/Tcs_6_6 -E Blur /Fo out.dxil -Fcout.txt /usr/src/blur.hlsl -nologo -Qstrip_debug");
    assert_eq!(parsed.entry(), "Blur");
    assert_eq!(parsed.object_file.as_deref(), Some("out.dxil"));
    assert_eq!(parsed.listing_file.as_deref(), Some("out.txt"));
    assert_eq!(parsed.inputs, ["/usr/src/blur.hlsl"]);
}

#[test]
fn a_flag_that_is_not_honoured_is_named() {
    let refusal =
        |flags: &str| Options::parse(&split_flags(flags)).map(drop).map_err(|error| (error.status, error.message));
    assert_eq!(refusal("-spirv"), Err((Status::Unsupported, "dxc's flag '-spirv' is not supported".into())));
    assert_eq!(refusal("-frobnicate"), Err((Status::Usage, "unknown flag '-frobnicate'".into())));
    assert_eq!(refusal("-T"), Err((Status::Usage, "'-T' needs a value: PROFILE".into())));
    assert_eq!(refusal("-T ps_5_0").unwrap_err().0, Status::Unsupported);
    assert_eq!(refusal("-T ms_6_0").unwrap_err().0, Status::Usage);
}

#[test]
fn quotes_keep_a_value_whole() {
    assert_eq!(split_flags(r#" -I "my shaders"  -D 'A=1 + 2'"#), ["-I", "my shaders", "-D", "A=1 + 2"]);
}
