//! Claims: a statement over a range of instances.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Expr, Origin, Setup, StrategyId, Type};

/// A `claim` or a `refute`. Its variables are the first locals of the filter and the statement.
/// The fields that are not serialised have no bearing on whether the statement is true.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub name: String,
    pub variables: Vec<Variable>,
    pub filter: Option<Expr>,
    pub statement: Statement,
    #[serde(skip)]
    pub title: Option<String>,
    #[serde(skip)]
    pub expectation: Expectation,
    /// The theorem in `proofs/Winproof/Statements.lean` that the author says it corresponds to.
    #[serde(skip)]
    pub lean: Option<String>,
    /// Whether the solver must do without theorems for this claim.
    #[serde(skip)]
    pub without_lemmas: bool,
    #[serde(skip)]
    pub origin: Origin,
}

/// A variable of a claim. Its domain sees the variables before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    pub domain: Domain,
}

/// The values that a claim's variable takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Domain {
    List(Expr),
    /// `from.. checked to checked_to`.
    Open {
        from: Expr,
        checked_to: Option<Expr>,
    },
}

/// What a claim says of each instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Statement {
    Holds(Expr),
    Wins {
        player: Expr,
        game: Setup,
        by: Option<(StrategyId, Vec<Expr>)>,
    },
    /// `condition` also sees the state and the turn.
    Keeps {
        player: Expr,
        condition: Expr,
        game: Setup,
        by: (StrategyId, Vec<Expr>),
    },
}

/// The outcome that the author declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Expectation {
    #[default]
    Claim,
    /// A `refute`, with its `because` if it has one.
    Refute(Option<Reason>),
}

/// Why an instance fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Loses,
    IllegalMove,
    NoRule,
    Invariant,
    False,
}

impl Statement {
    /// The strategy under test and its arguments, if there is one.
    pub fn strategy(&self) -> Option<&(StrategyId, Vec<Expr>)> {
        match self {
            Statement::Holds(_) => None,
            Statement::Wins { by, .. } => by.as_ref(),
            Statement::Keeps { by, .. } => Some(by),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Reason::Loses => "loses",
            Reason::IllegalMove => "illegal_move",
            Reason::NoRule => "no_rule",
            Reason::Invariant => "invariant",
            Reason::False => "false",
        })
    }
}
