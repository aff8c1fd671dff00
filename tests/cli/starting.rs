//! `init` and `library`, from an empty folder.

use std::fs;

use crate::run::{Scratch, root};

#[test]
fn init_gives_a_working_example_and_never_overwrites() {
    let scratch = Scratch::new();
    scratch.run(&["init", "new"]).exits(0);
    scratch.run(&["verify", "new", "--certs", "certs"]).exits(0);
    scratch.run(&["check", "certs"]).exits(0);
    scratch.write("new/example.strat", "# mine");
    assert!(scratch.run(&["init", "new"]).exits(2).stderr.contains("already there"));
    assert_eq!(scratch.read("new/example.strat"), "# mine");
}

#[test]
fn the_library_can_be_listed_printed_and_copied_out() {
    let scratch = Scratch::new();
    assert!(scratch.run(&["library"]).exits(0).stdout.contains("games.wythoff"));
    let nim = fs::read_to_string(root().join("strategies/games/nim.strat")).unwrap();
    assert_eq!(scratch.run(&["library", "games.nim"]).exits(0).stdout, nim);
    assert!(
        scratch
            .run(&["library", "wythoff"])
            .exits(2)
            .stderr
            .contains("the nearest is `games.wythoff`")
    );
    scratch.run(&["library", "--copy", "out"]).exits(0);
    assert_eq!(scratch.read("out/games/nim.strat"), nim);
    scratch
        .run(&[
            "verify",
            "out/classics/graphs.strat",
            "out/building_nim/three_stacks.strat",
            "--certs",
            "certs",
        ])
        .exits(0);
    assert!(
        scratch
            .run(&["check", "certs"])
            .exits(0)
            .stdout
            .contains("the game building_nim is the library's own")
    );
}
