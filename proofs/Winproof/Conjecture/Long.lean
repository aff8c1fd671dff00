import Winproof.Conjecture.Traps

/-!
# Long games

Fix a power of two `p ≥ 8`. P1 keeps a shape for as long as the tallest stack can pass `p`, and
races once it can only just reach `p`. The budget keeps the stacks too low for any trap but those
that she can escape.
-/

namespace Winproof.Conjecture

open Shape

variable {s : List Nat} {c : Nat → Nat} {f f' : Shape} {p m x w y g : Nat}

/-- What P1 keeps besides a shape, when P2 is to move and `2m + 1` tokens are left. -/
structure Budget (p m : Nat) (s : List Nat) : Prop where
  /-- The number of stacks is odd, and at least five. -/
  stacks : s.length % 2 = 1 ∧ 5 ≤ s.length
  /-- P1 can still take a stack to `p`. -/
  reach : ∃ a ∈ s, p ≤ a + m
  /-- The weight and the tokens left come to at most `4p - 5`. -/
  bound : weight s + (2 * m + 1) + 5 ≤ 4 * p
  /-- If they come to exactly that, no stack is empty or none has passed 5. -/
  tight : weight s + (2 * m + 1) + 5 = 4 * p → 0 ∈ s → ∀ v ∈ s, v ≤ 5

/-- The positions that P1 must not leave, although they have a shape. -/
def Trap (p m : Nat) (f : Shape) (s : List Nat) : Prop :=
  (m = 0 ∧ ∃ h ∈ s, f = A (toggle h)) ∨ (m = 1 ∧ ∃ h ∈ s, f = T (2 * h) ∧ 2 * h + 2 = p)

/-- A round of usual play keeps the budget. -/
theorem Budget.step (b : Budget p (m + 1) s) (fits : f.Fits (counts s)) (hx : x ∈ s)
    (e : f.answer (counts s) x = (w, f')) (hw : w ∈ play x s) (reach : ∃ a ∈ play x s, p ≤ a + m) :
    Budget p m (play w (play x s)) := by
  have := weight_play hx; have := weight_play hw; have := b.bound
  refine ⟨by simpa using b.stacks, ?_, by omega, fun _ empty v hv => ?_⟩
  · obtain ⟨a, ha, _⟩ := reach
    exact (exists_ge_mem_play hw ha).imp fun _ h => ⟨h.1, by omega⟩
  · have empty := (of_mem_play hx ((of_mem_play hw empty).resolve_left nofun)).resolve_left nofun
    have low := b.tight (by omega) empty
    have := fits.low (counts_pos.2 hx) e (counts_pos.2 empty) fun v h => low v (counts_pos.1 h)
    rcases (of_mem_play hw hv).imp_right (of_mem_play hx) with _ | _ | h
    · omega
    · omega
    · exact low v h

/-- The ways to arrive at `A y` with a stack above `y`. -/
theorem answer_A (fits : f.Fits c) (hx : 0 < c x) (e : f.answer c x = (w, A y)) (hy : y % 8 = 7)
    {a : Nat} (ha : 0 < raise w (raise x c) a) (lt : y < a) :
    w + 1 < y ∨ (f = T w ∧ x = y ∧ w + 1 = y) := by
  cases f with
  | A z => have := fits.2.2.2 x; have := fits.2.2.2 a; have := fits.1; grind [answer, raise]
  | T g => have := fits.1; grind [answer]
  | B g => have := fits.2.2 a; have := fits.1; grind [answer, raise]

/-- The ways to arrive at `T g`. -/
theorem answer_T (fits : f.Fits c) (hx : 0 < c x) (e : f.answer c x = (w, T g)) :
    w = g + 1 ∨ (w = x ∧ w < g) := by
  cases f with
  | T g => have := fits.2.2 x; grind [answer]
  | _ => grind [answer]

/-- If the usual answer would leave a trap, P1 has another move that wins. -/
theorem escape (hp : Pow2 p) (big : 8 ≤ p) (fits : f.Fits (counts s)) (b : Budget p (m + 1) s)
    (safe : ¬ Trap p (m + 1) f s) (hx : x ∈ s) (e : f.answer (counts s) x = (w, f'))
    (hw : w ∈ play x s) (fits' : f'.Fits (counts (play w (play x s))))
    (b' : Budget p m (play w (play x s))) (trap : Trap p m f' (play w (play x s))) :
    buildingNim.Wins (play x s, 2 * (m + 1)) := by
  have := hp.cases; have := b'.bound
  have len : (play x s).length % 2 = 1 ∧ 5 ≤ (play x s).length := by simpa using b.stacks
  obtain ⟨rfl, h, hh, rfl⟩ | ⟨rfl, h, hh, rfl, rfl⟩ := trap
  · obtain ⟨a, ha, _⟩ := b'.reach
    obtain ⟨q, hq, eq, _⟩ := toggle_spec h
    have top (v) (hv : v ∈ play w (play x s)) : v ≤ toggle h + 1 := by
      have := (fits'.2.2.2 v).2; have := counts_pos.2 hv; omega
    have mem : toggle h ∈ play w (play x s) :=
      counts_pos.1 (by have := (fits'.2.2.2 (toggle h)).1.2 rfl; omega)
    have weigh := weight_perm (List.perm_cons_erase mem)
    rw [weight_cons] at weigh
    have := top a ha; have := top h hh
    obtain rfl : q = h + 1 := by omega
    have eq : toggle h = 2 * h + 1 := by omega
    rw [eq] at fits' e mem
    obtain rfl | rfl : p = h + 1 ∨ p = 2 * (h + 1) := by have := hp.compare hq; omega
    · refine escape_high hw fits' hh (by omega) len.2 ?_ fun _ empty => ?_
      · have := weight_play hx; have := b.bound; omega
      · have := b'.tight (by omega) empty _ mem; omega
    · have ha := counts_pos.2 ha
      rw [counts_play hw, counts_play hx] at ha
      obtain lt | ⟨rfl, _, _⟩ := answer_A fits (counts_pos.2 hx) e (by omega) ha (by omega)
      · exact escape_low hw fits' hq.double lt
      · have := (of_mem_play hw hh).resolve_left (by omega)
        have := (of_mem_play hx this).resolve_left (by omega)
        exact absurd (.inr ⟨rfl, h, this, by congr; omega, by omega⟩) safe
  · have half : Pow2 (h + 1) := by
      obtain ⟨_ | k, _⟩ := hp
      · omega
      · exact ⟨k, by omega⟩
    obtain rfl | ⟨rfl, lt⟩ := answer_T fits (counts_pos.2 hx) e
    · exact escape_tie hw fits' hh half (by omega) len.1 (by omega)
    · exact escape_split hw fits' hh half (by omega) len.1 (by omega) lt (succ_mem_play hx)

/-- P2, to move, loses from any shape that is within the budget and is not a trap. -/
theorem shape_loses (hp : Pow2 p) (big : 8 ≤ p) (fits : f.Fits (counts s)) (b : Budget p m s)
    (safe : ¬ Trap p m f s) : buildingNim.Loses (s, 2 * m + 1) := by
  induction m generalizing f s with
  | zero =>
    refine last_token fun x hx => ?_
    cases f with
    | A y => exact fun e => safe (.inl ⟨rfl, x, hx, by rw [e, fits.nimSum_A]⟩)
    | T g =>
      have := fits.1
      exact fits.nimSum_T ▸ toggle_ne_of_mod_four (by omega) (by omega)
    | B g =>
      obtain ⟨a, ha, _⟩ := b.reach
      have := (fits.2.2 a).2; have := counts_pos.2 ha; omega
  | succ m ih =>
    refine loses_of_plays fun x hx => ?_
    by_cases reach : ∃ a ∈ play x s, p ≤ a + m
    · obtain ⟨⟨w, f'⟩, e⟩ : ∃ r, f.answer (counts s) x = r := ⟨_, rfl⟩
      obtain ⟨hw, fits'⟩ := fits.step (counts_pos.2 hx) e
      rw [← counts_play hx, counts_pos] at hw
      rw [← counts_play hx, ← counts_play hw] at fits'
      have b' := b.step fits hx e hw reach
      by_cases trap : Trap p m f' (play w (play x s))
      · exact escape hp big fits b safe hx e hw fits' b' trap
      · exact wins_of_play w hw (ih fits' b' trap)
    · have short (v) (hv : v ∈ play x s) : v + m < p := Nat.lt_of_not_le fun h => reach ⟨v, hv, h⟩
      obtain ⟨a, ha, _⟩ := b.reach
      obtain ⟨a, ha, _⟩ := exists_ge_mem_play hx ha
      have := short a ha
      exact fits.race hx hp ha (by omega) fun v hv => by have := short v hv; omega

/-- The position in which the opening ends: one stack of 2, `e` of 1 and `z` empty ones. -/
def opened (e z : Nat) : List Nat := 2 :: (List.replicate e 1 ++ List.replicate z 0)

/-- P1 wins if the opening ends with twelve tokens or more. -/
theorem long_game {e z : Nat} (he : e % 2 = 0) (hz : z % 2 = 0) (len : 4 ≤ e + z) (hm : 6 ≤ m) :
    buildingNim.Wins (opened e z, 2 * m) := by
  obtain ⟨m, rfl⟩ : ∃ k, m = k + 1 := ⟨m - 1, by omega⟩
  obtain ⟨p, hp, _, _⟩ : ∃ p, Pow2 p ∧ p ≤ m + 3 ∧ m + 3 < 2 * p :=
    ⟨_, ⟨(m + 3).log2, rfl⟩, Nat.log2_self_le (by omega),
      by have := @Nat.lt_log2_self (m + 3); omega⟩
  have := hp.cases
  have low : ∀ v ∈ List.replicate e 1 ++ List.replicate z 0, v ≤ 1 := by grind
  refine building_wins_succ.2 ⟨_, .head 2 _, shape_loses (f := A 3) hp (by omega) ?_ ?_ ?_⟩
  · refine ⟨rfl, by omega, ?_, ?_⟩ <;> grind [counts]
  · exact ⟨by simp; omega, ⟨3, by simp, by omega⟩, by rw [weight_cons, weight_of_low low]; omega,
      by grind⟩
  · rintro (⟨_, _⟩ | ⟨_, _⟩) <;> omega

end Winproof.Conjecture
