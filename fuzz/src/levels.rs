//! What must hold for any bytes that are opened as a `Level`.

use absp::format::ModelId;
use absp::{Fault, Level, ReadError, Severity};
use std::io::Cursor;

use crate::v2::reader::SpecReader;

/// All readers agree, `check` agrees with them, and what they accept is encoded stably.
pub fn read_every_way(bytes: &[u8]) -> Option<Level<'_>> {
    let from_slice = Level::from_bytes(bytes);
    let shifted = [&[0], bytes].concat();
    let from_stream = Level::from_reader(Cursor::new(bytes)).map_err(|error| match error {
        ReadError::Invalid(fault) => fault,
        other => panic!("{other}"),
    });
    // Faults are compared in words, since one may hold a NaN.
    let comparable = |result: &Result<Level<'_>, Fault>| {
        result.as_ref().map(Level::to_bytes).map_err(ToString::to_string)
    };
    assert_eq!(comparable(&from_slice), comparable(&from_stream));
    assert_eq!(comparable(&from_slice), comparable(&Level::from_bytes(&shifted[1..])));

    let mut errors =
        Level::check(bytes).into_iter().filter(|fault| fault.severity() == Severity::Error);
    match &from_slice {
        Err(first) => {
            assert!(
                errors
                    .any(|fault| fault.rule() == first.rule()
                        && fault.location() == first.location())
            );
            assert!(first.location().offset <= bytes.len() as u64);
        }
        Ok(level) => {
            assert_eq!(errors.next(), None);
            let encoded = level.to_bytes();
            assert_eq!(&Level::from_bytes(&encoded).unwrap(), level);
            follow_everything(level, &SpecReader(&encoded));
        }
    }
    from_slice.ok()
}

/// Every span, blob and index leads where the specification says.
fn follow_everything(level: &Level<'_>, reader: &SpecReader<'_>) {
    for (number, entity) in (0..).zip(level.entities()) {
        let pairs = reader.pairs(number);
        assert!(entity.pairs().eq(pairs.iter().copied()));
        assert_eq!(entity.model().map_or(-1, |model| model.0 as i32), reader.model_of(number));
        let class = pairs.iter().rev().find(|pair| pair.0.eq_ignore_ascii_case(b"classname"));
        assert_eq!(entity.value("classname"), class.map(|pair| pair.1));
        assert!(
            level.entities_of_class(&entity.class()).any(|found| found.index() == entity.index())
        );
        assert!(entity.vector("classname").into_iter().flatten().all(f32::is_finite));
    }
    assert!(level.extensions().eq(reader.extensions()));
    for model in (0..level.models().len() as u32).map(ModelId) {
        let drawn = level.draw_calls(model).flat_map(|call| {
            assert!(
                call.material.is_none_or(|id| level.material(id).is_some())
                    && !call.indices.is_empty()
            );
            let material = call.material.map_or(-1, |id| id.0 as i32);
            call.indices.step_by(3).map(move |index| (material, index as i32 / 3))
        });
        assert!(drawn.eq(reader.drawn(model.0 as i32)));
        assert!(level.depth(model).unwrap() <= level.as_raw().nodes.len());
        // A ray ends, and is stopped by what it ends in.
        let (collider, end) = (level.collider(model).unwrap(), [1.5, 0.5, -1.0]);
        assert_eq!(
            collider.contents(end).bits(),
            reader.contents(model.0 as i32, end.map(f64::from))
        );
        assert!(collider.cast_ray([1.0, 1.0, 5.0], end).is_some() || !collider.blocks(end));
    }
}
