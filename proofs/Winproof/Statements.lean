import Winproof.Certified.Lemma37
import Winproof.Paper.Misere
import Winproof.Paper.Reuse
import Winproof.Paper.Solution
import Winproof.Theory.Labelling
import Winproof.Theory.Wythoff

/-!
# The theorems

The classical results, and those of "Building Nim" (Duchêne, Dufour, Heubach and Larsson,
arXiv:1502.04068) under the paper's numbers. To check that they say what they should, read this
file, `Game.lean` and `Textbook.lean`: the statements use no other definition of this project.

* Every number is a natural number. `^^^` is the nim-sum ⊕, `n % 2 = 0` says that `n` is even, and
  `a - b` is 0 if `b > a`.
* `x :: s` is the list `s` with `x` in front, and `s.Perm t` says that `s` is `t` in some order.
* `Wins p` says that `p` is an N-position, and `Loses p` that it is a P-position.
* A position `(s, r)` of Building Nim has the stacks `s`, and `r` tokens still to place. In a game
  with an even total, P1 places when `r` is even and P2 when it is odd.

A statement marked **Repaired** differs from the printed one, as its comment says.
-/

namespace Winproof.Statements

/-! ## Games in general -/

/-- The W/L labelling of a finite acyclic game under normal play. Each position is exactly one of W
and L. It is W when some option is L, and L when every option is W, as when it has none. No other
labelling obeys those rules. -/
theorem labelling {Pos : Type} (G : Game Pos) (normal : G.Normal)
    (finite : ∃ all : List Pos, ∀ p, p ∈ all) (acyclic : ∀ p, ¬ Relation.TransGen G.move p p) :
    (∀ p, G.Wins p ↔ ¬ G.Loses p) ∧
    (∀ p, G.Wins p ↔ ∃ q, G.move p q ∧ G.Loses q) ∧
    (∀ p, G.Loses p ↔ ∀ q, G.move p q → G.Wins q) ∧
    ∀ L : Pos → Prop, (∀ p, L p ↔ ∀ q, G.move p q → ¬ L q) → ∀ p, L p ↔ G.Loses p :=
  Game.finite_labelling normal finite acyclic

/-- If every play ends and every position has finitely many options, then every position has
exactly one Grundy value. -/
theorem grundy_exists_unique {Pos : Type} (G : Game Pos) (ends : WellFounded fun q p => G.move p q)
    (finite : ∀ p, ∃ options : List Pos, ∀ q, G.move p q → q ∈ options) (p : Pos) :
    ∃ g, G.Grundy p g ∧ ∀ g', G.Grundy p g' → g' = g :=
  Game.Terminates.exists_unique_grundy ends finite p

/-- Under normal play, the P-positions are those of Grundy value 0, and the rest are N-positions. -/
theorem grundy_outcome {Pos : Type} (G : Game Pos) (normal : G.Normal) (p : Pos) (g : Nat)
    (h : G.Grundy p g) : (G.Loses p ↔ g = 0) ∧ (G.Wins p ↔ g ≠ 0) :=
  ⟨h.loses_iff normal, h.wins_iff normal⟩

