//! Writes the lines of a certificate.

use std::io::{self, Write};

use serde::Serialize;

use super::Line;

/// Writes lines to a stream, and counts them for the last one.
pub struct Writer<W: Write> {
    out: W,
    lines: u64,
    /// The line in hand. It reaches `out` in one piece, since small writes are slow.
    text: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W) -> Self {
        Writer { out, lines: 0, text: Vec::new() }
    }

    /// Writes a [`Line`], or something that serialises as one.
    pub fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.text.clear();
        serde_json::to_writer(&mut self.text, line)?;
        self.text.push(b'\n');
        self.lines += 1;
        self.out.write_all(&self.text)
    }

    /// Writes the last line and hands back the stream.
    pub fn finish(mut self) -> io::Result<W> {
        self.write(&Line::End(self.lines))?;
        Ok(self.out)
    }
}
