//! The exact solver, against values that were computed independently.

use serde_json::{Value, json};

use crate::run::{Scratch, run};

/// `winners` has a digit for each n from 0; `strategy_wins` lists pairs (n, l).
fn known() -> Value {
    serde_json::from_str(include_str!("../data/building_nim.json")).unwrap()
}

fn solve(args: &[&str]) -> Value {
    run(&[&["solve", "--json"], args].concat()).exits(0).json()
}

#[test]
fn winners_of_building_nim() {
    let mut file = String::from("use games.building_nim\n");
    for (l, winners) in known()["winners"].as_object().unwrap() {
        let digits: Vec<_> = winners.as_str().unwrap().chars().map(String::from).collect();
        let winners = digits.join(", ");
        file += &format!(
            "claim l{l} {{ for n in 0..40: holds winner(building_nim(n, {l})) == P1 iff [{winners}][n + 1] == 1 }}\n"
        );
    }
    let json = Scratch::with(&file).run(&["verify", "game.strat", "--json"]).exits(0).json();
    assert_eq!(json["claims"].as_array().unwrap().len(), 9);
}

#[test]
fn counts_of_building_nim() {
    for (game, counts) in known()["counts"].as_object().unwrap() {
        let answer = solve(&[game, "--all"]);
        assert_eq!(answer["winner"], format!("P{}", counts["winner"]));
        assert_eq!(
            (&answer["positions"], &answer["p_positions"]),
            (&counts["positions"], &counts["p_positions"])
        );
    }
}

#[test]
fn where_the_simple_strategies_win() {
    let strategies = [
        ("always_high", "P1", "play place(1)", &[3, 5][..], 24),
        ("always_low", "P1", "play place(l)", &[3, 5], 36),
        (
            "mirror",
            "P2",
            "play to all(even(count(y == x for y in s')) for x in s' where x > 0)",
            &[3, 5, 7],
            12,
        ),
    ];
    for (name, player, rule, stacks, most) in strategies {
        let mut file =
            format!("use games.building_nim\nstrategy plan for building_nim(_, l) {{ {rule} }}\n");
        let games: Vec<_> =
            stacks.iter().flat_map(|l| (0..=most).step_by(2).map(move |n| json!([n, l]))).collect();
        for (at, game) in games.iter().enumerate() {
            file += &format!(
                "claim c{at} {{ {player} wins building_nim({}, {}) by plan }}\n",
                game[0], game[1]
            );
        }
        let json = Scratch::with(&file).run(&["verify", "game.strat", "--json"]).exits(1).json();
        let wins = &known()["strategy_wins"][name];
        for (at, game) in games.iter().enumerate() {
            assert_eq!(
                json["claims"][at]["verdict"] == "verified",
                wins.as_array().unwrap().contains(game),
                "{name} {game}"
            );
        }
    }
}

#[test]
fn one_winning_move_for_each_next_position() {
    assert_eq!(solve(&["building_nim(10, 5)"])["moves"], json!(["place(1)"]));
    assert_eq!(solve(&["nim([1, 1, 1])"])["moves"], json!(["take(1, 1)"]));
    assert_eq!(
        solve(&["nim([7, 5, 3])"])["moves"],
        json!(["take(1, 1)", "take(2, 1)", "take(3, 1)"])
    );
    assert_eq!(
        solve(&["wythoff(3, 5)"]),
        json!({"winner": "P2", "moves": [], "lemmas": [], "caveats": []})
    );
}

#[test]
fn sums_stages_and_misere() {
    let sum = solve(&["nim([3]) + wythoff(1, 1)", "--grundy"]);
    assert_eq!((&sum["grundy"], &sum["moves"]), (&json!(1), &json!(["A.take(1, 1)"])));
    let built = solve(&["building_nim(3, 2) at { s = [2, 1], turn = P2 }"]);
    assert_eq!((&built["winner"], &built["moves"]), (&json!("P2"), &json!(["take(1, 1)"])));
    assert_eq!(solve(&["misere nim([2])"])["moves"], json!(["take(1, 1)"]));
}

#[test]
fn games_without_a_grundy_value_are_refused() {
    let scratch = Scratch::with(
        "game sides { state h = 2  move a when turn == P1 and h > 0 { h -= 1 } }
         game goal { state h = 2  win when h == 0  move a { h -= 1 } }
         game unreached { state h = 2  win when h == 9  move a when h > 0 { h -= 1 } }",
    );
    for game in ["sides", "goal", "unreached", "misere nim([2])"] {
        let output = scratch.run(&["solve", game, "--file", "game.strat", "--grundy"]).exits(2);
        assert!(output.stderr.to_lowercase().contains("grundy"), "{}", output.stderr);
    }
}

#[test]
fn a_game_a_million_moves_long() {
    let scratch = Scratch::with(
        "game corridor(n) { state h = n  move step when h > 0 { h -= 1 } }
         strategy walk for corridor(_) { play step }
         claim walks { P2 wins corridor(1000000) by walk }",
    );
    let answer = scratch
        .run(&["solve", "corridor(1000001)", "--file", "game.strat", "--json"])
        .exits(0)
        .json();
    assert_eq!(answer["moves"], json!(["step"]));
    assert_eq!(
        scratch.run(&["verify", "game.strat", "--json"]).exits(0).json()["claims"][0]["positions"],
        1_000_001
    );
}

#[test]
fn named_vertices_are_shown_by_name() {
    let scratch = Scratch::with("game g = graph { top -> middle, bottom; middle -> bottom }");
    let output = scratch.run(&["solve", "g(g.top)", "--file", "game.strat"]).exits(0);
    assert!(output.stdout.contains("go(bottom)  to v = bottom"), "{}", output.stdout);
}
