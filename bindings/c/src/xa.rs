//! The X/Open switch, through which a transaction manager drives a thread's connection.

use std::collections::VecDeque;
use std::ffi::{c_char, c_int, c_long};
use std::sync::{Arc, Mutex};

use mqlet::mqi::{Name, Reason};
use mqlet::xa::{Vote, Xa, XaCode, XaFlags, Xid};

use crate::connection::{Connection, Destination};
use crate::memory;
use crate::open_string::OpenString;
use crate::outcome::{Failure, guard, remember};
use crate::settings::Request;
use crate::table::lock;
use crate::thread::{self, Thread};

/// `XID`.
#[repr(C)]
struct RawXid {
    format_id: c_long,
    gtrid_length: c_long,
    bqual_length: c_long,
    data: [u8; 128],
}

type OnString = unsafe extern "C" fn(*mut c_char, c_int, c_long) -> c_int;
type OnBranch = unsafe extern "C" fn(*mut RawXid, c_int, c_long) -> c_int;

/// `struct xa_switch_t`.
#[repr(C)]
pub struct Switch {
    name: [u8; 32],
    flags: c_long,
    version: c_long,
    open: OnString,
    close: OnString,
    start: OnBranch,
    end: OnBranch,
    rollback: OnBranch,
    prepare: OnBranch,
    commit: OnBranch,
    recover: unsafe extern "C" fn(*mut RawXid, c_long, c_int, c_long) -> c_int,
    forget: OnBranch,
    complete: unsafe extern "C" fn(*mut c_int, *mut c_int, c_int, c_long) -> c_int,
}

/// The switch's flag that says a branch stays with its thread.
pub const TMNOMIGRATE: c_long = 2;

impl Switch {
    /// `MQRMIXASwitch`.
    pub const IBM: Self = Self::new("MQSeries_XA_RMI", open);
    /// `dc_xa_mqc_switch`.
    pub const TP1: Self = Self::new("MQClient", open_if_enabled);

    const fn new(text: &str, open: OnString) -> Self {
        let mut name = [0; 32];
        name.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        let (flags, version) = (TMNOMIGRATE, 0);
        Self {
            name,
            flags,
            version,
            open,
            close,
            start,
            end,
            rollback,
            prepare,
            commit,
            recover,
            forget,
            complete,
        }
    }
}

/// What one thread's `xa_open` opened.
struct Opened {
    owner: (u32, Thread),
    rmid: c_int,
    /// `None` if `DCMQCEXPTRN=N` keeps the queue manager out of global transactions.
    connection: Option<Arc<Connection>>,
    /// What a scan by `xa_recover` has yet to hand over.
    scan: Option<VecDeque<Xid>>,
}

static OPENED: Mutex<Vec<Opened>> = Mutex::new(Vec::new());

pub(crate) fn hold() -> impl Sized + 'static {
    lock(&OPENED)
}

fn here() -> (u32, Thread) {
    (crate::fork::process(), thread::current())
}

fn connections() -> Vec<Arc<Connection>> {
    let all = lock(&OPENED);
    all.iter()
        .filter(|each| each.owner == here())
        .filter_map(|each| each.connection.clone())
        .collect()
}

/// The connection that a transaction manager has opened to this queue manager, on this thread.
pub(crate) fn connection_to(queue_manager: Name) -> Option<Arc<Connection>> {
    connections().into_iter().find(|connection| connection.is_to(queue_manager))
}

pub(crate) fn manages(connection: &Arc<Connection>) -> bool {
    connections().iter().any(|managed| Arc::ptr_eq(managed, connection))
}

pub(crate) fn end_thread() {
    lock(&OPENED).retain(|each| each.owner != here());
}

/// A call's code, or the number of branches that it recovered.
type Answer = Result<XaCode, XaCode>;

fn with_opened<T>(rmid: c_int, act: impl FnOnce(&mut Opened) -> T) -> Result<T, XaCode> {
    let mut all = lock(&OPENED);
    let opened = all.iter_mut().find(|each| each.owner == here() && each.rmid == rmid);
    opened.map(act).ok_or(XaCode::XAER_PROTO)
}

fn forget_opened(rmid: c_int) {
    lock(&OPENED).retain(|each| each.owner != here() || each.rmid != rmid);
}

