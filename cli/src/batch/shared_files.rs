//! The includes of a batch, each read from the disk once.

use std::collections::HashMap;
use std::sync::RwLock;

use compiler::Files;

use crate::disk::Disk;

type Memo<T> = RwLock<HashMap<String, T>>;

#[derive(Default)]
pub struct SharedFiles {
    contents: Memo<Option<Vec<u8>>>,
    listings: Memo<Vec<String>>,
}

impl Files for &SharedFiles {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        recall(&self.contents, path, || Disk.read(path))
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        recall(&self.listings, folder, || Disk.list(folder))
    }
}

fn recall<T: Clone>(memo: &Memo<T>, key: &str, make: impl FnOnce() -> T) -> T {
    let known = memo.read().expect("a panic ends the process").get(key).cloned();
    known.unwrap_or_else(|| {
        memo.write().expect("a panic ends the process").entry(key.into()).or_insert_with(make).clone()
    })
}
