//! Facts and theorems.

use super::{certificate, table, verdict};

/// A body whose first line declares a table of game 0, which has one unread parameter.
macro_rules! facts {
    ($misere:literal, $rest:literal) => {
        concat!(r#"table {"game":0,"params":[null],"misere":"#, $misere, "};", $rest)
    };
}

#[test]
fn outcomes_follow_from_earlier_ones() {
    table(
        "claim c { P1 wins take(2) }",
        "",
        &[
            (facts!(false, "lost [0,[0],P2]; won [0,[2],P1]"), "accepted"),
            ("", "5: no earlier fact says who wins take at {2} with P1 to move"),
            (
                facts!(false, "won [0,[2],P1]; lost [0,[0],P2]"),
                "6: no move from take at {2} with P1 to move is known to win",
            ),
            (
                facts!(false, "lost [0,[0],P1]; won [0,[2],P1]"),
                "7: no move from take at {2} with P1 to move is known to win",
            ),
            (facts!(false, "won [0,[0],P2]"), "6: take at {0} with P2 to move is lost"),
            (
                facts!(false, "lost [0,[0],P2]; lost [0,[1],P1]"),
                "7: take at {1} with P1 to move is won",
            ),
            (
                facts!(false, "lost [0,[3],P1]"),
                "6: no earlier fact says who wins take at {2} with P2 to move",
            ),
            (
                facts!(true, "won [0,[0],P1]; lost [0,[1],P2]; won [0,[2],P1]"),
                "9: no earlier fact says who wins take at {2} with P1 to move",
            ),
            (facts!(true, "lost [0,[0],P2]"), "6: take at {0} with P2 to move is won"),
            (facts!(false, "lost [1,[0],P2]"), "6: table 1 has not been declared"),
            (facts!(false, "lost [0,[0,0],P2]"), "6: the state has 2 fields, not 1"),
            (r#"table {"game":1,"params":[],"misere":false}"#, "5: there is no game 1"),
            (
                r#"table {"game":0,"params":[2],"misere":false}"#,
                "5: a table gives exactly the parameters that the rules read",
            ),
            ("instance []", "5: a verified claim with no strategy needs only facts"),
        ],
    );
}

#[test]
fn values_follow_from_earlier_ones() {
    table(
        "claim c { holds winner(take(1) + take(1)) == P2 and grundy(take(2) + take(1)) == 3 }",
        "",
        &[
            (facts!(false, "value [0,[0],0]; value [0,[1],1]; value [0,[2],2]"), "accepted"),
            (
                facts!(false, "value [0,[0],0]; value [0,[1],0]"),
                "7: take at {1} has the value 1, not 0",
            ),
            (facts!(false, "value [0,[1],1]"), "6: no earlier fact gives the value of take at {0}"),
            (facts!(true, "value [0,[0],0]"), "6: a misère game has no Grundy value"),
        ],
    );
}

#[test]
fn endings_cycles_and_errors() {
    table(
        "game g(n) {
           state x = n
           win when x == 1
           lose when x <= 2
           move stay when x == 3 { x = x }
           move bad when x == 4 { x = 1 / (x - 4) }
           move out when x >= 4 { x = 0 }
           move worse when x == 5 { x = 1 / (x - 5) }
         }
         claim c { P1 wins g(5) }",
        "",
        &[
            (facts!(false, "lost [0,[0],P2]; won [0,[1],P2]; won [0,[5],P1]"), "accepted"),
            (facts!(false, "lost [0,[0],P2]; won [0,[4],P1]"), "7: division by zero"),
            (facts!(false, "lost [0,[1],P1]"), "6: g at {1} with P1 to move is won"),
            (facts!(true, "won [0,[2],P1]"), "6: g at {2} with P1 to move is lost"),
            (facts!(false, "value [0,[1],1]"), "6: a winning ending has no Grundy value"),
            (facts!(false, "value [0,[3],0]"), "6: no earlier fact gives the value of g at {3}"),
            (
                facts!(false, "lost [0,[3],P1]"),
                "6: no earlier fact says who wins g at {3} with P2 to move",
            ),
        ],
    );
}

#[test]
fn bags_inside_a_list_are_sorted_after_a_move() {
    table(
        "game g(n) { state b: list of bag = [bag([n, 0])]  move up when b[1][2] == 0 { b[1][2] = 5 } }
         claim c { P1 wins g(1) }",
        "",
        &[(facts!(false, "lost [0,[[[5,1]]],P2]; won [0,[[[1,0]]],P1]"), "accepted")],
    );
}

#[test]
fn theorems_apply_only_where_they_are_proved() {
    const RACE: &str = "building_nim(6, 3) at";
    for (theorems, statement, accepted) in [
        ("bouton", "holds grundy(nim([5, 9])) == 12 and winner(nim([1, 2, 3])) == P2", true),
        ("", "P1 wins nim([1])", false),
        ("bouton", "P1 wins misere nim([2])", false),
        ("bouton", "P1 wins nim([]) at { h = [2, -1], turn = P1 }", false),
        ("tallest_stack", "P1 wins RACE { s = [3, 1, 0], turn = P1 }", true),
        ("tallest_stack", "P1 wins RACE { s = [4, 1, 0], turn = P2 }", true),
        ("tallest_stack", "P1 wins RACE { s = [3, 0, 0], turn = P1 }", false),
        ("tallest_stack", "P1 wins RACE { s = [1, 1, 0], turn = P1 }", false),
        ("tallest_stack", "P1 wins RACE { s = [3, 1], turn = P1 }", false),
        ("tallest_stack", "P1 wins RACE { s = [4, 1, -1], turn = P1 }", false),
        ("tallest_stack", "P1 wins RACE { s = [8, 0, 0], turn = P1 }", false),
        ("tallest_stack", "P1 wins misere RACE { s = [3, 1, 0], turn = P1 }", false),
        ("tallest_stack", "P1 wins RACE { s = [2, 1, 1], turn = P1 }", false),
        ("top_bit", "P1 wins building_nim(8, 3) at { s = [4, 2, 2], turn = P1 }", true),
        ("top_bit", "P1 wins RACE { s = [2, 1, 1], turn = P1 }", false),
        ("top_bit", "P1 wins building_nim(6, 1)", false),
        ("tallest_stack", "P1 wins building_nim(8, 3) at { s = [4, 2, 2], turn = P1 }", false),
    ] {
        let statement = statement.replace("RACE", RACE);
        let source = format!("use games.nim use games.building_nim claim c {{ {statement} }}");
        let verdict = verdict(certificate(&source, theorems, ""));
        let expected = if accepted { "accepted" } else { "5: no earlier fact says who wins" };
        assert!(verdict.starts_with(expected), "{statement}: {verdict}");
    }
}

#[test]
fn a_game_that_is_only_called_building_nim_gets_no_theorem() {
    let claim = "P1 wins building_nim(6, 3) at { s = [3, 1, 0], turn = P1 }";
    let honest =
        certificate(&format!("use games.building_nim claim c {{ {claim} }}"), "tallest_stack", "");
    assert_eq!(verdict(&honest), "accepted");
    assert!(verdict(honest.replace(r#""add""#, r#""mul""#)).starts_with("5: no earlier fact"));
}

#[test]
fn a_game_that_is_only_called_nim_gets_no_theorem() {
    let honest = certificate("use games.nim claim c { P2 wins nim([1, 1]) }", "bouton", "");
    assert_eq!(verdict(&honest), "accepted");
    assert_eq!(
        verdict(honest.replace(r#""sub""#, r#""mul""#)),
        "5: no earlier fact says who wins nim at {[1, 1]} with P1 to move"
    );
}
