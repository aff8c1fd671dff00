//! The algorithm of the paper's Lemma 3.7, as one would first write it: a hash map for each layer.

use std::collections::HashMap;

use serde_json::{Value, json};

/// The first argument with which the benchmark runs this, as a process of its own.
pub const COMMAND: &str = "run-baseline";

/// Labels BN(tokens, stacks), with Nim played on the `played` tallest stacks.
pub fn label(tokens: usize, stacks: usize, played: usize) -> Value {
    let (mut later, mut positions, mut p_positions) = (HashMap::<Vec<u8>, bool>::new(), 0, 0);
    for placed in (0..=tokens).rev() {
        let mut layer = HashMap::new();
        partitions(placed, placed, stacks, &mut Vec::new(), &mut |position| {
            let lost = if placed == tokens {
                position[..played].iter().fold(0, |sum, height| sum ^ height) == 0
            } else {
                (0..stacks).all(|stack| {
                    let mut option = position.to_vec();
                    option[stack] += 1;
                    option.sort_unstable_by(|a, b| b.cmp(a));
                    !later[&option]
                })
            };
            layer.insert(position.to_vec(), lost);
        });
        positions += layer.len();
        p_positions += layer.values().filter(|&&lost| lost).count();
        later = layer;
    }
    let winner = if later[&vec![0; stacks]] { "P2" } else { "P1" };
    json!({"winner": winner, "positions": positions, "p_positions": p_positions})
}

fn partitions(
    total: usize,
    most: usize,
    parts: usize,
    prefix: &mut Vec<u8>,
    visit: &mut impl FnMut(&[u8]),
) {
    if parts == 0 {
        return visit(prefix);
    }
    for part in total.div_ceil(parts)..=most.min(total) {
        prefix.push(u8::try_from(part).expect("at most 255 tokens"));
        partitions(total - part, part, parts - 1, prefix, visit);
        prefix.pop();
    }
}
