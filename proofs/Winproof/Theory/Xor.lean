import Winproof.Textbook

/-!
# Exclusive or, and the nim-sum of a list

Most proofs split off the low bit with `xor_split` and finish with `omega`.
-/

namespace Winproof

theorem xor_mod_two (a b : Nat) : (a ^^^ b) % 2 = (a + b) % 2 := by
  have := @Nat.xor_mod_two_eq_one a b
  omega

theorem xor_split (a b : Nat) : a ^^^ b = 2 * (a / 2 ^^^ b / 2) + (a + b) % 2 := by
  rw [← Nat.xor_div_two, ← xor_mod_two]; omega

@[simp] theorem xor_cancel_left (a b : Nat) : a ^^^ (a ^^^ b) = b := by
  rw [← Nat.xor_assoc, Nat.xor_self, Nat.zero_xor]

@[simp] theorem xor_cancel_right (a b : Nat) : a ^^^ b ^^^ b = a := by
  rw [Nat.xor_assoc, Nat.xor_self, Nat.xor_zero]

theorem xor_left_comm (a b c : Nat) : a ^^^ (b ^^^ c) = b ^^^ (a ^^^ c) := by ac_rfl

theorem xor_left_inj {a b c : Nat} : a ^^^ c = b ^^^ c ↔ a = b :=
  ⟨fun h => by rw [← xor_cancel_right a c, h, xor_cancel_right], fun h => h ▸ rfl⟩

theorem xor_right_inj {a b c : Nat} : c ^^^ a = c ^^^ b ↔ a = b := by
  rw [Nat.xor_comm c, Nat.xor_comm c, xor_left_inj]

theorem xor_eq_zero {a b : Nat} : a ^^^ b = 0 ↔ a = b := by
  rw [← Nat.xor_self b, xor_left_inj]

theorem xor_le_add (a b : Nat) : a ^^^ b ≤ a + b := by
  induction a using Nat.strongRecOn generalizing b with
  | ind a ih =>
    by_cases h : a = 0
    · simp [h]
    · have := ih (a / 2) (by omega) (b / 2)
      have := xor_split a b
      omega

/-- A number below `a ^^^ b` is reached by lowering `a` or by lowering `b`. -/
theorem lt_xor_cases {k a b : Nat} (h : k < a ^^^ b) : k ^^^ b < a ∨ k ^^^ a < b := by
  induction hn : a + b using Nat.strongRecOn generalizing k a b with
  | ind n ih =>
    have := xor_le_add a b
    have := xor_split a b
    have := xor_split k a
    have := xor_split k b
    by_cases e : k / 2 = a / 2 ^^^ b / 2
    · have : k / 2 ^^^ b / 2 = a / 2 := by rw [e, xor_cancel_right]
      have : k / 2 ^^^ a / 2 = b / 2 := by rw [e, Nat.xor_comm, xor_cancel_left]
      have : k % 2 = 0 ∧ (a + b) % 2 = 1 := by omega
      rcases Nat.mod_two_eq_zero_or_one a with _ | _
      · right; omega
      · left; omega
    · have := @ih (a / 2 + b / 2) (by omega) (k / 2) (a / 2) (b / 2) (by omega) rfl
      omega

@[simp] theorem nimSum_nil : nimSum [] = 0 := rfl

@[simp] theorem nimSum_cons (a : Nat) (s : List Nat) : nimSum (a :: s) = a ^^^ nimSum s := rfl

@[simp] theorem nimSum_append (s t : List Nat) : nimSum (s ++ t) = nimSum s ^^^ nimSum t := by
  induction s with
  | nil => simp
  | cons a s ih => simp [ih, Nat.xor_assoc]

theorem nimSum_replicate (n a : Nat) : nimSum (List.replicate n a) = n % 2 * a := by
  induction n with
  | zero => simp
  | succ n ih =>
    rw [List.replicate_succ, nimSum_cons, ih, Nat.add_mod]
    rcases Nat.mod_two_eq_zero_or_one n with h | h <;> simp [h]

theorem nimSum_perm {s t : List Nat} (h : s.Perm t) : nimSum s = nimSum t :=
  h.foldr_eq' (f := (· ^^^ ·)) (fun x _ y _ z => xor_left_comm y x z) 0

theorem nimSum_set (s : List Nat) (i x : Nat) (h : i < s.length) :
    nimSum (s.set i x) = nimSum s ^^^ s[i] ^^^ x := by
  induction s generalizing i with
  | nil => simp at h
  | cons a s ih =>
    cases i with
    | zero => simp [Nat.xor_comm]
    | succ i => simp [ih i (by simpa using h), Nat.xor_assoc]

theorem nimSum_le_sum (s : List Nat) : nimSum s ≤ s.sum := by
  induction s with
  | nil => simp
  | cons a s ih => have := xor_le_add a (nimSum s); simp; omega

theorem nimSum_mod_two (s : List Nat) : nimSum s % 2 = s.sum % 2 := by
  induction s with
  | nil => simp
  | cons a s ih => rw [nimSum_cons, xor_mod_two, List.sum_cons]; omega

theorem nimSum_lt_two_pow {s : List Nat} {k : Nat} (h : ∀ x ∈ s, x < 2 ^ k) :
    nimSum s < 2 ^ k := by
  induction s with
  | nil => exact Nat.two_pow_pos k
  | cons a s ih =>
    exact Nat.xor_lt_two_pow (h a (by simp)) (ih fun x hx => h x (by simp [hx]))

end Winproof
