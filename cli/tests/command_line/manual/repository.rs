//! Checks what the manual says of the repository: its links, its paths, the order of its crates and their modules.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Page, code_spans, root};

const SOURCE_FOLDERS: [&str; 7] = ["bin", "cli", "core", "playwright-tests", "scripts", "wasm-bindings", "web"];

fn anchors(page: &Page) -> Vec<String> {
    let is_kept = |letter: char| letter.is_alphanumeric() || letter == '-';
    let anchor = |title: &str| title.trim().to_lowercase().replace(' ', "-").replace(|letter| !is_kept(letter), "");
    page.prose().lines().filter(|line| line.starts_with('#')).map(|line| anchor(line.trim_matches('#'))).collect()
}

#[test]
fn every_link_leads_somewhere() {
    for page in Page::all() {
        let prose = page.prose();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let exists = root().join(&target).exists()
                && (anchor.is_empty() || anchors(&Page::read(target)).iter().any(|known| known == anchor));
            assert!(exists, "{} links to {link}", page.path.display());
        }
    }
}

#[test]
fn every_path_exists() {
    for page in Page::all() {
        let prose = page.prose();
        let is_path = |word: &&str| word.split_once('/').is_some_and(|(top, _)| SOURCE_FOLDERS.contains(&top));
        for path in code_spans(&prose).flat_map(str::split_whitespace).filter(is_path) {
            assert!(root().join(path).exists(), "{} names {path}", page.path.display());
        }
    }
}

#[test]
fn the_code_map_has_every_crate_below_its_dependencies() {
    let page = Page::read("docs/architecture.md");
    let folders = page.names_in("| Crate |");
    let workspace = fs::read_to_string(root().join("Cargo.toml")).unwrap();
    assert_eq!(folders.len(), workspace.matches("\n    \"core/").count());
    for (index, folder) in folders.iter().enumerate() {
        let manifest = fs::read_to_string(root().join(format!("core/{folder}/Cargo.toml"))).unwrap();
        assert!(manifest.contains(&format!("name = \"dxilc-{}\"", folder.replace('/', "-"))), "{folder}");
        let dependencies = manifest.split("\n[").find(|table| table.starts_with("dependencies]")).unwrap_or("");
        for name in dependencies.lines().filter_map(|line| line.split(['.', ' ']).next()) {
            let is_below = folders[index..].iter().any(|other| other.replace('/', "-") == name);
            assert!(!is_below, "{folder} depends on {name}");
        }
    }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn every_module_opens_with_its_job() {
    let lacks_comment = |path: &PathBuf| {
        let marks: &[&str] = match path.extension().and_then(|ending| ending.to_str()) {
            Some("rs") => &["//! "],
            Some("ts" | "tsx" | "js" | "css") => &["// ", "/*"],
            _ => return false,
        };
        let text = fs::read_to_string(path).unwrap();
        let first = text.lines().find(|line| !line.starts_with("#!/")).unwrap_or("");
        !marks.iter().any(|mark| first.starts_with(mark))
    };
    let files = SOURCE_FOLDERS.iter().flat_map(|folder| files_under(&root().join(folder)));
    assert_eq!(files.filter(lacks_comment).collect::<Vec<_>>(), Vec::<PathBuf>::new());
}
