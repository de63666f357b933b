//! The checks of the fuzz targets for administration, settings and the stores, on seeded changes to
//! their starting inputs.

use mqlet_tests::{admin_checks, outbox_checks, settings_checks, store_checks, text_checks};

fn with_changes(seeds: impl IntoIterator<Item: AsRef<[u8]>>, rounds: u32, check: fn(&[u8])) {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in seeds {
        let seed = seed.as_ref();
        check(seed);
        for _ in 0..rounds {
            let (mut input, place) = (seed.to_vec(), random.usize(..seed.len()));
            match random.u8(..3) {
                0 => input.truncate(place),
                1 => input[place] = random.u8(..),
                _ => input[place] = seed[random.usize(..seed.len())],
            }
            check(&input);
        }
    }
}

#[test]
fn any_script_is_run_or_refused_whole() {
    with_changes(admin_checks::SCRIPTS, 200, admin_checks::script);
}

#[test]
fn any_command_is_answered() {
    with_changes(admin_checks::commands(), 200, admin_checks::command);
}

#[test]
fn any_settings_are_usable_or_refused() {
    with_changes(settings_checks::SEEDS, 50, settings_checks::settings);
}

#[test]
fn any_text_is_kept_or_refused() {
    with_changes(text_checks::SEEDS, 200, text_checks::fields);
}

#[test]
fn any_stored_record_is_used_or_refused() {
    with_changes(store_checks::seeds(), 5, store_checks::records);
}

#[test]
fn any_damage_to_an_outbox_is_survived() {
    with_changes([[9, 0, 30, 0], [15, 2, 30, 1]], 300, outbox_checks::damaged);
}

#[test]
fn no_stored_number_makes_the_next_outgrow_its_key() {
    for mut record in store_checks::seeds() {
        for key in [(1 << 60) - 1, 0xa << 60, u64::MAX] {
            record[1..9].copy_from_slice(&u64::to_be_bytes(key));
            store_checks::records(&record);
        }
    }
}
