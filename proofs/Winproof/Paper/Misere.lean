import Winproof.Theory.Building
import Winproof.Theory.MisereNim

/-!
# The misère remark

With more tokens than stacks, building ends with some stack of two or more, where normal and
misère Nim agree. With no more tokens than stacks it need not.
-/

namespace Winproof.Paper

open Game MisereNim

private theorem misere_loses_zero (s : List Nat) : buildingNim.misere.Loses (s, 0) ↔ Lost s :=
  (building_bisim_nim.misere.loses_iff rfl).trans (MisereNim.loses_iff s)

theorem misere_agrees {s : List Nat} {r : Nat} (stacks : s ≠ []) (many : s.length < s.sum + r) :
    buildingNim.misere.Loses (s, r) ↔ buildingNim.Loses (s, r) := by
  induction r generalizing s with
  | zero =>
    have large : ¬ Small s := fun h => by have := h.sum_le; omega
    simp [misere_loses_zero, building_loses_zero, Lost, large]
  | succ r ih =>
    have wins : ∀ t, Place s t → (buildingNim.misere.Wins (t, r) ↔ buildingNim.Wins (t, r)) := by
      intro t m
      rw [← building_terminates.not_loses, ← building_terminates.misere.not_loses,
        ih m.ne_nil (by rw [m.length_eq, m.sum_eq]; omega)]
    rw [building_loses_succ]
    refine ⟨fun h t m => (wins t m).1 (h.wins_of_move (m.move r)), fun h => .all ?_ ?_⟩
    · exact fun stuck => (exists_place stacks).elim fun t m => stuck _ (m.move r)
    · rintro ⟨t, _⟩ ⟨m, rfl⟩
      exact (wins t m).2 (h t m)

theorem misere_remark (n l : Nat) (hl : 1 ≤ l) :
    (∀ s r, s.length = l → s.sum + r = n →
      (buildingNim.misere.Loses (s, r) ↔ buildingNim.Loses (s, r))) ↔ l < n := by
  refine ⟨fun h => Nat.lt_of_not_le fun few => ?_, fun many s r _ _ => ?_⟩
  · have small : Small (List.replicate n 1 ++ List.replicate (l - n) 0) := by
      intro x hx; simp at hx; omega
    have := h (List.replicate n 1 ++ List.replicate (l - n) 0) 0 (by simp; omega) (by simp)
    have two := small.nimSum_lt
    simp only [misere_loses_zero, building_loses_zero, Lost, small, true_and, not_true, false_and,
      or_false] at this
    omega
  · exact misere_agrees (List.ne_nil_of_length_pos (by omega)) (by omega)

end Winproof.Paper
