//! Numbers the [`Path`]s of a search, and remembers where each move leads.
//!
//! The members of an unset struct or vector all travel the same way, and working out that way is most of the search.

use ir::Value;
use ir::cfg::Node;
use rustc_hash::FxHashMap;

use super::flow::Edge;
use super::paths::Path;

/// More paths than this are forgotten at the next start, which bounds their memory.
const MOST_KEPT: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PathId(usize);

/// A call of the method of [`Path`] that has this name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Move {
    Reach(Node),
    Cross { edge: Edge, forgets_counters: bool },
    Require { condition: Value, holds: bool },
}

pub struct PathCache<'a> {
    paths: Vec<Path<'a>>,
    moves: FxHashMap<(PathId, Move), Option<PathId>>,
}

impl<'a> PathCache<'a> {
    pub fn new(start: Path<'a>) -> PathCache<'a> {
        PathCache { paths: vec![start], moves: FxHashMap::default() }
    }

    /// The path that knows nothing yet. Ids from before this call must not be used after it.
    pub fn start(&mut self) -> PathId {
        if self.paths.len() > MOST_KEPT {
            self.paths.truncate(1);
            self.moves.clear();
        }
        PathId(0)
    }

    /// None if the path cannot go on that way.
    pub fn after(&mut self, from: PathId, next: Move) -> Option<PathId> {
        if next == Move::Reach(self.paths[from.0].at()) {
            return Some(from);
        }
        *self.moves.entry((from, next)).or_insert_with(|| {
            let mut path = self.paths[from.0].clone();
            match next {
                Move::Reach(node) => path.reach(node),
                Move::Cross { edge, forgets_counters } => path.cross(edge, forgets_counters),
                Move::Require { condition, holds } => path.require(condition, holds),
            }?;
            self.paths.push(path);
            Some(PathId(self.paths.len() - 1))
        })
    }
}
