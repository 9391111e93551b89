//! Interning. Equal things get equal ids, so that all IR data is `Copy` and a module clones by `memcpy`.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::Symbol;

#[inline]
fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

#[derive(Clone)]
pub(crate) struct Pool<T> {
    pub items: Vec<T>,
    table: HashTable<u32>,
}

impl<T: Copy + Hash + Eq> Pool<T> {
    pub fn with_capacity(capacity: usize) -> Pool<T> {
        Pool { items: Vec::with_capacity(capacity), table: HashTable::with_capacity(capacity) }
    }

    #[inline]
    pub fn find(&self, item: T) -> Option<usize> {
        self.table.find(hash(item), |&at| self.items[at as usize] == item).map(|&at| at as usize)
    }

    /// The item's index, and whether it is new.
    #[inline]
    pub fn intern(&mut self, item: T) -> (usize, bool) {
        self.find(item).map_or_else(|| (self.insert(item), true), |index| (index, false))
    }

    fn insert(&mut self, item: T) -> usize {
        let index = self.push_unique(item);
        self.table.insert_unique(hash(item), index as u32, |&at| hash(self.items[at as usize]));
        index
    }

    /// Adds an item with an identity of its own, which `intern` never returns.
    pub fn push_unique(&mut self, item: T) -> usize {
        self.items.push(item);
        self.items.len() - 1
    }

    /// Changes an item in place. It stops being interned.
    pub fn overwrite(&mut self, index: usize, item: T) {
        if let Ok(entry) = self.table.find_entry(hash(self.items[index]), |&at| at as usize == index) {
            entry.remove();
        }
        self.items[index] = item;
    }
}

/// An interned slice. Index the module with it: `&module[list]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List<T> {
    start: u32,
    len: u32,
    element: PhantomData<T>,
}

impl<T> List<T> {
    pub const EMPTY: List<T> = List { start: 0, len: 0, element: PhantomData };

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    fn range(&self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Clone)]
pub(crate) struct ListPool<T> {
    items: Vec<T>,
    table: HashTable<List<T>>,
}

impl<T: Copy + Hash + Eq> ListPool<T> {
    pub fn with_capacity(lists: usize) -> ListPool<T> {
        ListPool { items: Vec::with_capacity(4 * lists), table: HashTable::with_capacity(lists) }
    }

    #[inline]
    pub fn get(&self, list: List<T>) -> &[T] {
        &self.items[list.range()]
    }

    pub fn intern(&mut self, items: &[T]) -> List<T> {
        if items.is_empty() {
            return List::EMPTY;
        }
        let key = hash(items);
        if let Some(&list) = self.table.find(key, |&list| self.get(list) == items) {
            return list;
        }
        let list = List { start: self.items.len() as u32, len: items.len() as u32, element: PhantomData };
        self.items.extend_from_slice(items);
        self.table.insert_unique(key, list, |list| hash(&self.items[list.range()]));
        list
    }
}

#[derive(Clone)]
pub(crate) struct Strings {
    text: String,
    /// String `i` lies between bounds `i` and `i + 1`.
    bounds: Vec<u32>,
    /// Each symbol with its hash, so that growing the table reads no text.
    table: HashTable<(Symbol, u32)>,
}

impl Strings {
    pub fn new() -> Strings {
        let mut bounds = Vec::with_capacity(256);
        bounds.push(0);
        Strings { text: String::with_capacity(4096), bounds, table: HashTable::with_capacity(224) }
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize]
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.find_hashed(text, hash(text) as u32)
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        let key = hash(text) as u32;
        self.find_hashed(text, key).unwrap_or_else(|| {
            self.text.push_str(text);
            self.end_string(key)
        })
    }

    /// Interns `base` with a suffix, in place. `append` is given the pool's text, and where the copy of `base` starts.
    pub fn intern_appended(&mut self, base: Symbol, append: impl FnOnce(&mut String, usize)) -> Symbol {
        let start = self.text.len();
        self.text.extend_from_within(self.bounds[base.index()] as usize..self.bounds[base.index() + 1] as usize);
        append(&mut self.text, start);
        let key = hash(&self.text[start..]) as u32;
        let known = self.find_hashed(&self.text[start..], key);
        known.inspect(|_| self.text.truncate(start)).unwrap_or_else(|| self.end_string(key))
    }

    /// Makes a symbol of the text after the last one.
    fn end_string(&mut self, key: u32) -> Symbol {
        let symbol = Symbol::from_index(self.count());
        self.bounds.push(self.text.len() as u32);
        self.table.insert_unique(hash(key), (symbol, key), |&(_, key)| hash(key));
        symbol
    }

    fn find_hashed(&self, text: &str, key: u32) -> Option<Symbol> {
        self.table.find(hash(key), |&(symbol, other)| other == key && self.get(symbol) == text).map(|entry| entry.0)
    }
}
