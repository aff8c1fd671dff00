import Winproof.Game

/-!
# Outcomes

`Wins` and `Loses` exclude each other, and one of them holds if every play ends. Two games that
imitate each other move for move have the same outcomes and the same Grundy values.
-/

namespace Winproof.Game

variable {Pos Pos' : Type} {G : Game Pos} {H : Game Pos'} {p q : Pos} {p' : Pos'}

/-- Induction over `Wins` and `Loses` together. -/
theorem outcome_induction {W L : Pos → Prop}
    (now : ∀ p, G.won p → W p)
    (step : ∀ p q, G.move p q → G.Loses q → L q → W p)
    (all : ∀ p, ¬ G.won p → (∀ q, G.move p q → G.Wins q) → (∀ q, G.move p q → W q) → L p) :
    (∀ p, G.Wins p → W p) ∧ ∀ p, G.Loses p → L p :=
  ⟨fun _ h => Wins.rec (motive_1 := fun p _ => W p) (motive_2 := fun p _ => L p)
      (now _) (step _ _) (all _) h,
    fun _ h => Loses.rec (motive_1 := fun p _ => W p) (motive_2 := fun p _ => L p)
      (now _) (step _ _) (all _) h⟩

theorem wins_iff : G.Wins p ↔ G.won p ∨ ∃ q, G.move p q ∧ G.Loses q :=
  ⟨fun | .now h => .inl h | .step m h => .inr ⟨_, m, h⟩,
    fun | .inl h => .now h | .inr ⟨_, m, h⟩ => .step m h⟩

theorem loses_iff : G.Loses p ↔ ¬ G.won p ∧ ∀ q, G.move p q → G.Wins q :=
  ⟨fun | .all n h => ⟨n, h⟩, fun ⟨n, h⟩ => .all n h⟩

theorem Loses.wins_of_move (h : G.Loses p) (m : G.move p q) : G.Wins q :=
  (loses_iff.1 h).2 q m

theorem Normal.wins_iff (hG : G.Normal) : G.Wins p ↔ ∃ q, G.move p q ∧ G.Loses q := by
  rw [Game.wins_iff]; simp [hG p]

theorem Normal.loses_iff (hG : G.Normal) : G.Loses p ↔ ∀ q, G.move p q → G.Wins q := by
  rw [Game.loses_iff]; simp [hG p]

/-- No position is both won and lost. -/
theorem Wins.not_loses (h : G.Wins p) : ¬ G.Loses p :=
  (outcome_induction (G := G) (W := fun p => ¬ G.Loses p) (L := fun p => ¬ G.Wins p)
    (fun _ w l => (loses_iff.1 l).1 w)
    (fun _ _ m _ ih l => ih (l.wins_of_move m))
    (fun _ n _ ih w => (wins_iff.1 w).elim n fun ⟨q, m, l⟩ => ih q m l)).1 p h

theorem Loses.not_wins (h : G.Loses p) : ¬ G.Wins p := fun w => w.not_loses h

/-! ## Games in which every play ends -/

/-- There is no endless play. -/
def Terminates (G : Game Pos) : Prop := WellFounded fun q p => G.move p q

theorem Terminates.induction (hG : G.Terminates) {C : Pos → Prop}
    (step : ∀ p, (∀ q, G.move p q → C q) → C p) (p : Pos) : C p :=
  WellFounded.induction hG p step

theorem terminates_of_rank (rank : Pos → Nat) (h : ∀ p q, G.move p q → rank q < rank p) :
    G.Terminates :=
  Subrelation.wf (fun m => h _ _ m) (InvImage.wf rank Nat.lt_wfRel.wf)

theorem Terminates.misere (hG : G.Terminates) : G.misere.Terminates := hG

