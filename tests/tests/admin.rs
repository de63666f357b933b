//! The checks of the fuzz targets for administration, on seeded changes to their starting inputs.

use mqlet_tests::admin_checks;

fn with_changes(seeds: Vec<Vec<u8>>, check: fn(&[u8])) {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in seeds {
        check(&seed);
        for _ in 0..200 {
            let (mut input, place) = (seed.clone(), random.usize(..seed.len()));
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
    with_changes(admin_checks::SCRIPTS.iter().map(|&it| it.into()).collect(), admin_checks::script);
}

#[test]
fn any_command_is_answered() {
    with_changes(admin_checks::commands(), admin_checks::command);
}
