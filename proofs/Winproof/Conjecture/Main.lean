import Winproof.Conjecture.Short

/-!
# The conjecture of "Building Nim"

P1 wins BN(n, l) for every odd `l ≥ 5` and even `n > l + 3`. She fills empty stacks until P2 makes
a stack of 2; `short_game` or `long_game` then wins.
-/

namespace Winproof
namespace Conjecture

/-- P1, to move, wins from `e` stacks of 1 and `z + 1` empty ones, given `z + 6` tokens. -/
theorem opening {e z m : Nat} (he : e % 2 = 0) (hz : z % 2 = 0) (len : 4 ≤ e + z)
    (enough : z + 6 ≤ 2 * m) :
    buildingNim.Wins (List.replicate e 1 ++ List.replicate (z + 1) 0, 2 * m) := by
  induction m generalizing e z with
  | zero => omega
  | succ m ih =>
    have empty : 0 ∈ List.replicate e 1 ++ List.replicate (z + 1) 0 := by simp
    refine wins_of_play 0 empty (loses_of_plays fun x hx => ?_)
    have pos := List.count_pos_iff.2 hx
    simp only [count_play empty, List.count_append, List.count_replicate] at pos
    obtain rfl | ⟨rfl, _⟩ : x = 1 ∨ x = 0 ∧ 2 ≤ z := by grind
    · have win : buildingNim.Wins (opened e z, 2 * m) :=
        if h : m < 6 then short_game he hz len h (by omega) else long_game he hz len (by omega)
      refine (building_wins_perm (List.perm_iff_count.2 fun v => ?_)).2 win
      rw [count_play hx, count_play empty]; grind [opened]
    · refine (building_wins_perm (List.perm_iff_count.2 fun v => ?_)).2
        (@ih (e + 2) (z - 2) (by omega) (by omega) (by omega) (by omega))
      rw [count_play hx, count_play empty]; grind

end Conjecture

/-- Conjecture 3.3: P1 wins on an odd number `l ≥ 5` of stacks with an even number `n > l + 3` of
tokens. -/
theorem conjecture : ∀ n l, l % 2 = 1 → 5 ≤ l → n % 2 = 0 → l + 3 < n → P1Wins n l := by
  intro n l _ _ _ _
  have := @Conjecture.opening 0 (l - 1) (n / 2) rfl (by omega) (by omega) (by omega)
  rwa [show l - 1 + 1 = l by omega, show 2 * (n / 2) = n by omega] at this

end Winproof
