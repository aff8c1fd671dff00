import Winproof.Checker.Fold
import Winproof.Checker.Json

/-!
# From JSON to lines

The JSON form is that of the types in `src/core/` and `src/certificate/`. Decoding also rejects a
reference that is out of range, a name that is no identifier, and nesting beyond the limits.
-/

namespace Winproof.Checker.Decode

open Core

def expected {α : Type} (what : String) : M α := .error s!"malformed line: expected {what}"

variable {α β : Type}

def bool : Json → M Bool
  | .bool b => .ok b
  | _ => expected "a boolean"

def int : Json → M Int
  | .int n => if fits n then .ok n else expected "a 64-bit integer"
  | _ => expected "an integer"

def nat : Json → M Nat
  | .int (.ofNat n) => if n >>> 64 = 0 then .ok n else expected "a 64-bit natural number"
  | _ => expected "a natural number"

@[specialize] def list (item : Json → M α) : Json → M (List α)
  | .array items => mapM item items
  | _ => expected "a list"

def option (item : Json → M α) : Json → M (Option α)
  | .null => .ok none
  | json => some <$> item json

def pair (first : Json → M α) (second : Json → M β) : Json → M (α × β)
  | .array [a, b] => return (← first a, ← second b)
  | _ => expected "a pair"

/-- An object with exactly these fields, as a function from their names. -/
def record (names : List String) : Json → M (String → Json)
  | .object fields =>
    if fields.length == names.length && names.all (fields.lookup · |>.isSome) then
      .ok fun name => (fields.lookup name).getD .null
    else expected s!"exactly the fields {names}"
  | _ => expected s!"an object with the fields {names}"

/-- An enum with no data. -/
def oneOf (what : String) (choices : List (String × α)) : Json → M α
  | .str s => (choices.lookup s).elim (expected what) .ok
  | _ => expected what

/-- An enum with data: an object with one key. -/
@[inline] def tagged (what : String) : Json → M (String × Json)
  | .object [field] => .ok field
  | _ => expected what

def isName (text : String) : Bool :=
  (text.splitOn ".").all fun word =>
    word.toList.head?.any (!·.isDigit) &&
      word.toList.all fun c => c.isAlphanum || c == '_' || c.toNat > 0xA9

def name : Json → M String
  | .str s => if isName s then .ok s else expected "a name"
  | _ => expected "a name"

def player : Json → M Player := oneOf "a player" [("P1", .P1), ("P2", .P2)]

/-- The deepest nesting of lists in a value or a type. -/
def valueDepth : Nat := 100

def valueWithin : Nat → Json → M Value
  | _, .bool b => .ok (.bool b)
  | _, json@(.int _) => .int <$> int json
  | _, json@(.str _) => .player <$> player json
  | n + 1, .array items => .list <$> mapM (valueWithin n) items
  | _, _ => expected "a value"

def value : Json → M Value := valueWithin valueDepth

def values : Json → M (List Value) := list value

def typeWithin : Nat → Json → M Ty
  | 0, _ => expected "a type within the limit of nesting"
  | n + 1, .object [("list", item)] => .list <$> typeWithin n item
  | _, json =>
    oneOf "a type" [("int", .int), ("bool", .bool), ("player", .player), ("bag", .bag)] json

def type : Json → M Ty := typeWithin valueDepth

def binder (json : Json) : M Binder := do
  let get ← record ["name", "type"] json
  return ⟨← name (get "name"), ← type (get "type")⟩

