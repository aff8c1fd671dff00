import Winproof.Game

/-!
# The textbook rules

Stacks keep their places and are never sorted, and both stages of Building Nim are played out.
-/

namespace Winproof

/-- The nim-sum of a list of heaps. -/
def nimSum (heaps : List Nat) : Nat := heaps.foldr (· ^^^ ·) 0

/-- `t` is `s` with one or more tokens taken from one heap. -/
def Take (s t : List Nat) : Prop := ∃ i, ∃ h : i < s.length, ∃ x, x < s[i] ∧ t = s.set i x

/-- `t` is `s` with one token added to one stack. -/
def Place (s t : List Nat) : Prop := ∃ i, ∃ h : i < s.length, t = s.set i (s[i] + 1)

/-- Nim. -/
def nim : Game (List Nat) where
  move := Take

/-- Building Nim. A position is the stacks and the number of tokens still to place. -/
def buildingNim : Game (List Nat × Nat) where
  move
    | (s, r + 1), (t, r') => Place s t ∧ r' = r
    | (s, 0), (t, r') => Take s t ∧ r' = 0

/-- The start of BN(n, l): `l` empty stacks and `n` tokens to place. -/
def BN (n l : Nat) : List Nat × Nat := (List.replicate l 0, n)

/-- P1, who moves first, wins BN(n, l). -/
def P1Wins (n l : Nat) : Prop := buildingNim.Wins (BN n l)

/-- P2 wins BN(n, l). -/
def P2Wins (n l : Nat) : Prop := buildingNim.Loses (BN n l)

/-- Wythoff's game: take from one heap, or equally from both. -/
def wythoff : Game (Nat × Nat) where
  move p q := ∃ k, 0 < k ∧ (p = (q.1 + k, q.2) ∨ p = (q.1, q.2 + k) ∨ p = (q.1 + k, q.2 + k))

end Winproof
