//! Compares our segments with IBM's, field by field, against a list of allowed differences.

use std::collections::{BTreeMap, BTreeSet};

use mqlet::capture::{explain, segment_name};
use mqlet_core::wire::Frame;

/// A field that may differ: the segment's name or `*`, the field's path, and why.
pub type Allowed = (&'static str, &'static str, &'static str);

/// The differences found so far.
#[derive(Debug)]
pub struct Differences {
    allowed: &'static [Allowed],
    used: BTreeSet<usize>,
    /// One example of each difference that is not allowed.
    unexplained: BTreeMap<String, String>,
    compared: usize,
}

impl Differences {
    /// Starts with none.
    pub fn new(allowed: &'static [Allowed]) -> Self {
        Self { allowed, used: BTreeSet::new(), unexplained: BTreeMap::new(), compared: 0 }
    }

    /// Compares two segments that should be the same. `place` says where they are from.
    pub fn compare(&mut self, place: &str, ibm: &Frame<'_>, ours: &Frame<'_>) {
        let segment = segment_name(ibm.header.kind());
        assert_eq!(segment, segment_name(ours.header.kind()), "at {place}");
        let fields = |frame| -> BTreeMap<_, _> {
            explain(frame).into_iter().map(|field| (field.path(), field)).collect()
        };
        let (ibm, ours) = (fields(ibm), fields(ours));
        for path in ibm.keys().chain(ours.keys()) {
            let (ibm, ours) = (ibm.get(path), ours.get(path));
            if ibm.map(|field| &field.bytes) == ours.map(|field| &field.bytes) {
                continue;
            }
            let covers =
                |entry: &Allowed| (entry.0 == "*" || entry.0 == segment) && entry.1 == path;
            if let Some(index) = self.allowed.iter().position(covers) {
                self.used.insert(index);
                continue;
            }
            let [ibm, ours] = [ibm, ours].map(|field| field.map_or("absent", |field| &field.shown));
            let example = format!("IBM {ibm}, ours {ours}, at {place}");
            self.unexplained.entry(format!("{segment} {path}")).or_insert(example);
        }
        self.compared += 1;
    }

    /// Fails on a difference that is not listed, and on a listed one that never occurred. Gives
    /// the number of segments compared.
    pub fn finish(self) -> usize {
        assert!(self.unexplained.is_empty(), "unlisted differences: {:#?}", self.unexplained);
        let entries = self.allowed.iter().enumerate();
        let stale: Vec<_> = entries.filter(|(index, _)| !self.used.contains(index)).collect();
        assert!(stale.is_empty(), "listed, but never different: {stale:#?}");
        self.compared
    }
}
