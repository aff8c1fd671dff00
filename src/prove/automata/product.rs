//! Intersection, union and difference.

use rustc_hash::FxHashMap;

use super::{Builder, Dfa, LEAF, Link, Numbering, Set, Test, Work};

/// The intersection of two automata, either of which may be read as its complement.
struct Product<'a> {
    builder: &'a Builder<'a>,
    sides: [&'a Dfa; 2],
    /// For each side, the state from which it holds of nothing.
    dead: [Link; 2],
    /// Pairs of states; all pairs with a dead side are one.
    states: Numbering<Option<(Link, Link)>>,
    links: FxHashMap<(Link, Link), Link>,
    tests: Vec<Test>,
}

impl Builder<'_> {
    pub fn and(&self, a: &Set, b: &Set) -> Work<Set> {
        self.meet((a, true), (b, true), true)
    }

    pub fn or(&self, a: &Set, b: &Set) -> Work<Set> {
        self.meet((a, false), (b, false), false)
    }

    pub fn minus(&self, a: &Set, b: &Set) -> Work<Set> {
        self.meet((a, true), (b, false), true)
    }

    pub fn is_subset(&self, a: &Set, b: &Set) -> Work<bool> {
        Ok(self.minus(a, b)?.is_empty())
    }

    /// Gives the answer `both` where each automaton gives the answer beside it.
    pub(super) fn meet(&self, a: (&Set, bool), b: (&Set, bool), both: bool) -> Work<Set> {
        for (this, other) in [(a, b), (b, a)] {
            match this.0.accepts[..] {
                [only] if only != this.1 => return Ok(Dfa::constant(!both)),
                [_] if other.1 == both => return Ok(other.0.clone()),
                [_] => return Ok(other.0.complement()),
                _ => {}
            }
        }
        let size = a.0.tests.len().max(b.0.tests.len());
        let mut product = Product {
            builder: self,
            sides: [a.0, b.0],
            dead: [a.0.sink(!a.1), b.0.sink(!b.1)],
            states: Numbering::new(),
            links: FxHashMap::with_capacity_and_hasher(size.min(1 << 14), Default::default()),
            tests: Vec::new(),
        };
        product.link(LEAF, LEAF)?;
        let (mut accepts, mut roots) = (Vec::new(), Vec::new());
        while let Some(&state) = product.states.keys.get(roots.len()) {
            let Some((p, q)) = state else {
                accepts.push(!both);
                roots.push(LEAF | roots.len() as Link);
                continue;
            };
            let (p, q) = ((p - LEAF) as usize, (q - LEAF) as usize);
            accepts.push((a.0.accepts[p] == a.1 && b.0.accepts[q] == b.1) == both);
            roots.push(product.link(a.0.roots[p], b.0.roots[q])?);
        }
        let tests = std::mem::take(&mut product.tests);
        drop(product);
        self.minimise(Dfa::new(accepts, roots, tests))
    }
}

impl Product<'_> {
    fn link(&mut self, p: Link, q: Link) -> Work<Link> {
        if p == self.dead[0] || q == self.dead[1] {
            return Ok(LEAF | self.states.number(None));
        }
        if p & q >= LEAF {
            return Ok(LEAF | self.states.number(Some((p, q))));
        }
        if let Some(&link) = self.links.get(&(p, q)) {
            return Ok(link);
        }
        let [a, b] = self.sides;
        let track = a.track(p).min(b.track(q));
        let ((p0, p1), (q0, q1)) = (a.split(p, track), b.split(q, track));
        let (low, high) = (self.link(p0, q0)?, self.link(p1, q1)?);
        let link = self.builder.test(&mut self.tests, track, low, high)?;
        self.links.insert((p, q), link);
        Ok(link)
    }
}