def operation : Json → M Op := oneOf "an operation" [
  ("not", .not), ("and", .and), ("or", .or), ("implies", .implies), ("eq", .eq), ("ne", .ne),
  ("lt", .lt), ("le", .le), ("gt", .gt), ("ge", .ge), ("neg", .neg), ("add", .add), ("sub", .sub),
  ("mul", .mul), ("div", .div), ("mod", .mod), ("pow", .pow), ("abs", .abs), ("even", .even),
  ("odd", .odd), ("isqrt", .isqrt), ("is_pow2", .isPow2), ("floor_pow2", .floorPow2),
  ("xor", .xor), ("bit_and", .bitAnd), ("bit", .bit), ("popcount", .popcount), ("list", .list),
  ("range", .range), ("repeat", .repeat), ("index", .index), ("slice", .slice),
  ("slice_from", .sliceFrom), ("join", .join), ("flatten", .flatten), ("sort", .sort), ("in", .in),
  ("len", .len), ("sum", .sum), ("min", .min), ("max", .max), ("nim_sum", .nimSum), ("mex", .mex),
  ("count", .count), ("lists", .lists), ("bags", .bags), ("partitions", .partitions)]

/-- How many items of each kind a program has. `none` allows any reference. -/
abbrev Sizes := String → Option Nat

variable (sizes : Sizes)

def reference (kind : String) (json : Json) : M Nat := do
  let index ← nat json
  require ((sizes kind).all (index < ·)) s!"there is no item {index} among the {kind}"
  return index

def setupOf (expr : Json → M Expr) (json : Json) : M (Setup Expr) := do
  let get ← record ["parts", "turn", "misere"] json
  let part json := do
    let get ← record ["game", "args", "at"] json
    return ⟨← reference sizes "games" (get "game"), ← list expr (get "args"),
      ← list (pair nat expr) (get "at")⟩
  return ⟨← list part (get "parts"), ← option expr (get "turn"), ← bool (get "misere")⟩

def exprWithin : Nat → Json → M Expr
  | 0, _ => .error "an expression is nested deeper than the limit"
  | _, .str "turn" => .ok .turn
  | n + 1, json => do
    let expr := exprWithin n
    match ← tagged "an expression" json with
    | ("const", v) => .const <$> value v
    | ("local", i) => .local <$> nat i
    | ("param", i) => .param <$> nat i
    | ("field", i) => .field <$> nat i
    | ("next", i) => .next <$> nat i
    | ("if", .array [c, yes, no]) => return .if (← expr c) (← expr yes) (← expr no)
    | ("let", .array [x, v, body]) => return .let (← name x) (← expr v) (← expr body)
    | ("op", json) => Expr.op.uncurry <$> pair operation (list expr) json
    | ("call", json) => Expr.call.uncurry <$> pair (reference sizes "defs") (list expr) json
    | ("each", json) =>
      let get ← record ["fold", "name", "domain", "filter", "body"] json
      let fold ← oneOf "a fold" [("list", .list), ("all", .all), ("any", .any)] (get "fold")
      return .each fold (← name (get "name")) (← expr (get "domain"))
        (← option expr (get "filter")) (← expr (get "body"))
    | ("winner", json) => .winner <$> setupOf sizes expr json
    | ("grundy", json) => .grundy <$> setupOf sizes expr json
    | _ => expected "an expression"

def expr : Json → M Expr := exprWithin sizes (nestingLimit - 1)

def exprs : Json → M (List Expr) := list (expr sizes)

def setup : Json → M (Setup Expr) := setupOf sizes (expr sizes)

def definition (json : Json) : M Def := do
  let get ← record ["name", "params", "result", "body"] json
  return ⟨← name (get "name"), ← list binder (get "params"), ← type (get "result"),
    ← expr sizes (get "body")⟩

/-- An object with a name, a type and one more field. -/
def typed (make : String → Ty → α → β) (key : String) (item : Json → M α) (json : Json) : M β := do
  let get ← record ["name", "type", key] json
  return make (← name (get "name")) (← type (get "type")) (← item (get key))

/-- A `let` among steps or clauses. -/
def binding (make : String → Expr → α) (json : Json) : M α := do
  let get ← record ["name", "value"] json
  return make (← name (get "name")) (← expr sizes (get "value"))

def step (json : Json) : M Step := do
  match ← tagged "a step" json with
  | ("let", json) => binding sizes .let json
  | ("assign", json) =>
    let get ← record ["field", "path", "value"] json
    return .assign (← nat (get "field")) (← exprs sizes (get "path")) (← expr sizes (get "value"))
  | _ => expected "a step"

