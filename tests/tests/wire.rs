//! The fuzz targets' checks of the codec and the state machine, on seeded input.

use mqlet_tests::recipe::seeded;
use mqlet_tests::{client_checks, wire_checks};

#[test]
fn the_client_survives_a_hostile_server() {
    (0..500).for_each(|seed| client_checks::scripted(&seeded(seed)));
}

#[test]
fn client_and_server_survive_damage_between_them() {
    (0..100).for_each(|seed| client_checks::relayed(&seeded(seed)));
}

#[test]
fn a_damaged_segment_is_refused_or_round_trips() {
    let mut random = fastrand::Rng::with_seed(1);
    for mut segment in (0..50).flat_map(|seed| client_checks::traffic(&seeded(seed))) {
        for _ in 0..3 {
            wire_checks::decoder(&segment);
            let place = random.usize(..segment.len());
            segment[place] = random.u8(..);
        }
    }
}
