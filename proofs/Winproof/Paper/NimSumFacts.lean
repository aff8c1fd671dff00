import Winproof.Theory.Heights

/-!
# Lemma 2.2 and Corollary 2.3

The facts NS3 to NS7 about nim-sums. NS1 and NS2 are `xor_eq_zero` and `xor_le_add`.
-/

namespace Winproof.Paper

theorem xor_succ_of_even {x : Nat} (h : x % 2 = 0) : x ^^^ (x + 1) = 1 := by
  rw [xor_split, show (x + 1) / 2 = x / 2 by omega, Nat.xor_self]; omega

theorem xor_succ_of_odd {x : Nat} (h : x % 2 = 1) :
    x ^^^ (x + 1) = 2 * (x / 2 ^^^ (x / 2 + 1)) + 1 := by
  rw [xor_split x, show (x + 1) / 2 = x / 2 + 1 by omega]; omega

theorem ns3 (x : Nat) : ∃ k, 1 ≤ k ∧ x ^^^ (x + 1) = 2 ^ k - 1 := by
  induction x using Nat.strongRecOn with
  | ind x ih =>
    rcases Nat.mod_two_eq_zero_or_one x with h | h
    · exact ⟨1, Nat.le_refl 1, xor_succ_of_even h⟩
    · obtain ⟨k, _, e⟩ := ih (x / 2) (by omega)
      have := Nat.two_pow_pos k
      exact ⟨k + 1, by omega, by rw [xor_succ_of_odd h, e]; omega⟩

theorem xor_succ_two_pow (h : Nat) : (2 ^ h - 1) ^^^ (2 ^ h - 1 + 1) = 2 ^ (h + 1) - 1 := by
  induction h with
  | zero => rfl
  | succ h ih =>
    have := Nat.two_pow_pos h
    rw [xor_succ_of_odd (by omega), show (2 ^ (h + 1) - 1) / 2 = 2 ^ h - 1 by omega, ih]
    omega

theorem xor_succ_lt {x : Nat} (hx : ∀ h, x ≠ 2 ^ h - 1) : x ^^^ (x + 1) < x := by
  induction x using Nat.strongRecOn with
  | ind x ih =>
    rcases Nat.mod_two_eq_zero_or_one x with h | h
    · have := hx 0
      rw [xor_succ_of_even h]; omega
    · have := ih (x / 2) (by omega) fun k e => hx (k + 1) (by have := Nat.two_pow_pos k; omega)
      rw [xor_succ_of_odd h]; omega

theorem ns4 (x : Nat) : (∀ h, x = 2 ^ h - 1 → x ^^^ (x + 1) = 2 ^ (h + 1) - 1) ∧
    ((∀ h, x ≠ 2 ^ h - 1) → x ^^^ (x + 1) < x) :=
  ⟨fun h e => e ▸ xor_succ_two_pow h, xor_succ_lt⟩

/-- Two numbers that add up to `2 ^ k - 1` share no bit. -/
theorem xor_eq_add_of_two_pow {x y k : Nat} (h : x + y + 1 = 2 ^ k) : x ^^^ y = x + y := by
  induction k generalizing x y with
  | zero => simp [show x = 0 by omega]
  | succ k ih => rw [xor_split, ih (x := x / 2) (y := y / 2) (by omega)]; omega

theorem ns5 (y : Nat) : (∃ k, y = 2 ^ k - 1) ↔ ∀ x, x ≤ y → x ^^^ (y - x) = y := by
  constructor
  · rintro ⟨k, e⟩ x le
    have := Nat.two_pow_pos k
    rw [xor_eq_add_of_two_pow (k := k) (by omega)]; omega
  · induction y using Nat.strongRecOn with
    | ind y ih =>
      intro h
      by_cases zero : y = 0
      · exact ⟨0, zero⟩
      have odd : y % 2 = 1 := by
        have := h 1 (by omega)
        rw [xor_split, show 1 / 2 = 0 from rfl, Nat.zero_xor] at this
        omega
      obtain ⟨k, e⟩ := ih (y / 2) (by omega) fun x le => by
        have := h (2 * x) (by omega)
        rw [xor_split, show 2 * x / 2 = x by omega, show (y - 2 * x) / 2 = y / 2 - x by omega]
          at this
        omega
      exact ⟨k + 1, by have := Nat.two_pow_pos k; omega⟩

theorem ns6 (x : Nat) (rest : List Nat) (h : nimSum ((x + 1) :: rest) = 0) :
    ∃ k, 1 ≤ k ∧ nimSum (x :: rest) = 2 ^ k - 1 := by
  rw [nimSum_cons, ← show x + 1 = nimSum rest from xor_eq_zero.1 h]; exact ns3 x

theorem ns7 (y : Nat) (s : List Nat) (h : s.sum < y) : 0 < nimSum (y :: s) :=
  Nat.pos_of_ne_zero fun e => by
    have : y = nimSum s := xor_eq_zero.1 e
    have := nimSum_le_sum s
    omega

theorem corollary_2_3 (s : List Nat) (h : ∀ k, 1 ≤ k → nimSum s ≠ 2 ^ k - 1) :
    buildingNim.Loses (s, 1) :=
  building_loses_of_heights fun x rest p => building_wins_zero.2 fun e =>
    (ns6 x rest e).elim fun k hk => h k hk.1 ((nimSum_perm p).trans hk.2)

end Winproof.Paper
