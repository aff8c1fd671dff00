//! Minimisation by refining a partition of the states, as Moore does.

use std::rc::Rc;

use super::{Builder, Dfa, LEAF, Link, Set, Test, Work};

/// The partitions of an automaton's states by the words up to each length.
pub(super) struct Refinement<'d> {
    dfa: &'d Dfa,
    /// Classes are numbered in order of their first states.
    pub classes: Vec<u32>,
    count: usize,
    /// The tests with classes in place of states, reduced, and what each old test became.
    tests: Vec<Test>,
    images: Vec<Link>,
    /// An open-addressed table of indices.
    table: Vec<u32>,
}

const VACANT: u32 = u32::MAX;

impl<'d> Refinement<'d> {
    pub fn new(dfa: &'d Dfa) -> Self {
        let classes = Vec::from_iter(dfa.accepts.iter().map(|&a| u32::from(a != dfa.accepts[0])));
        let count = 1 + usize::from(classes.contains(&1));
        let (tests, images, table) = Default::default();
        Refinement { dfa, classes, count, tests, images, table }
    }

    /// Tells states apart by one more letter. Gives whether any were.
    pub fn refine(&mut self) -> bool {
        self.tests.clear();
        self.images.clear();
        let mask = self.clear_table(self.dfa.tests.len());
        for test in &self.dfa.tests {
            let test = Test { low: self.image(test.low), high: self.image(test.high), ..*test };
            if test.low == test.high {
                self.images.push(test.low);
                continue;
            }
            let mut at = hash(test.low, test.high, test.track) & mask;
            while self.table[at] != VACANT && self.tests[self.table[at] as usize] != test {
                at = (at + 1) & mask;
            }
            if self.table[at] == VACANT {
                self.table[at] = self.tests.len() as u32;
                self.tests.push(test);
            }
            self.images.push(self.table[at]);
        }
        let mask = self.clear_table(self.dfa.states());
        let (mut keys, mut classes) = (Vec::new(), Vec::with_capacity(self.dfa.states()));
        for (&root, &class) in self.dfa.roots.iter().zip(&self.classes) {
            let key = (self.image(root), class);
            let mut at = hash(key.0, key.1, 0) & mask;
            while self.table[at] != VACANT && keys[self.table[at] as usize] != key {
                at = (at + 1) & mask;
            }
            if self.table[at] == VACANT {
                self.table[at] = keys.len() as u32;
                keys.push(key);
            }
            classes.push(self.table[at]);
        }
        self.classes = classes;
        std::mem::replace(&mut self.count, keys.len()) < keys.len()
    }

    fn clear_table(&mut self, entries: usize) -> usize {
        self.table.clear();
        self.table.resize((2 * entries + 1).next_power_of_two(), VACANT);
        self.table.len() - 1
    }

    #[inline]
    fn image(&self, link: Link) -> Link {
        if link >= LEAF {
            LEAF | self.classes[(link - LEAF) as usize]
        } else {
            self.images[link as usize]
        }
    }
}

#[inline]
fn hash(a: u32, b: u32, c: u32) -> usize {
    let key = (u64::from(a) << 32 | u64::from(b))
        .wrapping_add(u64::from(c).wrapping_mul(0x2545_f491_4f6c_dd1d));
    ((key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize
}

impl Builder<'_> {
    /// The minimal automaton of one whose states and tests are all reachable.
    pub(super) fn minimise(&self, dfa: Dfa) -> Work<Set> {
        if dfa.accepts.iter().all(|&accepts| accepts == dfa.accepts[0]) {
            return Ok(Dfa::constant(dfa.accepts[0]));
        }
        let mut refinement = Refinement::new(&dfa);
        while refinement.refine() {
            self.spend(1 + dfa.tests.len() / 4)?;
        }
        let (mut accepts, mut roots) = (Vec::new(), Vec::new());
        for (state, &class) in refinement.classes.iter().enumerate() {
            if class as usize == roots.len() {
                accepts.push(dfa.accepts[state]);
                roots.push(refinement.image(dfa.roots[state]));
            }
        }
        refinement.tests.shrink_to_fit();
        Ok(Rc::new(Dfa::new(accepts, roots, refinement.tests)))
    }
}
