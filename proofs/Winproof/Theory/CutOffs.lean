import Winproof.Theory.Building

/-!
# Two ways to win Building Nim by playing high

The *opener* is the player who will move first in Nim: P1, when the total is even. With `r` tokens
left she has `r / 2` of them to place, and her opponent has `(r + 1) / 2`. She puts all of hers on
one stack `a`, which need not be the tallest.
-/

namespace Winproof

variable {s rest : List Nat} {a r k : Nat}

/-- The opener wins: she is to move if `r` is even, and her opponent is if `r` is odd. -/
def OpenerWins (s : List Nat) (r : Nat) : Prop :=
  (r % 2 = 0 → buildingNim.Wins (s, r)) ∧ (r % 2 = 1 → buildingNim.Loses (s, r))

theorem OpenerWins.perm {s' : List Nat} (h : OpenerWins s r) (p : s.Perm s') : OpenerWins s' r :=
  ⟨fun e => (building_wins_perm p).1 (h.1 e), fun e => (building_loses_perm p).1 (h.2 e)⟩

/-- `Short rest m` promises that `m` more tokens cannot give the other stacks a nim-sum of
`height` or more. Then the opener wins by building her stack up to `height`. -/
theorem openerWins_of_race (height : Nat) (Short : List Nat → Nat → Prop)
    (finish : ∀ rest, Short rest 0 → nimSum rest < height)
    (pass : ∀ rest m, Short rest (m + 1) → Short rest m)
    (place : ∀ rest rest' m, Short rest (m + 1) → Place rest rest' → Short rest' m)
    (tall : height ≤ a + r / 2) (short : Short rest ((r + 1) / 2)) : OpenerWins (a :: rest) r := by
  induction r generalizing a rest with
  | zero =>
    refine ⟨fun _ => building_wins_zero.2 fun e => ?_, nofun⟩
    have : a = nimSum rest := xor_eq_zero.1 e
    have := finish rest short
    omega
  | succ r ih =>
    constructor <;> intro parity
    · rw [show (r + 1 + 1) / 2 = (r + 1) / 2 by omega] at short
      exact building_wins_succ.2 ⟨_, .head a rest, (ih (by omega) short).2 (by omega)⟩
    · rw [show (r + 1 + 1) / 2 = (r + 1) / 2 + 1 by omega] at short
      refine building_loses_succ.2 fun t m => ?_
      rcases place_cons.1 m with rfl | ⟨u, m', rfl⟩
      · exact (ih (by omega) (pass _ _ short)).1 (by omega)
      · exact (ih (by omega) (place _ _ _ short m')).1 (by omega)

/-- The first cut-off: her stack will hold more than half of the tokens. -/
theorem cutoff_majority (h : rest.sum + (r + 1) / 2 < a + r / 2) : OpenerWins (a :: rest) r :=
  openerWins_of_race (a + r / 2) (fun rest m => rest.sum + m < a + r / 2)
    (fun rest h => Nat.lt_of_le_of_lt (nimSum_le_sum rest) h)
    (fun _ _ h => by omega)
    (fun _ _ _ h m => by have := m.sum_eq; omega)
    (Nat.le_refl _) h

/-- The second cut-off: her stack will reach a power of two that no other stack can. -/
theorem cutoff_top_bit (tall : 2 ^ k ≤ a + r / 2) (short : ∀ x ∈ rest, x + (r + 1) / 2 < 2 ^ k) :
    OpenerWins (a :: rest) r := by
  refine openerWins_of_race (2 ^ k) (fun rest m => ∀ x ∈ rest, x + m < 2 ^ k)
    (fun _ h => nimSum_lt_two_pow h) (fun _ _ h x hx => ?_) ?_ tall short
  · have := h x hx; omega
  · rintro rest _ m h ⟨i, hi, rfl⟩ x hx
    rcases List.mem_or_eq_of_mem_set hx with hx | rfl
    · have := h x hx; omega
    · have := h _ (List.getElem_mem hi); omega

/-- The second cut-off, with a bound `b` on the other stacks and the top power of two in reach. -/
theorem cutoff_log2 {b : Nat} (bound : ∀ x ∈ rest, x ≤ b) (pos : a + r / 2 ≠ 0)
    (h : b + (r + 1) / 2 < 2 ^ (a + r / 2).log2) : OpenerWins (a :: rest) r :=
  cutoff_top_bit (Nat.log2_self_le pos) fun x hx => by have := bound x hx; omega

end Winproof
