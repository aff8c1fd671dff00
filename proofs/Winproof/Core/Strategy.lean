import Winproof.Core.Rules

/-!
# Consulting a strategy

The section "Strategies" of `docs/core.md`: rules, views, invariants and memory.
-/

namespace Winproof.Core

/-- A strategy with the values of its parameters, or a view with its kept values. -/
structure Call where
  index : Nat
  args : List Value
  deriving DecidableEq, Hashable

/-- What a switch leaves in force. -/
inductive Frame
  | watch (strategy : Call)
  | imagine (view : Call)
  deriving DecidableEq, Hashable

structure Memory where
  /-- Oldest first. -/
  frames : List Frame
  active : Call
  deriving DecidableEq, Hashable

/-- A position with all the parameters of its game. -/
structure Scene where
  params : List Value
  position : Position

/-- The circumstances in which a strategy is consulted. -/
structure Setting where
  memory : Memory
  last : Option Played
  inView : Bool := false
  following : Bool := false

/-- An invariant that a choice must meet, with all that it sees. -/
structure Duty where
  condition : Expr
  locals : List Value
  context : Context

structure Choice where
  move : Played
  next : Position
  duties : List Duty

inductive Answer
  | noRule
  | illegalMove
  /-- One or more legal moves, and the memory that they leave. -/
  | choices (choices : List Choice) (memory : Memory)

/-- Consults a strategy. -/
abbrev Consult := Setting → Call → Scene → M Answer

def Scene.context (s : Scene) : Context := { s.position.context with params := s.params.map some }

/-- Binds each choice to these conditions, on the position after it. -/
def Answer.bound (conditions : List Expr) (locals params : List Value) : Answer → Answer
  | .choices cs memory =>
    let duties (c : Choice) := conditions.map (Duty.mk · locals (Scene.context ⟨params, c.next⟩))
    .choices (cs.map fun c => { c with duties := duties c ++ c.duties }) memory
  | other => other

/-- `none` says to read on. -/
def Answer.unlessNoRule : Answer → Option Answer
  | .noRule => none
  | other => some other

def Strategy.matches (strategy : Strategy) (s : Scene) : Bool :=
  strategy.game == s.position.table.game && strategy.pattern.length == s.params.length &&
    (strategy.pattern.zip s.params).all fun (wanted, param) => wanted.all (· == param)

/-- The memory after a switch from a strategy, which may have invariants, to another. -/
def Memory.switch (m : Memory) (hasInvariants : Bool) (view : Option Call) (other : Call) :
    Memory :=
  let here := m.frames.reverse.takeWhile (· matches .watch _)
  let watch := if hasInvariants && !here.contains (.watch m.active) then [.watch m.active] else []
  ⟨m.frames ++ watch ++ (view.map Frame.imagine).toList, other⟩

/-- The locals of a rule with this `last` pattern, if the rule is tried. -/
def Setting.bind (how : Setting) (locals : List Value) : Option LastMove → M (Option (List Value))
  | none => .ok (some locals)
  | some pattern => do
    require (!how.inView) "`last` is read in an imagined game"
    let some last := how.last.filter (·.index == pattern.move) | return none
    require (last.args.length == pattern.names.length) "a `last` pattern has the wrong length"
    return some (locals ++ last.args)

/-- Reads clauses from the top, and gives `none` if no rule applies. `act` carries out an action, or
says to read on. -/
def Eval.read (ev : Eval) (how : Setting) (act : List Value → Action → M (Option Answer)) :
    List Clause → List Value → M (Option Answer)
  | [], _ => .ok none
  | .let _ value :: rest, locals => do ev.read how act rest (locals ++ [← ev locals value])
  | .rule last when action :: rest, locals => do
    let some inner ← how.bind locals last | ev.read how act rest locals
    if ← ev.passes inner when then
      let some answer ← act inner action | ev.read how act rest locals
      return some answer
    else ev.read how act rest locals

namespace Program

variable (P : Program) (S : Solver)

def strategy (index : Nat) : M Strategy := present P.strategies[index]? "there is no such strategy"

def view (index : Nat) : M View := present P.views[index]? "there is no such view"

/-- The scene at which a setup of one part starts. -/
def scene (s : Setup Value) (turn : Option Player) : M Scene := do
  let [part] := s.parts | .error "a strategy plays a setup of exactly one part"
  return ⟨part.args, ← P.start part turn s.misere⟩

/-- The scene that a view shows of a position. -/
def imagine (call : Call) (p : Position) : M Scene := do
  let v ← P.view call.index
  require (v.game == p.table.game && v.setup.turn.isNone)
    "a view is of another game, or has a turn of its own"
  P.scene (← (P.eval S { fields := p.state, turn := p.turn }).setup call.args v.setup).1 p.turn

