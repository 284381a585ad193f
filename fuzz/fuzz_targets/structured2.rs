//! Valid levels in any placement, and the same with one word changed.
#![no_main]

use absp::{Level, text};
use absp_fuzz::v2::{encode, random::Choices};
use absp_fuzz::{encode::with_word, levels::read_every_way};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Choices(bytes);
    let (first, stride, gaps) = (input.below(16), 1 + 2 * input.below(8), input.bytes());
    let (offset, word) = (u16::from_le_bytes(input.bytes()), i16::from_le_bytes(input.bytes()));
    let raw = input.level();
    let mut level = Level::try_from(raw.clone()).unwrap();
    assert_eq!(level.to_bytes(), encode::packed(&raw));

    let order = std::array::from_fn(|place| (first + stride * place) % 16);
    let file = encode::placed(&raw, order, gaps.map(|gap| usize::from(gap % 5)));
    assert_eq!(read_every_way(&file).as_ref(), Some(&level));
    read_every_way(&with_word(&file, usize::from(offset) % (file.len() - 3), word.into()));

    let mut json = Vec::new();
    text::write_json(&file, &mut json).unwrap();
    assert_eq!(text::from_json(&json), Ok(level.to_bytes()));

    level.set_extension("classname", &gaps[..first]).unwrap();
    level.remove_extension("");
    let edited = level.to_bytes();
    let edited = Level::from_bytes(&edited).unwrap();
    assert_eq!([edited.extension("classname"), edited.extension("")], [Some(&gaps[..first]), None]);
});
