//! Blocks of nodes, and lines of play.

use super::table;

const GOOD: &str = "strategy good for take(n) { play to x' % 3 == 0 }";

/// P1 takes one from two, whatever comes of it.
const FIRST: &str = "instance []; at [[2],P1,0,null]";

#[test]
fn every_node_that_is_owed_is_paid() {
    const ONE: &str = "instance [1]; at [[1],P1,0,null]; at [[0],P2,0,null]";
    const FOUR: &str = "instance [4]; at [[4],P1,0,null]; at [[3],P2,0,null]; at [[2],P1,0,null]";
    const END: &str = "at [[0],P2,0,null]";
    table(
        &format!("{GOOD} claim c {{ for n in [1, 4]: P1 wins take(n) by good }}"),
        "",
        &[
            (&format!("{ONE}; {FOUR}; at [[1],P1,0,null]; {END}"), "accepted"),
            (&format!("{FOUR}; {END}; at [[1],P1,0,null]; {END}; {ONE}"), "accepted"),
            (ONE, "8: the instance n = 4 has no block"),
            (
                &format!("{FOUR}; {END}; {ONE}"),
                "10: the instance n = 4 still owes take at {1} with P1 to move",
            ),
            (
                &format!("{ONE}; {FOUR}; {END}; at [[1],P1,0,null]"),
                "14: the instance n = 4 still owes take at {0} with P2 to move",
            ),
            (&format!("{ONE}; {END}"), "8: take at {0} with P2 to move: this node is not owed"),
            (END, "5: no instance is open"),
            ("instance [1]; at [[1],P1,1,null]", "6: memory 1 has not been declared"),
            ("instance []", "5: an instance has one value for each variable of the claim"),
            ("play [0,[1]]", "5: this line has no place in the body of a verified claim"),
        ],
    );
}

#[test]
fn a_node_that_fails_is_rejected() {
    for (rules, expected) in [
        ("when x > 2: play sub(1)", "no rule applies"),
        ("play sub(3)", "the strategy's move is illegal"),
        ("invariant x == 0  play to true", "sub(1) breaks an invariant"),
        ("invariant turn == P1  play sub(2)", "sub(2) breaks an invariant"),
        ("invariant 1 / x == 1  play to true", "after sub(2), division by zero"),
        ("follow picky", "sub(1) breaks an invariant"),
        ("switch to idle", "no rule applies"),
        ("when true: { switch to idle }  play sub(2)", "no rule applies"),
        ("follow picky in take(0) at { x = x }", "sub(1) breaks an invariant"),
        ("follow one in take(0) at { x = 3 * x }", "the strategy's move is illegal"),
    ] {
        let source = format!(
            "strategy picky for take(_) {{ invariant x == 0  play sub(1) }}
             strategy idle for take(_) {{ when false: play sub(1) }}
             strategy one for take(_) {{ play sub(1) }}
             strategy s for take(n) {{ {rules} }}
             claim c {{ P1 wins take(2) by s }}"
        );
        table(&source, "", &[(FIRST, &format!("6: take at {{2}} with P1 to move: {expected}"))]);
    }
}

#[test]
fn the_end_of_play_must_favour_the_player() {
    let body = format!("{FIRST}; at [[1],P2,0,null]; at [[0],P1,0,null]");
    for (statement, expected) in [
        ("P1 wins take(2)", "8: take at {0} with P1 to move: the strategy has lost"),
        ("P1 wins misere take(2)", "accepted"),
        ("P1 keeps x == 1 and turn == P2 in take(2)", "accepted"),
        (
            "P1 keeps x == 2 in take(2)",
            "6: take at {2} with P1 to move: sub(1) breaks an invariant",
        ),
    ] {
        let source =
            format!("strategy s for take(_) {{ play sub(1) }} claim c {{ {statement} by s }}");
        table(&source, "", &[(&body, expected)]);
    }
}

#[test]
fn endless_play_is_never_paid_off() {
    table(
        "game idle { state x = 0  move pass { x = 0 } }
         strategy s for idle { play pass }
         claim c { P1 wins idle by s }",
        "",
        &[(
            "instance []; at [[0],P1,0,null]; at [[0],P2,0,null]",
            "8: the instance still owes idle at {0} with P1 to move",
        )],
    );
}

#[test]
fn a_strategy_must_match_even_if_it_never_moves() {
    table(
        "strategy s for take(3) { play sub(1) } claim c { for n in [0]: P2 wins take(n) by s }",
        "",
        &[("instance [0]; at [[0],P1,0,null]", "5: s is not for this game")],
    );
}

