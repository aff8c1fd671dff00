//! `verify --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use crate::run::{Scratch, command};

/// Only so that a broken watcher fails the test instead of hanging it.
const PATIENCE: Duration = Duration::from_secs(120);

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn every_kind_of_change_starts_a_round() {
    let scratch = Scratch::new();
    scratch.write("claims/a.strat", "use \"../lib.strat\" claim small { holds size < 5 }");
    let mut command = command(&scratch.path(""), &["verify", "claims", "--watch", "--json"]);
    let mut watcher =
        Watcher(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let (lines, (send, rounds)) =
        (BufReader::new(watcher.0.stdout.take().unwrap()), mpsc::channel());
    std::thread::spawn(move || {
        lines.lines().map_while(Result::ok).try_for_each(|it| send.send(it))
    });
    let expect = |pointer: &str, text: &str| loop {
        let round: Value = serde_json::from_str(&rounds.recv_timeout(PATIENCE).unwrap()).unwrap();
        if round.pointer(pointer).and_then(Value::as_str).is_some_and(|it| it.contains(text)) {
            break;
        }
    };
    expect("/errors/0/message", "cannot read");
    scratch.write("lib.strat", "def size = 1");
    expect("/claims/0/verdict", "verified");
    scratch.write("draft", "def size = 10");
    std::fs::rename(scratch.path("draft"), scratch.path("lib.strat")).unwrap();
    expect("/claims/0/verdict", "refuted");
    scratch.write("claims/b.strat", "claim added { holds true }");
    expect("/claims/1/name", "added");

    // A save ends a round that would never end by itself.
    scratch.write("claims/b.strat", "claim endless { for n in 0..2^60: holds n >= 0 }");
    std::thread::sleep(Duration::from_millis(500));
    scratch.write("claims/b.strat", "claim mended { holds true }");
    expect("/claims/1/name", "mended");

    #[cfg(unix)]
    {
        let interrupt = format!("kill -INT {}", watcher.0.id());
        assert!(
            std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success()
        );
        assert_eq!(watcher.0.wait().unwrap().code(), Some(1));
    }
}
