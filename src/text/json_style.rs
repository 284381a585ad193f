use serde_json::ser::Formatter;
use std::cell::Cell;
use std::io::{Result, Write};

/// Lays JSON out with one record to a line, so that two files can be compared by `diff`.
pub struct RecordPerLine<'a> {
    /// Says that the next object is a file or a declared extension.
    table_follows: &'a Cell<bool>,
    open: Vec<Container>,
    is_empty: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Table,
    Lump,
    /// It stays on its line.
    Inline,
}

impl<'a> RecordPerLine<'a> {
    pub fn new(table_follows: &'a Cell<bool>) -> Self {
        Self { table_follows, open: Vec::new(), is_empty: false }
    }

    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        self.open.push(match self.open.last() {
            _ if self.table_follows.take() => Container::Table,
            Some(Container::Table) if bracket == b"[" => Container::Lump,
            _ => Container::Inline,
        });
        self.is_empty = true;
        out.write_all(bracket)
    }

    fn new_line<W: Write + ?Sized>(&self, out: &mut W) -> Result<()> {
        let depth = self.open.iter().filter(|&&container| container != Container::Inline).count();
        write!(out, "\n{:1$}", "", 2 * depth)
    }

    fn separate<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        self.is_empty = false;
        if self.open.last() == Some(&Container::Inline) {
            return out.write_all(if is_first { b"" } else { b", " });
        }
        out.write_all(if is_first { b"" } else { b"," })?;
        self.new_line(out)
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        let is_inline = self.open.pop() == Some(Container::Inline);
        if !std::mem::take(&mut self.is_empty) && !is_inline {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }
}

impl Formatter for RecordPerLine<'_> {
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
