import Winproof.Conjecture.Main
import Winproof.Paper.EasyCases
import Winproof.Paper.FewTokens
import Winproof.Paper.GrundyValues
import Winproof.Paper.ThreeStacks

/-!
# Who wins Building Nim

Conjecture 3.3 and Theorems 1.2, 3.1 and 3.2 decide every game between them. The paper's results
on five stacks are special cases.
-/

namespace Winproof.Paper

theorem complete_solution (n l : Nat) :
    P1Wins n l ↔ n % 2 = 0 ∧ l % 2 = 1 ∧
      (l = 1 ∧ 0 < n ∨ l = 3 ∧ (∀ k, n + 2 ≠ 2 ^ k) ∨ 5 ≤ l ∧ l + 3 < n) := by
  constructor
  · intro w
    have even := Nat.mod_two_ne_one.1 fun h => w.not_loses (theorem_1_2_odd n l h)
    have odd := Nat.mod_two_ne_zero.1 fun h => w.not_loses (theorem_1_2_even n l even h)
    refine ⟨even, odd, ?_⟩
    obtain rfl | rfl | many : l = 1 ∨ l = 3 ∨ 5 ≤ l := by omega
    · exact .inl ⟨rfl, ((one_stack n).1 w).2⟩
    · exact .inr (.inl ⟨rfl, (theorem_3_1 n even).1 w⟩)
    · exact .inr (.inr ⟨many, Nat.lt_of_not_le fun few =>
        w.not_loses (theorem_3_2 n l odd (by omega) even few)⟩)
  · rintro ⟨even, odd, ⟨rfl, h⟩ | ⟨rfl, h⟩ | ⟨many, h⟩⟩
    · exact (one_stack n).2 ⟨even, h⟩
    · exact (theorem_3_1 n even).2 h
    · exact conjecture n l odd many even h

theorem theorem_3_4 (n : Nat) : P1Wins (2 * n) 5 ↔ 5 ≤ n := by
  simp [complete_solution]; omega

theorem lemma_3_6 (k : Nat) (hk : 4 < k) : P1Wins (2 ^ k - 2) 5 := by
  obtain ⟨j, rfl⟩ : ∃ j, k = j + 5 := ⟨k - 5, by omega⟩
  have := Nat.two_pow_pos j
  rw [Nat.pow_add]
  exact conjecture _ 5 rfl (by omega) (by omega) (by omega)

/-- The paper's statements fail without the conditions that `Statements` adds to them. -/
theorem repairs_needed :
    ((∀ x, x ≤ 0 → x ^^^ (0 - x) = 0) ∧ ∀ k, 1 ≤ k → 0 ≠ 2 ^ k - 1) ∧
    ((∀ h, nimSum [5, 0, 0] ≠ 2 ^ h - 1) ∧ buildingNim.Wins ([5, 0, 0], 0)) ∧
    P2Wins 6 2 ∧ P2Wins 14 3 := by
  refine ⟨⟨by simp, fun k hk => ?_⟩, ⟨fun h => ?_, building_wins_zero.2 (by decide)⟩,
    theorem_1_2_even 6 2 rfl rfl, not_p1Wins.1 fun w => (theorem_3_1 14 rfl).1 w 4 rfl⟩
  · have := Nat.one_lt_two_pow (n := k) (by omega); omega
  · match h with
    | 0 | 1 => decide
    | h + 2 => simp [Nat.pow_add]; omega

end Winproof.Paper
