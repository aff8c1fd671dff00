import Winproof.Theory.Grundy

/-!
# Finite acyclic games

The W/L rules label such a game in exactly one way, and the mex rule numbers it in exactly one.
-/

namespace Winproof.Game

variable {Pos : Type} {G : Game Pos}

/-- Under normal play, the lost positions are the one set `L` in which a position lies exactly
when none of its options does. -/
theorem Terminates.labelling (hG : G.Terminates) (normal : G.Normal) (L : Pos → Prop) :
    (∀ p, L p ↔ ∀ q, G.move p q → ¬ L q) ↔ ∀ p, L p ↔ G.Loses p := by
  constructor <;> intro h p
  · refine (hG.loses_iff_label L (fun p l => ⟨normal p, (h p).1 l⟩) (fun p n => .inr ?_) p).symm
    simpa using mt (h p).2 n
  · simp only [h, hG.not_loses]
    exact normal.loses_iff

theorem finite_labelling (normal : G.Normal) (finite : ∃ all : List Pos, ∀ p, p ∈ all)
    (acyclic : ∀ p, ¬ Relation.TransGen G.move p p) :
    (∀ p, G.Wins p ↔ ¬ G.Loses p) ∧
    (∀ p, G.Wins p ↔ ∃ q, G.move p q ∧ G.Loses q) ∧
    (∀ p, G.Loses p ↔ ∀ q, G.move p q → G.Wins q) ∧
    ∀ L : Pos → Prop, (∀ p, L p ↔ ∀ q, G.move p q → ¬ L q) → ∀ p, L p ↔ G.Loses p :=
  have hG := finite.elim fun all h => terminates_of_finite_acyclic all h acyclic
  ⟨fun _ => hG.not_loses.symm, fun _ => normal.wins_iff, fun _ => normal.loses_iff,
    fun L => (hG.labelling normal L).1⟩

theorem Terminates.exists_unique_grundy (hG : G.Terminates)
    (finite : ∀ p, ∃ options : List Pos, ∀ q, G.move p q → q ∈ options) (p : Pos) :
    ∃ g, G.Grundy p g ∧ ∀ g', G.Grundy p g' → g' = g :=
  (hG.exists_grundy finite p).imp fun _ h => ⟨h, fun _ h' => h'.unique h⟩

end Winproof.Game