#[test]
fn the_last_move_and_the_memory_are_part_of_a_node() {
    const START: &str = "instance []; at [[3],P1,0,null]";
    const WATCH: &str = r#"memory {"frames":[{"watch":[0,[]]}],"active":[1,"#;
    table(
        "strategy s for take(_) { invariant x == 0  when last is sub(k): switch to t(3 - k) }
         strategy t(m) for take(_) { play sub(m) }
         claim c { P2 wins take(3) by s }",
        "",
        &[
            (
                &format!(
                    "{START}; at [[2],P2,0,[0,[1]]]; at [[1],P2,0,[0,[2]]];
                     {WATCH}[1]]}}; {WATCH}[2]]}}; at [[0],P1,1,null]; at [[0],P1,2,null]"
                ),
                "accepted",
            ),
            (
                &format!("{START}; at [[2],P2,0,null]"),
                "7: take at {2} with P2 to move: this node is not owed",
            ),
            (
                &format!(
                    r#"{START}; at [[2],P2,0,[0,[1]]];
                       memory {{"frames":[],"active":[1,[2]]}}; at [[0],P1,1,null]"#
                ),
                "9: take at {0} with P1 to move: this node is not owed",
            ),
        ],
    );
}

#[test]
fn each_strategy_that_has_switched_is_watched_once() {
    const WATCH: &str = r#"memory {"frames":[{"watch":[0,[]]},{"watch":[1,[]]}],"active":"#;
    table(
        "strategy s for take(_) { invariant x >= 0  when x == 3: switch to t  play sub(1) }
         strategy t for take(_) { invariant x < 9  when x == 3: switch to u }
         strategy u for take(_) { invariant x < 8  when x == 3: play sub(2) }
         claim c { P1 keeps true in take(3) by s }",
        "",
        &[(
            &format!(
                "instance []; at [[3],P1,0,null]; {WATCH}[2,[]]}}; at [[1],P2,1,null]; at [[0],P1,1,null]"
            ),
            "accepted",
        )],
    );
}

#[test]
fn the_solver_needs_facts_for_the_moves_that_it_passes_over() {
    const FACTS: &str = r#"table {"game":0,"params":[null],"misere":false}; lost [0,[0],P2]"#;
    table(
        "strategy s for take(_) { play solver } claim c { P1 wins take(2) by s }",
        "",
        &[
            (
                &format!("{FACTS}; lost [0,[0],P1]; won [0,[1],P2]; {FIRST}; at [[0],P2,0,null]"),
                "accepted",
            ),
            (
                &format!("{FACTS}; {FIRST}"),
                "8: no earlier fact says who wins take at {1} with P2 to move",
            ),
        ],
    );
}

#[test]
fn a_line_of_play_reaches_its_failure() {
    table(
        "strategy s for take(_) {
           invariant x != 6
           when x == 3: play sub(3)
           when x != 4: play to x' != 0 or x == 1
         }
         refute r { for n in 1..9: P1 wins take(n) by s }",
        "",
        &[
            (r#"instance [2]; play [0,[1]]; play [0,[1]]; fails "loses""#, "accepted"),
            (r#"instance [3]; fails "illegal_move""#, "accepted"),
            (r#"instance [7]; play [0,[2]]; play [0,[1]]; fails "no_rule""#, "accepted"),
            (r#"instance [7]; play [0,[1]]; fails "invariant""#, "accepted"),
            (r#"instance [7]; play [0,[2]]; fails "invariant""#, "7: nothing fails here"),
            (r#"instance [1]; play [0,[1]]; fails "loses""#, "7: nothing fails here"),
            (r#"instance [5]; play [0,[1]]; fails "no_rule""#, "7: nothing fails here"),
            (r#"instance [4]; fails "loses""#, "6: the failure here is `no_rule`, not `loses`"),
            (
                "instance [7]; play [0,[1]]; play [0,[1]]",
                "7: the line goes on after a broken invariant",
            ),
            (
                "instance [2]; play [0,[2]]",
                "6: take at {2} with P1 to move: the strategy does not choose that move",
            ),
            (
                "instance [2]; play [0,[1]]; play [0,[2]]",
                "7: take at {1} with P2 to move: sub(2) is illegal",
            ),
            ("instance [2]; play [0,[1]]; play [5,[]]", "7: there is no move 5 with 0 arguments"),
            (
                "instance [1]; play [0,[1]]; play [0,[1]]",
                "7: take at {0} with P2 to move: play has stopped",
            ),
            (
                "instance [4]; play [0,[1]]",
                "6: take at {4} with P1 to move: the strategy makes no move",
            ),
        ],
    );
}
