import Winproof.Theory.Outcome
import Winproof.Theory.Xor

/-!
# Grundy values and the Sprague–Grundy theorem

The mex rule `Grundy.intro` and uniqueness `Grundy.unique` are in `Outcome`.
-/

namespace Winproof

/-- A property that some number has, has a least witness. -/
theorem exists_least {P : Nat → Prop} {n : Nat} (h : P n) : ∃ m, P m ∧ ∀ k, k < m → ¬ P k := by
  induction n using Nat.strongRecOn with
  | ind n ih =>
    by_cases e : ∃ k, k < n ∧ P k
    · exact e.elim fun k hk => ih k hk.1 hk.2
    · exact ⟨n, h, fun k lt hk => e ⟨k, lt, hk⟩⟩

namespace Game

variable {Pos Pos' : Type} {G : Game Pos} {H : Game Pos'} {p q : Pos} {p' : Pos'} {g g' : Nat}

/-- Every option has a value, and it is a different one. -/
theorem Grundy.option (h : G.Grundy p g) (m : G.move p q) : ∃ k, G.Grundy q k ∧ k ≠ g :=
  match h with | .mex _ options ne _ => ⟨_, options q m, ne q m⟩

theorem Grundy.ne_of_move (h : G.Grundy p g) (m : G.move p q) (h' : G.Grundy q g') : g' ≠ g :=
  (h.option m).elim fun _ ⟨hk, ne⟩ => hk.unique h' ▸ ne

/-- Every smaller value belongs to an option. -/
theorem Grundy.reach (h : G.Grundy p g) {k : Nat} (lt : k < g) : ∃ q, G.move p q ∧ G.Grundy q k :=
  match h with | .mex _ options _ below => (below k lt).imp fun q ⟨m, e⟩ => ⟨m, e ▸ options q m⟩

/-- If every option has a value other than `b`, the position has a value, at most `b`. -/
theorem exists_grundy_le {b : Nat} (h : ∀ q, G.move p q → ∃ k, G.Grundy q k ∧ k ≠ b) :
    ∃ g, G.Grundy p g ∧ g ≤ b := by
  have hb : ¬ ∃ q, G.move p q ∧ G.Grundy q b := fun ⟨q, m, hq⟩ =>
    (h q m).elim fun _ ⟨hk, ne⟩ => ne (hk.unique hq)
  obtain ⟨g, hg, least⟩ := exists_least (P := fun k => ¬ ∃ q, G.move p q ∧ G.Grundy q k) hb
  refine ⟨g, .intro (fun q m => ?_) fun k lt => Classical.not_not.1 (least k lt),
    Nat.le_of_not_lt fun lt => least b lt hb⟩
  exact (h q m).imp fun k ⟨hk, _⟩ => ⟨hk, fun e => hg ⟨q, m, e ▸ hk⟩⟩

/-- A position has a value if it has finitely many options and each of them has one. -/
theorem exists_grundy_of_options (options : List Pos) (finite : ∀ q, G.move p q → q ∈ options)
    (h : ∀ q, G.move p q → ∃ k, G.Grundy q k) : ∃ g, G.Grundy p g := by
  have bound : ∀ l : List Pos, ∃ b, ∀ q ∈ l, ∀ k, G.Grundy q k → k < b := by
    intro l
    induction l with
    | nil => exact ⟨0, by simp⟩
    | cons a l ih =>
      obtain ⟨b, hb⟩ := ih
      by_cases e : ∃ j, G.Grundy a j
      · obtain ⟨j, hj⟩ := e
        refine ⟨b + j + 1, List.forall_mem_cons.2 ⟨fun k hk => ?_, fun q hq k hk => ?_⟩⟩
        · have := hk.unique hj; omega
        · have := hb q hq k hk; omega
      · exact ⟨b, List.forall_mem_cons.2 ⟨fun k hk => absurd ⟨k, hk⟩ e, hb⟩⟩
  obtain ⟨b, hb⟩ := bound options
  exact (exists_grundy_le (b := b) fun q m =>
    (h q m).imp fun k hk => ⟨hk, Nat.ne_of_lt (hb q (finite q m) k hk)⟩).imp fun _ => And.left

/-- In a terminating game with finitely many options at each turn, every position has a value. -/
theorem Terminates.exists_grundy (hG : G.Terminates)
    (finite : ∀ p, ∃ options : List Pos, ∀ q, G.move p q → q ∈ options) (p : Pos) :
    ∃ g, G.Grundy p g :=
  hG.induction (fun p ih => (finite p).elim fun l hl => exists_grundy_of_options l hl ih) p

/-- A function that obeys the mex rule is the Grundy function. -/
theorem Terminates.grundy_of_mex (hG : G.Terminates) (f : Pos → Nat)
    (ne : ∀ p q, G.move p q → f q ≠ f p)
    (below : ∀ p k, k < f p → ∃ q, G.move p q ∧ f q = k) (p : Pos) : G.Grundy p (f p) :=
  hG.induction (C := fun p => G.Grundy p (f p)) (fun p ih => .mex f ih (ne p) (below p)) p

private theorem Grundy.outcome (h : G.Grundy p g) (hG : G.Normal) :
    (g = 0 → G.Loses p) ∧ (g ≠ 0 → G.Wins p) := by
  induction h with
  | mex value _ ne below ih =>
    refine ⟨fun e => .all (hG _) fun q m => (ih q m).2 (e ▸ ne q m), fun n => ?_⟩
    obtain ⟨q, m, e⟩ := below 0 (by omega)
    exact .step m ((ih q m).1 e)

/-- Under normal play, the lost positions are those of value 0. -/
theorem Grundy.loses_iff (h : G.Grundy p g) (hG : G.Normal) : G.Loses p ↔ g = 0 :=
  ⟨fun l => Decidable.byContradiction fun n => l.not_wins ((h.outcome hG).2 n), (h.outcome hG).1⟩

theorem Grundy.wins_iff (h : G.Grundy p g) (hG : G.Normal) : G.Wins p ↔ g ≠ 0 :=
  ⟨fun w e => w.not_loses ((h.outcome hG).1 e), (h.outcome hG).2⟩

theorem sum_normal : (G.sum H).Normal := fun _ => id

/-- Sprague–Grundy: the value of a sum is the nim-sum of the values. -/
theorem Grundy.sum (h : G.Grundy p g) (h' : H.Grundy p' g') :
    (G.sum H).Grundy (p, p') (g ^^^ g') := by
  induction h generalizing p' g' with
  | @mex p g value _ ne below ih =>
    induction h' with
    | @mex p' g' value' options' ne' below' ih' =>
      have left := fun q m => ih q m (.mex value' options' ne' below')
      refine .intro ?_ fun k lt => ?_
      · rintro ⟨q, q'⟩ (⟨m, rfl⟩ | ⟨rfl, m⟩)
        · exact ⟨_, left q m, fun e => ne q m (xor_left_inj.1 e)⟩
        · exact ⟨_, ih' q' m, fun e => ne' q' m (xor_right_inj.1 e)⟩
      · rcases lt_xor_cases lt with lt | lt
        · obtain ⟨q, m, e⟩ := below _ lt
          exact ⟨(q, p'), .inl ⟨m, rfl⟩, by simpa [e] using left q m⟩
        · obtain ⟨q', m, e⟩ := below' _ lt
          exact ⟨(p, q'), .inr ⟨rfl, m⟩, by simpa [e, Nat.xor_comm k] using ih' q' m⟩

end Game
end Winproof
