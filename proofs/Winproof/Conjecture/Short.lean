import Winproof.Conjecture.Long

/-!
# Short games

If the opening ends with at most ten tokens left, at most six stacks are empty, but any number may
have height 1. A search that lets P2 bring in as many pairs of ones as he likes covers them all,
and the kernel runs it.
-/

namespace Winproof.Conjecture

variable {s spare extra : List Nat} {m : Nat}

/-- P1, to move, wins in `m` rounds on the stacks `s`, even if P2 may at any time add a pair of a
height in `spare` and play on it. She tries the heights in the order of `s`. -/
def search (spare : List Nat) : Nat → List Nat → Bool
  | 0, s => nimSum s != 0
  | m + 1, s => s.eraseDups.any fun x =>
    (play x s).eraseDups.all (fun y => search spare m (play y (play x s))) &&
      spare.all fun y => (play x s).contains y || search spare m ((y + 1) :: y :: play x s)

theorem play_append {x : Nat} (h : x ∈ s) : play x (s ++ extra) = play x s ++ extra := by
  simp [play, List.replace_append, h]

/-- A successful search wins beside any number of pairs of the spare heights. -/
theorem search_sound (h : search spare m s = true) (paired : ∀ v, extra.count v % 2 = 0)
    (sub : ∀ v ∈ extra, v ∈ spare) : buildingNim.Wins (s ++ extra, 2 * m) := by
  induction m generalizing s extra with
  | zero => exact building_wins_zero.2 (by simpa [search, nimSum_of_paired paired] using h)
  | succ m ih =>
    simp only [search, List.any_eq_true, List.all_eq_true, List.mem_eraseDups, Bool.and_eq_true,
      Bool.or_eq_true, List.contains_iff_mem] at h
    obtain ⟨x, hx, old, new⟩ := h
    refine wins_of_play x (by simp [hx]) ?_
    rw [play_append hx]
    refine loses_of_plays fun y hy => ?_
    by_cases mem : y ∈ play x s
    · exact play_append mem ▸ ih (old y mem) paired sub
    have hy' : y ∈ extra := by simpa [mem] using hy
    obtain ⟨rest, perm⟩ := exists_rest (s := extra) [y, y] fun v => by
      have := paired y; have := List.count_pos_iff.2 hy'; grind
    refine (building_wins_perm (List.perm_iff_count.2 fun v => ?_)).2 <|
      ih (extra := rest) ((new y (sub y hy')).resolve_left mem)
        (fun v => by have := paired v; have := perm.count_eq v; grind)
        fun v hv => sub v (perm.mem_iff.2 (by simp [hv]))
    have := perm.count_eq v
    rw [count_play hy]; grind

/-- The finite check: `2m` tokens, `2z` empty stacks, and `2e` ones, where `e = 2` stands for four
ones or more. -/
theorem search_short : ∀ m < 6, ∀ z < m - 1, ∀ e < 3, 2 ≤ e + z →
    search (if e = 2 then [1] else []) m (opened (2 * e) (2 * z)) = true := by
  decide +kernel

/-- P1 wins if the opening ends with ten tokens or fewer, and four more than the empty stacks. -/
theorem short_game {e z : Nat} (he : e % 2 = 0) (hz : z % 2 = 0) (len : 4 ≤ e + z) (hm : m < 6)
    (enough : z + 4 ≤ 2 * m) : buildingNim.Wins (opened e z, 2 * m) := by
  have found := search_short m hm (z / 2) (by omega) (min (e / 2) 2) (by omega) (by omega)
  refine (building_wins_perm (List.perm_iff_count.2 fun v => ?_)).2 <|
    search_sound (extra := List.replicate (e - 4) 1) found (by grind) (by grind)
  grind [opened]

end Winproof.Conjecture
