//! Where `-o` writes, and where it will not.

use crate::run::Scratch;

const GAME: &str = "game g = graph \"g.dot\"
strategy s for g(_) { play go(0) }
claim c { P1 wins g(1) by s }";

#[test]
fn an_output_never_replaces_an_input() {
    let scratch = Scratch::with(GAME);
    scratch.write("g.dot", "digraph { 1 -> 0 }");
    scratch.run(&["verify", "game.strat", "--certs", "."]).exits(0);
    for (args, input) in [
        (&["export", "game.strat", "--svg"][..], "game.strat"),
        (&["export", "game.strat", "--dot"], "./g.dot"),
        (&["export", "c.cert", "--lean"], "c.cert"),
        (&["explore", "game.strat"], "game.strat"),
        (&["table", "n", "--for", "n in 1..2", "--file", "game.strat"], "game.strat"),
    ] {
        let before = scratch.read(input);
        let output = scratch.run(&[args, &["-o", input]].concat()).exits(2);
        assert!(output.stderr.contains("it is an input of this command"), "{}", output.text());
        assert_eq!(scratch.read(input), before);
    }
}

#[cfg(unix)]
#[test]
fn an_output_goes_through_a_link_and_into_a_pipe() {
    let scratch = Scratch::new();
    let table = |to| scratch.run(&["table", "2 * n", "--for", "n in 4..4", "-o", to]).exits(0);
    scratch.write("real", "old");
    std::os::unix::fs::symlink("real", scratch.path("link.csv")).unwrap();
    table("link.csv");
    assert!(scratch.path("link.csv").is_symlink());
    assert_eq!(scratch.read("real").lines().collect::<Vec<_>>(), ["n,2 * n", "4,8"]);

    let pipe = scratch.path("pipe.csv");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
    table("pipe.csv");
    assert!(!scratch.path("pipe.csv").is_file());
    assert_eq!(reader.join().unwrap(), scratch.read("real"));
}
