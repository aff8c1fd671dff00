import Winproof.Conjecture.Moves

/-!
# The last three tokens

P2 places the last token, and wins only if its toggle equals the nim-sum. A toggle is 1, or is
3 modulo 4, so P1 aims at a nim-sum that is 1 modulo 4 and is not 1.
-/

namespace Winproof.Conjecture

variable {s : List Nat} {x a b c : Nat}

/-- P2 loses with one token left if no stack toggles the nim-sum to zero. -/
theorem last_token (h : ∀ x ∈ s, toggle x ≠ nimSum s) : buildingNim.Loses (s, 1) :=
  loses_of_plays fun x hx => building_wins_zero.2 <| by
    rw [nimSum_play hx, Ne, xor_eq_zero]; exact (h x hx).symm

theorem toggle_ne_of_mod_four {n : Nat} (h : n % 4 = 1) (ne : n ≠ 1) : toggle x ≠ n := by
  have := @toggle_even x
  have := @toggle_mod_four x
  omega

/-- With two tokens left and a nim-sum of 2 modulo 4, P1 plays a suitable odd stack. -/
theorem two_tokens_odd (h : nimSum s % 4 = 2) (ha : a ∈ s) (odd : a % 2 = 1)
    (ne : toggle a ≠ nimSum s + 1) : buildingNim.Wins (s, 2) := by
  refine wins_of_play a ha (last_token fun _ _ => toggle_ne_of_mod_four ?_ ?_)
  · rw [nimSum_play ha, xor_mod_four, h, toggle_mod_four odd]; rfl
  · rw [nimSum_play ha]
    intro e
    rw [← xor_one (by omega), ← e, xor_cancel_left] at ne
    exact ne rfl

theorem sum_mod_two_of_odd (h : ∀ x ∈ s, x % 2 = 1) : s.sum % 2 = s.length % 2 := by
  induction s with
  | nil => rfl
  | cons a s ih => have := h a (.head _); have := ih fun x hx => h x (.tail _ hx); simp; omega

/-- With two tokens left, P1 wins if the nim-sum is not zero and two odd stacks have different
toggles. -/
theorem two_tokens (len : s.length % 2 = 1) (even : nimSum s % 2 = 0) (nz : nimSum s ≠ 0)
    (ha : a ∈ s) (hb : b ∈ s) (odd : a % 2 = 1 ∧ b % 2 = 1) (ne : toggle a ≠ toggle b) :
    buildingNim.Wins (s, 2) := by
  by_cases h : nimSum s % 4 = 2
  · by_cases e : toggle a = nimSum s + 1
    · exact two_tokens_odd h hb odd.2 (by omega)
    · exact two_tokens_odd h ha odd.1 e
  · obtain ⟨x, hx, e⟩ : ∃ x ∈ s, x % 2 = 0 := Classical.byContradiction fun n => by
      have := @sum_mod_two_of_odd s fun x hx => Nat.mod_two_ne_zero.1 fun e => n ⟨x, hx, e⟩
      have := nimSum_mod_two s
      omega
    refine wins_of_play x hx (last_token fun _ _ => ?_)
    rw [nimSum_play hx, toggle_even e, xor_one even]
    exact toggle_ne_of_mod_four (by omega) (by omega)

theorem nimSum_play_even (h : x ∈ s) (odd : nimSum s % 2 = 1) : nimSum (play x s) % 2 = 0 := by
  obtain ⟨q, _, _, _⟩ := toggle_spec x
  rw [nimSum_play h, xor_mod_two]; omega

/-- With three tokens left, P2 loses if he cannot make the nim-sum zero and three odd stacks have
different toggles: he can spoil only one of them. -/
theorem three_tokens (len : s.length % 2 = 1) (parity : nimSum s % 2 = 1)
    (nz : ∀ x ∈ s, toggle x ≠ nimSum s) (ha : a ∈ s) (hb : b ∈ s) (hc : c ∈ s)
    (odd : a % 2 = 1 ∧ b % 2 = 1 ∧ c % 2 = 1) (lt : toggle a < toggle b ∧ toggle b < toggle c) :
    buildingNim.Loses (s, 3) := by
  refine loses_of_plays fun x hx => ?_
  have win := fun a b => @two_tokens (play x s) a b (by simpa) (nimSum_play_even hx parity)
    (by rw [nimSum_play hx, Ne, xor_eq_zero]; exact (nz x hx).symm)
  have : a ≠ b ∧ b ≠ c ∧ a ≠ c := by grind
  by_cases x = a
  · exact win b c (mem_play hx hb (by omega)) (mem_play hx hc (by omega)) (by omega) (by omega)
  by_cases x = b
  · exact win a c (mem_play hx ha (by omega)) (mem_play hx hc (by omega)) (by omega) (by omega)
  · exact win a b (mem_play hx ha (by omega)) (mem_play hx hb (by omega)) (by omega) (by omega)

end Winproof.Conjecture
