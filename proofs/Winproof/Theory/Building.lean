import Winproof.Theory.Nim

/-!
# Building Nim: the basic facts

With no token left the game is Nim; before that, a move is a placement. Every position is won or
lost, and the order of the stacks does not matter.
-/

namespace Winproof

open Game

variable {s s' t : List Nat} {a r g : Nat} {q : List Nat × Nat}

/-! ## Placing a token -/

@[simp] theorem not_place_nil : ¬ Place [] t := fun ⟨_, h, _⟩ => nomatch h

theorem Place.head (a : Nat) (s : List Nat) : Place (a :: s) ((a + 1) :: s) := ⟨0, by simp, rfl⟩

theorem Place.cons (a : Nat) : Place s t → Place (a :: s) (a :: t)
  | ⟨i, h, e⟩ => ⟨i + 1, by simpa using h, congrArg (a :: ·) e⟩

theorem place_cons : Place (a :: s) t ↔ t = (a + 1) :: s ∨ ∃ u, Place s u ∧ t = a :: u := by
  constructor
  · rintro ⟨_ | i, h, rfl⟩
    · exact .inl rfl
    · exact .inr ⟨_, ⟨i, by simpa using h, rfl⟩, rfl⟩
  · rintro (rfl | ⟨_, h, rfl⟩)
    · exact .head a s
    · exact h.cons a

theorem exists_place (h : s ≠ []) : ∃ t, Place s t :=
  match s with | a :: s => ⟨_, .head a s⟩

theorem Place.length_eq (h : Place s t) : t.length = s.length := by
  obtain ⟨_, _, rfl⟩ := h; simp

theorem Place.ne_nil (h : Place s t) : t ≠ [] := by
  obtain ⟨_, hi, rfl⟩ := h
  exact List.ne_nil_of_length_pos (by simp; omega)

theorem Place.sum_eq (h : Place s t) : t.sum = s.sum + 1 := by
  obtain ⟨i, hi, rfl⟩ := h
  have := sum_set s i (s[i] + 1) hi
  omega

theorem Place.perm (h : Place s t) (p : s.Perm s') : ∃ t', Place s' t' ∧ t.Perm t' := by
  obtain ⟨i, hi, rfl⟩ := h
  obtain ⟨j, hj, e, p'⟩ := exists_set_perm p i hi (s[i] + 1)
  exact ⟨_, ⟨j, hj, by rw [e]⟩, p'⟩

/-- Up to order, a placement turns some height `x` into `x + 1`. -/
theorem Place.exists_perm (h : Place s t) :
    ∃ x rest, s.Perm (x :: rest) ∧ t.Perm ((x + 1) :: rest) := by
  induction s generalizing t with
  | nil => simp at h
  | cons a s ih =>
    rcases place_cons.1 h with rfl | ⟨u, hu, rfl⟩
    · exact ⟨a, s, .rfl, .rfl⟩
    · obtain ⟨x, rest, p, p'⟩ := ih hu
      exact ⟨x, a :: rest, (p.cons a).trans (.swap ..), (p'.cons a).trans (.swap ..)⟩

/-- A token may go on a stack of any height that occurs. -/
theorem exists_place_of_perm {x : Nat} {rest : List Nat} (p : s.Perm (x :: rest)) :
    ∃ t, Place s t ∧ t.Perm ((x + 1) :: rest) :=
  ((Place.head x rest).perm p.symm).imp fun _ h => ⟨h.1, h.2.symm⟩

/-! ## Moves -/

theorem building_move_zero : buildingNim.move (s, 0) q ↔ Take s q.1 ∧ q.2 = 0 := Iff.rfl

theorem building_move_succ : buildingNim.move (s, r + 1) q ↔ Place s q.1 ∧ q.2 = r := Iff.rfl

theorem Place.move (h : Place s t) (r : Nat) : buildingNim.move (s, r + 1) (t, r) := ⟨h, rfl⟩

theorem building_normal : buildingNim.Normal := fun _ => id

theorem building_terminates : buildingNim.Terminates := by
  refine terminates_of_rank (fun p => p.1.sum + 2 * p.2) ?_
  rintro ⟨s, _ | r⟩ ⟨t, r'⟩ ⟨m, rfl⟩
  · exact m.sum_lt
  · have := m.sum_eq; simp only; omega

/-! ## Outcomes -/

theorem building_wins_or_loses (p : List Nat × Nat) : buildingNim.Wins p ∨ buildingNim.Loses p :=
  building_terminates.wins_or_loses p

theorem not_p1Wins {n l : Nat} : ¬ P1Wins n l ↔ P2Wins n l := building_terminates.not_wins

theorem not_p2Wins {n l : Nat} : ¬ P2Wins n l ↔ P1Wins n l := building_terminates.not_loses

/-- With no token left to place, Building Nim is Nim. -/
theorem building_bisim_nim : Bisim buildingNim nim fun p s => p = (s, 0) where
  won _ := Iff.rfl
  forth := by rintro _ s ⟨t, r⟩ rfl ⟨m, rfl⟩; exact ⟨t, m, rfl⟩
  back := by rintro _ s t rfl m; exact ⟨(t, 0), ⟨m, rfl⟩, rfl⟩

theorem building_wins_zero : buildingNim.Wins (s, 0) ↔ nimSum s ≠ 0 :=
  (building_bisim_nim.wins_iff rfl).trans nim_wins_iff

theorem building_loses_zero : buildingNim.Loses (s, 0) ↔ nimSum s = 0 :=
  (building_bisim_nim.loses_iff rfl).trans nim_loses_iff

theorem building_grundy_zero (s : List Nat) : buildingNim.Grundy (s, 0) (nimSum s) :=
  (building_bisim_nim.grundy_iff rfl).2 (nim_grundy s)

theorem building_wins_succ :
    buildingNim.Wins (s, r + 1) ↔ ∃ t, Place s t ∧ buildingNim.Loses (t, r) := by
  rw [building_normal.wins_iff]
  exact ⟨by rintro ⟨⟨t, _⟩, ⟨m, rfl⟩, h⟩; exact ⟨t, m, h⟩, fun ⟨_, m, h⟩ => ⟨_, m.move r, h⟩⟩

theorem building_loses_succ :
    buildingNim.Loses (s, r + 1) ↔ ∀ t, Place s t → buildingNim.Wins (t, r) := by
  rw [building_normal.loses_iff]
  exact ⟨fun h _ m => h _ (m.move r), by rintro h ⟨t, _⟩ ⟨m, rfl⟩; exact h t m⟩

/-- The player who does not move wins by keeping an invariant. `I m s` speaks of the stacks `s`
with `m` rounds to go, and a round is a placement and its answer. -/
theorem building_loses_of_invariant (I : Nat → List Nat → Prop) {last : Nat}
    (finish : ∀ s, I 0 s → buildingNim.Loses (s, last))
    (round : ∀ m s t, I (m + 1) s → Place s t → ∃ u, Place t u ∧ I m u) {m : Nat} (h : I m s) :
    buildingNim.Loses (s, last + 2 * m) := by
  induction m generalizing s with
  | zero => exact finish s h
  | succ m ih =>
    exact building_loses_succ.2 fun t p =>
      building_wins_succ.2 ((round m s t h p).imp fun _ hu => ⟨hu.1, ih hu.2⟩)

/-! ## The order of the stacks -/

private theorem move_perm (p : s.Perm s') (m : buildingNim.move (s, r) q) :
    ∃ t', buildingNim.move (s', r) (t', q.2) ∧ q.1.Perm t' := by
  cases r with
  | zero => exact (m.1.perm p).imp fun _ h => ⟨⟨h.1, m.2⟩, h.2⟩
  | succ r => exact (m.1.perm p).imp fun _ h => ⟨⟨h.1, m.2⟩, h.2⟩

theorem building_bisim_perm :
    Bisim buildingNim buildingNim fun p p' => p.1.Perm p'.1 ∧ p.2 = p'.2 where
  won _ := Iff.rfl
  forth := by
    rintro ⟨s, r⟩ ⟨s', _⟩ q ⟨p, ⟨⟩⟩ m
    exact (move_perm p m).elim fun _ h => ⟨_, h.1, h.2, rfl⟩
  back := by
    rintro ⟨s, r⟩ ⟨s', _⟩ q ⟨p, ⟨⟩⟩ m
    exact (move_perm p.symm m).elim fun _ h => ⟨_, h.1, h.2.symm, rfl⟩

theorem building_wins_perm (p : s.Perm s') : buildingNim.Wins (s, r) ↔ buildingNim.Wins (s', r) :=
  building_bisim_perm.wins_iff ⟨p, rfl⟩

theorem building_loses_perm (p : s.Perm s') :
    buildingNim.Loses (s, r) ↔ buildingNim.Loses (s', r) :=
  building_bisim_perm.loses_iff ⟨p, rfl⟩

theorem building_grundy_perm (p : s.Perm s') :
    buildingNim.Grundy (s, r) g ↔ buildingNim.Grundy (s', r) g :=
  building_bisim_perm.grundy_iff (p := (s, r)) (p' := (s', r)) ⟨p, rfl⟩

end Winproof
