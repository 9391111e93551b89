//! A line on the terminal that counts a batch's compiles.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use crate::console;

const INTERVAL: Duration = Duration::from_millis(50);

pub struct Progress {
    total: usize,
    is_terminal: bool,
    shown_at: Option<Instant>,
}

impl Progress {
    pub fn new(total: usize) -> Progress {
        Progress { total, is_terminal: std::io::stderr().is_terminal(), shown_at: None }
    }

    pub fn show(&mut self, done: usize, failed: usize) {
        if self.is_terminal && self.shown_at.is_none_or(|at| at.elapsed() >= INTERVAL) {
            let failures = if failed > 0 { format!(", {failed} failed") } else { String::new() };
            console::print_error(&format!("\r[{done}/{}] compiled{failures}", self.total));
            self.shown_at = Some(Instant::now());
        }
    }

    /// Makes room for a message.
    pub fn clear(&mut self) {
        if self.shown_at.take().is_some() {
            console::print_error("\r\x1b[K");
        }
    }
}
