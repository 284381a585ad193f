use serde_json::ser::Formatter;
use std::io::{Result, Write};

/// The top object and the lumps in it are indented; anything deeper stays on its line.
const INDENTED_LEVELS: usize = 2;

/// Lays JSON out with one record to a line, so that two files can be compared by `diff`.
#[derive(Default)]
pub struct RecordPerLine {
    depth: usize,
    is_empty: bool,
}

impl RecordPerLine {
    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        (self.depth, self.is_empty) = (self.depth + 1, true);
        out.write_all(bracket)
    }

    fn separate<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        self.is_empty = false;
        let comma = if is_first { "" } else { "," };
        match self.depth <= INDENTED_LEVELS {
            true => write!(out, "{comma}\n{:1$}", "", 2 * self.depth),
            false => out.write_all(if is_first { b"" } else { b", " }),
        }
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_empty) && self.depth < INDENTED_LEVELS {
            write!(out, "\n{:1$}", "", 2 * self.depth)?;
        }
        out.write_all(bracket)
    }
}

impl Formatter for RecordPerLine {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> Result<()> {
        self.separate(out, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> Result<()> {
        self.separate(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"}")
    }

    /// As the dump prints it, and the same with every release of serde_json.
    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, value: f32) -> Result<()> {
        write!(out, "{value:?}")
    }

    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> Result<()> {
        write!(out, "{value:?}")
    }
}
