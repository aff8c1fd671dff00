//! Runs the examples in `README.md` and `docs/*.md`.
//!
//! Each page gets a scratch folder with a copy of `strategies/`, and its fenced blocks are read in
//! order. The words after the opening fence say what happens:
//!
//! | Words | What happens |
//! |---|---|
//! | `strat FILE` | The block becomes that file. Any other language works too: `dot FILE`. |
//! | `strat FILE continued` | The block is added to the end of that file. |
//! | `strat from FILE` | The block must be an excerpt of that file of the repository. |
//! | `console` | Each `$ command` runs in `sh`, and must print the lines below it. |
//! | anything else | Nothing. Use `sh` for commands that are slow or interactive. |
//!
//! In output and in excerpts, `…` stands for any text, and a line of its own for any number of
//! lines. Output includes standard error, and `$ echo $?` shows the previous exit code. Exit code 2
//! fails the test unless the page shows the word `error` there.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use walkdir::WalkDir;

use crate::run::{Scratch, root};

/// A fenced block, without the indentation of its fence.
struct Block<'a> {
    line: usize,
    words: Vec<&'a str>,
    text: String,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut found, mut lines) = (Vec::new(), (1..).zip(page.lines()));
    while let Some((line, opening)) = lines.next() {
        let info = opening.trim_start().trim_start_matches('`');
        let fence = &opening[..opening.len() - info.len()];
        if !fence.ends_with("```") {
            continue;
        }
        let indent = fence.trim_end_matches('`');
        let body = lines.by_ref().map(|(_, text)| text).take_while(|text| text.trim_end() != fence);
        let text =
            body.flat_map(|text| [text.strip_prefix(indent).unwrap_or(text), "\n"]).collect();
        found.push(Block { line, words: info.split_whitespace().collect(), text });
    }
    found
}

/// Whether the text is the pattern with something in place of each `…`. Spaces at the ends of
/// lines, and blank lines at the end, do not count.
fn matches(pattern: &str, text: &str) -> bool {
    let tidy = |text: &str| -> String {
        let lines = text.trim_end().lines().map(str::trim_end);
        lines.flat_map(|line| if line.trim() == "…" { ["…", ""] } else { [line, "\n"] }).collect()
    };
    let (pattern, text) = (tidy(pattern), tidy(text));
    let pieces: Vec<&str> = pattern.split('…').collect();
    let [first, middle @ .., last] = &pieces[..] else { return pattern == text };
    let inner = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let skip = |rest, piece: &&str| str::split_once(rest, piece).map(|(_, after)| after);
    inner.and_then(|inner| middle.iter().try_fold(inner, skip)).is_some()
}

/// Runs the commands of a `console` block.
fn converse(scratch: &Scratch, transcript: &str) -> Result<(), String> {
    let binaries = Path::new(env!("CARGO_BIN_EXE_winproof")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap_or_default());
    let transcript = format!("\n{}", transcript.replace(" \\\n", " "));
    let turns = transcript.strip_prefix("\n$ ").ok_or("a console block starts with `$ `")?;
    let mut code = 0;
    for turn in turns.split("\n$ ") {
        let (command, expected) = turn.split_once('\n').unwrap_or((turn, ""));
        let output = Command::new("sh")
            .args(["-c", &format!("exec 2>&1; (exit {code}); {command}")])
            .current_dir(scratch.path(""))
            .env("PATH", &path)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        code = output.status.code().ok_or("killed by a signal")?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let broke = !matches!(code, 0 | 1 | 3) && !expected.contains("error");
        if broke || !matches(expected, &printed) {
            return Err(format!(
                "$ {command}\n{printed}(exit {code}), but the page has:\n{expected}"
            ));
        }
    }
    Ok(())
}

/// What is wrong with the examples of a page, each with its line.
fn faults(page: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let library = WalkDir::new(root().join("strategies")).into_iter().map(Result::unwrap);
    for file in library.filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(root()).unwrap().to_str().unwrap();
        scratch.write(name, fs::read(file.path()).unwrap());
    }
    let mut faults = Vec::new();
    for Block { line, words, text } in blocks(page) {
        let mut note = |fault: String| faults.push(format!("{line}: {fault}"));
        match words[..] {
            ["console"] => converse(&scratch, &text).unwrap_or_else(note),
            [_, "from", file] => {
                let whole = fs::read_to_string(root().join(file)).unwrap_or_default();
                if !matches(&format!("…\n{text}…"), &whole) {
                    note(format!("this is not in {file}:\n{text}"));
                }
            }
            [_, file, "continued"] => scratch.write(file, scratch.read(file) + &text),
            [_, file] if file.contains('.') => scratch.write(file, text),
            _ => {}
        }
    }
    faults
}

#[test]
fn every_example_in_the_manual_works() {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = docs
        .chain([root().join("README.md")])
        .filter(|path| path.is_file() && path.extension().is_some_and(|ending| ending == "md"))
        .collect();
    let report = pages.iter().flat_map(|page| {
        let faults = faults(&fs::read_to_string(page).unwrap());
        faults.into_iter().map(move |fault| format!("{}:{fault}\n\n", page.display()))
    });
    let report: String = report.collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn wrong_examples_are_noticed() {
    let page = "```strat a.strat\nclaim yes { holds true }\n```\n\
        ```strat a.strat continued\nclaim no { holds false }\n```\n\
        ```console\n$ winproof verify a.strat\n…\n2 claims: 1 as declared, …\n$ echo $?\n1\n```\n\
        ```strat from strategies/games/nim.strat\n  state h = heaps\n```\n\
        ```console\n$ winproof solve 'nim([1])'\nP2 wins…\n```\n\
        ```console\n$ winproof solve 'nim([1])'\n```\n\
        ```console\n$ winproof solve 'num([1])'\n…\n```\n\
        ```strat from strategies/games/nim.strat\n  state g = heaps\n```\n";
    let faults = faults(page);
    let lines: Vec<_> = faults.iter().map(|fault| fault.split(':').next().unwrap()).collect();
    assert_eq!(lines, ["17", "21", "24", "28"], "{faults:?}");
}
