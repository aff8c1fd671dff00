import Winproof.Theory.Building

/-!
# Moves by height

Stacks of equal height are interchangeable, so a placement is named by the height `x` that it
raises. This file says what such a move does to the counts, the nim-sum and the weight.
-/

namespace Winproof.Conjecture

variable {s t : List Nat} {x v r p q : Nat}

/-! ## Powers of two, and the bits that a move toggles -/

/-- `p` is a power of two. -/
def Pow2 (p : Nat) : Prop := ∃ k, p = 2 ^ k

theorem Pow2.pos : Pow2 p → 0 < p | ⟨k, e⟩ => e ▸ Nat.two_pow_pos k

theorem Pow2.double : Pow2 p → Pow2 (2 * p) | ⟨k, e⟩ => ⟨k + 1, by omega⟩

/-- Different powers of two differ by a factor of two at least. -/
theorem Pow2.compare (hp : Pow2 p) (hq : Pow2 q) : 2 * p ≤ q ∨ p = q ∨ 2 * q ≤ p := by
  obtain ⟨⟨i, rfl⟩, ⟨j, rfl⟩⟩ := And.intro hp hq
  rcases Nat.lt_trichotomy i j with h | rfl | h
  · have := Nat.pow_le_pow_right Nat.two_pos (show i + 1 ≤ j from h); omega
  · omega
  · have := Nat.pow_le_pow_right Nat.two_pos (show j + 1 ≤ i from h); omega

theorem Pow2.cases : Pow2 p → p = 1 ∨ p = 2 ∨ p = 4 ∨ p % 8 = 0
  | ⟨0, (_ : p = 1)⟩ | ⟨1, (_ : p = 2)⟩ | ⟨2, (_ : p = 4)⟩ => by omega
  | ⟨k + 3, e⟩ => by rw [Nat.pow_add] at e; omega

/-- The bits of the nim-sum that change when a stack goes from `x` to `x + 1`. -/
def toggle (x : Nat) : Nat := x ^^^ (x + 1)

theorem toggle_even (h : x % 2 = 0) : toggle x = 1 := by
  rw [toggle, xor_split, show (x + 1) / 2 = x / 2 by omega, Nat.xor_self]; omega

theorem toggle_odd (h : x % 2 = 1) : toggle x = 2 * toggle (x / 2) + 1 := by
  rw [toggle, toggle, xor_split, show (x + 1) / 2 = x / 2 + 1 by omega]; omega

/-- A toggle is `2q - 1` for a power of two `q`. The lowest stacks that have it are `q - 1` and
`3q - 1`. -/
theorem toggle_spec (x : Nat) :
    ∃ q, Pow2 q ∧ toggle x + 1 = 2 * q ∧ (x + 1 = q ∨ 3 * q ≤ x + 1) := by
  induction x using Nat.strongRecOn with
  | ind x ih =>
    rcases Nat.mod_two_eq_zero_or_one x with h | h
    · exact ⟨1, ⟨0, rfl⟩, by rw [toggle_even h], by omega⟩
    · obtain ⟨q, hq, _, _⟩ := ih (x / 2) (by omega)
      exact ⟨2 * q, hq.double, by rw [toggle_odd h]; omega, by omega⟩

theorem toggle_of_pow2 (h : Pow2 (x + 1)) : toggle x = 2 * x + 1 := by
  obtain ⟨k, e⟩ := h
  induction k generalizing x with
  | zero => rw [toggle_even] <;> omega
  | succ k ih => rw [toggle_odd (by omega), ih (by omega)] <;> omega

theorem toggle_mod_four (h : x % 2 = 1) : toggle x % 4 = 3 := by
  obtain ⟨q, _, _, _⟩ := toggle_spec (x / 2)
  rw [toggle_odd h]; omega

theorem toggle_eq_three (h : x % 4 = 1) : toggle x = 3 := by
  rw [toggle_odd (by omega), toggle_even (by omega)]

/-- Below `3p/2 - 1`, only the stack `p - 1` toggles the bit `p`. -/
theorem toggle_lt (hp : Pow2 p) (le : x ≤ p + 1) (ne : x + 1 ≠ p) (big : 4 ≤ p) : toggle x < p := by
  obtain ⟨q, hq, _, _⟩ := toggle_spec x
  have := hp.compare hq
  omega

theorem xor_mod_four (a b : Nat) : (a ^^^ b) % 4 = a % 4 ^^^ b % 4 := Nat.xor_mod_two_pow (n := 2)

theorem xor_one (h : x % 2 = 0) : x ^^^ 1 = x + 1 := by
  rw [xor_split]; simp; omega

/-- Numbers below a power of two never combine to reach it. -/
theorem Pow2.xor_lt (hp : Pow2 p) (hx : x < p) (hv : v < p) : x ^^^ v < p := by
  obtain ⟨k, rfl⟩ := hp
  exact Nat.xor_lt_two_pow hx hv

/-! ## Playing a height -/

/-- The stacks `s` after a token goes on a stack of height `x`. -/
def play (x : Nat) (s : List Nat) : List Nat := s.replace x (x + 1)

theorem play_perm (h : x ∈ s) : (play x s).Perm ((x + 1) :: s.erase x) := by
  induction s with
  | nil => simp at h
  | cons a s ih =>
    by_cases e : a = x
    · simp [play, e]
    · have : play x (a :: s) = a :: play x s := by grind [play]
      rw [this, List.erase_cons_tail (by simpa using e)]
      exact ((ih (by grind)).cons a).trans (.swap ..)

@[simp] theorem length_play : (play x s).length = s.length := List.length_replace

