//! Games, and the expressions that name a position to start from.

use serde::{Deserialize, Serialize};

use super::{Expr, GameId, Origin, Type};

/// The rules of one stage of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Game {
    pub name: String,
    pub params: Vec<Parameter>,
    pub requires: Vec<Expr>,
    pub fields: Vec<Field>,
    pub endings: Vec<Ending>,
    pub moves: Vec<Move>,
    pub then: Option<Setup>,
    #[serde(skip)]
    pub origin: Origin,
}

/// A parameter of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    /// Whether endings, moves and `then` may read it, which makes it part of a position.
    pub read: bool,
}

/// A field of the state. Its start value sees the parameters and the fields before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    pub start: Expr,
}

/// `win when` or `lose when`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    pub when: Expr,
    /// Whether the player to move wins.
    pub wins: bool,
}

/// A family of moves. Its arguments are the first locals of the guard and the body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub name: String,
    pub args: Vec<Argument>,
    pub guard: Option<Expr>,
    pub body: Vec<Step>,
}

/// An argument of a move. Its domain sees the arguments before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    pub domain: Expr,
}

/// One step of a move's body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// Binds the next local for the steps that follow.
    Let { name: String, value: Expr },
    /// `field[path[0]][path[1]]… = value`.
    Assign { field: usize, path: Vec<Expr>, value: Expr },
}

/// A game expression: one game, or a sum of impartial games under normal play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub parts: Vec<Part>,
    /// Who starts. Without it P1 does, except in a `then` or a view, where the turn carries over.
    pub turn: Option<Expr>,
    pub misere: bool,
    #[serde(skip)]
    pub origin: Origin,
}

/// `game(args) at { field = value, … }`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub game: GameId,
    pub args: Vec<Expr>,
    pub at: Vec<(usize, Expr)>,
}
