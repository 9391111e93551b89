//! Between the protocol's URIs and the paths that the preprocessor uses.

use hlsl_syntax::join_path;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// What is not a file's URI, such as `untitled:1` or a name in the page, stands for a relative path.
pub fn to_path(uri: &str) -> String {
    let path = uri.strip_prefix("file://localhost").or(uri.strip_prefix("file://")).or(uri.strip_prefix("file:"));
    let mut path = percent_decode_str(path.unwrap_or(uri)).decode_utf8_lossy().into_owned();
    // Editors disagree on the case of a drive's letter.
    if let [b'/', drive, b':', ..] = *path.as_bytes() {
        path.replace_range(..2, &char::from(drive).to_ascii_lowercase().to_string());
    }
    join_path("", &path)
}

/// The URI that the server gives to a file that is not open.
pub fn to_uri(path: &str) -> String {
    match path.as_bytes() {
        [b'/', ..] => format!("file://{}", utf8_percent_encode(path, ESCAPED)),
        [b'a'..=b'z' | b'A'..=b'Z', b':', ..] => {
            format!("file:///{}{}", &path[..2], utf8_percent_encode(&path[2..], ESCAPED))
        }
        _ => utf8_percent_encode(path, ESCAPED).to_string(),
    }
}

pub fn folder_of(path: &str) -> &str {
    match path.rfind('/') {
        Some(0) => "/",
        slash => &path[..slash.unwrap_or(0)],
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_survive_the_round_trip() {
        for (uri, path) in [
            ("file:///my%20shaders/%C3%A9%23.hlsl", "/my shaders/é#.hlsl"),
            ("file:///c:/a.hlsl", "c:/a.hlsl"),
            ("common/a.hlsli", "common/a.hlsli"),
        ] {
            assert_eq!((&*to_path(uri), &*to_uri(path)), (path, uri));
        }
        assert_eq!(to_path("file:///C%3A/x/../a.hlsl"), "c:/a.hlsl");
    }
}
