import Winproof.Theory.CutOffs

/-!
# Lemma 3.5: a strategy reused on top of two equal stacks
-/

namespace Winproof.Paper

private theorem shifted_xor (k a b : Nat) (ne : a ^^^ b ≠ (a + 2 ^ k) ^^^ (b + 2 ^ k)) :
    4 * 2 ^ k ≤ a + b + ((a + 2 ^ k) ^^^ (b + 2 ^ k)) := by
  induction k generalizing a b with
  | zero =>
    have small : ∀ a < 4, ∀ b < 4,
        a ^^^ b ≠ (a + 1) ^^^ (b + 1) → 4 ≤ a + b + ((a + 1) ^^^ (b + 1)) := by decide
    by_cases h : a < 4 ∧ b < 4
    · exact small a h.1 b h.2 ne
    · omega
  | succ k ih =>
    have half : ∀ x, (x + 2 ^ (k + 1)) / 2 = x / 2 + 2 ^ k := fun x => by omega
    have split := xor_split (a + 2 ^ (k + 1)) (b + 2 ^ (k + 1))
    rw [half, half] at split
    have := ih (a / 2) (b / 2) fun e => ne (by rw [split, xor_split a b, e]; omega)
    omega

theorem lemma_3_5 (k x₁ x₂ : Nat) (rest : List Nat) (before : nimSum (x₁ :: x₂ :: rest) ≠ 0)
    (after : nimSum ((x₁ + 2 ^ k) :: (x₂ + 2 ^ k) :: rest) = 0) :
    4 * 2 ^ k ≤ (x₁ :: x₂ :: rest).sum := by
  simp only [nimSum_cons, ← Nat.xor_assoc, ne_eq, xor_eq_zero] at before after
  have := shifted_xor k x₁ x₂ (after ▸ before)
  have := nimSum_le_sum rest
  simp only [List.sum_cons]; omega

private theorem openerWins_on_top {k r a b : Nat} {rest : List Nat}
    (few : (a :: b :: rest).sum + r < 4 * 2 ^ k) (h : OpenerWins (a :: b :: rest) r) :
    OpenerWins ((a + 2 ^ k) :: (b + 2 ^ k) :: rest) r := by
  induction r generalizing a b rest with
  | zero =>
    refine ⟨fun _ => building_wins_zero.2 fun e => ?_, nofun⟩
    have := lemma_3_5 k a b rest (building_wins_zero.1 (h.1 rfl)) e
    omega
  | succ r ih =>
    have next : ∀ {a' b' rest'}, Place (a :: b :: rest) (a' :: b' :: rest') →
        OpenerWins (a' :: b' :: rest') r → OpenerWins ((a' + 2 ^ k) :: (b' + 2 ^ k) :: rest') r :=
      fun m => ih (by rw [m.sum_eq]; omega)
    constructor <;> intro parity
    · obtain ⟨t, m, lost⟩ := building_wins_succ.1 (h.1 parity)
      have opener : OpenerWins t r := ⟨fun _ => by omega, fun _ => lost⟩
      obtain ⟨_ | _ | i, hi, rfl⟩ := id m
      all_goals refine building_wins_succ.2 ⟨_, ?_, (next m opener).2 (by omega)⟩
      · exact ⟨0, hi, by simp [Nat.add_right_comm]⟩
      · exact ⟨1, hi, by simp [Nat.add_right_comm]⟩
      · exact ⟨i + 2, hi, rfl⟩
    · have opener : ∀ {t}, Place (a :: b :: rest) t → OpenerWins t r := fun m =>
        ⟨fun _ => building_loses_succ.1 (h.2 parity) _ m, fun _ => by omega⟩
      refine building_loses_succ.2 ?_
      rintro _ ⟨i, hi, rfl⟩
      have m : Place (a :: b :: rest) _ := ⟨i, hi, rfl⟩
      obtain _ | _ | i := i <;>
        simpa [Nat.add_right_comm] using (next m (opener m)).1 (by omega)

/-- The use that the paper makes of Lemma 3.5. -/
theorem lemma_3_5_reuse (k δ l : Nat) (few : δ < 2 * 2 ^ k) (h : P1Wins (2 * δ) (l + 2)) :
    buildingNim.Wins (2 ^ k :: 2 ^ k :: List.replicate l 0, 2 * δ) := by
  simpa using (openerWins_on_top (k := k) (r := 2 * δ) (a := 0) (b := 0)
    (rest := List.replicate l 0) (by simp; omega) ⟨fun _ => h, fun _ => by omega⟩).1 (by omega)

end Winproof.Paper