theorem count_play (h : x ∈ s) (v : Nat) : (play x s).count v =
    if v = x then s.count v - 1 else if v = x + 1 then s.count v + 1 else s.count v := by
  rw [(play_perm h).count_eq, List.count_cons, List.count_erase]; grind

theorem succ_mem_play (h : x ∈ s) : x + 1 ∈ play x s := (play_perm h).mem_iff.2 (by simp)

theorem mem_play (h : x ∈ s) (hv : v ∈ s) (ne : v ≠ x) : v ∈ play x s :=
  (play_perm h).mem_iff.2 (by simp [List.mem_erase_of_ne ne, hv])

theorem of_mem_play (h : x ∈ s) (hv : v ∈ play x s) : v = x + 1 ∨ v ∈ s :=
  (List.mem_cons.1 ((play_perm h).mem_iff.1 hv)).imp_right List.mem_of_mem_erase

/-- No stack ever shrinks. -/
theorem exists_ge_mem_play (h : x ∈ s) (hv : v ∈ s) : ∃ a ∈ play x s, v ≤ a :=
  if e : v = x then ⟨_, succ_mem_play h, by omega⟩ else ⟨v, mem_play h hv e, Nat.le_refl v⟩

theorem nimSum_play (h : x ∈ s) : nimSum (play x s) = nimSum s ^^^ toggle x := by
  rw [nimSum_perm (play_perm h), nimSum_perm (List.perm_cons_erase h), nimSum_cons, nimSum_cons,
    toggle, Nat.xor_comm x (nimSum _), Nat.xor_assoc, xor_cancel_left, Nat.xor_comm]

/-- The player to move wins by playing `x`. -/
theorem wins_of_play (x : Nat) (h : x ∈ s) (l : buildingNim.Loses (play x s, r)) :
    buildingNim.Wins (s, r + 1) := by
  obtain ⟨t, m, p⟩ := exists_place_of_perm (List.perm_cons_erase h)
  exact building_wins_succ.2 ⟨t, m, (building_loses_perm ((play_perm h).trans p.symm)).1 l⟩

/-- The player to move loses, whichever height they play. -/
theorem loses_of_plays (h : ∀ x ∈ s, buildingNim.Wins (play x s, r)) :
    buildingNim.Loses (s, r + 1) := by
  refine building_loses_succ.2 fun t m => ?_
  obtain ⟨x, rest, p, p'⟩ := m.exists_perm
  have hx : x ∈ s := p.mem_iff.2 (by simp)
  have : (s.erase x).Perm rest := by simpa using p.erase x
  exact (building_wins_perm (((play_perm hx).trans (this.cons _)).trans p'.symm)).1 (h x hx)

/-! ## Pairs and weight -/

/-- Pairs of equal stacks cancel in the nim-sum. -/
theorem nimSum_of_paired (h : ∀ v, s.count v % 2 = 0) : nimSum s = 0 := by
  induction hn : s.length using Nat.strongRecOn generalizing s with
  | ind n ih =>
    match s with
    | [] => rfl
    | a :: s =>
      have ha : a ∈ s := List.count_pos_iff.1 (by have := h a; simp at this; omega)
      have p := List.perm_cons_erase ha
      rw [nimSum_cons, nimSum_perm p, nimSum_cons, xor_cancel_left]
      refine ih _ (by grind) (fun v => ?_) rfl
      have := h v
      rw [List.count_cons, p.count_eq, List.count_cons] at this
      omega

/-- The nim-sum depends only on which heights occur an odd number of times. -/
theorem nimSum_congr (t : List Nat) (h : ∀ v, s.count v % 2 = t.count v % 2) :
    nimSum s = nimSum t := by
  rw [← xor_eq_zero, ← nimSum_append]
  exact nimSum_of_paired fun v => by have := h v; rw [List.count_append]; omega

/-- The number of tokens that lie on another token. -/
def weight (s : List Nat) : Nat := (s.map (· - 1)).sum

@[simp] theorem weight_nil : weight [] = 0 := rfl

@[simp] theorem weight_cons : weight (x :: s) = x - 1 + weight s := rfl

theorem weight_perm (h : s.Perm t) : weight s = weight t := (h.map _).sum_nat

theorem weight_play (h : x ∈ s) : weight (play x s) = weight s + min x 1 := by
  rw [weight_perm (play_perm h), weight_perm (List.perm_cons_erase h)]; simp; omega

@[simp] theorem weight_append : weight (s ++ t) = weight s + weight t := by simp [weight]

/-- Stacks that occur often enough can be moved to the front. -/
theorem exists_rest (t : List Nat) (h : ∀ v, t.count v ≤ s.count v) :
    ∃ rest, s.Perm (t ++ rest) := by
  induction t generalizing s with
  | nil => exact ⟨s, .rfl⟩
  | cons a t ih =>
    have p := List.perm_cons_erase (l := s) (a := a)
      (List.count_pos_iff.1 (by have := h a; simp at this; omega))
    refine (@ih (s.erase a) fun v => ?_).imp fun _ p' => p.trans (p'.cons a)
    have := h v
    rw [p.count_eq, List.count_cons, List.count_cons] at this
    omega

/-- Some of the stacks weigh no more than all of them. -/
theorem weight_le (t : List Nat) (h : ∀ v, t.count v ≤ s.count v) : weight t ≤ weight s := by
  obtain ⟨_, p⟩ := exists_rest t h
  simp [weight_perm p]

theorem weight_of_low (h : ∀ v ∈ s, v ≤ 1) : weight s = 0 := by
  induction s with
  | nil => rfl
  | cons a s ih => have := h a (.head _); rw [weight_cons, ih fun v hv => h v (.tail _ hv)]; omega

end Winproof.Conjecture
