//! Times whole processes.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use serde_json::Value;

pub const WINPROOF: &str = env!("CARGO_BIN_EXE_winproof");

/// A command is repeated until it has had one second and five runs, or this long. Its best time counts.
const SECONDS: f64 = 15.0;

/// One command's output, best wall time and peak memory.
pub struct Timed {
    pub stdout: String,
    pub code: Option<i32>,
    pub seconds: f64,
    pub megabytes: f64,
}

pub fn work(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/work").join(name)
}

pub fn output(folder: &Path, command: &[&str]) -> Output {
    let result = Command::new(command[0]).args(&command[1..]).current_dir(folder).output();
    result.unwrap_or_else(|error| panic!("cannot run {}: {error}", command[0]))
}

/// The first run is under GNU `time`, for the memory.
pub fn timed(folder: &Path, command: &[&str]) -> Timed {
    let started = Instant::now();
    let first = output(folder, &[&["time", "--format", "%M"], command].concat());
    let mut seconds = started.elapsed().as_secs_f64();
    for runs in 1.. {
        if started.elapsed().as_secs_f64() > if runs < 5 { SECONDS } else { 1.0 } {
            break;
        }
        let again = Instant::now();
        output(folder, command);
        seconds = seconds.min(again.elapsed().as_secs_f64());
    }
    let stderr = String::from_utf8_lossy(&first.stderr);
    let kilobytes: f64 =
        stderr.lines().last().and_then(|line| line.parse().ok()).expect("GNU time's line");
    Timed {
        stdout: String::from_utf8_lossy(&first.stdout).into(),
        code: first.status.code(),
        seconds,
        megabytes: kilobytes / 1024.0,
    }
}

/// Runs Winproof in the folder of workloads. It must succeed.
pub fn winproof(args: &[&str]) -> Timed {
    let run = timed(&work(""), &[&[WINPROOF, "--json"], args].concat());
    assert_eq!(run.code, Some(0), "{args:?}: {}", run.stdout);
    run
}

impl Timed {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect("one JSON object")
    }

    /// The positions that `solve --all` or `verify` counted.
    pub fn positions(&self) -> u64 {
        let json = self.json();
        json["positions"].as_u64().or(json["claims"][0]["positions"].as_u64()).expect("a count")
    }
}

impl fmt::Display for Timed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            ..0.1 => write!(f, "{:.1} ms", self.seconds * 1000.0)?,
            _ => write!(f, "{:.2} s", self.seconds)?,
        }
        write!(f, ", {:.0} MB", self.megabytes)
    }
}
