import Std.Data.HashMap.Lemmas
import Std.Data.HashSet.Lemmas
import Winproof.Checker.Fold
import Winproof.Checker.Proofs.Claims
import Winproof.Checker.Proofs.CutOffs

/-!
# The checker is sound

`check_sound`, at the end, is the theorem. Its proof is an invariant of the fold.
-/

namespace Winproof.Checker

open Core Program

variable {s : Statement} {P : Program} {known : Known} {line : Line}

/-- The instance holds if every node that is owed does. -/
def Block.Sound (block : Block) (s : Statement) (P : Program) : Prop :=
  (∀ n ∈ block.owed, P.NodeHolds block.game n) → P.Holds s.claim block.game.values

def Progress.Sound (s : Statement) (P : Program) : Progress → Prop
  | .verifying played block => s.verdict = .verified ∧
    (∀ values ∈ played, P.Holds s.claim values) ∧ ∀ b, block = some b → b.Sound s P
  | .refuting trail => s.verdict = .refuted ∧ ∀ t, trail = some t → t.Leads P s.claim
  | .refuted => P.Satisfies s

def State.Sound : State → Prop
  | .body s P b =>
    b.cutOffs.label.Sound P ∧ Known.Sound (b.facts[keyOf ·]?) P ∧ b.progress.Sound s P
  | .accepted s P => P.Satisfies s
  | _ => True

theorem close_sound {played played' : Std.HashSet (List Value)} {block : Option Block}
    (before : (Progress.verifying played block).Sound s P) (h : close played block = .ok played') :
    ∀ values ∈ played', P.Holds s.claim values := by
  obtain _ | block := block
  · cases h; exact before.2.1
  step h with _ empty
  cases h
  have holds := before.2.2 block rfl fun n owed =>
    absurd owed (Std.HashSet.not_mem_of_isEmpty (require_ok.1 empty))
  intro values mem
  rcases Std.HashSet.mem_insert.1 mem with same | mem
  · exact eq_of_beq same ▸ holds
  · exact before.2.1 values mem

theorem Block.Sound.pay {block block' : Block} {n : Node} (before : block.Sound s P)
    (sound : known.Sound P) (h : block.pay P known n = .ok block') : block'.Sound s P := by
  have mem (next : List Node) (owed : Std.HashSet Node) (x) :
      x ∈ next.foldl (·.insert ·) owed ↔ x ∈ next ∨ x ∈ owed := by
    induction next generalizing owed <;> grind
  step h with _ _
  step h with next expanded
  cases h
  refine fun all => before fun x owed => ?_
  by_cases same : n = x
  · exact same ▸ sound.node expanded fun y hy => all y ((mem ..).2 (.inl hy))
  · exact all x ((mem ..).2 (.inr (by simp [same, owed])))

theorem Progress.Sound.step {progress progress' : Progress} (before : progress.Sound s P)
    (sound : known.Sound P) (h : progress.step s P known line = .ok progress') :
    progress'.Sound s P := by
  unfold Progress.step at h
  split at h
  · step h with played closed
    step h with _ _
    step h with (_ | game) goal <;> cases h
    refine ⟨before.1, close_sound before closed, ?_⟩
    rintro _ ⟨⟩ all
    exact goal_values goal ▸ .inr ⟨game, sound.goal goal, all _ (by simp)⟩
  · cases h
    exact ⟨before.1, before.2.1, by rintro _ ⟨⟩; exact (before.2.2 _ rfl :)⟩
  · step h with _ _
    step h with _ paid
    cases h
    exact ⟨before.1, before.2.1, by rintro _ ⟨⟩; exact (before.2.2 _ rfl).pay sound paid⟩
  · step h with _ started
    cases h
    exact ⟨before.1, by rintro _ ⟨⟩; exact sound.trail_start started⟩
  · step h with _ advanced
    cases h
    exact ⟨before.1, by rintro _ ⟨⟩; exact sound.trail_advance (before.2 _ rfl) advanced⟩
  · step h with _ failure
    step h with _ _
    cases h
    simpa only [Sound, Satisfies, before.1] using sound.refuted (before.2 _ rfl) failure
  · cases h

theorem Progress.Sound.finish {progress : Progress} {u : Unit} (before : progress.Sound s P)
    (sound : known.Sound P) (h : progress.finish s P known = .ok u) : P.Satisfies s := by
  cases progress with
  | refuted => exact before
  | refuting => cases h
  | verifying =>
    step h with played closed
    simpa only [Satisfies, before.1] using sound.verified (close_sound before closed) h

theorem Body.step_sound {b : Body} {state : State} (before : (State.body s P b).Sound)
    (h : b.step s P line = .ok state) : state.Sound := by
  obtain ⟨theorems, facts, progress⟩ := before
  have sound := theorems.or facts
  unfold Body.step at h
  dsimp only at h
  split at h
  · step h with _ _
    step h with _ finished
    cases h
    exact progress.finish sound finished
  · iterate 3 step h with _ _
    cases h
    exact ⟨theorems, facts, progress⟩
  · iterate 5 step h with _ _
    step h with _ checked
    cases h
    refine ⟨theorems, fun p label known => ?_, progress⟩
    simp only [Std.HashMap.getElem?_insert] at known
    split at known
    next same => cases known; exact keyOf_inj (eq_of_beq same) ▸ sound.fact checked
    · exact facts p label known
  · step h with _ stepped
    cases h
    exact ⟨theorems, facts, progress.step sound stepped⟩

theorem State.Sound.step {state state' : State} (before : state.Sound)
    (h : state.step line = .ok state') : state'.Sound := by
  unfold State.step at h
  split at h <;> try (cases h <;> exact trivial)
  next s P listed =>
    cases h
    refine ⟨cutOffs_sound listed, by simp [Known.Sound], ?_⟩
    cases verdict : s.verdict <;> simp [Progress.first, Progress.Sound, verdict]
  · exact Body.step_sound before h

/-- **Soundness.** If the checker accepts a certificate, its statement is true of its program. -/
theorem check_sound {lines : List Line} (h : check lines = .ok (s, P)) : P.Satisfies s := by
  have fold (lines : List Line) (state state' : State) (before : state.Sound)
      (h : lines.foldlM State.step state = .ok state') : state'.Sound := by
    induction lines generalizing state with
    | nil => cases h; exact before
    | cons line lines ih =>
      step h with _ stepped
      exact ih _ (before.step stepped) h
  step h with state folded
  have sound := fold lines .start state trivial folded
  cases state <;> cases h
  exact sound

end Winproof.Checker
