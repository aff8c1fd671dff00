import Winproof.Conjecture.Endgame

/-!
# The race to a power of two

With `m` rounds to go, P1 puts all her tokens on the tallest stack and takes it to a power of two
`p`. P2 must take another stack to `p` as well, or the top bit of the nim-sum is set.
-/

namespace Winproof.Conjecture

variable {s rest : List Nat} {p a m y : Nat}

/-- P1 wins if she can take one stack to `p`, and P2 can take no other stack there. -/
theorem race_ahead (hp : Pow2 p) (reach : p ≤ a + m) (short : ∀ x ∈ rest, x + m < p) :
    buildingNim.Wins (a :: rest, 2 * m) := by
  induction m generalizing a rest with
  | zero =>
    obtain ⟨k, rfl⟩ := hp
    have := nimSum_lt_two_pow (k := k) short
    rw [Nat.mul_zero, building_wins_zero, nimSum_cons, Ne, xor_eq_zero]; omega
  | succ m ih =>
    refine building_wins_succ.2 ⟨_, .head a rest, building_loses_succ.2 fun t move => ?_⟩
    rcases place_cons.1 move with rfl | ⟨u, inner, rfl⟩
    · exact ih (by omega) fun x hx => by have := short x hx; omega
    · obtain ⟨x, others, before, after⟩ := inner.exists_perm
      refine ih (by omega) fun v hv => ?_
      have := short x (before.mem_iff.2 (by simp))
      have := fun h => short v (before.mem_iff.2 (.tail _ h))
      have := after.mem_iff.1 hv
      grind

/-- In a level race with no move to spare, P2 must restore the tie. -/
theorem race_level (hp : Pow2 p) (reach : a + (m + 1) = p) (low : ∀ x ∈ rest, x ≤ a)
    (next : buildingNim.Wins ((a + 1) :: (a + 1) :: rest, 2 * m)) :
    buildingNim.Wins (a :: a :: rest, 2 * (m + 1)) := by
  refine building_wins_succ.2 ⟨_, .head a _, building_loses_succ.2 fun t move => ?_⟩
  rcases place_cons.1 move with rfl | ⟨u, inner, rfl⟩
  · exact race_ahead hp (by omega) (by grind)
  obtain ⟨x, others, before, after⟩ := inner.exists_perm
  by_cases e : x = a
  · subst e
    exact (building_wins_perm ((after.trans (before.cons_inv.symm.cons _)).cons _)).2 next
  · refine race_ahead hp (by omega) fun v hv => ?_
    have := before.mem_iff (a := x)
    have := before.mem_iff (a := v)
    have := after.mem_iff.1 hv
    grind

/-- A race is won at once unless a second stack ties with the tallest. -/
theorem race_cases (hp : Pow2 p) (ha : a ∈ s) (reach : a + m = p) (top : ∀ x ∈ s, x ≤ a)
    (tie : ∀ rest, s.Perm (a :: a :: rest) → buildingNim.Wins (a :: a :: rest, 2 * m)) :
    buildingNim.Wins (s, 2 * m) := by
  have perm := List.perm_cons_erase ha
  by_cases h : a ∈ s.erase a
  · have perm := perm.trans ((List.perm_cons_erase h).cons a)
    exact (building_wins_perm perm).2 (tie _ perm)
  · refine (building_wins_perm perm).2 (race_ahead hp (by omega) fun x hx => ?_)
    have := top x (List.mem_of_mem_erase hx)
    grind

/-- P1 wins if the tallest stack can reach exactly `p`, and the nim-sum is not zero. -/
theorem race (hp : Pow2 p) (ha : a ∈ s) (reach : a + m = p) (top : ∀ x ∈ s, x ≤ a)
    (nz : nimSum s ≠ 0) : buildingNim.Wins (s, 2 * m) := by
  refine race_cases hp ha reach top fun rest perm => ?_
  have low : ∀ x ∈ rest, x ≤ a := fun x hx => top x (perm.mem_iff.2 (by simp [hx]))
  have nz : nimSum rest ≠ 0 := by simpa [nimSum_perm perm] using nz
  clear ha top perm
  induction m generalizing a with
  | zero => exact building_wins_zero.2 (by simpa)
  | succ m ih => exact race_level hp reach low (ih (by omega) (by grind))

/-- With nim-sum zero P1 still wins the race if she keeps for her last move a stack `y = 2^k - 1`
that has no twin. -/
theorem race_spare (hp : Pow2 p) (hy : Pow2 (y + 1)) (ha : y + 1 ∈ s) (reach : y + 1 + (m + 1) = p)
    (top : ∀ x ∈ s, x ≤ y + 1) (once : s.count y = 1) (zero : nimSum s = 0) :
    buildingNim.Wins (s, 2 * (m + 1)) := by
  refine race_cases hp ha reach top fun rest perm => ?_
  have low : ∀ x ∈ rest, x ≤ y + 1 := fun x hx => top x (perm.mem_iff.2 (by simp [hx]))
  have zero : nimSum rest = 0 := by simpa [nimSum_perm perm] using zero
  have once : rest.count y = 1 := by simpa [perm.count_eq] using once
  suffices ∀ a, y < a → a + (m + 1) = p → buildingNim.Wins (a :: a :: rest, 2 * (m + 1)) from
    this _ (by omega) reach
  clear ha top perm reach
  induction m with
  | succ m ih => exact fun a lt e => race_level hp e (by grind) (ih _ (by omega) (by omega))
  | zero =>
    intro a lt e
    have mem : y ∈ a :: a :: rest := by grind [List.count_pos_iff]
    refine wins_of_play y mem (last_token fun x hx => ?_)
    have ne : x ≠ y := by
      have := count_play mem y
      have := List.count_pos_iff.2 hx
      grind
    rw [nimSum_play mem, nimSum_cons, nimSum_cons, xor_cancel_left, zero, Nat.zero_xor,
      toggle_of_pow2 hy]
    rcases (by have := of_mem_play mem hx; grind : x = a ∨ x ≤ y + 1) with rfl | _
    · rw [toggle_of_pow2 (e ▸ hp)]; omega
    · obtain ⟨q, _, _, _⟩ := toggle_spec x; omega

end Winproof.Conjecture
