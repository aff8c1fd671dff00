import Winproof.Core.Rules

/-!
# Positions as bytes

The checker holds every fact in memory, under a key of a few bytes. No two positions share a key.
-/

namespace Winproof.Checker

open Core

/-- Appends a number, seven bits to a byte. Like all below, it can be read back from the end. -/
def pushNat (out : ByteArray) (n : Nat) : ByteArray :=
  if n < 128 then out.push (.ofNat n) else (pushNat out (n / 128)).push (.ofNat (128 + n % 128))

mutual
def pushValue (out : ByteArray) : Value → ByteArray
  | .list items => pushNat (pushValues out items) 1
  | .bool b => pushNat out (2 + b.toNat)
  | .player .P1 => pushNat out 4
  | .player .P2 => pushNat out 5
  | .int (.ofNat n) => pushNat out (6 + 2 * n)
  | .int (.negSucc n) => pushNat out (7 + 2 * n)

def pushValues (out : ByteArray) : List Value → ByteArray
  | [] => pushNat out 0
  | v :: rest => pushValue (pushValues out rest) v
end

def pushParams (out : ByteArray) : List (Option Value) → ByteArray
  | [] => pushNat out 0
  | none :: rest => pushNat (pushParams out rest) 1
  | some v :: rest => pushNat (pushValue (pushParams out rest) v) 2

def turnCode : Option Player → Nat
  | none => 0
  | some .P1 => 1
  | some .P2 => 2

structure Key where
  bytes : ByteArray
  deriving DecidableEq

instance : Hashable Key := ⟨fun key => key.bytes.hash⟩

def keyOf (p : Position) : Key :=
  ⟨pushNat (pushParams (pushValues (.emptyWithCapacity 24) p.state) p.table.params)
    (6 * p.table.game + 3 * p.table.misere.toNat + turnCode p.turn)⟩

theorem pushNat_inj {a b : ByteArray} {m n : Nat} : pushNat a m = pushNat b n ↔ a = b ∧ m = n := by
  have push {a b : ByteArray} {x y : Nat} (h : a.push (.ofNat x) = b.push (.ofNat y)) :
      a = b ∧ x % 256 = y % 256 := by
    have := Array.push_eq_push.1 (congrArg ByteArray.data h)
    exact ⟨ByteArray.ext this.2, by simpa using congrArg UInt8.toNat this.1⟩
  refine ⟨fun h => ?_, fun h => h.1 ▸ h.2 ▸ rfl⟩
  induction m using Nat.strongRecOn generalizing n with
  | ind m ih =>
    rw [pushNat, pushNat.eq_1 b] at h
    split at h <;> split at h <;> obtain ⟨front, last⟩ := push h
    · exact ⟨front, by omega⟩
    · omega
    · omega
    · exact (ih _ (by omega) front).imp_right fun _ => by omega

private theorem pushValue_ne {a b : ByteArray} (v : Value) : pushValue a v ≠ pushNat b 0 := by
  obtain (_ | _) | _ | (_ | _) | _ := v <;> simp [pushValue, pushNat_inj]

mutual
theorem pushValue_inj {a b : ByteArray} :
    ∀ v w : Value, pushValue a v = pushValue b w → a = b ∧ v = w
  | .list items, w => by
    obtain (_ | _) | _ | (_ | _) | others := w <;> simp only [pushValue, pushNat_inj] <;> try omega
    exact fun h => (pushValues_inj items others h.1).imp_right (congrArg _)
  | .bool false, w | .bool true, w | .player .P1, w | .player .P2, w
  | .int (.ofNat _), w | .int (.negSucc _), w => by
    obtain (_ | _) | (_ | _) | (_ | _) | _ := w <;>
      simp only [pushValue, pushNat_inj, Bool.toNat_true, Bool.toNat_false] <;>
      rintro ⟨same, code⟩ <;> first | omega | exact ⟨same, by congr 2 <;> omega⟩

theorem pushValues_inj {a b : ByteArray} :
    ∀ vs ws : List Value, pushValues a vs = pushValues b ws → a = b ∧ vs = ws
  | [], [], h => ⟨(pushNat_inj.1 h).1, rfl⟩
  | [], w :: _, h => absurd h.symm (pushValue_ne w)
  | v :: _, [], h => absurd h (pushValue_ne v)
  | v :: vs, w :: ws, h =>
    have ⟨rest, same⟩ := pushValue_inj v w h
    (pushValues_inj vs ws rest).imp_right fun e => by rw [same, e]
end

theorem pushParams_inj {a b : ByteArray} {vs ws : List (Option Value)}
    (h : pushParams a vs = pushParams b ws) : a = b ∧ vs = ws := by
  induction vs generalizing ws with
  | nil => obtain _ | ⟨_ | _, _⟩ := ws <;> simp_all [pushParams, pushNat_inj]
  | cons v vs ih =>
    obtain _ | ⟨_ | w, ws⟩ := ws <;> cases v <;> simp [pushParams, pushNat_inj] at h
    · simpa using ih h
    · simpa [(pushValue_inj _ _ h).2] using ih (pushValue_inj _ _ h).1

theorem keyOf_inj {p q : Position} (h : keyOf p = keyOf q) : p = q := by
  obtain ⟨state, turn, game, params, misere⟩ := p
  obtain ⟨state', turn', game', params', misere'⟩ := q
  obtain ⟨front, code⟩ := pushNat_inj.1 (Key.mk.inj h)
  obtain ⟨states, ⟨⟩⟩ := pushParams_inj front
  obtain ⟨_, ⟨⟩⟩ := pushValues_inj _ _ states
  clear h front states
  obtain _ | _ | _ := turn <;> obtain _ | _ | _ := turn' <;> cases misere <;> cases misere' <;>
    simp [turnCode] at code ⊢ <;> omega

end Winproof.Checker
