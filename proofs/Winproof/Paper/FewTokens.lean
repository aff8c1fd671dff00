import Winproof.Theory.Heights

/-!
# Few tokens: Theorem 3.2

P2 mirrors, so that he leaves one empty stack and equal pairs. He stops mirroring in two cases:
when P1 fills the spare stack, and when he would leave her all ones beside it with two tokens to
go. In either, he builds the stacks 1, 2, 3 or another pair.
-/

namespace Winproof.Paper

open List

variable {s rest half : List Nat}

/-- Proves `s ~ t` from the given permutations, by counting each height. -/
local macro "by_count" ps:term,* : tactic => `(tactic| (
  refine perm_iff_count.2 fun z => ?_
  $[have := Perm.count_eq $ps z];*
  simp only [count_cons, count_nil, count_append, Nat.zero_add, Nat.reduceAdd] at *
  omega))

/-- With two tokens left, a 2 and an even, positive number of ones lose, among empty stacks. -/
private theorem loses_two (small : ∀ x ∈ rest, x ≤ 1) (zero : nimSum rest = 0) :
    buildingNim.Loses (2 :: 1 :: 1 :: rest, 2) := by
  refine building_loses_of_heights fun x others p => ?_
  have sum : nimSum others = x ^^^ 2 := by
    have := nimSum_perm p
    simp only [nimSum_cons, zero] at this
    rw [← xor_cancel_left x (nimSum others), ← this]; rfl
  have height : x = 0 ∨ x = 1 ∨ x = 2 := by
    have := p.mem_iff (a := x)
    have := small x
    grind
  -- The answer is 2 after 1, and 1 otherwise.
  obtain ⟨y, mem, e⟩ : ∃ y, y ∈ others ∧ x ^^^ 2 ^^^ y ^^^ (y + 1) ^^^ (x + 1) = 0 := by
    rcases height with rfl | rfl | rfl
    · exact ⟨1, by simpa using p.mem_iff (a := 1), rfl⟩
    · exact ⟨2, by simpa using p.mem_iff (a := 2), rfl⟩
    · exact ⟨1, by simpa using p.mem_iff (a := 1), rfl⟩
  obtain ⟨i, hi, rfl⟩ := getElem_of_mem mem
  refine building_wins_succ.2 ⟨_, .cons _ ⟨i, hi, rfl⟩, building_loses_zero.2 ?_⟩
  rw [nimSum_cons, nimSum_set _ _ _ hi, sum, Nat.xor_comm, e]

/-- With three tokens left, an odd number of ones wins, if there are at least three. -/
private theorem wins_three (ones : ∀ x ∈ half, x = 1) (ne : half ≠ []) (z : Nat)
    (p : s ~ 1 :: (half ++ half ++ replicate z 0)) : buildingNim.Wins (s, 3) := by
  obtain _ | ⟨a, h⟩ := half
  · exact absurd rfl ne
  obtain ⟨rfl, ones⟩ := forall_mem_cons.1 ones
  refine building_wins_of_height (x := 1) (rest := 1 :: 1 :: (h ++ h ++ replicate z 0))
    (by by_count p) (loses_two (fun x hx => ?_) (by simp [nimSum_replicate]))
  have := ones x
  simp at hx
  grind

private theorem length_le_sum (h : 0 ∉ s) : s.length ≤ s.sum := by
  induction s with
  | nil => simp
  | cons a s ih => simp at h ⊢; have := ih h.2; omega

/-- Among non-empty stacks, a stack of height `x` accounts for `x - 1` spare tokens. -/
private theorem length_add_le_sum (h : 0 ∉ s) {x : Nat} (hx : x ∈ s) :
    s.length + x ≤ s.sum + 1 := by
  have p := perm_cons_erase hx
  have := length_le_sum (s := s.erase x) fun e => h (mem_of_mem_erase e)
  rw [p.sum_nat, p.length_eq, sum_cons, length_cons]; omega

/-- P1 has filled the spare stack, and no other stack is empty. -/
private theorem wins_spare {m : Nat} (full : 0 ∉ half) (ne : half ≠ [])
    (few : half.sum + m ≤ half.length + 1) (trap : m = 0 → ¬ ∀ x ∈ half, x = 1) :
    buildingNim.Wins (1 :: (half ++ half), 2 * m + 1) := by
  have bound : ∀ x ∈ half, 1 ≤ x ∧ x + m ≤ 2 := fun x hx =>
    ⟨Nat.pos_of_ne_zero fun e => full (e ▸ hx), by have := length_add_le_sum full hx; omega⟩
  have := length_le_sum full
  obtain rfl | rfl : m = 0 ∨ m = 1 := by omega
  · obtain ⟨h, p⟩ : ∃ h, half ~ 2 :: h := by
      refine ⟨_, perm_cons_erase (Decidable.byContradiction fun no => trap rfl fun x hx => ?_)⟩
      have := bound x hx
      have : x ≠ 2 := fun e => no (e ▸ hx)
      omega
    exact building_wins_of_height (x := 2) (rest := 2 :: 1 :: (h ++ h)) (by by_count p)
      (building_loses_zero.2 (by simp))
  · exact wins_three (fun x hx => by have := bound x hx; omega) ne 0 (by simp)

private theorem loses_mirrored (m : Nat) (long : 2 ≤ half.length)
    (few : half.sum + m ≤ half.length + 2) (trap : m = 1 → ¬ ∀ x ∈ half, x = 1) :
    buildingNim.Loses (0 :: (half ++ half), 2 * m) := by
  induction m generalizing half with
  | zero => exact building_loses_zero.2 (by simp)
  | succ m ih =>
    refine building_loses_of_heights fun x rest p => ?_
    by_cases paired : x ∈ half
    · obtain ⟨h, ph⟩ : ∃ h, half ~ x :: h := ⟨_, perm_cons_erase paired⟩
      rw [ph.length_eq, length_cons] at long few
      rw [ph.sum_nat, sum_cons] at few
      by_cases avoid : m = 1 ∧ ∀ y ∈ (x + 1) :: h, y = 1
      · obtain ⟨rfl, ones⟩ := avoid
        obtain ⟨e, others⟩ := forall_mem_cons.1 ones
        obtain rfl : x = 0 := by omega
        exact wins_three others (ne_nil_of_length_pos (by omega)) 2
          (show 1 :: rest ~ 1 :: (h ++ h ++ [0, 0]) by by_count p, ph)
      · refine building_wins_of_height (x := x) (rest := 0 :: (h ++ (x + 1) :: h))
          (by by_count p, ph) ((building_loses_perm (.swap ..)).1 ?_)
        exact ih (half := (x + 1) :: h) long (by simp; omega) (not_and.1 avoid)
    · obtain rfl : x = 0 := by simpa [paired] using p.mem_iff (a := x)
      exact (building_wins_perm (p.cons_inv.cons 1)).1
        (wins_spare paired (ne_nil_of_length_pos (by omega)) (by omega) fun e => trap (by omega))

theorem theorem_3_2 (n l : Nat) (odd : l % 2 = 1) (hl : 3 < l) (even : n % 2 = 0)
    (few : n ≤ l + 3) : P2Wins n l := by
  have := loses_mirrored (half := replicate (l / 2) 0) (n / 2) (by simp; omega) (by simp; omega)
    fun _ => by simp; omega
  rwa [replicate_append_replicate, ← replicate_succ, show l / 2 + l / 2 + 1 = l by omega,
    show 2 * (n / 2) = n by omega] at this

end Winproof.Paper
