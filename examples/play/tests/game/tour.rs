//! A walk through the sample level.

use crate::{middle, play};

const TOUR: &str = "
    wait 0.5\n shot start.png
    go 340 -64 28\n wait 1.5\n look 5.5 -2.3\n shot door.png
    go 600 -64 28\n go 600 80 28\n go 752 80 28\n go 752 300 28
    go 576 350 -70\n wait 1\n shot pool.png
    go 740 350 100\n go 768 512 28\n wait 1.5\n shot lift.png
    go 450 512 140\n wait 0.5\n shot gallery.png
    freeze\n go 620 380 700\n wait 0.5\n look 90 -89\n shot frozen.png";

#[test]
fn through_the_door_into_the_water_up_the_lift_and_back_by_the_teleporter() {
    let [report, _] = play(&[], TOUR);
    let stops = [
        ([200.0, -80.0, 28.0], 0.1, "on model 0"),
        ([340.0, -64.0, 28.0], 8.0, "on model 0"),
        ([576.0, 350.0, -60.0], 40.0, "swimming"),
        ([768.0, 512.0, 140.0], 4.0, "on model 2"),
        ([-320.0, 208.0, 124.0], 0.1, "on model 0"),
        ([-320.0, 208.0, 124.0], 0.1, "on model 0"),
    ];
    assert_eq!(report.lines().count(), stops.len(), "{report}");
    for (line, (place, slack, state)) in report.lines().zip(stops) {
        let parts: Vec<_> = line.split("; ").collect();
        let position = parts[0].split(' ').map(|number| number.parse::<f32>().unwrap());
        assert!(
            position.zip(place).all(|(found, right)| (found - right).abs() <= slack),
            "{report}"
        );
        assert_eq!(parts[1], state, "{report}");
    }

    let ([red, green, blue], colours) = middle("start");
    assert!(
        red > green && green > blue && red < 130.0 && colours > 4,
        "the planks of the shut door"
    );
    let ([red, _, blue], _) = middle("door");
    assert!(red > 130.0 && red > 3.0 * blue, "the brass pyramid beyond the open door");
    let ([red, _, blue], _) = middle("pool");
    assert!(blue > red + 20.0, "under water");
    assert_eq!(middle("frozen"), ([0.0; 3], 1), "the baths are not in the gallery's PVS");
}