/-- A game with finitely many positions and no cycle terminates. -/
theorem terminates_of_finite_acyclic (all : List Pos) (finite : ∀ p, p ∈ all)
    (acyclic : ∀ p, ¬ Relation.TransGen G.move p p) : G.Terminates := by
  classical
  have key : ∀ n (l : List Pos) p, l.length = n →
      (∀ q, Relation.TransGen G.move p q → q ∈ l) → Acc (fun q p => G.move p q) p := by
    intro n
    induction n with
    | zero =>
      intro l p hl h
      exact ⟨p, fun q m => by simpa [List.eq_nil_of_length_eq_zero hl] using h q (.single m)⟩
    | succ n ih =>
      intro l p hl h
      refine ⟨p, fun q m => ih (l.erase q) q ?_ fun x hx => ?_⟩
      · rw [List.length_erase_of_mem (h q (.single m)), hl]; rfl
      · exact (List.mem_erase_of_ne fun (e : x = q) => acyclic q (e ▸ hx)).2
          (h x ((Relation.TransGen.single m).trans hx))
  exact ⟨fun p => key _ all p rfl fun q _ => finite q⟩

/-- A position is decided once all its options are. -/
theorem wins_or_loses_of_options (h : ∀ q, G.move p q → G.Wins q ∨ G.Loses q) :
    G.Wins p ∨ G.Loses p :=
  Classical.or_iff_not_imp_left.2 fun n =>
    .all (fun w => n (.now w)) fun q m => (h q m).resolve_right fun l => n (.step m l)

/-- Determinacy. -/
theorem Terminates.wins_or_loses (hG : G.Terminates) (p : Pos) : G.Wins p ∨ G.Loses p :=
  hG.induction (fun _ => wins_or_loses_of_options) p

theorem Terminates.not_wins (hG : G.Terminates) : ¬ G.Wins p ↔ G.Loses p :=
  ⟨(hG.wins_or_loses p).resolve_left, Loses.not_wins⟩

theorem Terminates.not_loses (hG : G.Terminates) : ¬ G.Loses p ↔ G.Wins p :=
  ⟨(hG.wins_or_loses p).resolve_right, Wins.not_loses⟩

/-- A labelling that obeys the W/L rules is the true one. -/
theorem Terminates.loses_iff_label (hG : G.Terminates) (L : Pos → Prop)
    (stay : ∀ p, L p → ¬ G.won p ∧ ∀ q, G.move p q → ¬ L q)
    (reach : ∀ p, ¬ L p → G.won p ∨ ∃ q, G.move p q ∧ L q) (p : Pos) : G.Loses p ↔ L p := by
  induction p using hG.induction with
  | step p ih =>
    refine ⟨fun l => Classical.byContradiction fun n => l.not_wins ?_, fun l => ?_⟩
    · exact (reach p n).elim .now fun ⟨q, m, h⟩ => .step m ((ih q m).2 h)
    · exact .all (stay p l).1 fun q m =>
        hG.not_loses.1 fun h => (stay p l).2 q m ((ih q m).1 h)

/-! ## Games that imitate each other -/

