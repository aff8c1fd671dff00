import Std.Internal.UV.System
import Winproof.Checker.Read

/-!
# `winproof-check`

Checks certificates, and prints one line for each. Pure code cannot be interrupted, so the work is
done in a child process, which ends itself when a line passes a limit. Another then takes over.
-/

open Winproof Checker

def usage := "\
Usage: winproof-check [--timeout SECONDS] [--memory MIB] [--] CERT...

Checks plain-text certificates with the checker that is proved sound in Lean. `-` is standard input.
Prints one line for each, which starts with `accepted` or `rejected`.

  --timeout SECONDS  The longest that one line may take (default 60; 0 for no limit)
  --memory MIB       The most memory that a certificate may take (default 8192; 0 for no limit)

Exit status: 0 if all are accepted, 1 if one is rejected, 2 for bad usage."

structure Options where
  timeout : Nat := 60
  memory : Nat := 8192
  /-- Whether this process is the child. -/
  child : Bool := false
  /-- In the child, the process that started it. -/
  parent : UInt64 := 0
  help : Bool := false
  paths : Array String := #[]

def Options.parse (o : Options) : List String → Except String Options
  | [] => .ok o
  | "--" :: paths => .ok { o with paths := o.paths ++ paths }
  | "--child" :: rest => parse { o with child := true } rest
  | "--help" :: rest | "-h" :: rest => parse { o with help := true } rest
  | "--timeout" :: n :: rest => do parse { o with timeout := ← number "--timeout" n } rest
  | "--memory" :: n :: rest => do parse { o with memory := ← number "--memory" n } rest
  | arg :: rest =>
    if arg.startsWith "-" && arg != "-" then
      .error s!"unknown option, or one without its value: {arg}"
    else parse { o with paths := o.paths.push arg } rest
where
  number (option text : String) : Except String Nat :=
    text.toNat?.elim (.error s!"{option} takes a whole number, not `{text}`") .ok

/-- Prints one line, whatever the text holds. -/
def report (text : String) : IO Unit := do
  let out ← IO.getStdout
  out.putStrLn (text.map fun c => if c.toNat < 32 then ' ' else c)
  out.flush

def checkPath (path : String) (busy : IO.Ref Nat) : IO String := do
  try
    let input ← if path == "-" then IO.getStdin else .ofHandle <$> IO.FS.Handle.mk path .read
    match ← (checkStream input busy).run with
    | .ok (s, lines) =>
      let verdict := if s.verdict == .verified then "verified" else "refuted"
      return s!"accepted {path}: {s.claim.name} is {verdict} ({lines} lines)"
    | .error (line, reason) => return s!"rejected {path}: line {line}: {reason}"
  catch error => return s!"rejected {path}: line 1: it cannot be read: {error}"

/-- Waits for a task, unless the line that it is checking passes a limit. Then it says which. -/
partial def watch (o : Options) (task : Task (Except IO.Error String)) (busy : IO.Ref Nat)
    (line since : Nat) : IO (Except (Nat × String) String) := do
  let tick ← IO.asTask (IO.sleep 50) .dedicated
  discard <| IO.waitAny [task.map (fun _ => .ok ()) (sync := true), tick]
  if ← IO.hasFinished task then return .ok (← IO.ofExcept task.get)
  if (← Std.Internal.UV.System.osGetPpid) != o.parent then IO.Process.forceExit 1
  let now ← IO.monoMsNow
  let current ← busy.get
  let since := if current == line && line != 0 then since else now
  let peak := (← Std.Internal.UV.System.getrusage).maxRSS.toNat / 1024
  if 0 < o.timeout && 1000 * o.timeout < now - since then
    return .error (current, s!"it takes longer than the limit of {o.timeout} s (--timeout)")
  else if 0 < o.memory && o.memory < peak then
    return .error (max 1 current, s!"it takes more than the limit of {o.memory} MiB (--memory)")
  else watch o task busy current since

def child (o : Options) : IO UInt32 := do
  for path in o.paths do
    let busy ← IO.mkRef 0
    match ← watch o (← IO.asTask (checkPath path busy) .dedicated) busy 0 0 with
    | .ok verdict => report verdict
    | .error (line, reason) =>
      report s!"rejected {path}: line {line}: {reason}"
      break
  IO.Process.forceExit 0

/-- Has children check the paths, and says whether all were accepted. -/
def parent (o : Options) : IO Bool := do
  let mut done := 0
  let mut allAccepted := true
  while done < o.paths.size do
    let limits := #["--timeout", toString o.timeout, "--memory", toString o.memory]
    let process ← IO.Process.spawn {
      cmd := (← IO.appPath).toString
      args := #["--child"] ++ limits ++ #["--"] ++ o.paths.extract done
      stdout := .piped }
    let before := done
    repeat
      let line ← process.stdout.getLine
      if line.isEmpty then break
      IO.print line
      (← IO.getStdout).flush
      allAccepted := allAccepted && line.startsWith "accepted"
      done := done + 1
    let status ← process.wait
    if let some path := o.paths[done]? then
      if status != 0 || done == before then
        report s!"rejected {path}: the checker ran out of stack or memory (status {status})"
        allAccepted := false
        done := done + 1
  return allAccepted

def main (args : List String) : IO UInt32 := do
  match Options.parse {} args with
  | .error message => IO.eprintln s!"error: {message}\n\n{usage}"; return 2
  | .ok o =>
    if o.help then IO.println usage; return 0
    else if o.paths.isEmpty then IO.eprintln usage; return 2
    else if o.child then child { o with parent := ← Std.Internal.UV.System.osGetPpid }
    else return if ← parent o then 0 else 1