/-- The arguments of a move, or the variables of a claim. -/
def nested (item : Json → M α) (json : Json) : M (List α) := do
  let items ← list item json
  require (items.length < nestingLimit) "the program is nested deeper than the limit"
  return items

def move (json : Json) : M Move := do
  let get ← record ["name", "args", "guard", "body"] json
  return ⟨← name (get "name"), ← nested (typed .mk "domain" (expr sizes)) (get "args"),
    ← option (expr sizes) (get "guard"), ← list (step sizes) (get "body")⟩

def ending (json : Json) : M Ending := do
  let get ← record ["when", "wins"] json
  return ⟨← expr sizes (get "when"), ← bool (get "wins")⟩

def rules (json : Json) : M Rules := do
  let get ← record ["name", "params", "requires", "fields", "endings", "moves", "then"] json
  return ⟨← name (get "name"), ← list (typed .mk "read" bool) (get "params"),
    ← exprs sizes (get "requires"), ← list (typed .mk "start" (expr sizes)) (get "fields"),
    ← list (ending sizes) (get "endings"), ← list (move sizes) (get "moves"),
    ← option (setup sizes) (get "then")⟩

def delegate (json : Json) : M Delegate := do
  let get ← record ["strategy", "args", "view"] json
  return ⟨← reference sizes "strategies" (get "strategy"), ← exprs sizes (get "args"),
    ← option (pair (reference sizes "views") (exprs sizes)) (get "view")⟩

def action (clauses : Json → M (List Clause)) : Json → M Action
  | .str "solver" => .ok .solver
  | json => do
    match ← tagged "an action" json with
    | ("play", json) => Action.play.uncurry <$> pair nat (exprs sizes) json
    | ("play_to", json) => .playTo <$> expr sizes json
    | ("block", json) => .block <$> clauses json
    | ("follow", json) => .follow <$> delegate sizes json
    | ("switch", json) => .switch <$> delegate sizes json
    | _ => expected "an action"

def lastMove (json : Json) : M LastMove := do
  let get ← record ["move", "names"] json
  return ⟨← nat (get "move"), ← list name (get "names")⟩

def clausesWithin : Nat → Json → M (List Clause)
  | 0, _ => .error "blocks are nested deeper than the limit"
  | n + 1, json => json |> list fun json => do
    match ← tagged "a clause" json with
    | ("let", json) => binding sizes .let json
    | ("rule", json) =>
      let get ← record ["last", "when", "action"] json
      return .rule (← option lastMove (get "last")) (← option (expr sizes) (get "when"))
        (← action sizes (clausesWithin n) (get "action"))
    | _ => expected "a clause"

def strategy (json : Json) : M Strategy := do
  let get ← record ["name", "params", "game", "pattern", "invariants", "decreases", "clauses"] json
  return ⟨← name (get "name"), ← list binder (get "params"), ← reference sizes "games" (get "game"),
    ← list (option value) (get "pattern"), ← exprs sizes (get "invariants"),
    ← option (expr sizes) (get "decreases"), ← clausesWithin sizes nestingLimit (get "clauses")⟩

def view (json : Json) : M View := do
  let get ← record ["game", "kept", "setup"] json
  return ⟨← reference sizes "games" (get "game"), ← list binder (get "kept"),
    ← setup sizes (get "setup")⟩

def range (json : Json) : M Range := do
  match ← tagged "a domain" json with
  | ("list", json) => .list <$> expr sizes json
  | ("open", json) =>
    let get ← record ["from", "checked_to"] json
    return .open (← expr sizes (get "from")) (← option (expr sizes) (get "checked_to"))
  | _ => expected "a domain"