/-- From positions related by `R`, each game can imitate every move of the other. -/
structure Bisim (G : Game Pos) (H : Game Pos') (R : Pos → Pos' → Prop) : Prop where
  won : ∀ {p p'}, R p p' → (G.won p ↔ H.won p')
  forth : ∀ {p p' q}, R p p' → G.move p q → ∃ q', H.move p' q' ∧ R q q'
  back : ∀ {p p' q'}, R p p' → H.move p' q' → ∃ q, G.move p q ∧ R q q'

private theorem Grundy.of_options {g : Nat} (ne : ∀ q, G.move p q → ∃ k, G.Grundy q k ∧ k ≠ g)
    (below : ∀ k, k < g → ∃ q, G.move p q ∧ ∀ j, G.Grundy q j → j = k) : G.Grundy p g := by
  have : ∀ q, ∃ k, G.move p q → G.Grundy q k ∧ k ≠ g := fun q =>
    (Classical.em (G.move p q)).elim (fun m => (ne q m).imp fun _ h _ => h)
      fun n => ⟨0, fun m => absurd m n⟩
  obtain ⟨value, h⟩ := Classical.axiomOfChoice this
  exact .mex value (fun q m => (h q m).1) (fun q m => (h q m).2) fun k hk =>
    (below k hk).imp fun q ⟨m, e⟩ => ⟨m, e _ (h q m).1⟩

/-- A position has at most one Grundy value. -/
theorem Grundy.unique {g g' : Nat} (h : G.Grundy p g) (h' : G.Grundy p g') : g = g' := by
  induction h generalizing g' with
  | @mex p g value _ ne below ih =>
    obtain ⟨value', options', ne', below'⟩ := h'
    rcases Nat.lt_trichotomy g g' with lt | eq | lt
    · obtain ⟨q, m, e⟩ := below' g lt
      exact absurd ((ih q m (options' q m)).trans e) (ne q m)
    · exact eq
    · obtain ⟨q, m, e⟩ := below g' lt
      exact absurd ((ih q m (options' q m)).symm.trans e) (ne' q m)

/-- The mex rule. -/
theorem Grundy.intro {g : Nat} (ne : ∀ q, G.move p q → ∃ k, G.Grundy q k ∧ k ≠ g)
    (below : ∀ k, k < g → ∃ q, G.move p q ∧ G.Grundy q k) : G.Grundy p g :=
  .of_options ne fun k hk => (below k hk).imp fun _ ⟨m, h⟩ => ⟨m, fun _ h' => h'.unique h⟩

namespace Bisim

variable {R : Pos → Pos' → Prop}

theorem symm (b : Bisim G H R) : Bisim H G fun p' p => R p p' :=
  ⟨fun r => (b.won r).symm, b.back, b.forth⟩

theorem misere (b : Bisim G H R) : Bisim G.misere H.misere R where
  won r := ⟨fun h _ m => (b.back r m).elim fun q x => h q x.1,
    fun h _ m => (b.forth r m).elim fun q x => h q x.1⟩
  forth := b.forth
  back := b.back

private theorem outcome (b : Bisim G H R) :
    (∀ p, G.Wins p → ∀ p', R p p' → H.Wins p') ∧ ∀ p, G.Loses p → ∀ p', R p p' → H.Loses p' :=
  outcome_induction
    (fun _ w _ r => .now ((b.won r).1 w))
    (fun _ _ m _ ih _ r => (b.forth r m).elim fun q' ⟨m', r'⟩ => .step m' (ih q' r'))
    (fun _ n _ ih _ r => .all (fun w => n ((b.won r).2 w)) fun q' m' =>
      (b.back r m').elim fun q ⟨m, r'⟩ => ih q m q' r')

theorem wins_iff (b : Bisim G H R) (r : R p p') : G.Wins p ↔ H.Wins p' :=
  ⟨fun h => b.outcome.1 p h p' r, fun h => b.symm.outcome.1 p' h p r⟩

theorem loses_iff (b : Bisim G H R) (r : R p p') : G.Loses p ↔ H.Loses p' :=
  ⟨fun h => b.outcome.2 p h p' r, fun h => b.symm.outcome.2 p' h p r⟩

private theorem grundy (b : Bisim G H R) {g : Nat} (h : G.Grundy p g) (r : R p p') :
    H.Grundy p' g := by
  induction h generalizing p' with
  | mex value _ ne below ih =>
    refine .intro (fun q' m' => ?_) fun k hk => ?_
    · obtain ⟨q, m, r'⟩ := b.back r m'
      exact ⟨_, ih q m r', ne q m⟩
    · obtain ⟨q, m, rfl⟩ := below k hk
      obtain ⟨q', m', r'⟩ := b.forth r m
      exact ⟨q', m', ih q m r'⟩

theorem grundy_iff (b : Bisim G H R) (r : R p p') {g : Nat} : G.Grundy p g ↔ H.Grundy p' g :=
  ⟨fun h => b.grundy h r, fun h => b.symm.grundy h r⟩

end Bisim
end Winproof.Game
