//! "P1 wins BN(n, l)" as a quantified Boolean formula.
//!
//! Each move is a stack's number in binary, quantified for the player who makes it. The heights are
//! binary counters, defined straight after the move that they depend on.

#[derive(Default)]
struct Formula {
    variables: i32,
    /// Blocks of variables, each marked as existential or not.
    prefix: Vec<(bool, Vec<i32>)>,
    clauses: Vec<Vec<i32>>,
}

impl Formula {
    fn variable(&mut self, exists: bool) -> i32 {
        self.variables += 1;
        match self.prefix.last_mut() {
            Some((kind, block)) if *kind == exists => block.push(self.variables),
            _ => self.prefix.push((exists, vec![self.variables])),
        }
        self.variables
    }

    fn and(&mut self, inputs: &[i32]) -> i32 {
        let gate = self.variable(true);
        self.clauses.extend(inputs.iter().map(|&input| vec![-gate, input]));
        self.clauses.push(inputs.iter().map(|input| -input).chain([gate]).collect());
        gate
    }

    fn xor(&mut self, a: i32, b: i32) -> i32 {
        let gate = self.variable(true);
        self.clauses.extend([
            vec![-gate, a, b],
            vec![-gate, -a, -b],
            vec![gate, -a, b],
            vec![gate, a, -b],
        ]);
        gate
    }
}

/// In QDIMACS, for an even number of tokens.
pub fn building_nim(tokens: u32, stacks: u32) -> String {
    let mut formula = Formula::default();
    let no = -formula.and(&[]);
    let mut heights = vec![vec![no; tokens.ilog2() as usize + 1]; stacks as usize];
    for ply in 0..tokens {
        let bits: Vec<i32> =
            (0..=(stacks - 1).ilog2()).map(|_| formula.variable(ply % 2 == 0)).collect();
        let code = |stack: u32| {
            (0..)
                .zip(&bits)
                .map(|(at, &bit)| if stack >> at & 1 == 1 { bit } else { -bit })
                .collect::<Vec<i32>>()
        };
        let mut chosen: Vec<i32> = (0..stacks - 1).map(|stack| formula.and(&code(stack))).collect();
        // Every other code means the last stack.
        chosen.push(formula.and(&chosen.iter().map(|other| -other).collect::<Vec<i32>>()));
        for (height, mut carry) in heights.iter_mut().zip(chosen) {
            for digit in height.iter_mut().take((ply + 1).ilog2() as usize + 1) {
                (*digit, carry) = (formula.xor(*digit, carry), formula.and(&[*digit, carry]));
            }
        }
    }
    let nim_sum = (0..heights[0].len())
        .map(|digit| heights.iter().fold(no, |sum, height| formula.xor(sum, height[digit])))
        .collect();
    formula.clauses.push(nim_sum);
    let line = |numbers: &[i32]| {
        numbers.iter().map(|number| format!("{number} ")).collect::<String>() + "0\n"
    };
    let blocks = formula
        .prefix
        .iter()
        .map(|(exists, block)| format!("{} {}", if *exists { 'e' } else { 'a' }, line(block)));
    let header = format!("p cnf {} {}\n", formula.variables, formula.clauses.len());
    [header]
        .into_iter()
        .chain(blocks)
        .chain(formula.clauses.iter().map(|clause| line(clause)))
        .collect()
}
