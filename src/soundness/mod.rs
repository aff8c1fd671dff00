//! Random claims, run through the verifier, the prover, both checkers and brute force, which must all agree.
//!
//! `WINPROOF_SOUNDNESS_SCALE` multiplies the number of cases, and `WINPROOF_SOUNDNESS_SEED` picks
//! other ones.

mod agreement;
mod brute;
mod case;
mod dice;
mod generate;
mod lean;
mod library;
mod mutants;
mod mutate;
mod proofs;

pub use case::config;
