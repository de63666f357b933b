//! Finds where our requests differ from those of IBM's client, field by field.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use anyhow::{Result, ensure};
use mqlet::capture::{Field, Segment, explain, segment_name};
use mqlet_core::layout::Kind;
use mqlet_core::wire::{Body, RequestFlags, SegmentType, Verb};

use crate::comparison::Exchange;
use crate::listed::LISTED;

/// Compares, and remembers which reasons were needed.
#[derive(Default)]
pub struct Judge {
    used: Mutex<BTreeSet<&'static str>>,
}

impl Judge {
    pub fn compare(&self, scenario: &str, theirs: &[Exchange], ours: &[Exchange]) -> Result<()> {
        let mut handles = Handles::default();
        let mut unlisted = Vec::new();
        for (theirs, ours) in theirs.iter().zip(ours) {
            // JMS does XA on a connection apart, which numbers its handles afresh.
            let mut apart = Handles::default();
            let handles = if ours.step.verb.starts_with("xa-") { &mut apart } else { &mut handles };
            for difference in differences(&theirs.requests, &ours.requests, handles)? {
                let line = format!("{scenario}: {}: {difference}", ours.step);
                let explains = |pattern: &&str| fits(&format!("*{pattern}"), &line);
                match LISTED.iter().find(|row| row.1.iter().any(explains)) {
                    Some((reason, _)) => _ = self.used.lock().unwrap().insert(reason),
                    None => unlisted.push(line),
                }
            }
        }
        ensure!(unlisted.is_empty(), "{}", unlisted.join("\n"));
        Ok(())
    }

    /// Fails if the list explains a difference that is gone.
    pub fn finish(self) -> Result<()> {
        let (reasons, used) = (LISTED.iter().map(|row| row.0), self.used.into_inner()?);
        let stale: Vec<_> = reasons.filter(|reason| !used.contains(reason)).collect();
        ensure!(stale.is_empty(), "{stale:#?}");
        Ok(())
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(start).is_some_and(|text| {
        (0..=text.len()).any(|at| text.get(at..).is_some_and(|text| fits(rest, text)))
    })
}

struct Request {
    /// Its type, and enough more to tell a client's own errands from the application's calls.
    name: String,
    fields: Vec<Field>,
    /// What follows the data, which no field shows.
    padding: Vec<u8>,
}

impl Request {
    fn all(segments: &[Segment]) -> Result<Vec<Self>> {
        let mut requests = segments.iter().map(Self::new).collect::<Result<Vec<_>>>()?;
        // How many there are depends on the clock.
        requests
            .dedup_by(|a, b| a.name == segment_name(SegmentType::HEARTBEAT) && a.name == b.name);
        Ok(requests)
    }

    fn new(segment: &Segment) -> Result<Self> {
        let frame = segment.frame()?;
        let kind = segment_name(frame.header.kind());
        let name = match &frame.body {
            Body::Call { verb: Verb::Spi(spi) | Verb::SpiOpen { spi, .. }, .. } => {
                format!("{kind} {}", spi.verb().name().unwrap_or_default())
            }
            Body::Call { verb: Verb::Open { od, .. }, .. } => {
                format!("{kind} {}", od.object_type().name().unwrap_or_default())
            }
            Body::Notification(news) => {
                format!("{kind} {}", news.code().name().unwrap_or_default())
            }
            Body::MessageRequest { request, .. }
                if !request.flags().contains(RequestFlags::GET) =>
            {
                format!("listener's {kind}")
            }
            _ => kind,
        };
        let end = frame.data.as_ptr_range().end.addr() - segment.bytes.as_ptr().addr();
        Ok(Self { name, fields: explain(&frame), padding: segment.bytes[end..].to_vec() })
    }
}

/// The server numbers handles, and IBM's client holds some of its own. So theirs and ours are
/// the same if each always comes with the other.
#[derive(Default)]
struct Handles([HashMap<Vec<u8>, Vec<u8>>; 2]);

impl Handles {
    fn correspond(&mut self, theirs: &Field, ours: &Field) -> bool {
        let is_object = |field: &Field| {
            matches!(field.name, "handle" | "context") && !matches!(field.bytes[0], 0 | 0xff)
        };
        let mut pairs = |at: usize, a: &Field, b: &Field| {
            *self.0[at].entry(a.bytes.clone()).or_insert_with(|| b.bytes.clone()) == b.bytes
        };
        is_object(theirs) && is_object(ours) && pairs(0, theirs, ours) && pairs(1, ours, theirs)
    }
}

/// Pairs requests by name and in order, and describes all that is not the same.
fn differences(theirs: &[Segment], ours: &[Segment], handles: &mut Handles) -> Result<Vec<String>> {
    let (mut theirs, mut found, mut last) = (Request::all(theirs)?, Vec::new(), 0);
    for own in Request::all(ours)? {
        let Some(at) = theirs.iter().position(|request| request.name == own.name) else {
            found.push(format!("only we send {}", own.name));
            continue;
        };
        if at < std::mem::replace(&mut last, at) {
            found.push(format!("{} comes earlier from IBM", own.name));
        }
        let fields = field_differences(&theirs.remove(at), &own, handles);
        found.extend(fields.into_iter().map(|field| format!("{} {field}", own.name)));
    }
    found.extend(theirs.iter().map(|request| format!("only IBM sends {}", request.name)));
    Ok(found)
}

fn field_differences(theirs: &Request, ours: &Request, handles: &mut Handles) -> Vec<String> {
    let mut found = Vec::new();
    for field in &theirs.fields {
        let path = field.path();
        match ours.fields.iter().find(|own| own.path() == path) {
            None => found.push(format!("{path} is only IBM's")),
            Some(own) if handles.correspond(field, own) || own.bytes == field.bytes => {}
            Some(own) => found.push(format!("{path} {}", contrast(field, own))),
        }
    }
    let is_extra = |own: &&Field| theirs.fields.iter().all(|field| field.path() != own.path());
    found.extend(ours.fields.iter().filter(is_extra).map(|own| own.path() + " is only ours"));
    if theirs.padding != ours.padding {
        found.push(format!("padding is {:?}, ours {:?}", theirs.padding, ours.padding));
    }
    found
}

fn contrast(theirs: &Field, ours: &Field) -> String {
    let is_all = |field: &Field, filler| field.bytes.iter().all(|&byte| byte == filler);
    match (theirs.bytes.first_chunk(), ours.bytes.first_chunk()) {
        (Some(&a), Some(&b)) if theirs.name.ends_with("options") => {
            let (a, b) = (u32::from_le_bytes(a), u32::from_le_bytes(b));
            format!("has {:#x} more, ours {:#x} more", a & !b, b & !a)
        }
        _ if theirs.kind == Kind::Text && is_all(theirs, 0) && is_all(ours, b' ') => {
            "is NULs, ours blanks".into()
        }
        _ => format!("is {:.60}, ours {:.60}", theirs.shown, ours.shown),
    }
}
