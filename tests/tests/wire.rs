//! The fuzz targets' checks of the codec and the state machine, on seeded input.

use mqlet_tests::wire_checks::{self, recipe};

#[test]
fn the_client_survives_a_hostile_server() {
    (0..2000).for_each(|seed| wire_checks::client(&recipe(seed)));
}

#[test]
fn a_damaged_segment_is_refused_or_round_trips() {
    let mut random = fastrand::Rng::with_seed(1);
    for mut segment in (0..150).flat_map(|seed| wire_checks::traffic(&recipe(seed))) {
        for _ in 0..3 {
            wire_checks::decoder(&segment);
            let place = random.usize(..segment.len());
            segment[place] = random.u8(..);
        }
    }
}
