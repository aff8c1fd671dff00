import Winproof.Conjecture.Race

/-!
# The shapes that P1 keeps

After each of P1's moves the stacks come in equal pairs, apart from one or three. This file
defines the three shapes and P1's answer to each move, and shows that the answer restores a shape.
-/

namespace Winproof.Conjecture

/-- The stacks that are left over when equal stacks are paired off. -/
inductive Shape
  /-- One stack, of odd height `y`. -/
  | A (y : Nat)
  /-- Three consecutive heights `g`, `g + 1` and `g + 2`, the last a multiple of 4. -/
  | T (g : Nat)
  /-- The heights `g`, `g + 1` and 6. -/
  | B (g : Nat)

namespace Shape

/-- The stacks have this shape, where `c v` is the number of stacks of height `v`. -/
def Fits (c : Nat → Nat) : Shape → Prop
  | A y => y % 2 = 1 ∧ 3 ≤ y ∧ (y % 4 = 3 → c y = 1) ∧
      ∀ v, (c v % 2 = 1 ↔ v = y) ∧ (y + 1 < v → c v = 0)
  | T g => g % 4 = 2 ∧ c (g + 1) = 1 ∧
      ∀ v, (c v % 2 = 1 ↔ v = g ∨ v = g + 1 ∨ v = g + 2) ∧ (g + 2 < v → c v = 0)
  | B g => g ≤ 4 ∧ c 6 = 1 ∧
      ∀ v, (c v % 2 = 1 ↔ v = g ∨ v = g + 1 ∨ v = 6) ∧ (6 < v → c v = 0)

/-- The height that P1 plays after P2 has played `x`, and the shape that results. It is the lowest
unpaired height, except where she enters `B 0` by an empty stack or enters `T` to break a tie. -/
def answer (c : Nat → Nat) (x : Nat) : Shape → Nat × Shape
  | A y =>
    if x = y then (if y = 5 ∧ 0 < c 0 ∧ c 6 = 0 then (0, B 0) else (y + 1, A (y + 2)))
    else if x = y + 1 then (y, A (y + 2))
    else if x + 1 = y ∧ y % 4 = 3 then (y, T x)
    else (x, A y)
  | T g =>
    if x = g + 2 then (g, A (g + 3))
    else if x = g + 1 then (g, A (g + 1))
    else if x = g then (g + 2, A (g + 3))
    else (x, T g)
  | B g =>
    if x = 6 then (g, A 7)
    else if x = 5 then (g, A 5)
    else if g < x then (g, B x)
    else if x = g then (if 1 < c 0 then (0, B 0) else (6, A 7))
    else (x, B g)

end Shape

/-- The number of stacks of each height. -/
def counts (s : List Nat) (v : Nat) : Nat := s.count v

/-- The counts after the height `x` is played. -/
def raise (x : Nat) (c : Nat → Nat) (v : Nat) : Nat :=
  if v = x then c v - 1 else if v = x + 1 then c v + 1 else c v

