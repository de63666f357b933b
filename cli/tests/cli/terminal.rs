//! What a person at a terminal sees.

use std::fs::File;
use std::io::Read;
use std::thread;
use std::time::Duration;

use rustix::fs::{Mode, OFlags, open};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::Served;

/// A pseudo-terminal. Its device is held open, so that its output outlives a command.
struct Terminal {
    screen: File,
    path: String,
    _device: File,
}

impl Terminal {
    fn new() -> Self {
        let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
        let path = ptsname(&screen, []).unwrap().into_string().unwrap();
        let _device = open(&path, OFlags::WRONLY | OFlags::NOCTTY, Mode::empty()).unwrap().into();
        Self { screen: screen.into(), path, _device }
    }

    fn read_until(&mut self, end: &str) -> String {
        let mut shown = Vec::new();
        while !shown.ends_with(end.as_bytes()) {
            shown.push(0);
            self.screen.read_exact(shown.last_chunk_mut::<1>().unwrap()).unwrap();
        }
        String::from_utf8(shown).unwrap()
    }
}

#[test]
fn no_part_of_a_message_can_steer_it() {
    let Served { shell, server: _server, .. } = Served::new();
    let text = "'a\x1b[2J\u{9b}b'";
    shell.output(&format!("mqlet put DEV.QUEUE.1 {text} --property k={text}"));
    let mut terminal = Terminal::new();
    for option in ["", "--verbose", "--raw", "--body", "--json"] {
        let path = &terminal.path;
        shell.output(&format!("{{ mqlet browse DEV.QUEUE.1 {option} && echo END; }} >{path}"));
        let shown = terminal.read_until("END");
        assert!(shown.contains("[2J") && !shown.contains(['\x1b', '\u{9b}']), "{shown:?}");
    }
}

#[test]
fn long_work_shows_its_progress_there_and_nowhere_else() {
    let Served { shell, server: _server, .. } = Served::new();
    let mut terminal = Terminal::new();
    let put = "TERM=xterm mqlet put DEV.QUEUE.1";
    let mut puts =
        [&format!("{put} 2>{0}; echo END >{0}", terminal.path), put].map(|line| shell.spawn(line));
    for depth in ["2\n", "4\n"] {
        puts.iter_mut().for_each(|put| put.type_in("x\n"));
        while shell.output("mqlet inquire DEV.QUEUE.1 CURDEPTH") != depth {
            thread::sleep(Duration::from_millis(20));
        }
        // Work is long after a second.
        thread::sleep(Duration::from_millis(1100));
    }
    let [_, piped] = puts.map(|put| put.wait().expect(0, &[]));
    assert!(terminal.read_until("END").contains(" messages in "));
    assert!(!piped.errors.contains(" messages in "));
}
