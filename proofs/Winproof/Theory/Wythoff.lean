import Winproof.Theory.Grundy

/-!
# Wythoff's game

The lost positions are the pairs (aₙ, aₙ + n) and their mirror images, where aₙ is the least number
in no earlier pair.
-/

namespace Winproof.Wythoff

open Game

/-- `a n` is the least number that is neither `a i` nor `a i + i` for any `i < n`. -/
def Recurrence (a : Nat → Nat) : Prop :=
  ∀ n, (∀ i, i < n → a i ≠ a n ∧ a i + i ≠ a n) ∧
    ∀ x, x < a n → ∃ i, i < n ∧ (a i = x ∨ a i + i = x)

private theorem exists_mex (l : List Nat) : ∃ m, m ∉ l ∧ ∀ k, k < m → k ∈ l := by
  have le : ∀ x ∈ l, x ≤ l.sum := fun x h => by
    rw [(List.perm_cons_erase h).sum_nat]; simp
  obtain ⟨m, h, least⟩ := exists_least (P := (· ∉ l)) (n := l.sum + 1) fun h => by
    have := le _ h; omega
  exact ⟨m, h, fun k lt => Classical.not_not.1 (least k lt)⟩

/-- The recurrence has a solution. -/
theorem exists_recurrence : ∃ a, Recurrence a := by
  obtain ⟨mex, spec⟩ := Classical.axiomOfChoice exists_mex
  let used : Nat → List Nat := Nat.rec [] fun n l => mex l :: (mex l + n) :: l
  have mem : ∀ n x, x ∈ used n ↔ ∃ i, i < n ∧ (mex (used i) = x ∨ mex (used i) + i = x) := by
    intro n x
    induction n with
    | zero => simp [show used 0 = [] from rfl]
    | succ n ih =>
      rw [Nat.exists_lt_succ_right, ← ih,
        show used (n + 1) = mex (used n) :: (mex (used n) + n) :: used n from rfl]
      grind
  refine ⟨fun n => mex (used n), fun n => ⟨fun i lt => ?_, fun x lt => ?_⟩⟩
  · exact not_or.1 fun e => (spec (used n)).1 ((mem n _).2 ⟨i, lt, e⟩)
  · exact (mem n x).1 ((spec (used n)).2 x lt)

variable {a : Nat → Nat}

theorem Recurrence.lt (h : Recurrence a) {i n : Nat} (lt : i < n) : a i < a n := by
  have := (h n).1 i lt
  refine Nat.lt_of_not_le fun le => ?_
  obtain ⟨j, _, _⟩ := (h i).2 (a n) (by omega)
  have := (h n).1 j (by omega)
  omega

/-- Every number is in some pair. -/
theorem Recurrence.cover (h : Recurrence a) (x : Nat) : ∃ i, a i = x ∨ a i + i = x := by
  have le : ∀ n, n ≤ a n := fun n => by
    induction n with
    | zero => omega
    | succ n ih => have := h.lt (Nat.lt_add_one n); omega
  exact ((h (x + 1)).2 x (le _)).imp fun _ => And.right

/-- `p` is one of Wythoff's pairs, in either order. -/
def Pair (a : Nat → Nat) (p : Nat × Nat) : Prop := ∃ n, p = (a n, a n + n) ∨ p = (a n + n, a n)

private theorem Recurrence.stay (h : Recurrence a) {p q : Nat × Nat} (hp : Pair a p)
    (m : wythoff.move p q) : ¬ Pair a q := by
  obtain ⟨x, y⟩ := p
  obtain ⟨x', y'⟩ := q
  obtain ⟨n, hn⟩ := hp
  obtain ⟨k, pos, m⟩ := m
  rintro ⟨i, hi⟩
  simp only [Prod.mk.injEq] at hn hi m
  rcases Nat.lt_trichotomy i n with lt | rfl | lt
  · have := h.lt lt; have := (h n).1 i lt; omega
  · omega
  · have := h.lt lt; omega

private theorem Recurrence.reach (h : Recurrence a) {x y : Nat} (le : x ≤ y)
    (hp : ¬ Pair a (x, y)) : ∃ q, wythoff.move (x, y) q ∧ Pair a q := by
  obtain ⟨i, hi⟩ := h.cover x
  have ne : ¬ (x = a i ∧ y = a i + i) := fun e => hp ⟨i, .inl (by rw [e.1, e.2])⟩
  rcases hi with rfl | rfl
  · by_cases far : a i + i < y
    · exact ⟨_, ⟨y - (a i + i), by omega, by simp; omega⟩, i, .inl rfl⟩
    · have := h.lt (show y - a i < i by omega)
      exact ⟨_, ⟨a i - a (y - a i), by omega, by simp; omega⟩, y - a i, .inl rfl⟩
  · exact ⟨_, ⟨y - a i, by omega, by simp; omega⟩, i, .inr rfl⟩

private theorem Pair.swap {x y : Nat} : Pair a (x, y) → Pair a (y, x)
  | ⟨n, h⟩ => ⟨n, by simp only [Prod.mk.injEq] at h ⊢; omega⟩

theorem terminates : wythoff.Terminates := by
  refine terminates_of_rank (fun p => p.1 + p.2) ?_
  rintro p q ⟨k, pos, rfl | rfl | rfl⟩ <;> simp only <;> omega

/-- Wythoff's theorem. -/
theorem Recurrence.loses_iff (h : Recurrence a) (p : Nat × Nat) : wythoff.Loses p ↔ Pair a p := by
  refine terminates.loses_iff_label (Pair a) (fun p hp => ⟨id, fun _ => h.stay hp⟩) ?_ p
  rintro ⟨x, y⟩ hp
  rcases Nat.le_total x y with le | le
  · exact .inr (h.reach le hp)
  · obtain ⟨⟨y', x'⟩, ⟨k, pos, m⟩, hq⟩ := h.reach le fun e => hp e.swap
    exact .inr ⟨(x', y'), ⟨k, pos, by simp only [Prod.mk.injEq] at m ⊢; omega⟩, hq.swap⟩

end Winproof.Wythoff
