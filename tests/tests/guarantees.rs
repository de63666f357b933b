//! Each test that `docs/guarantees.md` names exists.

use std::fs;
use std::path::Path;

fn sources(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap_or_default(),
    }
}

#[test]
fn every_promise_has_its_test() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let crates = ["core", "queue-manager", "tests", "tests/simulation"];
    let tests = crates.map(|name| sources(&root.join(name).join("tests"))).concat();
    let page = include_str!("../../docs/guarantees.md");
    for row in page.lines().filter(|line| line.starts_with("| ") && !line.contains("| Test |")) {
        let quoted = row.rsplit('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        let names: Vec<_> = quoted.filter(|text| !text.contains(' ')).collect();
        let exists = |name: &&str| tests.contains(&format!("fn {name}()"));
        assert!(!names.is_empty() && names.iter().all(exists), "{row}");
    }
}
