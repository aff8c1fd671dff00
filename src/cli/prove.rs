//! `winproof prove`, and the export of what it finds.

use std::path::Path;

use super::certificates::{Destination, Folder};
use super::claims::Selection;
use super::console::{Console, Exit};
use super::files::{open_input, write_output};
use super::limits::Search;
use super::verify::summary;
use crate::core::{Claim, Expectation};
use crate::prove::{Options, Outcome, certify, prove};
use crate::types::Module;
use crate::verify::{self, Verdict};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    claims: Selection,
    #[command(flatten)]
    certificates: Destination,
    /// How long to go on learning an invariant, in millions of automaton nodes
    #[arg(long, value_name = "N", default_value_t = Options::default().effort)]
    effort: u64,
    #[command(flatten)]
    search: Search,
}

pub fn run(args: &Args, console: &mut Console) {
    let mut folder = match args.certificates.open() {
        Ok(folder) => folder,
        Err(message) => return console.error(message),
    };
    let (lemmas, engine) = (!args.search.no_lemmas, args.search.engine);
    let options = Options {
        verify: verify::Options { lemmas, engine, ..Default::default() },
        effort: args.effort,
    };
    let mut outcomes = Vec::new();
    args.claims.each(console, |module, claim, console| {
        let outcome = one(module, claim, options, folder.as_mut(), console);
        console.note(outcome);
        outcomes.push(outcome);
    });
    if outcomes.len() > 1 {
        console.print(&summary(&outcomes));
    }
}

fn one(
    module: &Module,
    claim: &Claim,
    options: Options,
    folder: Option<&mut Folder>,
    console: &mut Console,
) -> Exit {
    let (budget, (program, claim)) = (console.begin_work(), module.program.for_claim(claim));
    let reporter = console.reporter(&program, &module.sources);
    let target = folder.map(|folder| (folder.reserve(&claim.name), folder));
    let report = match prove(&program, &claim, options, &budget) {
        Ok(report) => report,
        Err(error) => {
            console.problem(reporter.claim_error(&claim, &error));
            return Exit::BadInput;
        }
    };
    console.print(&reporter.proof(&claim, &report));
    let exit = outcome(&claim, &report.outcome);
    let certifiable = exit != Exit::Unknown && !matches!(report.outcome, Outcome::Refuted(..));
    let written = target.filter(|_| certifiable).and_then(|(path, folder)| {
        folder.write(path, console, |out| {
            certify(&program, &claim, options, &report.outcome, &budget, out)
        })
    });
    if let Some(path) = &written {
        console.print(&format!("  certificate: {}\n", path.display()));
    }
    console.push_json("claims", || {
        let mut object = reporter.proof_json(&claim, &report);
        if let Some(path) = written {
            object["certificate"] = path.to_string_lossy().into();
        }
        object
    });
    exit
}

/// How an outcome stands with what the file declares.
pub fn outcome(claim: &Claim, outcome: &Outcome) -> Exit {
    let holds = match outcome {
        Outcome::Proved(_) | Outcome::Played(verify::Report { verdict: Verdict::Verified, .. }) => {
            Some(true)
        }
        Outcome::Refuted(..)
        | Outcome::Played(verify::Report { verdict: Verdict::Refuted(_), .. }) => Some(false),
        Outcome::Unknown(..) | Outcome::Played(_) => None,
    };
    match holds {
        None => Exit::Unknown,
        Some(holds) if holds == (claim.expectation == Expectation::Claim) => Exit::AsDeclared,
        Some(_) => Exit::NotAsDeclared,
    }
}

/// The obligations of a `proved` certificate, for MONA. Large automata go beside `output`.
pub fn export_mona(path: &Path, output: Option<&Path>, console: &mut Console) -> Option<String> {
    let proof = read(path, console)?;
    let stem = output.map(|output| output.to_string_lossy());
    let Ok(mona) = crate::prove::mona(&proof, stem.as_deref().unwrap_or_default()) else {
        console.error(format!("an invariant of {} does not fit its program", path.display()));
        return None;
    };
    if !mona.imports.is_empty() && stem.is_none_or(|stem| stem.contains(['"', '\n'])) {
        console.error("these automata are large, so MONA reads them from files of their own; give --output, with no quotation mark in it");
        return None;
    }
    for (file, text) in mona.imports {
        if let Err(error) = write_output(Path::new(&file), &text) {
            console.error(format!("cannot write {file}: {error}"));
            return None;
        }
    }
    Some(mona.text)
}

/// The invariants of a `proved` certificate, for Graphviz.
pub fn export_dot(path: &Path, console: &mut Console) -> Option<String> {
    let proof = read(path, console)?;
    if proof.invariants.is_empty() {
        console.error(format!(
            "the proof in {} needs no invariant, so there is none to draw",
            path.display()
        ));
        return None;
    }
    Some(crate::prove::dot(&proof.program, &proof.invariants))
}

fn read(path: &Path, console: &mut Console) -> Option<crate::check::Argument> {
    let file = open_input(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
    let proof = file.and_then(|file| {
        crate::check::argument(file).map_err(|why| format!("{}: {why}", path.display()))
    });
    proof.map_err(|message| console.error(message)).ok()
}
