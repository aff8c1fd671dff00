import Winproof.Conjecture.Shapes

/-!
# Where P1 leaves the shapes

Near the end, three of P1's usual answers would lose. In each lemma here `w` is the usual answer
to the stacks `t`, the hypotheses describe what it would leave, and P1 wins by another move.
-/

namespace Winproof.Conjecture

open Shape

variable {t : List Nat} {w y g h : Nat}

/-- The usual answer leaves `(2h + 1, h, h, …)` for the last token. These three stacks use up the
budget, so another stack has height 1, and P1 plays that one. -/
theorem escape_high (hw : w ∈ t) (fits : (A (2 * h + 1)).Fits (counts (play w t)))
    (hh : h ∈ play w t) (big : h % 4 = 3) (len : 5 ≤ t.length) (budget : weight t + 3 ≤ 4 * h)
    (full : weight (play w t) + 2 = 4 * h → 0 ∉ play w t) : buildingNim.Wins (t, 2) := by
  have sum := fits.nimSum_A
  obtain ⟨rest, perm⟩ := exists_rest (s := play w t) [2 * h + 1, h, h] fun v => by
    have := (fits.2.2.2 v).1; have := counts_pos.2 hh; grind [counts]
  have step := weight_play hw
  have total := weight_perm perm
  simp only [weight_append, weight_cons, weight_nil] at total
  have ones (v) (hv : v ∈ rest) : v = 1 := by
    have : v ≠ 0 := fun e => full (by omega) (perm.mem_iff.2 (by simp [← e, hv]))
    have := weight_perm (List.perm_cons_erase hv)
    rw [weight_cons] at this; omega
  obtain ⟨v, hv⟩ := List.exists_mem_of_length_pos (l := rest) (by
    have := perm.length_eq; simp at this; omega)
  have one : 1 ∈ t :=
    (of_mem_play hw (perm.mem_iff.2 (by simp [← ones v hv, hv]))).resolve_left (by omega)
  have even : w % 2 = 0 := by
    have := perm.mem_iff.1 (succ_mem_play hw); have := ones (w + 1); grind
  rw [nimSum_play hw, toggle_even even, ← xor_one (x := 2 * h) (by omega), xor_left_inj] at sum
  exact two_tokens_odd (by omega) one rfl (by rw [toggle_eq_three rfl]; omega)

/-- The usual answer is a mirror move that leaves `y = 2^k - 1` unpaired for the last token.
P1 plays `y` instead, which sets a bit that no other stack can toggle. -/
theorem escape_low (hw : w ∈ t) (fits : (A y).Fits (counts (play w t))) (hy : Pow2 (y + 1))
    (lt : w + 1 < y) : buildingNim.Wins (t, 2) := by
  have sum := fits.nimSum_A
  rw [counts_play hw] at fits
  obtain ⟨_, _, once, all⟩ := fits
  have once : counts t y = 1 := by rw [← once (by have := hy.cases; omega)]; grind [raise]
  have mem : y ∈ t := counts_pos.1 (by omega)
  refine wins_of_play y mem (last_token fun x hx e => ?_)
  have : x ≤ y + 1 ∧ x ≠ y := by
    have := counts_pos.2 hx; have := (all x).2
    rw [counts_play mem] at *; grind [raise]
  have lt := hy.xor_lt (toggle_lt (x := w) hy (by omega) (by omega) (by omega))
    (toggle_lt (x := x) hy (by omega) (by omega) (by omega))
  rw [nimSum_play hw] at sum
  rw [e, nimSum_play mem, ← Nat.xor_assoc, Nat.xor_comm (toggle w), sum, toggle,
    xor_cancel_left] at lt
  omega

