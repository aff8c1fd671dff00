import Winproof.Theory.CutOffs
import Winproof.Theory.Heights

/-!
# Theorem 1.2, and the game on one stack
-/

namespace Winproof.Paper

open List

theorem theorem_1_2_odd (n l : Nat) (odd : n % 2 = 1) : P2Wins n l := by
  rw [show n = 1 + 2 * (n / 2) by omega]
  refine building_loses_of_invariant (fun _ s => s.sum % 2 = 0) ?_ ?_ (by simp)
  · intro s even
    refine building_loses_succ.2 fun t m => building_wins_zero.2 ?_
    have := nimSum_mod_two t
    have := m.sum_eq
    omega
  · intro _ s t even m
    obtain ⟨u, m'⟩ := exists_place m.ne_nil
    exact ⟨u, m', by rw [m'.sum_eq, m.sum_eq]; omega⟩

/-- Stacks that come in equal pairs are lost when an even number of tokens is left. -/
theorem loses_of_paired (half : List Nat) (m : Nat) : buildingNim.Loses (half ++ half, 2 * m) := by
  induction m generalizing half with
  | zero => exact building_loses_zero.2 (by simp)
  | succ m ih =>
    refine building_loses_of_heights fun x rest p => ?_
    obtain ⟨h, ph⟩ : ∃ h, half ~ x :: h :=
      ⟨_, perm_cons_erase (by simpa using p.mem_iff (a := x))⟩
    have pr : rest ~ h ++ x :: h := (p.symm.trans (ph.append ph)).cons_inv
    refine building_wins_of_height (x := x) (rest := h ++ (x + 1) :: h) ?_ (ih ((x + 1) :: h))
    exact ((pr.trans perm_middle).cons _).trans ((Perm.swap ..).trans (perm_middle.symm.cons _))

theorem theorem_1_2_even (n l : Nat) (hn : n % 2 = 0) (hl : l % 2 = 0) : P2Wins n l := by
  have := loses_of_paired (replicate (l / 2) 0) (n / 2)
  rwa [replicate_append_replicate, show l / 2 + l / 2 = l by omega,
    show 2 * (n / 2) = n by omega] at this

/-- With no token, P1 has no move. -/
theorem no_tokens (l : Nat) : P2Wins 0 l := building_loses_zero.2 (by simp [nimSum_replicate])

theorem one_stack (n : Nat) : P1Wins n 1 ↔ n % 2 = 0 ∧ 0 < n := by
  refine ⟨fun w => ⟨?_, Nat.pos_of_ne_zero fun e => w.not_loses (e ▸ no_tokens 1)⟩, fun h => ?_⟩
  · exact Nat.mod_two_ne_one.1 fun odd => w.not_loses (theorem_1_2_odd n 1 odd)
  · exact (cutoff_top_bit (k := 0) (a := 0) (rest := []) (by omega) nofun).1 h.1

end Winproof.Paper
