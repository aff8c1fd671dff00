//! The library's games against published results. `data/published.json` names the sources.

use serde_json::{Value, json};

use crate::run::run;

fn published() -> Value {
    serde_json::from_str(include_str!("../data/published.json")).unwrap()
}

/// The bindings and the value of each cell.
fn cells(expression: &str, range: &str) -> Vec<(Value, Value)> {
    let file = "strategies/classics/reverse_nim.strat";
    let json =
        run(&["table", expression, "--for", range, "--file", file, "--json"]).exits(0).json();
    let cells = json["cells"].as_array().unwrap().iter();
    cells.map(|cell| (cell["bindings"].clone(), cell["value"].clone())).collect()
}

fn values(expression: &str, range: &str) -> Value {
    cells(expression, range).into_iter().map(|(_, value)| value).collect()
}

#[test]
fn wythoff_pairs() {
    let pairs = &published()["wythoff_pairs"];
    assert_eq!(values("wythoff_lower(k)", "k in 1..60"), pairs["lower"]);
    assert_eq!(values("wythoff_upper(k)", "k in 1..60"), pairs["upper"]);
    let solved = "a in 1..97, b in a..157 where winner(wythoff(a, b)) == P2";
    let expected = (0..60).map(|k| json!([pairs["lower"][k], pairs["upper"][k]]));
    assert_eq!(values("[a, b]", solved), expected.collect::<Value>());
}

#[test]
fn kayles() {
    let known = &published()["kayles"]["values"];
    let range = format!("n in 0..{}", known.as_array().unwrap().len() - 1);
    assert_eq!(&values("grundy(kayles(n))", &range), known);
}

#[test]
fn subtraction_games() {
    for game in published()["subtraction"]["games"].as_array().unwrap() {
        let expected = game["block"].as_array().unwrap().iter().cloned().cycle().take(100);
        let expression = format!("grundy(subtraction({}, n))", game["set"]);
        assert_eq!(values(&expression, "n in 0..99"), expected.collect::<Value>());
    }
}

#[test]
fn fibonacci_nim() {
    let lost = values("n", "n in 1..240 where winner(fibonacci_nim(n)) == P2");
    assert_eq!(lost, published()["fibonacci_nim"]["losing_heaps"]);
}

#[test]
fn euclid() {
    for (at, value) in cells("grundy(euclid(x, y))", "x in 1..30, y in 1..30") {
        let [x, y] = ["x", "y"].map(|name| at[name].as_f64().unwrap());
        assert_eq!(value, json!((y / x - x / y).abs() as i64), "{at}");
    }
}

#[test]
fn moore_nim() {
    for (at, winner) in cells("winner(moore_nim(k, heaps))", "k in 1..3, heaps in bags(4, 0..4)") {
        let heaps = at["heaps"].as_array().unwrap();
        let column =
            |bit: u64| heaps.iter().map(|heap| heap.as_u64().unwrap() >> bit & 1).sum::<u64>();
        let balanced = (0..3).all(|bit| column(bit) % (at["k"].as_u64().unwrap() + 1) == 0);
        assert_eq!(winner == "P2", balanced, "{at}");
    }
}
