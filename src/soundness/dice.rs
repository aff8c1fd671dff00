//! Random choices that are read from a tape, so that proptest can shrink what is made of them.

use std::cell::Cell;

/// A tape of bytes. Past its end every choice is the first, which should be the simplest.
pub struct Dice<'a> {
    tape: Cell<&'a [u8]>,
}

impl<'a> Dice<'a> {
    pub fn new(tape: &'a [u8]) -> Self {
        Dice { tape: Cell::new(tape) }
    }

    /// A number from 0 to `count - 1`.
    pub fn below(&self, count: usize) -> usize {
        let (&byte, rest) = self.tape.get().split_first().unwrap_or((&0, &[]));
        self.tape.set(rest);
        let high = if count > 64 { self.below(count.div_ceil(64)) << 8 } else { 0 };
        (high + usize::from(byte)) % count
    }

    pub fn one_in(&self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<'t, T>(&self, items: &'t [T]) -> &'t T {
        &items[self.below(items.len())]
    }

    /// One of the choices in a text, which has `|` between them.
    pub fn choose<'t>(&self, choices: &'t str) -> &'t str {
        self.pick(&choices.split('|').collect::<Vec<_>>()).trim()
    }
}