/// Runs an entry point that takes no flags beyond `known`.
fn answer(flags: c_long, known: XaFlags, call: impl FnOnce(XaFlags) -> Answer) -> c_int {
    let flags = XaFlags(flags as i32);
    let answer = match flags - known {
        XaFlags::NOFLAGS => guard(|| Ok(call(flags))).unwrap_or(Err(XaCode::XAER_RMFAIL)),
        unknown if unknown.contains(XaFlags::ASYNC) => Err(XaCode::XAER_ASYNC),
        _ => Err(XaCode::XAER_INVAL),
    };
    answer.unwrap_or_else(|code| code).0
}

/// Keeps a failure for `mqlet_last_error`, and gives the code that stands for it.
fn failed(failure: impl Into<Failure>, code: XaCode) -> XaCode {
    remember(failure.into());
    code
}

fn call_on<T>(
    connection: &Connection,
    call: impl FnOnce(Xa<'_>) -> mqlet::Result<T>,
) -> Result<T, XaCode> {
    let mut state = connection.enter().map_err(|failure| failed(failure, XaCode::XAER_PROTO))?;
    let client = state.client().map_err(|failure| failed(failure, XaCode::XAER_RMFAIL))?;
    call(client.xa()).map_err(|error| {
        let code = error.xa_code();
        failed(error, code)
    })
}

/// Makes a call on the queue manager; `None` if it is kept out of global transactions.
fn call<T>(
    rmid: c_int,
    call: impl FnOnce(Xa<'_>) -> mqlet::Result<T>,
) -> Result<Option<T>, XaCode> {
    let connection = with_opened(rmid, |opened| opened.connection.clone())?;
    connection.map(|connection| call_on(&connection, call)).transpose()
}

fn parse_open_string(text: &str) -> Result<Request, Failure> {
    let parsed =
        OpenString::parse(text).map_err(|(reason, why)| Failure::Explained(reason, why))?;
    let mut request = Request::new(parsed.queue_manager);
    request.destination.route = parsed.route;
    parsed.settings.into_iter().for_each(|(setting, value)| request.set(setting, value));
    Ok(request)
}

unsafe extern "C" fn open(info: *mut c_char, rmid: c_int, flags: c_long) -> c_int {
    answer(flags, XaFlags::NOFLAGS, |_| {
        let is_usable =
            |opened: &mut Opened| opened.connection.as_ref().is_none_or(|own| own.is_alive());
        if with_opened(rmid, is_usable) == Ok(true) {
            return Ok(XaCode::XA_OK);
        }
        let text = memory::string(info.cast(), -1, memory::BUFFER).or(Err(XaCode::XAER_INVAL))?;
        let request = parse_open_string(str::from_utf8(text).or(Err(XaCode::XAER_INVAL))?);
        let Request { settings, destination, sharing } =
            request.map_err(|failure| failed(failure, XaCode::XAER_INVAL))?;
        // One that the program made earlier must not work outside the transactions.
        let earlier = |wanted: &Destination| {
            let mut own = Connection::of_this_thread().into_iter().map(|(_, own)| own);
            own.find(|own| own.serves(wanted) && !manages(own))
        };
        let connection = match earlier(&destination) {
            Some(connection) => connection,
            None => {
                let settings =
                    settings.resolve().map_err(|error| failed(error, XaCode::XAER_INVAL))?;
                let new = Connection::new(&settings, destination, sharing)
                    .map_err(|failure| failed(failure, XaCode::XAER_RMERR))?;
                let other = earlier(&Destination { queue_manager: new.peer.name, route: None });
                new.yield_to(other)
            }
        };
        call_on(&connection, |mut xa| xa.open())?;
        Ok(note_opened(rmid, Some(connection)))
    })
}

unsafe extern "C" fn open_if_enabled(info: *mut c_char, rmid: c_int, flags: c_long) -> c_int {
    let value = std::env::var_os("DCMQCEXPTRN").unwrap_or_default();
    match value.as_encoded_bytes().trim_ascii() {
        b"" | b"Y" | b"y" => open(info, rmid, flags),
        b"N" | b"n" => answer(flags, XaFlags::NOFLAGS, |_| Ok(note_opened(rmid, None))),
        _ => {
            let failure = Failure::Explained(Reason::ENVIRONMENT_ERROR, "DCMQCEXPTRN is Y or N");
            failed(failure, XaCode::XAER_INVAL).0
        }
    }
}

fn note_opened(rmid: c_int, connection: Option<Arc<Connection>>) -> XaCode {
    thread::watch();
    forget_opened(rmid);
    lock(&OPENED).push(Opened { owner: here(), rmid, connection, scan: None });
    XaCode::XA_OK
}

/// A handle that the program still holds goes on as an ordinary connection.
extern "C" fn close(_: *mut c_char, rmid: c_int, flags: c_long) -> c_int {
    answer(flags, XaFlags::NOFLAGS, |_| {
        let connection = with_opened(rmid, |opened| opened.connection.clone()).ok().flatten();
        if let Some(connection) = connection.filter(|connection| connection.is_alive()) {
            call_on(&connection, |mut xa| xa.close())?;
            if connection.handle().is_none() {
                connection.end();
            }
        }
        forget_opened(rmid);
        Ok(XaCode::XA_OK)
    })
}

unsafe fn read_xid(xid: *mut RawXid) -> Result<Xid, XaCode> {
    let read = |raw: &RawXid| {
        let (global, rest) = raw.data.split_at_checked(raw.gtrid_length.try_into().ok()?)?;
        let branch = rest.get(..raw.bqual_length.try_into().ok()?)?;
        Xid::new(raw.format_id.try_into().ok()?, global, branch).ok()
    };
    xid.as_ref().and_then(read).ok_or(XaCode::XAER_INVAL)
}

/// States entry points that take a branch and have nothing to say but that they succeeded.
macro_rules! on_branch {
    ($($name:ident($known:expr) |$xa:ident, $xid:ident, $flags:pat_param| $body:expr;)*) => {$(
        unsafe extern "C" fn $name(xid: *mut RawXid, rmid: c_int, flags: c_long) -> c_int {
            answer(flags, $known, |$flags| {
                let $xid = &read_xid(xid)?;
                call(rmid, |mut $xa| $body).map(|_| XaCode::XA_OK)
            })
        }
    )*};
}

on_branch! {
    start(XaFlags::JOIN | XaFlags::RESUME | XaFlags::NOWAIT) |xa, xid, flags| xa.start(xid, flags);
    end(XaFlags::SUCCESS | XaFlags::FAIL | XaFlags::SUSPEND | XaFlags::MIGRATE) |xa, xid, flags|
        xa.end(xid, flags);
    commit(XaFlags::ONEPHASE | XaFlags::NOWAIT) |xa, xid, flags|
        if flags.contains(XaFlags::ONEPHASE) { xa.commit_one_phase(xid) } else { xa.commit(xid) };
    rollback(XaFlags::NOFLAGS) |xa, xid, _| xa.rollback(xid);
    forget(XaFlags::NOFLAGS) |xa, xid, _| xa.forget(xid);
}

unsafe extern "C" fn prepare(xid: *mut RawXid, rmid: c_int, flags: c_long) -> c_int {
    answer(flags, XaFlags::NOFLAGS, |_| {
        let xid = read_xid(xid)?;
        let vote = call(rmid, |mut xa| xa.prepare(&xid))?;
        Ok(if vote == Some(Vote::Prepared) { XaCode::XA_OK } else { XaCode::XA_RDONLY })
    })
}

unsafe extern "C" fn recover(xids: *mut RawXid, room: c_long, rmid: c_int, flags: c_long) -> c_int {
    answer(flags, XaFlags::STARTRSCAN | XaFlags::ENDRSCAN, |flags| {
        let room = usize::try_from(room).ok().filter(|&room| room == 0 || !xids.is_null());
        let room = room.ok_or(XaCode::XAER_INVAL)?;
        let mut scan = match flags.contains(XaFlags::STARTRSCAN) {
            true => call(rmid, |mut xa| xa.recover())?.unwrap_or_default().into(),
            false => with_opened(rmid, |opened| opened.scan.take())?.ok_or(XaCode::XAER_INVAL)?,
        };
        let count = room.min(scan.len());
        for (index, xid) in scan.drain(..count).enumerate() {
            let (global, branch) = (xid.global_id(), xid.branch_qualifier());
            let mut data = [0; 128];
            data[..global.len() + branch.len()].copy_from_slice(&[global, branch].concat());
            xids.add(index).write(RawXid {
                format_id: xid.format_id().into(),
                gtrid_length: global.len() as c_long,
                bqual_length: branch.len() as c_long,
                data,
            });
        }
        with_opened(rmid, |opened| {
            opened.scan = (!flags.contains(XaFlags::ENDRSCAN)).then_some(scan)
        })?;
        Ok(XaCode(count as i32))
    })
}

/// No call is ever left running.
extern "C" fn complete(_: *mut c_int, _: *mut c_int, _: c_int, _: c_long) -> c_int {
    XaCode::XAER_PROTO.0
}
