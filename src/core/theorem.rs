//! The theorems that may stand in for a search, and the exact games that they speak of.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Game, GameId, Program};

/// A theorem that the solver and the checkers may rely on. `docs/certificates.md` states each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theorem {
    /// The Grundy value of a Nim position is its nim-sum.
    Bouton,
    /// In Building Nim, P1 wins once she can make one stack taller than all the others together.
    TallestStack,
    /// In Building Nim, P1 wins once she can reach a power of two that no second stack can.
    TopBit,
}

static NIM: LazyLock<Game> = LazyLock::new(|| parse(include_str!("nim.json")));
static BUILDING_NIM: LazyLock<Game> = LazyLock::new(|| parse(include_str!("building_nim.json")));

fn parse(json: &str) -> Game {
    serde_json::from_str(json).expect("a built-in definition is valid")
}

impl Program {
    /// Whether the game is the library's `nim`, definition for definition.
    pub fn is_nim(&self, game: GameId) -> bool {
        self.games.get(game) == Some(&*NIM)
    }

    /// Whether the game is the library's `building_nim`, going on in the library's `nim`.
    pub fn is_building_nim(&self, game: GameId) -> bool {
        let Some(game) = self.games.get(game) else { return false };
        let Some(next) = game.then.as_ref().and_then(|then| then.parts.first()) else {
            return false;
        };
        let mut expected = BUILDING_NIM.clone();
        for part in expected.then.iter_mut().flat_map(|then| &mut then.parts) {
            part.game = next.game;
        }
        *game == expected && self.is_nim(next.game)
    }
}

impl fmt::Display for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Theorem::Bouton => "bouton",
            Theorem::TallestStack => "tallest_stack",
            Theorem::TopBit => "top_bit",
        })
    }
}