variable {s : List Nat} {c : Nat → Nat} {f f' : Shape} {x w v y g p a m : Nat}

theorem counts_pos : 0 < counts s v ↔ v ∈ s := List.count_pos_iff

theorem counts_play (h : x ∈ s) : counts (play x s) = raise x (counts s) := funext (count_play h)

namespace Shape

/-- P1's answer is a legal move, and leaves the shape that `answer` names. -/
theorem Fits.step (h : f.Fits c) (hx : 0 < c x) (e : f.answer c x = (w, f')) :
    0 < raise x c w ∧ f'.Fits (raise w (raise x c)) := by
  -- Each branch of `answer` moves two tokens, so compare the counts height by height.
  cases f <;> simp only [answer] at e <;> (repeat' split at e) <;> cases e <;>
    simp only [Fits] at h ⊢ <;> and_intros <;> grind (splits := 20) [raise]

/-- While a stack is empty, P1 lets no stack pass 5 without playing an empty one. -/
theorem Fits.low (h : f.Fits c) (hx : 0 < c x) (e : f.answer c x = (w, f')) (empty : 0 < c 0)
    (low : ∀ v, 0 < c v → v ≤ 5) : w = 0 ∨ x < 5 ∧ w < 5 := by
  have := low x hx; have := low 6
  cases f with
  | A y => have := h.2.2.2 x; have := h.2.2.2 y; have := h.1; have := low y; grind [answer]
  | T g => have := h.2.2 x; have := h.1; have := h.2.1; have := low (g + 1); grind [answer]
  | B g => have := h.2.1; omega

theorem Fits.nimSum_A (h : (A y).Fits (counts s)) : nimSum s = y := by
  rw [nimSum_congr [y] fun v => by have := (h.2.2.2 v).1; grind [counts]]; simp

theorem Fits.nimSum_T (h : (T g).Fits (counts s)) : nimSum s = g + 3 := by
  have := h.1
  rw [nimSum_congr [g, g + 1, g + 2] fun v => by have := (h.2.2 v).1; grind [counts]]
  rw [nimSum_cons, nimSum_cons, ← Nat.xor_assoc, ← toggle, toggle_even (by omega), nimSum_cons,
    nimSum_nil, Nat.xor_zero, Nat.xor_comm, xor_one (by omega)]

theorem Fits.nimSum_B (h : (B g).Fits (counts s)) : nimSum s = toggle g ^^^ 6 := by
  have := h.1
  rw [nimSum_congr [g, g + 1, 6] fun v => by have := (h.2.2 v).1; grind [counts]]
  simp [toggle, Nat.xor_assoc]

/-- Whatever P2 plays from a shape, P1 wins if the tallest stack can then reach exactly `p`. -/
theorem Fits.race (h : f.Fits (counts s)) (hx : x ∈ s) (hp : Pow2 p) (ha : a ∈ play x s)
    (reach : a + (m + 1) = p) (top : ∀ v ∈ play x s, v ≤ a) :
    buildingNim.Wins (play x s, 2 * (m + 1)) := by
  by_cases zero : nimSum (play x s) = 0
  case neg => exact Conjecture.race hp ha reach top zero
  have e : toggle x = nimSum s := by rw [nimSum_play hx, xor_eq_zero] at zero; exact zero.symm
  have alone (once : counts (play x s) a = 1) : buildingNim.Wins (play x s, 2 * (m + 1)) :=
    race_cases hp ha reach top fun _ perm => by simp [counts, perm.count_eq] at once
  have cx := counts_pos.2 hx
  have ca := counts_pos.2 ha
  have tall := fun v h => top v (counts_pos.1 h)
  rw [counts_play hx] at ca tall alone
  cases f with
  | T g =>
    have := h.1
    exact absurd (e.trans h.nimSum_T) (toggle_ne_of_mod_four (by omega) (by omega))
  | B g =>
    have : x ≠ 5 := by
      rintro rfl
      exact (by decide : ∀ g ≤ 4, toggle 5 ≠ toggle g ^^^ 6) g h.1 (e.trans h.nimSum_B)
    obtain ⟨_, _, h⟩ := h
    have := h x; have := h a; have := tall 6; have := tall 7
    exact alone (by grind [raise])
  | A y =>
    rw [h.nimSum_A] at e
    obtain ⟨_, _, once, h⟩ := h
    obtain ⟨q, hq, _, _⟩ := toggle_spec x
    have := hq.cases; have := h x; have := h a; have := tall y
    have : x + 1 < y := by omega
    have once : raise x (counts s) y = 1 := by rw [← once (by omega)]; grind [raise]
    obtain rfl | rfl : a = y ∨ a = y + 1 := by grind [raise]
    · exact alone once
    · exact race_spare hp ((by omega : 2 * q = y + 1) ▸ hq.double) ha reach top
        (by rwa [← counts_play hx] at once) zero

end Shape
end Winproof.Conjecture
