//! The grammar of every dialect. Its nesting is fixed, so nothing here recurses.

use glam::DVec3;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

use super::lexer::Lexer;
use super::projection;
use super::syntax::{Brush, Dialect, Document, Entity, Face, Flags, Mapping, NameId, Patch};
use crate::import::ImportError;
use crate::scene::{Label, MAX_SIDES, Place, Warning};

const ROUND: [u8; 2] = *b"()";
const SQUARE: [u8; 2] = *b"[]";
/// Quake's name for a texture that is missing.
const NO_NAME: &[u8] = b"notexture";

/// How the faces of a brush are written.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Points, name, mapping.
    Classic,
    /// Points, matrix, name.
    Primitive,
    /// Plane, matrix, name.
    Doom3,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    document: Document<'a>,
    name_ids: FxHashMap<Cow<'a, [u8]>, NameId>,
}

pub fn parse<'a>(text: &'a [u8], warnings: &mut Vec<Warning>) -> Result<Document<'a>, ImportError> {
    let mut parser = Parser {
        lexer: Lexer::new(text),
        document: Document::default(),
        name_ids: FxHashMap::default(),
    };
    if parser.lexer.eat_word("Version") {
        parser.lexer.number()?;
        parser.saw(Dialect::Doom3);
    }
    while parser.lexer.peek().is_some() {
        let entity = parser.entity(warnings)?;
        parser.document.entities.push(entity);
    }
    parser.document.dialects.sort_unstable();
    Ok(parser.document)
}

impl<'a> Parser<'a> {
    fn saw(&mut self, dialect: Dialect) {
        if !self.document.dialects.contains(&dialect) {
            self.document.dialects.push(dialect);
        }
    }

