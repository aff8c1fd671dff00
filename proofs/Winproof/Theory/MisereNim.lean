import Winproof.Theory.Nim

/-!
# Misère Nim

While some heap has two tokens or more, the lost positions are those of normal play. After that
they are the positions with an odd number of tokens.
-/

namespace Winproof.MisereNim

open Game

variable {s t : List Nat} {i x y : Nat}

/-- No heap has more than one token. -/
def Small (s : List Nat) : Prop := ∀ x ∈ s, x ≤ 1

theorem Small.nimSum_lt (h : Small s) : nimSum s < 2 :=
  nimSum_lt_two_pow (k := 1) fun x hx => Nat.lt_succ_of_le (h x hx)

theorem Small.set (h : Small s) (i : Nat) (hx : x ≤ 1) : Small (s.set i x) := fun y hy =>
  (List.mem_or_eq_of_mem_set hy).elim (h y) fun e => e ▸ hx

theorem Small.take (h : Small s) : Take s t → Small t
  | ⟨i, hi, _, lt, e⟩ => e ▸ h.set i (Nat.le_trans (Nat.le_of_lt lt) (h _ (List.getElem_mem hi)))

theorem Small.sum_le (h : Small s) : s.sum ≤ s.length := by
  induction s with
  | nil => simp
  | cons a s ih =>
    have ⟨_, hs⟩ := List.forall_mem_cons.1 h
    have := ih hs
    simp; omega

/-- A move that makes a position small is made on its only large heap. -/
private theorem last_large (hi : i < s.length) (large : ¬ Small s) (small : Small (s.set i x)) :
    x ≤ 1 ∧ 2 ≤ s[i] :=
  ⟨small x (List.mem_set hi x), Nat.lt_of_not_le fun le => large (by simpa using small.set i le)⟩

/-- The lost positions. -/
def Lost (s : List Nat) : Prop := (Small s ∧ nimSum s = 1) ∨ (¬ Small s ∧ nimSum s = 0)

private theorem Lost.exists_move (h : Lost s) : ∃ t, Take s t := by
  rcases h with ⟨_, one⟩ | ⟨large, _⟩
  · exact (exists_take_of_lt (k := 0) (by omega)).imp fun _ => And.left
  · refine Classical.byContradiction fun stuck => large fun x hx => ?_
    obtain ⟨i, hi, rfl⟩ := List.getElem_of_mem hx
    exact Nat.le_of_not_lt fun lt => stuck ⟨_, i, hi, 1, lt, rfl⟩

private theorem Lost.stay (h : Lost s) (m : Take s t) : ¬ Lost t := by
  have ne := m.nimSum_ne
  rintro (⟨small, one⟩ | ⟨large, _⟩) <;> rcases h with ⟨hs, e⟩ | ⟨hs, e⟩
  · omega
  · obtain ⟨i, hi, x, _, rfl⟩ := m
    have := last_large hi hs small
    rw [nimSum_set s i x hi, e, Nat.zero_xor, xor_split, show x / 2 = 0 by omega, Nat.xor_zero]
      at one
    omega
  · exact large (hs.take m)
  · omega

private theorem reach (h : ¬ Lost s) (m : Take s t) : ∃ u, Take s u ∧ Lost u := by
  by_cases hs : Small s
  · have : nimSum s ≠ 1 := fun e => h (.inl ⟨hs, e⟩)
    have := hs.nimSum_lt
    have := (hs.take m).nimSum_lt
    have := m.nimSum_ne
    exact ⟨t, m, .inl ⟨hs.take m, by omega⟩⟩
  obtain ⟨u, m, zero⟩ := exists_take_of_lt (Nat.pos_of_ne_zero fun e => h (.inr ⟨hs, e⟩))
  by_cases hu : Small u
  · obtain ⟨i, hi, x, _, rfl⟩ := m
    have := last_large hi hs hu
    have flip : x ^^^ 1 < 2 := Nat.xor_lt_two_pow (n := 1) (by omega) (by omega)
    refine ⟨_, ⟨i, hi, x ^^^ 1, by omega, rfl⟩, .inl ⟨?_, ?_⟩⟩
    · simpa using hu.set i (Nat.le_of_lt_succ flip)
    · rw [nimSum_set s i _ hi] at zero ⊢
      rw [← Nat.xor_assoc, zero, Nat.zero_xor]
  · exact ⟨u, m, .inr ⟨hu, zero⟩⟩

/-- Bouton's solution of misère Nim. -/
theorem loses_iff (s : List Nat) : nim.misere.Loses s ↔ Lost s :=
  nim_terminates.misere.loses_iff_label Lost
    (fun _ h => ⟨fun stuck => h.exists_move.elim stuck, fun _ => h.stay⟩)
    (fun _ h => Classical.or_iff_not_imp_right.2 fun none _ m => none (reach h m)) s

end Winproof.MisereNim