/-- Sprague–Grundy. The value of a sum is the nim-sum of the values of its parts, and the sum is a
P-position exactly when that is 0. -/
theorem sprague_grundy {Pos Pos' : Type} (G : Game Pos) (H : Game Pos') (p : Pos) (q : Pos')
    (a b : Nat) (hp : G.Grundy p a) (hq : H.Grundy q b) :
    (G.sum H).Grundy (p, q) (a ^^^ b) ∧ ((G.sum H).Loses (p, q) ↔ a ^^^ b = 0) :=
  ⟨hp.sum hq, (hp.sum hq).loses_iff Game.sum_normal⟩

/-! ## Nim and Wythoff's game -/

/-- Theorem 1.1 (Bouton). The P-positions of Nim are those of nim-sum 0, and the rest are
N-positions. -/
theorem bouton (s : List Nat) : (nim.Loses s ↔ nimSum s = 0) ∧ (nim.Wins s ↔ nimSum s ≠ 0) :=
  ⟨nim_loses_iff, nim_wins_iff⟩

/-- The Grundy value of a position of Nim is its nim-sum. -/
theorem nim_grundy (s : List Nat) : nim.Grundy s (nimSum s) :=
  Winproof.nim_grundy s

/-- Misère Nim. The P-positions have nim-sum 1 if no heap exceeds 1, and nim-sum 0 otherwise. -/
theorem misere_nim (s : List Nat) :
    nim.misere.Loses s ↔
      ((∀ x ∈ s, x ≤ 1) ∧ nimSum s = 1) ∨ (¬ (∀ x ∈ s, x ≤ 1) ∧ nimSum s = 0) :=
  MisereNim.loses_iff s

/-- Wythoff's pairs. Let aₙ be the least number that is neither aᵢ nor aᵢ + i for any i < n. Then
the P-positions of Wythoff's game are (aₙ, aₙ + n) and (aₙ + n, aₙ). -/
theorem wythoff_pairs (a : Nat → Nat)
    (mex : ∀ n, (∀ i, i < n → a i ≠ a n ∧ a i + i ≠ a n) ∧
      ∀ x, x < a n → ∃ i, i < n ∧ (a i = x ∨ a i + i = x)) (p : Nat × Nat) :
    wythoff.Loses p ↔ ∃ n, p = (a n, a n + n) ∨ p = (a n + n, a n) :=
  Wythoff.Recurrence.loses_iff mex p

/-- There is such a sequence, so `wythoff_pairs` is not vacuous. -/
theorem wythoff_sequence :
    ∃ a : Nat → Nat, ∀ n, (∀ i, i < n → a i ≠ a n ∧ a i + i ≠ a n) ∧
      ∀ x, x < a n → ∃ i, i < n ∧ (a i = x ∨ a i + i = x) :=
  Wythoff.exists_recurrence

/-! ## "Building Nim", section 1: the easy cases -/

/-- Exactly one player wins BN(n, l). -/
theorem one_winner (n l : Nat) : P2Wins n l ↔ ¬ P1Wins n l :=
  not_p1Wins.symm

/-- Theorem 1.2, part 1. If `n` is odd, P2 wins BN(n, l). -/
theorem theorem_1_2_odd (n l : Nat) (odd : n % 2 = 1) : P2Wins n l :=
  Paper.theorem_1_2_odd n l odd

/-- Theorem 1.2, part 2. If `n` and `l` are even, P2 wins BN(n, l). -/
theorem theorem_1_2_even (n l : Nat) (hn : n % 2 = 0) (hl : l % 2 = 0) : P2Wins n l :=
  Paper.theorem_1_2_even n l hn hl

/-- On one stack, which the paper leaves out, P1 wins exactly when `n` is even and positive. -/
theorem one_stack (n : Nat) : P1Wins n 1 ↔ n % 2 = 0 ∧ 0 < n :=
  Paper.one_stack n

/-! ## Section 2: two strategies, and facts about the nim-sum -/

/-- Lemma 2.1, Strategy I. On three stacks P1 can leave (y, x, x) with y ≥ x at each of her turns:
with her first token, and again after any token that P2 adds to such a position. -/
theorem lemma_2_1_p1 :
    (∃ t, Place [0, 0, 0] t ∧ ∃ x y, x ≤ y ∧ t.Perm [y, x, x]) ∧
    ∀ s t : List Nat, (∃ x y, x ≤ y ∧ s.Perm [y, x, x]) → Place s t →
      ∃ u, Place t u ∧ ∃ x y, x ≤ y ∧ u.Perm [y, x, x] :=
  ⟨Paper.ShapeI.start, fun _ _ => Paper.ShapeI.round⟩

/-- Lemma 2.1, Strategy II. On three stacks P2 can leave (x + y, x, y) at each of his turns: the
start has that form, and he can restore it after any token that P1 adds. -/
theorem lemma_2_1_p2 :
    (∃ x y : Nat, [0, 0, 0].Perm [x + y, x, y]) ∧
    ∀ s t : List Nat, (∃ x y, s.Perm [x + y, x, y]) → Place s t →
      ∃ u, Place t u ∧ ∃ x y, u.Perm [x + y, x, y] :=
  ⟨Paper.ShapeII.start, fun _ _ => Paper.ShapeII.round⟩

/-- Lemma 2.2, NS1. x ⊕ y = 0 exactly when x = y. Throughout the lemma, the paper's "integers" are
natural numbers. -/
theorem ns1 (x y : Nat) : x ^^^ y = 0 ↔ x = y :=
  xor_eq_zero

/-- NS2. x ⊕ y ≤ x + y. -/
theorem ns2 (x y : Nat) : x ^^^ y ≤ x + y :=
  xor_le_add x y

/-- NS3. x ⊕ (x + 1) = 2ᵏ − 1 for some k ≥ 1. -/
theorem ns3 (x : Nat) : ∃ k, 1 ≤ k ∧ x ^^^ (x + 1) = 2 ^ k - 1 :=
  Paper.ns3 x

/-- NS4. If x = 2ʰ − 1, then x ⊕ (x + 1) = 2ʰ⁺¹ − 1; otherwise x ⊕ (x + 1) < x. Here h may be 0,
which covers x = 0. -/
theorem ns4 (x : Nat) :
    (∀ h, x = 2 ^ h - 1 → x ^^^ (x + 1) = 2 ^ (h + 1) - 1) ∧
    ((∀ h, x ≠ 2 ^ h - 1) → x ^^^ (x + 1) < x) :=
  Paper.ns4 x

/-- NS5. y = 2ᵏ − 1 for some k exactly when x ⊕ (y − x) = y for all x ≤ y.

**Repaired:** k ≥ 0. The paper has k ≥ 1, which fails at y = 0. -/
theorem ns5 (y : Nat) : (∃ k, y = 2 ^ k - 1) ↔ ∀ x, x ≤ y → x ^^^ (y - x) = y :=
  Paper.ns5 y

/-- NS6. If (s₁ + 1) ⊕ s₂ ⊕ … ⊕ sₗ = 0, then s₁ ⊕ s₂ ⊕ … ⊕ sₗ = 2ᵏ − 1 for some k ≥ 1. -/
theorem ns6 (s₁ : Nat) (rest : List Nat) (h : nimSum ((s₁ + 1) :: rest) = 0) :
    ∃ k, 1 ≤ k ∧ nimSum (s₁ :: rest) = 2 ^ k - 1 :=
  Paper.ns6 s₁ rest h

/-- NS7. If y > s₁ + … + sₗ, then y ⊕ s₁ ⊕ … ⊕ sₗ > 0. -/
theorem ns7 (y : Nat) (s : List Nat) (h : s.sum < y) : 0 < nimSum (y :: s) :=
  Paper.ns7 y s h

/-- Corollary 2.3. P1 wins if her last token leaves a nim-sum that is not 2ʰ − 1 for any h ≥ 1.

**Repaired:** her last token must leave one more to place, so `n` must be even. The paper states no
parity. -/
theorem corollary_2_3 (s : List Nat) (form : ∀ h, 1 ≤ h → nimSum s ≠ 2 ^ h - 1) :
    buildingNim.Loses (s, 1) :=
  Paper.corollary_2_3 s form

/-! ## Section 3: the main results -/

/-- Theorem 3.1. For even `n`, P1 wins BN(n, 3) exactly when `n` is not of the form 2ᵏ − 2. -/
theorem theorem_3_1 (n : Nat) (even : n % 2 = 0) : P1Wins n 3 ↔ ∀ k, n + 2 ≠ 2 ^ k :=
  Paper.theorem_3_1 n even

/-- Theorem 3.2. P2 wins BN(n, l) for odd l > 3 and even n ≤ l + 3. -/
theorem theorem_3_2 (n l : Nat) (odd : l % 2 = 1) (hl : 3 < l) (even : n % 2 = 0)
    (few : n ≤ l + 3) : P2Wins n l :=
  Paper.theorem_3_2 n l odd hl even few

/-- Conjecture 3.3, proved. P1 wins BN(n, l) for odd l ≥ 5 and even n > l + 3. The paper writes 2n
for this `n`.

**Repaired:** `l` is odd and at least 5, which the paper leaves to its context. -/
theorem conjecture_3_3 (n l : Nat) (odd : l % 2 = 1) (hl : 5 ≤ l) (even : n % 2 = 0)
    (many : l + 3 < n) : P1Wins n l :=
  conjecture n l odd hl even many

/-- Theorem 3.4. P1 wins BN(2n, 5) exactly when n ≥ 5. The proof is by `conjecture_3_3` and
`theorem_3_2`, and does not use the paper's strategy. -/
theorem theorem_3_4 (n : Nat) : P1Wins (2 * n) 5 ↔ 5 ≤ n :=
  Paper.theorem_3_4 n

/-- Lemma 3.5, with π = 2ᵏ. If x₁ ⊕ x₂ ⊕ … ⊕ xₗ ≠ 0 but (x₁ + π) ⊕ (x₂ + π) ⊕ x₃ ⊕ … ⊕ xₗ = 0, then
x₁ + … + xₗ ≥ 4π. The paper asks for odd l ≥ 3; any l ≥ 2 will do. -/
theorem lemma_3_5 (k x₁ x₂ : Nat) (rest : List Nat) (before : nimSum (x₁ :: x₂ :: rest) ≠ 0)
    (after : nimSum ((x₁ + 2 ^ k) :: (x₂ + 2 ^ k) :: rest) = 0) :
    4 * 2 ^ k ≤ (x₁ :: x₂ :: rest).sum :=
  Paper.lemma_3_5 k x₁ x₂ rest before after

/-- The remark that introduces Lemma 3.5, with π = 2ᵏ. If δ < 2π and P1 wins BN(2δ, l + 2), then
she wins with 2δ tokens to place on (π, π, 0, …, 0), which has `l` empty stacks. -/
theorem lemma_3_5_reuse (k δ l : Nat) (few : δ < 2 * 2 ^ k) (h : P1Wins (2 * δ) (l + 2)) :
    buildingNim.Wins (2 ^ k :: 2 ^ k :: List.replicate l 0, 2 * δ) :=
  Paper.lemma_3_5_reuse k δ l few h

/-- Lemma 3.6. For k > 4, P1 wins BN(2ᵏ − 2, 5). The proof is by `conjecture_3_3`, and does not use
the paper's strategy. -/
theorem lemma_3_6 (k : Nat) (hk : 4 < k) : P1Wins (2 ^ k - 2) 5 :=
  Paper.lemma_3_6 k hk

/-- Lemma 3.7. P1 wins BN(2n, 5) for n = 5, …, 12. The proof is Winproof's certificate, which the
kernel checks. -/
theorem lemma_3_7 (n : Nat) (range : 5 ≤ n ∧ n ≤ 12) : P1Wins (2 * n) 5 :=
  Certified.small_cases n range

/-- The three repairs are needed.
* NS5: y = 0 has the property on the right, and is not 2ᵏ − 1 for any k ≥ 1.
* Corollary 2.3: in BN(5, 3), P1's last token may leave (5, 0, 0). Its nim-sum is not 2ʰ − 1, yet P2
  moves next and wins.
* Conjecture 3.3: P2 wins BN(6, 2) and BN(14, 3). -/
theorem repairs_needed :
    ((∀ x, x ≤ 0 → x ^^^ (0 - x) = 0) ∧ ∀ k, 1 ≤ k → 0 ≠ 2 ^ k - 1) ∧
    ((∀ h, nimSum [5, 0, 0] ≠ 2 ^ h - 1) ∧ buildingNim.Wins ([5, 0, 0], 0)) ∧
    P2Wins 6 2 ∧ P2Wins 14 3 :=
  Paper.repairs_needed

/-! ## The complete solution -/

/-- P1 wins BN(n, l) exactly when `n` is even, `l` is odd, and one of these holds:
* l = 1 and n > 0;
* l = 3 and n + 2 is not a power of two;
* l ≥ 5 and n > l + 3.

Otherwise P2 wins, by `one_winner`. With no stack at all, P1 has no move and loses. -/
theorem complete_solution (n l : Nat) :
    P1Wins n l ↔ n % 2 = 0 ∧ l % 2 = 1 ∧
      ((l = 1 ∧ 0 < n) ∨ (l = 3 ∧ ∀ k, n + 2 ≠ 2 ^ k) ∨ (5 ≤ l ∧ l + 3 < n)) :=
  Paper.complete_solution n l

/-! ## Section 4: the discussion -/

/-- The first open question: yes, on any number of stacks. If the total is even, a position with
tokens left to place has the Grundy value 0, 1 or 2, and the value 0 or 1 if P2 is to move. -/
theorem open_question_1 (s : List Nat) (r : Nat) (even : (s.sum + r) % 2 = 0) (building : 0 < r) :
    ∃ g, buildingNim.Grundy (s, r) g ∧ g ≤ 2 ∧ (r % 2 = 1 → g ≤ 1) :=
  Paper.open_question_1 s r even building

/-- In optimal play of any BN(n, l), P2 moves from the Grundy value 0 exactly when P1 wins the game.

`play 0`, …, `play k` are the positions of a game so far, and `k` is odd, so P2 is to move. The play
is optimal if each player who is at an N-position moves to a P-position. -/
theorem optimal_play (n l k : Nat) (play : Nat → List Nat × Nat) (start : play 0 = BN n l)
    (legal : ∀ i, i < k → buildingNim.move (play i) (play (i + 1)))
    (optimal : ∀ i, i < k → buildingNim.Wins (play i) → buildingNim.Loses (play (i + 1)))
    (turn : k % 2 = 1) : buildingNim.Grundy (play k) 0 ↔ P1Wins n l :=
  Paper.optimal_play n l k play start legal optimal turn

/-- The second open question. For odd l ≥ 5 and even n > l + 3, the games that the question is
about, P2 only moves from the Grundy value 0 in optimal play. `play` is as in `optimal_play`. -/
theorem open_question_2 (n l k : Nat) (odd : l % 2 = 1) (hl : 5 ≤ l) (even : n % 2 = 0)
    (many : l + 3 < n) (play : Nat → List Nat × Nat) (start : play 0 = BN n l)
    (legal : ∀ i, i < k → buildingNim.move (play i) (play (i + 1)))
    (optimal : ∀ i, i < k → buildingNim.Wins (play i) → buildingNim.Loses (play (i + 1)))
    (turn : k % 2 = 1) : buildingNim.Grundy (play k) 0 :=
  (optimal_play n l k play start legal optimal turn).2 (conjecture n l odd hl even many)

/-- The closing remark, and its converse. Normal and misère BN(n, l) have the same P-positions
exactly when n > l. This is about the positions from the start to the end of building, which hold
all `n` tokens; late in Nim the two games differ, as `misere_nim` says. -/
theorem misere_remark (n l : Nat) (hl : 1 ≤ l) :
    (∀ (s : List Nat) (r : Nat), s.length = l → s.sum + r = n →
      (buildingNim.misere.Loses (s, r) ↔ buildingNim.Loses (s, r))) ↔ l < n :=
  Paper.misere_remark n l hl

/-! ## Two cut-offs for a solver

These are not in the paper. With an even total and `r` tokens left, P1 has `r / 2` of them to place
and P2 has `(r + 1) / 2`, both rounded down. Each conclusion says that P1 wins, whoever is to move.
-/

/-- P1 wins if she can put more than half of all the tokens on one stack. -/
theorem cutoff_majority (s rest : List Nat) (a r : Nat) (stacks : s.Perm (a :: rest))
    (tall : rest.sum + (r + 1) / 2 < a + r / 2) :
    (r % 2 = 0 → buildingNim.Wins (s, r)) ∧ (r % 2 = 1 → buildingNim.Loses (s, r)) :=
  (Winproof.cutoff_majority tall).perm stacks.symm

/-- P1 wins if she can raise one stack to a power of two to which P2 can raise no other. -/
theorem cutoff_top_bit (s rest : List Nat) (a r k : Nat) (stacks : s.Perm (a :: rest))
    (tall : 2 ^ k ≤ a + r / 2) (short : ∀ x ∈ rest, x + (r + 1) / 2 < 2 ^ k) :
    (r % 2 = 0 → buildingNim.Wins (s, r)) ∧ (r % 2 = 1 → buildingNim.Loses (s, r)) :=
  (Winproof.cutoff_top_bit tall short).perm stacks.symm

end Winproof.Statements
