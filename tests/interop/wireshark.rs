//! Wireshark's reading of all the recorded traffic, beside ours.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use mqlet::capture::{Capture, Connection, Field, Segment, explain, segment_name};
use mqlet_core::layout::Kind;
use mqlet_core::wire::{Body, Control, Header, Verb};

use crate::pcap;
use crate::tally::Tally;

const GROUP: &str = "Wireshark";

/// Wireshark's name for a field, and ours.
const FIELDS: &[(&str, &[&str])] = &[
    ("mq.tsh.type", &["TSH.segment_type"]),
    ("mq.tsh.seglength", &["TSH.segment_length"]),
    ("mq.api.reasoncode", &["API.reason"]),
    ("mq.api.hobj", &["API.handle"]),
    ("mq.spi.verb", &["SPI.verb"]),
    ("mq.od.objname", &["MQOD.object_name"]),
    ("mq.open.options", &["LPOO.options", "MQOPEN options"]),
    ("mq.close.options", &["MQCLOSE options"]),
    ("mq.md.msgid", &["MQMD.msg_id"]),
    ("mq.pmo.options", &["MQPMO.options"]),
    ("mq.gmo.getmsgopt", &["MQGMO.options", "REQUEST_MSGS.options"]),
    ("mq.gmo.waitint", &["MQGMO.wait_interval"]),
    ("mq.gmo.matchopt", &["MQGMO.match_options", "SELECTION.match_options"]),
    ("mq.put.length", &["data_length", "length"]),
    ("mq.msgreq.maxmsglen", &["REQUEST_MSGS.max_length"]),
    ("mq.msgreq.waitintrv", &["REQUEST_MSGS.wait_interval"]),
    ("mq.msgasy.seglength", &["ASYNC_MESSAGE.data_length"]),
    ("mq.notif.code", &["NOTIFICATION.code"]),
    ("mq.inq.sel", &["selectors"]),
];

/// What tshark says about one segment.
struct Reading {
    complaints: String,
    values: Vec<String>,
}

pub fn run(traffic: &[Connection], tally: &Tally) -> Result<()> {
    let file = crate::results().join("traffic.pcap");
    pcap::write(&file, traffic)?;
    let segments: Vec<_> = traffic.iter().flat_map(|connection| &connection.segments).collect();
    println!("recorded {} segments on {} connections", segments.len(), traffic.len());
    let (readings, decoded) = std::thread::scope(|scope| {
        let decoder = scope.spawn(|| ensure_decoded(&file, &segments));
        (dissect(&file, segments.len()), decoder.join().expect("the decoder's check panicked"))
    });
    let readings = readings?;
    tally.record(GROUP, "mqlet decode reads the same file", decoded);
    let name = "no complaint that the real captures do not draw";
    match env::var_os("MQLET_CAPTURES") {
        None if env::var_os("MQSERVER").is_some() => {
            tally.not_run(GROUP, name, "needs MQLET_CAPTURES");
        }
        folder => tally.record(GROUP, name, {
            let folder = folder.context("set MQLET_CAPTURES to the folder of real captures");
            folder.and_then(|folder| ensure_no_new_complaint(folder.as_ref(), &segments, &readings))
        }),
    }
    compare_fields(&segments, &readings, tally)
}

fn dissect(file: &Path, count: usize) -> Result<Vec<Reading>> {
    let mut tshark = Command::new("tshark");
    // The packets are our own making, so TCP's analysis of them would say nothing.
    tshark.args(["-n", "-o", "tcp.analyze_sequence_numbers:FALSE", "-T", "fields"]);
    tshark.args(["-e", "_ws.expert.message"]);
    tshark.args(FIELDS.iter().flat_map(|field| ["-e", field.0])).arg("-r").arg(file);
    let output = tshark.output()?;
    ensure!(output.status.success(), "tshark: {}", String::from_utf8_lossy(&output.stderr));
    let readings: Vec<_> = String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| {
            let mut columns = line.split('\t').map(str::to_owned);
            Reading { complaints: columns.next().unwrap_or_default(), values: columns.collect() }
        })
        .collect();
    ensure!(readings.len() == count, "tshark read {} of {count} packets", readings.len());
    Ok(readings)
}

/// Each complaint with the type of segment that drew it, and the first packet of the kind.
fn complaints(segments: &[&Segment], readings: &[Reading]) -> BTreeMap<String, usize> {
    let mut all = BTreeMap::new();
    for (index, (segment, reading)) in segments.iter().zip(readings).enumerate() {
        let is_misread = reading.complaints.split(',').all(|it| it == "Trailing stray characters")
            && has_records_in_spi_open(segment);
        if !reading.complaints.is_empty() && !is_misread {
            all.entry(format!("{}: {}", name(segment), reading.complaints)).or_insert(index + 1);
        }
    }
    all
}

fn name(segment: &Segment) -> String {
    let kind = Header::decode(&segment.bytes).map(|header| header.kind());
    kind.map_or_else(|error| error.to_string(), segment_name)
}

fn ensure_no_new_complaint(folder: &Path, segments: &[&Segment], ours: &[Reading]) -> Result<()> {
    let mut real = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "hex") {
            real.extend(Capture::parse(&fs::read(path)?)?.connections);
        }
    }
    let real_segments: Vec<_> = real.iter().flat_map(|connection| &connection.segments).collect();
    ensure!(!real_segments.is_empty(), "{} holds no captures", folder.display());
    let file = crate::results().join("real.pcap");
    pcap::write(&file, &real)?;
    ensure_decoded_as_pcapng(&file, &real_segments)?;
    let usual = complaints(&real_segments, &dissect(&file, real_segments.len())?);
    let mut new = complaints(segments, ours);
    new.retain(|complaint, _| !usual.contains_key(complaint));
    ensure!(new.is_empty(), "with the first packet of each: {new:#?}");
    Ok(())
}

