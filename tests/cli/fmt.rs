//! `winproof fmt`.

use std::fs;

use serde_json::json;

use crate::run::{Scratch, command};

const UNTIDY: &str = "def f( x )=x+1 # kept";
const TIDY: &str = "def f(x) = x + 1  # kept\n";

#[test]
fn check_lists_what_a_run_then_changes() {
    let scratch = Scratch::with(UNTIDY);
    scratch.write("tidy.strat", TIDY);
    let checked = scratch.run(&["fmt", "--check", "--json", "game.strat", "tidy.strat"]).exits(1);
    assert_eq!(checked.json(), json!({"changed": ["game.strat"]}));
    assert_eq!(scratch.read("game.strat"), UNTIDY);
    scratch.run(&["fmt"]).exits(0);
    assert_eq!(scratch.read("game.strat"), TIDY);
    assert_eq!(scratch.run(&["fmt", "--check"]).exits(0).stdout, "");
}

#[test]
fn a_file_with_a_syntax_error_is_left_alone_and_others_are_formatted() {
    let scratch = Scratch::with(UNTIDY);
    scratch.write("broken.strat", "def f=(");
    assert!(scratch.run(&["fmt"]).exits(2).stderr.contains("broken.strat:1"));
    assert_eq!(scratch.read("broken.strat"), "def f=(");
    assert_eq!(scratch.read("game.strat"), TIDY);
}

#[test]
fn windows_line_ends_are_kept() {
    let scratch = Scratch::with(&format!("\u{feff}{UNTIDY}\r\n"));
    scratch.run(&["fmt"]).exits(0);
    assert_eq!(scratch.read("game.strat"), TIDY.replace('\n', "\r\n"));
    scratch.run(&["fmt", "--check"]).exits(0);
}

#[test]
fn a_dash_formats_standard_input() {
    let scratch = Scratch::with(UNTIDY);
    let input = fs::File::open(scratch.path("game.strat")).unwrap();
    let output = command(&scratch.path(""), &["fmt", "-"]).stdin(input).output().unwrap();
    assert_eq!(output.stdout, TIDY.as_bytes());
}

#[test]
fn a_read_only_file_and_an_empty_folder_are_errors() {
    Scratch::new().run(&["fmt"]).exits(2);
    let scratch = Scratch::with(UNTIDY);
    let mut permissions = scratch.path("game.strat").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path("game.strat"), permissions).unwrap();
    assert!(scratch.run(&["fmt"]).exits(2).stderr.contains("cannot write"));
    assert_eq!(scratch.read("game.strat"), UNTIDY);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let scratch = Scratch::with(UNTIDY);
    std::os::unix::fs::symlink("game.strat", scratch.path("link.strat")).unwrap();
    scratch.run(&["fmt", "link.strat"]).exits(0);
    assert!(scratch.path("link.strat").is_symlink());
    assert_eq!(scratch.read("game.strat"), TIDY);
}