/-- With `p = 2h + 2`, the stacks are `(p - 1, p - 1, p - 2, h, h, …)` and four tokens are left.
P1 plays `p - 2`. -/
theorem escape_tie (hw : 2 * h + 1 ∈ t) (fits : (T (2 * h)).Fits (counts (play (2 * h + 1) t)))
    (hh : h ∈ play (2 * h + 1) t) (hp : Pow2 (h + 1)) (big : 3 ≤ h) (len : t.length % 2 = 1)
    (budget : weight (play (2 * h + 1) t) ≤ 8 * h) : buildingNim.Wins (t, 4) := by
  have := hp.cases
  have pos := counts_pos.2 hh
  have pair : counts (play (2 * h + 1) t) h < 4 := Nat.lt_of_not_le fun _ => by
    have := weight_le (s := play (2 * h + 1) t) [2 * h, 2 * h + 1, 2 * h + 2, h, h, h, h]
      fun v => by have := (fits.2.2 v).1; grind [counts]
    simp only [weight_cons, weight_nil] at this; omega
  rw [counts_play hw] at fits pos pair
  obtain ⟨_, _, all⟩ := fits
  have mem : 2 * h ∈ t := counts_pos.1 (by have := all (2 * h); grind [raise])
  refine wins_of_play _ mem ?_
  have ⟨two, three, all⟩ : counts (play (2 * h) t) h = 2 ∧ counts (play (2 * h) t) (2 * h + 1) = 3 ∧
      ∀ v, (counts (play (2 * h) t) v % 2 = 1 ↔ v = 2 * h + 1) ∧
        (2 * h + 2 < v → counts (play (2 * h) t) v = 0) := by
    have := all h
    rw [counts_play mem]
    exact ⟨by grind [raise], by grind [raise], fun v => by have := all v; grind [raise]⟩
  have len : (play (2 * h) t).length % 2 = 1 := by simpa
  generalize play (2 * h) t = s at two three all len
  have sum : nimSum s = 2 * h + 1 := by
    rw [nimSum_congr [2 * h + 1] fun v => by have := (all v).1; grind [counts]]; simp
  have top (v) (hv : v ∈ s) : v ≤ 2 * h + 2 := by have := counts_pos.2 hv; have := all v; omega
  have only (v) (_ : v ≤ 2 * h + 2) (_ : v ≠ h) : toggle v ≠ 2 * h + 1 := by
    obtain ⟨_, _, _, _⟩ := toggle_spec v; omega
  refine loses_of_plays fun x hx => ?_
  have stays (v) (_ : 2 ≤ counts s v) : v ∈ play x s :=
    counts_pos.1 (by rw [counts_play hx]; grind [raise])
  have mem := stays h (by omega)
  by_cases e : x = h
  · subst e
    refine wins_of_play x mem (last_token fun v hv => ?_)
    rw [nimSum_play mem, nimSum_play hx, xor_cancel_right, sum]
    have := counts_pos.2 hv
    rw [counts_play mem, counts_play hx] at this
    have := (all v).2
    exact only v (by grind [raise]) (by grind [raise])
  · refine two_tokens (by simpa) (nimSum_play_even hx (by omega)) ?_ mem
      (stays (2 * h + 1) (by omega)) (by omega) ?_
    · rw [nimSum_play hx, Ne, xor_eq_zero, sum]; exact (only x (top x hx) e).symm
    · rw [toggle_of_pow2 hp, toggle_of_pow2 (x := 2 * h + 1) hp.double]; omega

/-- With `p = 2h + 2`, the stacks are `(p, p - 1, p - 2, …)`, P2 has just split a pair, and mending
it would leave a pair at `h` for the last three tokens. P1 plays `p`. -/
theorem escape_split (hw : w ∈ t) (fits : (T (2 * h)).Fits (counts (play w t))) (hh : h ∈ play w t)
    (hp : Pow2 (h + 1)) (big : 3 ≤ h) (len : t.length % 2 = 1) (budget : weight (play w t) ≤ 8 * h)
    (lt : w < 2 * h) (split : w + 1 ∈ t) : buildingNim.Wins (t, 4) := by
  have := hp.cases
  have pos := counts_pos.2 hh
  have small : w + 1 = h ∨ w ≤ 1 := Classical.or_iff_not_imp_left.2 fun _ => by
    have : 2 ≤ counts (play w t) (w + 1) := by
      have := counts_pos.2 split; rw [counts_play hw]; grind [raise]
    have := weight_le (s := play w t) [2 * h, 2 * h + 1, 2 * h + 2, h, h, w + 1, w + 1] fun v => by
      have := (fits.2.2 v).1; grind (splits := 20) [counts]
    simp only [weight_cons, weight_nil] at this; omega
  have sum := fits.nimSum_T
  rw [counts_play hw] at fits pos
  have ⟨top, second, half⟩ : 2 * h + 2 ∈ t ∧ 2 * h + 1 ∈ t ∧ h ∈ t := by
    have := fits.2.1; have := (fits.2.2 (2 * h + 2)).1; have := (fits.2.2 h).1
    simp only [← counts_pos]; and_intros <;> grind [raise]
  have sum : nimSum (play (2 * h + 2) t) = (2 * h + 2) ^^^ toggle w := by
    rw [nimSum_play hw] at sum
    rw [nimSum_play top, toggle_even (by omega), ← xor_cancel_right (nimSum t) (toggle w), sum,
      ← xor_one (x := 2 * h + 2) (by omega), Nat.xor_assoc, Nat.xor_comm (toggle w),
      ← Nat.xor_assoc, xor_cancel_right]
  have sum : nimSum (play (2 * h + 2) t) = 2 * h + 3 ∨ nimSum (play (2 * h + 2) t) = 2 * h + 5 := by
    rw [sum]
    by_cases even : w % 2 = 0
    · rw [toggle_even even, xor_one (by omega)]; omega
    · rw [toggle_eq_three (by omega), xor_split, xor_one (by omega)]; omega
  refine wins_of_play _ top (three_tokens (by simpa) (by omega) (fun x _ => ?_) (succ_mem_play top)
    (mem_play top half (by omega)) (mem_play top second (by omega)) (by omega) ?_)
  · obtain ⟨q, hq, _, _⟩ := toggle_spec x
    have := hp.compare hq; omega
  · rw [toggle_eq_three (by omega), toggle_of_pow2 hp, toggle_of_pow2 (x := 2 * h + 1) hp.double]
    omega

end Winproof.Conjecture
