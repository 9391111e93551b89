//! The order in which text and bitcode list what a module uses.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Items numbered by first appearance.
pub struct Indexed<T> {
    pub items: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Indexed<T> {
    fn default() -> Indexed<T> {
        Indexed { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Indexed<T> {
    /// Whether the item is new.
    pub fn insert(&mut self, item: T) -> bool {
        let next = self.items.len() as u32;
        let is_new = *self.numbers.entry(item).or_insert(next) == next;
        self.items.extend(is_new.then_some(item));
        is_new
    }

    pub fn number(&self, item: T) -> Option<u32> {
        self.numbers.get(&item).copied()
    }
}
