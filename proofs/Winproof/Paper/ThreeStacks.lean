import Winproof.Paper.NimSumFacts

/-!
# Three stacks: Lemma 2.1 and Theorem 3.1
-/

namespace Winproof.Paper

open List

variable {s t : List Nat} {a b c : Nat}

private theorem place_three :
    Place [a, b, c] t ↔ t = [a + 1, b, c] ∨ t = [a, b + 1, c] ∨ t = [a, b, c + 1] := by
  simp [place_cons, or_and_right, exists_or]

/-- What Strategy I leaves: (y, x, x) with y ≥ x, in any order. -/
def ShapeI (s : List Nat) : Prop := ∃ x y, x ≤ y ∧ s ~ [y, x, x]

/-- What Strategy II leaves: (x + y, x, y), in any order. -/
def ShapeII (s : List Nat) : Prop := ∃ x y, s ~ [x + y, x, y]

theorem ShapeI.start : ∃ t, Place [0, 0, 0] t ∧ ShapeI t := ⟨_, .head .., 0, 1, by omega, .rfl⟩

theorem ShapeI.round (h : ShapeI s) (m : Place s t) : ∃ u, Place t u ∧ ShapeI u := by
  obtain ⟨x, y, le, p⟩ := h
  refine answer_of_perm (fun _ _ p ⟨x, y, le, q⟩ => ⟨x, y, le, p.trans q⟩) p m fun t m => ?_
  rcases place_three.1 m with rfl | rfl | rfl
  · exact ⟨_, .head .., x, y + 2, by omega, .rfl⟩
  all_goals rcases Nat.eq_or_lt_of_le le with rfl | lt
  · exact ⟨[x, x + 2, x], by simp [place_three], x, x + 2, by omega, .swap ..⟩
  · exact ⟨[y, x + 1, x + 1], by simp [place_three], x + 1, y, lt, .rfl⟩
  · exact ⟨[x, x, x + 2], by simp [place_three], x, x + 2, by omega,
      perm_append_comm (l₁ := [x, x])⟩
  · exact ⟨[y, x + 1, x + 1], by simp [place_three], x + 1, y, lt, .rfl⟩

theorem ShapeII.start : ShapeII [0, 0, 0] := ⟨0, 0, .rfl⟩

theorem ShapeII.round (h : ShapeII s) (m : Place s t) : ∃ u, Place t u ∧ ShapeII u := by
  obtain ⟨x, y, p⟩ := h
  refine answer_of_perm (fun _ _ p ⟨x, y, q⟩ => ⟨x, y, p.trans q⟩) p m fun t m => ?_
  rcases place_three.1 m with rfl | rfl | rfl
  · exact ⟨[x + (y + 1), x, y + 1], by simp [place_three, Nat.add_assoc], _, _, .rfl⟩
  · exact ⟨[x + 1 + y, x + 1, y], by simp [place_three, Nat.add_right_comm], _, _, .rfl⟩
  · exact ⟨_, .head .., x, y + 1, .rfl⟩

/-- P2's last token does not save him against Strategy I, unless the total is `2 ^ k - 2`. -/
private theorem ShapeI.finish (h : ShapeI s) (total : ∀ k, s.sum + 3 ≠ 2 ^ k) :
    buildingNim.Loses (s, 1) := by
  obtain ⟨x, y, le, p⟩ := h
  have key : y ≠ x ^^^ (x + 1) := by
    intro e
    by_cases hx : ∃ h, x = 2 ^ h - 1
    · obtain ⟨h, hx⟩ := hx
      have := (ns4 x).1 h hx
      have := Nat.two_pow_pos h
      exact total (h + 2) (by rw [p.sum_nat]; simp [Nat.pow_succ]; omega)
    · have := xor_succ_lt (not_exists.1 hx); omega
  refine (building_loses_perm p).2 (building_loses_succ.2 fun t m => building_wins_zero.2 ?_)
  rcases place_three.1 m with rfl | rfl | rfl
  · simp
  · simpa [xor_eq_zero, Nat.xor_comm (x + 1)] using key
  · simpa [xor_eq_zero] using key

private theorem ShapeII.finish (h : ShapeII s) {k : Nat} (total : s.sum + 2 = 2 ^ k) :
    buildingNim.Loses (s, 0) := by
  obtain ⟨x, y, p⟩ := h
  rw [p.sum_nat] at total
  simp only [sum_cons, sum_nil] at total
  obtain _ | k := k
  · omega
  · simp [building_loses_zero, nimSum_perm p, xor_eq_add_of_two_pow (x := x) (y := y) (k := k)
      (by omega)]

theorem theorem_3_1 (n : Nat) (even : n % 2 = 0) : P1Wins n 3 ↔ ∀ k, n + 2 ≠ 2 ^ k := by
  constructor
  · intro w k e
    refine w.not_loses ?_
    have := building_loses_of_invariant (fun m s => ShapeII s ∧ s.sum + 2 * m = n) (last := 0)
      (fun s h => h.1.finish (k := k) (by omega))
      (fun _ s t h m => (h.1.round m).imp fun u ⟨m', hu⟩ =>
        ⟨m', hu, by rw [m'.sum_eq, m.sum_eq]; omega⟩)
      (m := n / 2) ⟨.start, by simp; omega⟩
    rwa [show 0 + 2 * (n / 2) = n by omega] at this
  · intro h
    have := h 1
    obtain ⟨m, rfl⟩ : ∃ m, n = 1 + 2 * m + 1 := ⟨n / 2 - 1, by omega⟩
    obtain ⟨t, first, shape⟩ := ShapeI.start
    refine building_wins_succ.2 ⟨t, first, ?_⟩
    exact building_loses_of_invariant (fun j s => ShapeI s ∧ s.sum + 2 * j = 1 + 2 * m)
      (fun s hs => hs.1.finish fun k e => h k (by omega))
      (fun _ s t h m => (h.1.round m).imp fun u ⟨m', hu⟩ =>
        ⟨m', hu, by rw [m'.sum_eq, m.sum_eq]; omega⟩)
      ⟨shape, by simp [first.sum_eq]⟩

end Winproof.Paper