/-- Gets an answer in a view, if there is one, and turns its choices into moves of this scene. -/
def inView (view : Option Call) (how : Setting) (s : Scene) (ask : Setting → Scene → M Answer) :
    M Answer := do
  let some view := view | ask how s
  let p := s.position
  match ← ask { how with inView := true } (← P.imagine S view p) with
  | .choices imagined memory =>
    let real ← (P.legal p).collect fun m => do
      let image := (← P.imagine S view (p.then (← P.rawState p m))).position
      let sources := imagined.filter (·.next == image)
      if sources.isEmpty then return none
      else return some (image, Choice.mk m (← P.play p m) (sources.flatMap (·.duties)))
    if imagined.all fun c => real.any (·.1 == c.next) then return .choices (real.map (·.2)) memory
    else return .illegalMove
  | other => return other

/-- The strategy and the view that a `follow` or a `switch` names. -/
def target (ev : Eval) (locals : List Value) (d : Delegate) : M (Call × Option Call) := do
  let call := ⟨d.strategy, ← ev.arguments locals d.args (← P.strategy d.strategy).params.length⟩
  let some view := d.view | return (call, none)
  return (call, some ⟨view.1, ← ev.arguments locals view.2 (← P.view view.1).kept.length⟩)

/-- The answer that is one legal move. -/
def choose (p : Position) (m : Played) (memory : Memory) : M (Option Answer) := do
  return some (.choices [⟨m, ← P.play p m, []⟩] memory)

/-- Carries out an action, or says to read on. -/
def act (consult : Consult) (block : List Clause → List Value → M (Option Answer)) (how : Setting)
    (s : Scene) (locals : List Value) (action : Action) : M (Option Answer) := do
  let p := s.position
  let ev := P.eval S s.context
  match action with
  | .play index args =>
    let m := ⟨index, ← mapM (ev locals) args⟩
    if ← P.isLegal p m then P.choose p m how.memory else return some .illegalMove
  | .playTo condition =>
    let choices ← (P.legal p).collect fun m => do
      let q ← P.play p m
      let holds ← (P.eval S { s.context with next := q.state }).test locals condition
      return if holds then some (Choice.mk m q []) else none
    return if choices.isEmpty then none else some (.choices choices how.memory)
  | .solver =>
    match ← (P.legal p).find fun m => do return !(← S.wins (.one (← P.play p m))) with
    | some m => P.choose p m how.memory
    | none =>
      let some m ← (P.legal p).find fun _ => return true | return none
      P.choose p m how.memory
  | .block clauses => block clauses locals
  | .follow d =>
    let other ← P.target ev locals d
    return (← P.inView S other.2 { how with following := true } s (consult · other.1)).unlessNoRule
  | .switch d =>
    require (!how.following) "a `switch` is reached under a `follow`"
    let other ← P.target ev locals d
    let left ← P.strategy how.memory.active.index
    let memory := how.memory.switch (!left.invariants.isEmpty) other.2 other.1
    return some (← P.inView S other.2 { how with memory } s (consult · other.1))

/-- Reads clauses whose blocks are nested at most this deep. -/
def block (consult : Consult) (how : Setting) (s : Scene) :
    Nat → List Clause → List Value → M (Option Answer)
  | 0, _, _ => .error "blocks are nested deeper than the limit"
  | n + 1, clauses, locals =>
    (P.eval S s.context).read how (P.act S consult (block consult how s n) how s) clauses locals

/-- Consults a strategy, with `follow` and `switch` nested at most this deep. -/
def consult : Nat → Consult
  | 0, _, _, _ => .error "`follow` and `switch` are nested deeper than the limit"
  | depth + 1, how, call, s => do
    let strategy ← P.strategy call.index
    require (strategy.matches s) "a strategy is not for this game"
    let answer ← P.block S (consult depth) how s nestingLimit strategy.clauses call.args
    return (answer.getD .noRule).bound strategy.invariants call.args s.params

/-- Passes through the frames, and consults the active strategy at the last scene. -/
def through : List Frame → Setting → Scene → M Answer
  | [], how, s => P.consult S callLimit how how.memory.active s
  | .watch call :: rest, how, s => do
    return (← through rest how s).bound (← P.strategy call.index).invariants call.args s.params
  | .imagine view :: rest, how, s => P.inView S (some view) how s (through rest)

/-- Whether a choice is sound or broken. A faulty one gives an error. -/
def isSound (c : Choice) : M Bool := do
  return (← mapM (fun d => (P.eval S d.context).test d.locals d.condition) c.duties).all id

end Program
end Winproof.Core
