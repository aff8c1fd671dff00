//! `winproof export --lean`. That Lean accepts what it writes is tested by `proofs/test`.

use crate::run::Scratch;

const CLAIMS: &str = "
game chips(n) { state x = n  move take(k in 1..min(2, x)) { x -= k } }
strategy thirds for chips(n) { play to x' % 3 == 0 }
claim own { for n in 1.. checked to 5 where n % 3 != 0: P1 wins chips(n) by thirds }
refute negative { for n in -2..2: holds n / 2 != -1 }
claim long { P1 wins chips(5101) by thirds }
claim heavy { holds all(x + 1 > x for x in 1..60000) }
";

fn certified() -> Scratch {
    let scratch = Scratch::with(CLAIMS);
    scratch.run(&["verify", "game.strat", "--certs", "."]).exits(0);
    scratch
}

#[test]
fn a_certificate_becomes_a_theorem() {
    let scratch = certified();
    insta::assert_snapshot!(scratch.run(&["export", "--lean", "own.cert"]).exits(0).stdout);
    scratch.run(&["export", "--lean", "negative.cert", "-o", "Negative.lean"]).exits(0);
    let refuted = scratch.read("Negative.lean");
    assert!(refuted.contains("theorem refuted : program.Refuted claim := checked"), "{refuted}");
}

#[test]
fn what_the_kernel_cannot_do_is_refused() {
    let scratch = certified();
    scratch.write("huge.cert", " ".repeat(2 << 20));
    scratch.write("all.strat", "claim all { for n in 0..: holds n + 1 > n }");
    scratch.run(&["prove", "all.strat", "--certs", "."]).exits(0);
    for (file, why) in [
        ("all.cert", "is a proof by automata"),
        ("long.cert", "and the limit is 5,000 positions"),
        ("huge.cert", "its text is over the limit of 1 MiB"),
        ("heavy.cert", "it takes too much computation by line 5"),
        ("game.strat", "--lean needs a certificate"),
        ("missing.cert", "cannot read missing.cert"),
    ] {
        let output = scratch.run(&["export", "--lean", file, "-o", "Out.lean"]).exits(2);
        assert!(output.stderr.contains(why), "{}", output.text());
        assert!(!scratch.path("Out.lean").exists());
    }
}

#[test]
fn a_rejected_certificate_is_not_exported() {
    let scratch = Scratch::new();
    scratch.write("cut.cert", "{\"winproof\":1}\n");
    let output = scratch.run(&["export", "--lean", "cut.cert"]).exits(1);
    assert!(output.stdout.is_empty() && output.stderr.contains("rejected"), "{}", output.text());
}
