//! The codec, the client and the queue manager against captures of IBM's client and a real queue
//! manager. `MQLET_CAPTURES` names their folder.

mod client;
mod codec;
mod server;

use std::{env, fs};

use mqlet::capture::{Capture, Connection};

/// Every captured connection, with a name that says where it is.
fn connections() -> Vec<(String, Connection)> {
    let folder = env::var_os("MQLET_CAPTURES").expect("set MQLET_CAPTURES to a folder of captures");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "hex"));
    paths.sort();
    let mut all = Vec::new();
    for path in paths {
        let capture = Capture::parse(&fs::read(&path).unwrap()).unwrap();
        let name = |index| format!("{} connection {index}", path.file_name().unwrap().display());
        all.extend(capture.connections.into_iter().enumerate().map(|(i, each)| (name(i), each)));
    }
    assert!(!all.is_empty(), "MQLET_CAPTURES holds no capture");
    all
}

/// The connections that can be replayed.
fn gap_free_connections() -> Vec<(String, Connection)> {
    connections().into_iter().filter(|(_, connection)| connection.gaps.is_empty()).collect()
}