def assertion (json : Json) : M Assertion := do
  let call := pair (reference sizes "strategies") (exprs sizes)
  match ← tagged "a statement" json with
  | ("holds", json) => .holds <$> expr sizes json
  | ("wins", json) =>
    let get ← record ["player", "game", "by"] json
    return .wins (← expr sizes (get "player")) (← setup sizes (get "game"))
      (← option call (get "by"))
  | ("keeps", json) =>
    let get ← record ["player", "condition", "game", "by"] json
    return .keeps (← expr sizes (get "player")) (← expr sizes (get "condition"))
      (← setup sizes (get "game")) (← call (get "by"))
  | _ => expected "a statement"

def claim (json : Json) : M Claim := do
  let get ← record ["name", "variables", "filter", "statement"] json
  return ⟨← name (get "name"), ← nested (typed .mk "domain" (range sizes)) (get "variables"),
    ← option (expr sizes) (get "filter"), ← assertion sizes (get "statement")⟩

def statement (json : Json) : M Statement := do
  if let .object fields := json then
    require (!fields.lookup "verdict" matches some (.str "proved"))
      "the verdict `proved` is outside the scope of this checker"
  let get ← record ["claim", "up_to", "verdict"] json
  return ⟨← claim sizes (get "claim"), ← int (get "up_to"),
    ← oneOf "a verdict" [("verified", .verified), ("refuted", .refuted)] (get "verdict")⟩

/-- A program, which must also hold every item that the `statement` line refers to. -/
def program (stated : Option Json) (json : Json) : M Program := do
  let get ← record ["defs", "games", "strategies", "views"] json
  let sizes kind := match get kind with | .array items => some items.length | _ => none
  if let some (.object [("statement", json)]) := stated then discard (statement sizes json)
  return ⟨← list (definition sizes) (get "defs"), ← list (rules sizes) (get "games"),
    ← list (strategy sizes) (get "strategies"), ← list (view sizes) (get "views")⟩

def call (json : Json) : M Call := Call.mk.uncurry <$> pair nat values json

def played (json : Json) : M Played := Played.mk.uncurry <$> pair nat values json

def memory (json : Json) : M Memory := do
  let get ← record ["frames", "active"] json
  let frame json := do
    match ← tagged "a frame" json with
    | ("watch", json) => .watch <$> call json
    | ("imagine", json) => .imagine <$> call json
    | _ => expected "a frame"
  return ⟨← list frame (get "frames"), ← call (get "active")⟩

def table (json : Json) : M Table := do
  let get ← record ["game", "params", "misere"] json
  return ⟨← nat (get "game"), ← list (option value) (get "params"), ← bool (get "misere")⟩

/-- A line of a certificate. `previous` is the line before it. -/
def line (previous : Option Json) (json : Json) : M Line := do
  match ← tagged "an object with one key" json with
  | ("won", .array [t, state, turn]) => return .fact (← nat t) (← values state) (← player turn) 1
  | ("lost", .array [t, state, turn]) => return .fact (← nat t) (← values state) (← player turn) 0
  | ("at", .array [state, turn, m, last]) =>
    return .at (← values state) (← player turn) (← nat m) (← option played last)
  | ("value", .array [t, state, v]) =>
    return .fact (← nat t) (← values state) none (← (Value.int (← int v)).asNat)
  | ("winproof", json) => .winproof <$> nat json
  | ("statement", json) => .statement <$> statement (fun _ => none) json
  | ("program", json) => .program <$> program previous json
  | ("theorems", json) =>
    let names := [("bouton", .bouton), ("tallest_stack", .tallestStack), ("top_bit", .topBit)]
    .theorems <$> list (oneOf "a theorem" names) json
  | ("table", json) => .table <$> table json
  | ("instance", json) => .instance <$> values json
  | ("memory", json) => .memory <$> memory json
  | ("play", json) => .play <$> played json
  | ("fails", json) =>
    let reasons : List Reason := [.loses, .illegalMove, .noRule, .invariant, .false]
    .fails <$> oneOf "a reason" (reasons.map fun r => (reasonName r, r)) json
  | ("end", json) => .end <$> nat json
  | _ => expected "a line of a certificate"

end Winproof.Checker.Decode
