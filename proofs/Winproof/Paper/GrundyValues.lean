import Winproof.Theory.Building

/-!
# The paper's two questions on Grundy values

Building positions have the values 0, 1 and 2 only, because placements commute. In optimal play,
P2 moves from the value 0 exactly when P1 wins.
-/

namespace Winproof.Paper

open Game

variable {s t t' : List Nat} {r : Nat}

/-- Any two options of a building position have an option in common. -/
theorem exists_common_place (m : Place s t) (m' : Place s t') : ∃ u, Place t u ∧ Place t' u := by
  obtain ⟨i, hi, rfl⟩ := id m
  obtain ⟨j, hj, rfl⟩ := m'
  by_cases e : i = j
  · subst e
    exact (exists_place m.ne_nil).imp fun _ h => ⟨h, h⟩
  · refine ⟨_, ⟨j, by simpa using hj, rfl⟩, i, by simpa using hi, ?_⟩
    rw [List.getElem_set_ne e, List.getElem_set_ne (Ne.symm e), List.set_comm _ _ e]

private theorem grundy_le {b : Nat}
    (h : ∀ t, Place s t → ∃ g, buildingNim.Grundy (t, r) g ∧ g ≠ b) :
    ∃ g, buildingNim.Grundy (s, r + 1) g ∧ g ≤ b :=
  exists_grundy_le (by rintro ⟨t, _⟩ ⟨m, rfl⟩; exact h t m)

private theorem grundy_le_two (h : ∀ t, Place s t → ∃ g, buildingNim.Grundy (t, r) g ∧ g ≤ 1) :
    ∃ g, buildingNim.Grundy (s, r + 1) g ∧ g ≤ 2 :=
  grundy_le fun t m => (h t m).imp fun _ hg => ⟨hg.1, by omega⟩

private theorem grundy_le_one (j : Nat) (odd : s.sum % 2 = 1) :
    ∃ g, buildingNim.Grundy (s, 2 * j + 1) g ∧ g ≤ 1 := by
  induction j generalizing s with
  | zero =>
    refine grundy_le fun t m => ⟨_, building_grundy_zero t, ?_⟩
    have := nimSum_mod_two t
    have := m.sum_eq
    omega
  | succ j ih =>
    have next := fun t (m : Place s t) u (m' : Place t u) =>
      ih (s := u) (by rw [m'.sum_eq, m.sum_eq]; omega)
    have value := fun t m => grundy_le_two (next t m)
    by_cases zero : ∃ t, Place s t ∧ buildingNim.Grundy (t, 2 * j + 2) 0
    · -- An option of value 1 would share with it an option of value neither 0 nor 1.
      obtain ⟨t₀, m₀, zero⟩ := zero
      refine grundy_le fun t m => (value t m).imp fun g ⟨hg, _⟩ => ⟨hg, ?_⟩
      obtain ⟨u, from₀, from₁⟩ := exists_common_place m₀ m
      obtain ⟨k, hk, _⟩ := next t m u from₁
      have := zero.ne_of_move (from₀.move _) hk
      have := hg.ne_of_move (from₁.move _) hk
      omega
    · refine (grundy_le (b := 0) fun t m => ?_).imp fun _ h => ⟨h.1, by omega⟩
      exact (value t m).imp fun g ⟨hg, _⟩ => ⟨hg, fun e => zero ⟨t, m, e ▸ hg⟩⟩

theorem open_question_1 (s : List Nat) (r : Nat) (even : (s.sum + r) % 2 = 0) (pos : 0 < r) :
    ∃ g, buildingNim.Grundy (s, r) g ∧ g ≤ 2 ∧ (r % 2 = 1 → g ≤ 1) := by
  obtain ⟨j, rfl | rfl⟩ : ∃ j, r = 2 * j + 1 ∨ r = 2 * j + 1 + 1 := ⟨(r - 1) / 2, by omega⟩
  · exact (grundy_le_one j (by omega)).imp fun _ h => ⟨h.1, by omega⟩
  · exact (grundy_le_two fun t m => grundy_le_one j (by rw [m.sum_eq]; omega)).imp
      fun _ h => ⟨h.1, by omega⟩

/-- Every position of Building Nim has a Grundy value. -/
theorem exists_grundy (s : List Nat) (r : Nat) :
    ∃ g, buildingNim.Grundy (s, r) g ∧ g ≤ s.sum + 2 * r := by
  induction r generalizing s with
  | zero => exact ⟨_, building_grundy_zero s, nimSum_le_sum s⟩
  | succ r ih =>
    exact grundy_le fun t m => (ih t).imp fun _ h => ⟨h.1, by have := m.sum_eq; omega⟩

theorem grundy_zero_iff (p : List Nat × Nat) : buildingNim.Grundy p 0 ↔ buildingNim.Loses p := by
  refine ⟨fun h => (h.loses_iff building_normal).2 rfl, fun lost => ?_⟩
  obtain ⟨g, hg, _⟩ := exists_grundy p.1 p.2
  exact (hg.loses_iff building_normal).1 lost ▸ hg

/-- `play 0`, …, `play k` is optimal: whoever can win leaves the other a lost position. -/
theorem optimal_play (n l k : Nat) (play : Nat → List Nat × Nat) (start : play 0 = BN n l)
    (legal : ∀ i, i < k → buildingNim.move (play i) (play (i + 1)))
    (optimal : ∀ i, i < k → buildingNim.Wins (play i) → buildingNim.Loses (play (i + 1)))
    (odd : k % 2 = 1) : buildingNim.Grundy (play k) 0 ↔ P1Wins n l := by
  have alternate : ∀ i, i ≤ k → (buildingNim.Loses (play i) ↔ (P1Wins n l ↔ i % 2 = 1)) := by
    intro i le
    induction i with
    | zero => simp [start, not_p1Wins, P2Wins]
    | succ i ih =>
      have step : buildingNim.Loses (play (i + 1)) ↔ ¬ buildingNim.Loses (play i) :=
        ⟨fun h h' => h.not_wins (h'.wins_of_move (legal i le)),
          fun h => optimal i le (building_terminates.not_loses.1 h)⟩
      rw [step, ih (by omega)]
      by_cases w : P1Wins n l <;> simp [w] <;> omega
  simp [grundy_zero_iff, alternate k (Nat.le_refl k), odd]

end Winproof.Paper
