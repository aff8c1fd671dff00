//! Every claim in `strategies/` comes out as declared, with a certificate that has a snapshot and
//! that the checker accepts.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use insta::assert_snapshot;
use rayon::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::run::{Scratch, root, run};

/// A certificate of up to this many bytes is in its snapshot whole.
const SMALL: usize = 3000;

/// Claims with hundreds of thousands of positions, which a debug build takes minutes to certify.
/// `.ci/library` checks them with a release build, and against `snapshots/large.sha256`.
const SLOW: [&str; 2] = ["conjecture", "conjecture_invariant"];

/// Each file that has a claim, by its path from the top of the repository, with its text.
fn files() -> Vec<(String, String)> {
    let walk = WalkDir::new(root().join("strategies")).sort_by_file_name().into_iter();
    let paths = walk.map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        let name = path.strip_prefix(root()).unwrap().to_str().unwrap().replace('\\', "/");
        (name, fs::read_to_string(&path).unwrap())
    };
    let files = paths.filter(|path| path.extension().is_some_and(|end| end == "strat")).map(read);
    files.filter(|(_, text)| names(text).next().is_some()).collect()
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    let rests = text
        .lines()
        .filter_map(|line| line.strip_prefix("claim ").or(line.strip_prefix("refute ")));
    rests.filter_map(|rest| rest.split(' ').next())
}

fn abridged(certificate: &str) -> String {
    if certificate.len() <= SMALL {
        return certificate.into();
    }
    let lines: Vec<_> = certificate.lines().collect();
    let statement: Value = serde_json::from_str(lines[1]).unwrap();
    let digest: String =
        Sha256::digest(certificate).iter().map(|byte| format!("{byte:02x}")).collect();
    let (verdict, theorems, count) = (&statement["statement"]["verdict"], lines[3], lines.len());
    format!("{verdict} {theorems}\n{count} lines, {} bytes, SHA-256 {digest}\n", certificate.len())
}

/// Verifies a file, checks its certificates, and returns them for its snapshot.
fn certify(file: &str, text: &str) -> String {
    let scratch = Scratch::new();
    let folder = scratch.path("certs");
    let folder = folder.to_str().unwrap();
    let quick = || names(text).filter(|name| !SLOW.contains(name));
    let mut args = vec!["verify", file, "--certs", folder, "--json"];
    args.extend(quick().flat_map(|name| ["--claim", name]));
    let json = run(&args).exits(0).json();
    run(&["check", folder, "--against", file]).exits(0);
    let statements = fs::read_to_string(root().join("proofs/Winproof/Statements.lean")).unwrap();
    for lean in json["claims"].as_array().unwrap().iter().filter_map(|claim| claim["lean"].as_str())
    {
        let stated = [' ', '\n'].map(|end| statements.contains(&format!("\ntheorem {lean}{end}")));
        assert!(stated.contains(&true), "{file} names `{lean}`, which Lean does not state");
    }
    assert_eq!(scratch.list("certs").len(), quick().count(), "{file}");
    let certificate = |name| abridged(&scratch.read(&format!("certs/{name}.cert")));
    quick().map(|name| format!("# {name}\n{}\n", certificate(name))).collect()
}

#[test]
fn every_certificate_checks_and_has_a_snapshot() {
    let files = files();
    let snapshots: Vec<_> = files.par_iter().map(|(file, text)| certify(file, text)).collect();
    for ((file, _), certificates) in files.iter().zip(snapshots) {
        let name = file["strategies/".len()..].trim_end_matches(".strat").replace('/', ".");
        assert_snapshot!(name, certificates);
    }
}

#[test]
fn no_two_claims_share_a_certificate() {
    let (files, mut seen) = (files(), HashSet::new());
    for name in files.iter().flat_map(|(_, text)| names(text)) {
        assert!(seen.insert(name.to_lowercase()), "two claims are named `{name}`");
    }
}

#[test]
fn the_first_mistake_of_lemma_3_6() {
    let file = "strategies/building_nim/low_play.strat";
    let json = run(&["verify", file, "--claim", "lemma_3_6_as_printed", "--json"]).exits(0).json();
    let failure = &json["claims"][0]["counterexample"];
    assert_eq!((&failure["bindings"], &failure["first_mistake"]), (&json!({"k": 5}), &json!(29)));
    assert_eq!(failure["line"][21]["state"]["s"], json!([11, 4, 3, 2, 2]));
    assert_eq!(failure["line"][29]["state"]["s"], json!([11, 8, 4, 4, 3]));
    assert_eq!(failure["winning_moves"], json!(["place(3)"]));
}

#[test]
fn the_built_in_library_finds_its_own_imports_and_graphs() {
    let scratch = Scratch::with(
        "use building_nim.five_stacks  use classics.graphs  use games.building_nim
         claim imports { P1 wins building_nim(26, 5) by five(true) }
         claim graphs { P1 wins g5(5) }",
    );
    scratch.run(&["verify", "game.strat"]).exits(0);
}

#[test]
fn lean_is_not_said_to_prove_a_strategy() {
    let verify = |file| run(&["verify", file]).exits(0).stdout;
    assert!(verify("strategies/building_nim/three_stacks.strat").contains("by some strategy: "));
    assert!(verify("strategies/building_nim/matched_stacks.strat").contains("all instances: "));
}

#[test]
fn the_page_of_results_names_only_what_exists() {
    let page = fs::read_to_string(root().join("docs/results.md")).unwrap();
    let lean = fs::read_to_string(root().join("proofs/Winproof/Statements.lean")).unwrap();
    let files = files();
    let rows = page.lines().filter(|line| line.starts_with('|'));
    let quoted = rows.flat_map(|row| row.split('`').skip(1).step_by(2));
    for word in quoted.filter(|word| !word.contains('(') && *word != "refute") {
        let is_in = |(file, text): &(String, String)| {
            file.ends_with(&format!("/{word}")) || names(text).any(|name| name == word)
        };
        assert!(files.iter().any(is_in) || lean.contains(&format!("theorem {word} ")), "{word}");
    }
}

#[test]
fn the_figure_of_winners_is_up_to_date() {
    let (expression, range) = ("winner(building_nim(n, l))", "l in 1..9, n in 0..32");
    let args = ["table", expression, "--for", range, "--format", "svg", "--label", "wins BN(n, l)"];
    let figure = fs::read_to_string(root().join("docs/building-nim.svg")).unwrap();
    assert_eq!(run(&args).exits(0).stdout, figure.replace("\r\n", "\n"));
}