fn compare_fields(segments: &[&Segment], readings: &[Reading], tally: &Tally) -> Result<()> {
    let mut troubles = vec![BTreeMap::new(); FIELDS.len()];
    let (mut agreed, mut starts) = (vec![0; FIELDS.len()], HashMap::new());
    let paths = FIELDS.iter().flat_map(|field| field.1);
    let names: BTreeSet<_> = paths.filter_map(|path| path.rsplit(['.', ' ']).next()).collect();
    let mut judged = BTreeSet::new();
    for (index, (segment, reading)) in segments.iter().zip(readings).enumerate() {
        let frame = segment.frame().with_context(|| format!("packet {}", index + 1))?;
        // Most segments are repeats, which need no second look if they were read alike.
        let is_whole = frame.header.control().contains(Control::WHOLE);
        if is_whole && !judged.insert((&segment.bytes, &reading.values)) {
            continue;
        }
        let (mut fields, call) = (explain(&frame), segment_name(frame.header.kind().request()));
        fields.retain(|field| names.contains(field.name));
        // Wireshark joins the segments of a long call, and shows the whole with the last.
        let (cut, is_last) = (
            (segment.from, frame.header.conversation),
            frame.header.control().contains(Control::LAST),
        );
        let start = match (frame.header.is_continuation(), is_last) {
            (true, true) => starts.remove(&cut),
            (false, false) if frame.header.kind().may_be_cut() => {
                starts.insert(cut, fields.clone()).and(None)
            }
            _ => None,
        };
        for (at, ((_, paths), theirs)) in FIELDS.iter().zip(&reading.values).enumerate() {
            let is_at = |field: &&Field| paths.iter().any(|path| is_path(field, &call, path));
            let joined = start.iter().flatten().filter(|_| !theirs.is_empty());
            let trouble = match fields.iter().chain(joined).find(is_at) {
                Some(own) if theirs.is_empty() && is_passed_over(own, &frame.body) => continue,
                None if theirs.is_empty() => continue,
                Some(own) if is_same(own, theirs) => {
                    agreed[at] += 1;
                    continue;
                }
                Some(own) if theirs.is_empty() => format!("does not read {own}"),
                Some(own) => format!("reads {theirs}, not {own}"),
                None => format!("reads {theirs}, and we nothing"),
            };
            let key = (name(segment), theirs.is_empty());
            troubles[at].entry(key).or_insert_with(|| format!("packet {}: {trouble}", index + 1));
        }
    }
    for (((field, _), troubles), agreed) in FIELDS.iter().zip(troubles).zip(agreed) {
        let result = (|| {
            ensure!(troubles.is_empty(), "{troubles:#?}");
            ensure!(agreed > 0 || !tally.wants_all(), "no segment has it");
            Ok(())
        })();
        tally.record(GROUP, field, result);
    }
    Ok(())
}

/// Wireshark 4.0 does not know the length of a version 3 LPOO, and finds the MQOD behind one only
/// in some calls. It misses it in most of the real captures' requests too.
fn is_passed_over(field: &Field, body: &Body<'_>) -> bool {
    field.structure == "MQOD" && matches!(body, Body::Call { verb: Verb::SpiOpen { .. }, .. })
}

/// Wireshark 4.0 looks in the wrong place for the records or the selector of an SPI open, whoever
/// wrote it, IBM's client included. No capture has either.
fn has_records_in_spi_open(segment: &Segment) -> bool {
    let body = segment.frame().map(|frame| frame.body);
    matches!(body, Ok(Body::Call { verb: Verb::SpiOpen { records: [_, ..], .. }, .. }))
}

fn is_path(field: &Field, call: &str, path: &str) -> bool {
    let path = path.strip_prefix(call).and_then(|rest| rest.strip_prefix(' ')).unwrap_or(path);
    path.split_once('.').unwrap_or(("", path)) == (field.structure, field.name)
}

/// Message data may hold further structures, whose values follow the first.
fn is_same(own: &Field, theirs: &str) -> bool {
    let mut values = theirs.split(',');
    match own.kind {
        Kind::Integer => own.bytes.chunks(4).all(|word| {
            let own = word.iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte));
            let number = values.next().and_then(|text| match text.strip_prefix("0x") {
                Some(digits) => i64::from_str_radix(digits, 16).ok(),
                None => text.parse().ok(),
            });
            number.is_some_and(|number| number as u32 == own)
        }),
        Kind::Text => {
            let text = String::from_utf8_lossy(&own.bytes);
            values.next().map(str::trim_end) == Some(text.trim_end_matches([' ', '\0']))
        }
        _ => values.next() == Some(&hex::encode(&own.bytes)),
    }
}

fn ensure_decoded(file: &Path, segments: &[&Segment]) -> Result<()> {
    let output = Command::new(crate::command()?).arg("decode").arg(file).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout)?;
    let mut titles = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    for segment in segments {
        let wanted = format!(" {} {}, {} bytes", segment.from, name(segment), segment.bytes.len());
        let title = titles.next().unwrap_or_default();
        ensure!(title.ends_with(&wanted), "{title:?} in place of{wanted}");
    }
    ensure!(titles.next().is_none(), "it found more segments than there are");
    Ok(())
}

fn ensure_decoded_as_pcapng(pcap: &Path, segments: &[&Segment]) -> Result<()> {
    let file = pcap.with_extension("pcapng");
    let status = Command::new("editcap").args(["-F", "pcapng"]).arg(pcap).arg(&file).status()?;
    ensure!(status.success(), "editcap failed");
    ensure_decoded(&file, segments).context("in Wireshark's pcapng")
}
