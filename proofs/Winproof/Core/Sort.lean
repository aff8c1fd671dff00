/-!
# Sorting

By insertion, which the kernel can run. Compiled code merges long lists instead, which is proved to
give the same result.
-/

namespace Winproof.Core

def insertTallest (a : Int) : List Int → List Int
  | [] => [a]
  | b :: rest => if b ≤ a then a :: b :: rest else b :: insertTallest a rest

def tallestFirst : List Int → List Int
  | [] => []
  | a :: rest => insertTallest a (tallestFirst rest)

theorem insertTallest_perm (a : Int) (l : List Int) : (insertTallest a l).Perm (a :: l) := by
  induction l with
  | nil => exact .rfl
  | cons b l ih =>
    unfold insertTallest
    split
    · exact .rfl
    · exact (ih.cons b).trans (.swap ..)

theorem insertTallest_sorted (a : Int) {l : List Int} (h : l.Pairwise (· ≥ ·)) :
    (insertTallest a l).Pairwise (· ≥ ·) := by
  induction l with
  | nil => simp [insertTallest]
  | cons b l ih =>
    have := fun x => (insertTallest_perm a l).mem_iff (a := x)
    rw [List.pairwise_cons] at h
    have ih := ih h.2
    unfold insertTallest
    split <;> simp only [List.pairwise_cons, ih, h.2, and_true] <;> grind

theorem tallestFirst_spec (l : List Int) :
    (tallestFirst l).Perm l ∧ (tallestFirst l).Pairwise (· ≥ ·) := by
  induction l with
  | nil => simp [tallestFirst]
  | cons a l ih => exact ⟨(insertTallest_perm ..).trans (ih.1.cons a), insertTallest_sorted a ih.2⟩

def tallestFirstFast (l : List Int) : List Int :=
  if l.length ≤ 64 then tallestFirst l else l.mergeSort (· ≥ ·)

@[csimp] theorem tallestFirst_eq_fast : tallestFirst = tallestFirstFast := by
  funext l
  unfold tallestFirstFast
  split
  · rfl
  refine List.Perm.eq_of_pairwise (le := (· ≥ ·)) (by omega) (tallestFirst_spec l).2 ?_
    ((tallestFirst_spec l).1.trans (List.mergeSort_perm ..).symm)
  simpa using List.pairwise_mergeSort (le := fun a b : Int => a ≥ b) (by grind) (by grind) l

end Winproof.Core
