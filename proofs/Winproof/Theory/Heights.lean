import Winproof.Theory.Building

/-!
# Building Nim, with moves named by height

The order of the stacks does not matter, so a move is just "a token on a stack of height `x`".
-/

namespace Winproof

variable {s s' t rest : List Nat} {r x : Nat}

theorem building_wins_of_height (p : s.Perm (x :: rest))
    (h : buildingNim.Loses ((x + 1) :: rest, r)) : buildingNim.Wins (s, r + 1) :=
  (building_wins_perm p).2 (building_wins_succ.2 ⟨_, .head x rest, h⟩)

theorem building_loses_of_heights
    (h : ∀ x rest, s.Perm (x :: rest) → buildingNim.Wins ((x + 1) :: rest, r)) :
    buildingNim.Loses (s, r + 1) :=
  building_loses_succ.2 fun _ m =>
    let ⟨x, rest, p, p'⟩ := m.exists_perm
    (building_wins_perm p').2 (h x rest p)

/-- A round that can be answered in one order of the stacks can be answered in any order. -/
theorem answer_of_perm {I : List Nat → Prop} (closed : ∀ u u', u.Perm u' → I u' → I u)
    (p : s.Perm s') (m : Place s t) (h : ∀ t', Place s' t' → ∃ u', Place t' u' ∧ I u') :
    ∃ u, Place t u ∧ I u := by
  obtain ⟨t', m', pt⟩ := m.perm p
  obtain ⟨u', answer, hu⟩ := h t' m'
  obtain ⟨u, answer', pu⟩ := answer.perm pt.symm
  exact ⟨u, answer', closed u u' pu.symm hu⟩

end Winproof
