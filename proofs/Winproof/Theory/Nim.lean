import Winproof.Theory.Grundy

/-!
# Nim

The Grundy value of a position is its nim-sum, whence Bouton's theorem. The order of the heaps
does not matter.
-/

namespace Winproof

open Game

variable {s s' t : List Nat} {a : Nat}

/-- A change to one entry can be imitated in any rearrangement of the list. -/
theorem exists_set_perm (h : s.Perm s') (i : Nat) (hi : i < s.length) (x : Nat) :
    ∃ j, ∃ hj : j < s'.length, s'[j] = s[i] ∧ (s.set i x).Perm (s'.set j x) := by
  induction h generalizing i with
  | nil => simp at hi
  | cons a h ih =>
    match i with
    | 0 => exact ⟨0, by simp, rfl, h.cons x⟩
    | i + 1 =>
      obtain ⟨j, hj, e, p⟩ := ih i (by simpa using hi)
      exact ⟨j + 1, by simpa using hj, e, p.cons a⟩
  | swap a b l =>
    match i with
    | 0 => exact ⟨1, by simp, rfl, .swap ..⟩
    | 1 => exact ⟨0, by simp, rfl, .swap ..⟩
    | i + 2 => exact ⟨i + 2, hi, rfl, .swap ..⟩
  | trans _ _ ih ih' =>
    obtain ⟨j, hj, e, p⟩ := ih i hi
    obtain ⟨k, hk, e', p'⟩ := ih' j hj
    exact ⟨k, hk, e'.trans e, p.trans p'⟩

theorem sum_set (s : List Nat) (i x : Nat) (h : i < s.length) :
    (s.set i x).sum + s[i] = s.sum + x := by
  induction s generalizing i with
  | nil => simp at h
  | cons a s ih =>
    cases i with
    | zero => simp; omega
    | succ i => have := ih i (by simpa using h); simp; omega

@[simp] theorem not_take_nil : ¬ Take [] t := fun ⟨_, h, _⟩ => nomatch h

theorem take_cons :
    Take (a :: s) t ↔ (∃ x, x < a ∧ t = x :: s) ∨ ∃ u, Take s u ∧ t = a :: u := by
  constructor
  · rintro ⟨_ | i, h, x, lt, rfl⟩
    · exact .inl ⟨x, lt, rfl⟩
    · exact .inr ⟨_, ⟨i, by simpa using h, x, lt, rfl⟩, rfl⟩
  · rintro (⟨x, lt, rfl⟩ | ⟨_, ⟨i, h, x, lt, rfl⟩, rfl⟩)
    · exact ⟨0, by simp, x, lt, rfl⟩
    · exact ⟨i + 1, by simpa using h, x, lt, rfl⟩

theorem Take.length_eq (h : Take s t) : t.length = s.length := by
  obtain ⟨_, _, _, _, rfl⟩ := h; simp

theorem Take.sum_lt (h : Take s t) : t.sum < s.sum := by
  obtain ⟨i, hi, x, lt, rfl⟩ := h
  have := sum_set s i x hi
  omega

theorem Take.perm (h : Take s t) (p : s.Perm s') : ∃ t', Take s' t' ∧ t.Perm t' := by
  obtain ⟨i, hi, x, lt, rfl⟩ := h
  obtain ⟨j, hj, e, p'⟩ := exists_set_perm p i hi x
  exact ⟨_, ⟨j, hj, x, e ▸ lt, rfl⟩, p'⟩

/-- Every move changes the nim-sum. -/
theorem Take.nimSum_ne (h : Take s t) : nimSum t ≠ nimSum s := by
  obtain ⟨i, hi, x, lt, rfl⟩ := h
  intro e
  rw [nimSum_set s i x hi, Nat.xor_assoc] at e
  have := xor_eq_zero.1 (xor_right_inj.1 (e.trans (Nat.xor_zero _).symm))
  omega

/-- Every smaller nim-sum is one move away. -/
theorem exists_take_of_lt {k : Nat} (h : k < nimSum s) : ∃ t, Take s t ∧ nimSum t = k := by
  induction s generalizing k with
  | nil => simp at h
  | cons a s ih =>
    rcases lt_xor_cases (a := a) (b := nimSum s) h with lt | lt
    · exact ⟨_, take_cons.2 (.inl ⟨_, lt, rfl⟩), by simp⟩
    · obtain ⟨u, m, e⟩ := ih lt
      exact ⟨_, take_cons.2 (.inr ⟨u, m, rfl⟩), by simp [e, Nat.xor_comm k]⟩

theorem nim_normal : nim.Normal := fun _ => id

theorem nim_terminates : nim.Terminates := terminates_of_rank List.sum fun _ _ => Take.sum_lt

/-- The Grundy value of a position of Nim is its nim-sum. -/
theorem nim_grundy (s : List Nat) : nim.Grundy s (nimSum s) :=
  nim_terminates.grundy_of_mex nimSum (fun _ _ => Take.nimSum_ne) (fun _ _ => exists_take_of_lt) s

/-- Bouton's theorem. -/
theorem nim_loses_iff : nim.Loses s ↔ nimSum s = 0 := (nim_grundy s).loses_iff nim_normal

theorem nim_wins_iff : nim.Wins s ↔ nimSum s ≠ 0 := (nim_grundy s).wins_iff nim_normal

/-- The order of the heaps does not matter. -/
theorem nim_bisim_perm : Bisim nim nim List.Perm where
  won _ := Iff.rfl
  forth p m := Take.perm m p
  back p m := (Take.perm m p.symm).imp fun _ h => ⟨h.1, h.2.symm⟩

end Winproof
