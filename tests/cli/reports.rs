//! What `verify` and `solve` print.

use insta::assert_snapshot;

use crate::run::{Scratch, run};

const TAKE_AWAY: &str = "game take_away(n) {
  state h = n
  move take(k in 1..min(3, h)) { h -= k }
}
";

fn verify(text: &str) -> String {
    Scratch::with(&format!("{TAKE_AWAY}{text}")).run(&["verify", "game.strat"]).text()
}

#[test]
fn success() {
    assert_snapshot!(verify(
        "use games.building_nim
strategy fours for take_away(_) {
  when h < 0: play take(1)
  when h < 4: play solver
  play to h' % 4 == 0
}
claim wins \"Leave a multiple of four\" { for n in 1.. where n % 4 != 0: P1 wins take_away(n) by fours }
claim solved { for l in [3, 5]: P1 wins building_nim(10, l) }
claim fact { for a in 0..3, b in a..3: holds a <= b }
refute finds_nothing { holds true }"
    ));
}

#[test]
fn refutation_with_a_first_mistake() {
    assert_snapshot!(verify(
        "use games.building_nim
strategy high for building_nim(_, _) { play place(1) }
strategy hasty for building_nim(_, l) {
  when sum(s) < 2: play place(l)
  otherwise: follow high
}
claim hasty_wins { for n in 10..12: P1 wins building_nim(n, 5) by hasty }"
    ));
}

#[test]
fn each_other_reason() {
    assert_snapshot!(verify(
        "strategy greedy for take_away(_) { play take(3) }
strategy gap for take_away(_) { when h > 4: play to h' % 4 == 0 }
strategy fours for take_away(_) {
  invariant h > 0
  play to h' % 4 == 0
}
claim illegal { P1 wins take_away(5) by greedy }
claim no_rule { P1 wins take_away(7) by gap }
claim broken { P1 wins take_away(5) by fours }
claim lost { P1 wins take_away(4) }
refute untrue { for n in 1..9: holds n * n < 10 }
refute undeclared { P1 wins take_away(7) by gap }"
    ));
}

#[test]
fn evaluation_errors_show_the_play_that_reaches_them() {
    assert_snapshot!(verify(
        "strategy lookup for take_away(_) { play take([1, 2, 3][h % 4]) }
game fragile(n) { state h = n  move down when h > 0 { h -= 1 + 0 / (h - 2) } }
game ring(n) { state h = 0  move turn_once { h = (h + 1) % n } }
strategy counting(k) for ring(_) { when k > h: play turn_once  otherwise: switch to counting(k + 1) }
strategy three for take_away(3) { play take(3) }
claim index { for n in 5..9: P1 wins take_away(n) by lookup }
claim search { holds winner(fragile(4)) == P1 }
claim cycle { P1 wins ring(2) by counting(0) }
claim solver_cycle { P1 wins ring(4) }
claim mismatch { P2 wins take_away(0) by three }
claim empty { for n in 1..0: holds true }"
    ));
}

#[test]
fn a_failure_counts_only_if_it_comes_before_a_cycle_closes() {
    // One line returns to x = 1 with its fifth move. The other reaches x = 99 + k with its k-th.
    for (player, k, exit) in [("P2", 4, 1), ("P1", 5, 2)] {
        let scratch = Scratch::with(&format!(
            "game ring {{
               state x = 0
               move on when x < 100 {{ x = if x == 4 then 1 else x + 1 }}
               move off when x == 1 or 100 < x < 110 {{ x = if x == 1 then 101 else x + 1 }}
             }}
             strategy s for ring {{ play to true }}
             claim c {{ {player} keeps x != 99 + {k} in ring by s }}"
        ));
        let output = scratch.run(&["verify", "game.strat"]).exits(exit);
        assert_eq!(output.stderr.contains("has a cycle"), exit == 2, "{}", output.text());
    }
}

#[test]
fn a_long_search_looks_for_cycles_on_the_way_but_no_further_than_it_has_got() {
    let wide = "game fan {
          state x = 0
          move out(k in 1..2000) when x == 0 { x = k }
          move back when x > 0 { x = if x == 1 then 0 else -1 }
        }
        strategy s for fan { when x < 2000: play back }
        refute c because no_rule { P2 wins fan by s }";
    Scratch::with(wide).run(&["verify", "game.strat"]).exits(0);
    // Each move is made with a new memory, so no node ever repeats.
    let endless = "game ring { state x = 0  move on { x = (x + 1) % 4 } }
        strategy s(k, here) for ring { when x == here: play on  switch to s(k + 1, x) }
        claim c { P1 wins ring by s(0, 0) }";
    let output = Scratch::with(endless).run(&["verify", "game.strat"]).exits(2);
    assert!(output.stderr.contains("has a cycle"), "{}", output.text());
}

#[test]
fn a_long_line_is_shortened_in_text_only() {
    let scratch = Scratch::with(
        "game corridor(n) { state h = n  move step when h > 0 { h -= 1 } }
         strategy walk for corridor(_) { play step }
         claim walks { P1 wins corridor(20000) by walk }",
    );
    assert!(
        scratch.run(&["verify", "game.strat"]).exits(1).stdout.contains("19,939 moves left out")
    );
    let json = scratch.run(&["verify", "game.strat", "--json"]).json();
    assert_eq!(json["claims"][0]["counterexample"]["line"].as_array().unwrap().len(), 20_000);
}

#[test]
fn solution() {
    assert_snapshot!(run(&["solve", "wythoff(4, 5)", "--all", "--grundy"]).text());
}

#[test]
fn nothing_to_do_is_an_error() {
    let scratch = Scratch::with("claim present { holds true }");
    scratch.write("empty/none.strat", TAKE_AWAY);
    let runs = [
        &["verify", "empty"][..],
        &["verify", "missing.strat"],
        &["verify", ".", "--claim", "presnt"],
    ];
    let errors = runs.map(|args| scratch.run(args).exits(2).stderr);
    assert!(errors[0].contains("no `claim`"), "{errors:?}");
    assert!(errors[1].contains("cannot read missing.strat"), "{errors:?}");
    assert!(errors[2].contains("the nearest is `present`"), "{errors:?}");
}
