//! Sound messages, bent at random, against the checks that the fuzz targets use.

use mqlet_tests::message_checks as checks;

/// How often each message is bent.
const ROUNDS: usize = 40;

#[test]
fn bent_messages_are_refused_or_read_consistently() {
    let mut random = fastrand::Rng::with_seed(1414);
    for sound in checks::sound_messages() {
        for changes in (0..4).cycle().take(ROUNDS) {
            let mut input = sound.clone();
            for _ in 0..changes {
                let at = random.usize(1..input.len());
                input[at] =
                    if random.bool() { random.u8(..) } else { sound[random.usize(..sound.len())] };
            }
            for check in [checks::headers, checks::properties, checks::pcf, checks::conversion] {
                check(&input);
            }
        }
    }
}