    fn entity(&mut self, warnings: &mut Vec<Warning>) -> Result<Entity<'a>, ImportError> {
        self.lexer.expect(b'{')?;
        let mut entity = Entity {
            line: self.lexer.line,
            pairs: Vec::new(),
            brushes: Vec::new(),
            patches: Vec::new(),
        };
        while !self.lexer.eat(b'}') {
            if self.lexer.eat(b'{') {
                self.primitive(&mut entity, warnings)?;
            } else if self.lexer.peek() == Some(b'"') {
                entity.pairs.push((self.lexer.quoted()?, self.lexer.quoted()?));
            } else {
                return Err(self.lexer.unexpected(&format!(
                    "a key, a brush or the '}}' of the entity at line {}",
                    entity.line
                )));
            }
        }
        Ok(entity)
    }

    /// A brush or a patch, after its opening brace.
    fn primitive(
        &mut self,
        entity: &mut Entity<'a>,
        warnings: &mut Vec<Warning>,
    ) -> Result<(), ImportError> {
        let line = self.lexer.line;
        let numbers = [self.document.entities.len(), entity.brushes.len() + entity.patches.len()];
        if ["brushDef", "brushDef2", "brushDef3"].into_iter().any(|word| self.lexer.eat_word(word))
        {
            self.lexer.expect(b'{')?;
            entity.brushes.push(self.brush(line, numbers, self.style_ahead())?);
        } else if self.lexer.eat_word("patchDef2") {
            entity.patches.push(self.patch(line, false)?);
        } else if self.lexer.eat_word("patchDef3") {
            entity.patches.push(self.patch(line, true)?);
        } else if self.lexer.eat_word("terrainDef") {
            warnings
                .push(Warning::new(Place::Line(line), "a terrainDef is not read; it is left out"));
            return self.lexer.skip_block();
        } else {
            entity.brushes.push(self.brush(line, numbers, Style::Classic)?);
            return Ok(());
        }
        self.lexer.expect(b'}')
    }

    /// Of a `brushDef` of any kind. A plane has four numbers, and a point three.
    fn style_ahead(&self) -> Style {
        let mut ahead = self.lexer.clone();
        while ahead.peek() == Some(b'"') && ahead.quoted().is_ok() {}
        if ahead.bracketed::<3>(ROUND).is_ok() { Style::Primitive } else { Style::Doom3 }
    }

    /// Faces, up to and including a closing brace.
    fn brush(
        &mut self,
        line: usize,
        [entity, brush]: [usize; 2],
        style: Style,
    ) -> Result<Brush, ImportError> {
        let point = self
            .lexer
            .clone()
            .bracketed(ROUND)
            .ok()
            .map(DVec3::from)
            .filter(|point| point.is_finite());
        let label = Label { entity, brush, point: point.unwrap_or_default() };
        let mut faces = Vec::with_capacity(6);
        while !self.lexer.eat(b'}') {
            match self.lexer.peek() {
                Some(b'(') if faces.len() == MAX_SIDES => {
                    return Err(ImportError::new(
                        Place::Line(line),
                        format!("a brush passes the limit of {MAX_SIDES} sides"),
                    ));
                }
                Some(b'(') => faces.push(self.face(style)?),
                Some(b'"') => drop((self.lexer.quoted()?, self.lexer.quoted()?)),
                _ => {
                    return Err(self
                        .lexer
                        .unexpected(&format!("a face or the '}}' of the brush at line {line}")));
                }
            }
        }
        Ok(Brush { line, label, is_relative: style == Style::Doom3, placement: None, faces })
    }

    fn face(&mut self, style: Style) -> Result<Face, ImportError> {
        let line = self.lexer.line;
        let mut points = [DVec3::ZERO; 3];
        let (normal, distance) = if style == Style::Doom3 {
            let [x, y, z, offset] = self.lexer.bracketed(ROUND)?;
            (DVec3::new(x, y, z), -offset)
        } else {
            for point in &mut points {
                *point = self.lexer.bracketed(ROUND)?.into();
            }
            let (first, second) = (points[0] - points[1], points[2] - points[1]);
            let normal = first.cross(second);
            let is_in_line =
                normal.length_squared() <= 1e-24 * first.length_squared() * second.length_squared();
            (if is_in_line { DVec3::ZERO } else { normal }, normal.dot(points[1]))
        };
        let (name, mapping) = if style == Style::Classic {
            let name =
                if self.lacks_name() { self.intern(Cow::Borrowed(NO_NAME)) } else { self.name()? };
            (name, self.classic_mapping(points)?)
        } else {
            self.saw(if style == Style::Doom3 { Dialect::Doom3 } else { Dialect::BrushPrimitives });
            self.lexer.expect(b'(')?;
            let matrix = [self.lexer.bracketed(ROUND)?, self.lexer.bracketed(ROUND)?];
            self.lexer.expect(b')')?;
            (self.name()?, Mapping::Matrix(matrix))
        };
        // Hexen 2 adds one number, Quake 2 three and Daikatana six.
        let (mut extras, mut count) = ([0; 3], 0);
        while matches!(self.lexer.peek(), Some(b'0'..=b'9' | b'-' | b'+' | b'.')) {
            let value = self.lexer.number()?;
            if let Some(extra) = extras.get_mut(count) {
                *extra = value as i64 as u32;
            }
            count += 1;
        }
        let flags = (count >= 3).then_some(Flags {
            contents: extras[0],
            surface: extras[1],
            value: extras[2],
        });
        if flags.is_some() && style == Style::Classic {
            self.saw(Dialect::Flags);
        }
        Ok(Face { line, normal, distance, name, mapping, flags })
    }

    fn classic_mapping(&mut self, points: [DVec3; 3]) -> Result<Mapping, ImportError> {
        if self.lexer.peek() == Some(b'[') {
            self.saw(Dialect::Valve);
            let axes = [self.lexer.bracketed(SQUARE)?, self.lexer.bracketed(SQUARE)?];
            let [_rotation, scale @ ..] = self.lexer.numbers::<3>()?;
            return Ok(projection::from_valve(axes, scale));
        }
        self.saw(Dialect::Standard);
        let [shift_u, shift_v, degrees, scale @ ..] = self.lexer.numbers::<5>()?;
        let [origin, second, third] = points;
        Ok(if self.lexer.is_followed_by(b"//TX1") {
            projection::from_quark(origin, third, second)
        } else if self.lexer.is_followed_by(b"//TX2") {
            projection::from_quark(origin, second, third)
        } else {
            Mapping::Standard { shift: [shift_u, shift_v], degrees, scale }
        })
    }

    /// The counts in the header are not trusted: the rows are read as far as they go.
    fn patch(&mut self, line: usize, has_steps: bool) -> Result<Patch, ImportError> {
        self.saw(Dialect::Patches);
        self.lexer.expect(b'{')?;
        let name = self.name()?;
        self.lexer.expect(b'(')?;
        let [_, _, steps @ ..] = self.lexer.numbers::<4>()?;
        while !self.lexer.eat(b')') {
            self.lexer.number()?;
        }
        self.lexer.expect(b'(')?;
        let mut rows = Vec::new();
        while !self.lexer.eat(b')') {
            self.lexer.expect(b'(')?;
            let mut row = Vec::new();
            while !self.lexer.eat(b')') {
                row.push(self.lexer.bracketed(ROUND)?);
            }
            rows.push(row);
        }
        while self.lexer.peek() == Some(b'"') {
            self.lexer.quoted()?;
        }
        self.lexer.expect(b'}')?;
        Ok(Patch { line, name, rows, steps: has_steps.then_some(steps) })
    }

    /// Some editors write nothing for a face with no texture. A name may be a number, so the
    /// numbers are counted: a mapping has five, and flags three more.
    fn lacks_name(&self) -> bool {
        let mut ahead = self.lexer.clone();
        match ahead.peek_name() {
            Some(b'[') => ahead.bracketed::<4>(SQUARE).is_ok(),
            Some(b'0'..=b'9' | b'-' | b'+' | b'.') => {
                let count = std::iter::from_fn(|| ahead.number().ok()).take(9).count();
                matches!((count, ahead.peek()), (5 | 8, Some(b'(' | b'}')))
            }
            _ => false,
        }
    }

    fn name(&mut self) -> Result<NameId, ImportError> {
        self.lexer.name().map(|name| self.intern(name))
    }

    fn intern(&mut self, name: Cow<'a, [u8]>) -> NameId {
        let names = &mut self.document.names;
        *self.name_ids.entry(name).or_insert_with_key(|name| {
            names.push(name.to_vec());
            NameId(names.len() - 1)
        })
    }
}
