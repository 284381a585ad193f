//! Valid maps in any placement, and the same with one word changed.
#![no_main]

use absp::{Map, text};
use absp_fuzz::{encode, maps::valid_map, properties::read_every_way};
use arbitrary::{Result, Unstructured};

fn run(input: &mut Unstructured<'_>) -> Result<()> {
    let (first, gaps, offset, word): (u8, [u8; 4], u16, i16) = input.arbitrary()?;
    let raw = valid_map(input)?;
    let map = Map::try_from(raw.clone()).unwrap();
    assert_eq!(map.to_bytes(), encode::packed(&raw));

    let order = [0, 3, 2, 1].map(|lump| (lump + usize::from(first)) % 4);
    let file = encode::placed(&raw, order, gaps.map(|gap| usize::from(gap % 5)));
    assert_eq!(read_every_way(&file).as_ref(), Some(&map));
    read_every_way(&encode::with_word(&file, usize::from(offset) % (file.len() - 3), word.into()));

    let mut json = Vec::new();
    text::write_json(&file, &mut json).unwrap();
    assert_eq!(text::from_json(&json), Ok(map.to_bytes()));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(&mut Unstructured::new(bytes)).expect("input that runs out reads as zeros");
});
