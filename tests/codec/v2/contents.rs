use absp::ContentFlags;

/// The specification's table is generated from the declared fields.
#[test]
fn each_name_is_that_of_its_declared_bit() {
    let page = include_str!("../../../spec/absp-v2.md");
    let table =
        page.split("generated: ContentFlags").nth(1).unwrap().split("<!-- end").next().unwrap();
    let mut declared = Vec::new();
    for row in table.lines().filter(|line| line.starts_with("| bit ")) {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        assert_eq!(cells[1], format!("bit {}", declared.len()));
        let width: usize = cells[2].split(' ').next().unwrap().parse().unwrap();
        declared.extend((0..width).map(|index| match cells[4] {
            "reserved" => None,
            "game" => Some(format!("game{index}")),
            name => Some(name.into()),
        }));
    }
    assert_eq!(declared.len(), 32);
    for (bit, name) in declared.iter().enumerate() {
        let flags = ContentFlags::from_bits(1 << bit);
        assert!(flags.names().eq(name.as_deref()), "bit {bit}");
        assert!(name.iter().all(|name| name.parse() == Ok(flags)), "bit {bit}");
    }
}

#[test]
fn each_constant_has_its_name() {
    use ContentFlags as C;
    let kinds =
        [C::SOLID, C::WINDOW, C::CLIP, C::SKY, C::WATER, C::SLIME, C::LAVA, C::LADDER, C::TRIGGER];
    assert_eq!(
        kinds.map(|kind| kind.to_string()).join(" "),
        "solid window clip sky water slime lava ladder trigger"
    );
    let sets = [
        C::NONE,
        C::SHOT,
        C::PLAYER,
        C::LIQUID,
        C::game(0).unwrap() | C::game(15).unwrap(),
        C::from_bits(0x201),
        C::from_bits(0x8000),
    ];
    assert_eq!(
        sets.map(|set| set.to_string()),
        [
            "none",
            "solid,window,sky",
            "solid,window,clip,sky",
            "water,slime,lava",
            "game0,game15",
            "solid,0x200",
            "0x8000"
        ]
    );
    assert_eq!(C::game(16), None);
    assert_eq!(format!("{:?}", C::LIQUID), "ContentFlags(water,slime,lava)");
}

#[test]
fn lists_of_names_are_parsed() {
    assert_eq!(" Water , none,SOLID".parse(), Ok(ContentFlags::SOLID | ContentFlags::WATER));
    for wrong in ["", "solid,", "reserved", "game", "game16", "solid water"] {
        assert!(wrong.parse::<ContentFlags>().is_err(), "{wrong}");
    }
}

#[test]
fn sets_combine() {
    let [a, b] = [0b0011, 0b0110].map(ContentFlags::from_bits);
    let mut both = a;
    both |= b;
    assert_eq!(
        [a | b, both, a & b, a - b].map(ContentFlags::bits),
        [0b0111, 0b0111, 0b0010, 0b0001]
    );
    assert_eq!(
        [both.contains(a), a.contains(b), a.intersects(b), (a - b).intersects(b)],
        [true, false, true, false]
    );
}
