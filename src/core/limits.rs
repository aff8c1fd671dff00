//! Limits on evaluation. Passing one is an error that names it.

/// The most elements in a list. A domain that is only iterated over is not a list in this sense.
pub const LIST_LENGTH: usize = 1 << 24;

/// The deepest nesting of calls to definitions, or of `follow` and `switch` within one move.
pub const CALL_DEPTH: usize = 10_000;

/// The deepest nesting of an expression or a block in core form.
pub const NESTING: usize = 1_000;
