//! Shell completions and man pages.

use crate::run::{Scratch, run};

#[test]
fn every_shell_gets_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = run(&["completions", shell]).exits(0).stdout;
        assert!(script.contains("explore") && script.contains("max-moves"), "{shell}");
    }
    assert!(run(&["completions", "sh"]).exits(2).stderr.contains("bash"));
}

#[test]
fn every_page_that_the_main_one_names_is_written() {
    let scratch = Scratch::new();
    scratch.run(&["man", "--dir", "man1"]).exits(0);
    let main = scratch.read("man1/winproof.1");
    assert_eq!(main, run(&["man"]).exits(0).stdout);
    assert!(main.contains("Exit codes"));
    let named = main.lines().filter_map(|line| line.strip_suffix("(1)"));
    let mut pages: Vec<_> = named.map(|name| name.replace('\\', "") + ".1").collect();
    pages.push("winproof.1".into());
    pages.sort();
    assert_eq!(pages, scratch.list("man1"));
    let verify = run(&["man", "verify"]).exits(0).stdout;
    assert!(verify.contains(r"\-\-watch") && verify.contains(r"\-\-threads"));
    assert!(run(&["man", "verfy"]).exits(2).stderr.contains("no command `verfy`"));
}
