//! Connections and their units of work.

use mqlet::UnitOfWork;
use mqlet::mqi::{Bo, Reason};
use mqlet_core::program::Cno;
use mqlet_core::program::constants::{MQBO_NONE, MQHC_UNUSABLE_HCONN};

use crate::connection::{Connection, Sharing, with};
use crate::memory::{self, Given, Out};
use crate::outcome::{Failure, OK, Outcome, guard, known_options};
use crate::settings::Request;
use crate::types::*;
use crate::xa;

/// MQCONN.
pub unsafe fn connect(name: PMQCHAR, hconn: PMQHCONN) -> Outcome {
    let (request, hconn) = prepare(name, hconn)?;
    Ok(establish(request, &hconn)?.1)
}

/// MQCONNX.
pub unsafe fn connect_with(name: PMQCHAR, cno: PMQCNO, hconn: PMQHCONN) -> Outcome {
    let (mut request, hconn) = prepare(name, hconn)?;
    let mut cno = Given::<Cno>::read(cno, Reason::CNO_ERROR)?;
    request.add_options(&cno)?;
    let (id, warning) = establish(request, &hconn)?;
    cno.set_connection_id(id);
    cno.write_changes();
    Ok(warning)
}

unsafe fn prepare(name: PMQCHAR, hconn: PMQHCONN) -> Result<(Request, Out<i32>), Failure> {
    let hconn = Out::new(hconn, Reason::HCONN_ERROR)?;
    hconn.set(MQHC_UNUSABLE_HCONN);
    Ok((Request::new(memory::name(name, Reason::Q_MGR_NAME_ERROR)?), hconn))
}

/// Gives the connection's id, and the warning if the thread had it already.
fn establish(request: Request, hconn: &Out<i32>) -> Result<(mqlet::Id, Reason), Failure> {
    let Request { settings, destination, sharing } = request;
    let is_unshared = matches!(sharing, Sharing::Not(_));
    // A transaction manager's comes first, even if broken: no work may slip out of its hands.
    let managed = |name| xa::connection_to(name).filter(|_| is_unshared);
    // Where a route without a name leads, or a group's name, only connecting tells.
    let is_named = !destination.queue_manager.is_blank() || destination.route.is_none();
    let connection = match managed(destination.queue_manager).filter(|_| is_named) {
        Some(connection) => connection,
        None => {
            let mut own = Connection::of_this_thread().into_iter().map(|(_, own)| own);
            let found = match own.find(|own| is_unshared && own.serves(&destination)) {
                Some(connection) => connection,
                None => Connection::new(&settings.resolve()?, destination, sharing)?,
            };
            let other = managed(found.peer.name);
            found.yield_to(other)
        }
    };
    let (id, known) = (connection.peer.connection_id, connection.handle());
    hconn.set(known.unwrap_or_else(|| connection.publish()));
    Ok((id, known.map_or(Reason::NONE, |_| Reason::ALREADY_CONNECTED)))
}

/// MQDISC. Under a transaction manager it ends only the handle.
pub unsafe fn disconnect(hconn: PMQHCONN) -> Outcome {
    let hconn = Out::new(hconn, Reason::HCONN_ERROR)?;
    let connection = Connection::find(hconn.get())?;
    crate::callbacks::end_all(&connection, hconn.get())?;
    let mut state = connection.enter()?;
    Connection::withdraw(hconn.get());
    hconn.set(MQHC_UNUSABLE_HCONN);
    let result = match state.client.take_if(|_| !xa::manages(&connection)) {
        Some(client) => client.disconnect(),
        None if state.client.is_some() => Ok(()),
        None => return Err(Reason::HCONN_ERROR.into()),
    };
    state.objects.0.clear();
    state.lists.clear();
    state.sets.clear();
    committed(result.map(|()| Reason::NONE))
}

/// The MQI only warns of a commit that backed out.
fn committed(result: mqlet::Result<Reason>) -> Outcome {
    match result {
        Err(error) if error.reason() == Reason::BACKED_OUT => Ok(Reason::BACKED_OUT),
        result => Ok(result?),
    }
}

/// MQBEGIN.
pub unsafe fn begin(hconn: MQHCONN, options: PMQVOID) -> Outcome {
    with(hconn, |state| {
        if let Some(bo) = Given::<Bo>::optional(options, Reason::BO_ERROR)? {
            known_options(bo.options(), MQBO_NONE)?;
        }
        state.client()?.mqi().begin()?;
        OK
    })
}

/// MQCMIT.
pub fn commit(hconn: MQHCONN) -> Outcome {
    with(hconn, |state| committed(state.client()?.mqi().commit().map(|reply| reply.warning)))
}

/// MQBACK.
pub fn back_out(hconn: MQHCONN) -> Outcome {
    with(hconn, |state| Ok(state.client()?.mqi().backout()?.warning))
}

/// Whether the connection has a unit of work.
pub fn has_work(hconn: MQHCONN) -> bool {
    let work = guard(|| with(hconn, |state| Ok(state.client()?.mqi().unit_of_work())));
    work.is_ok_and(|work| work != UnitOfWork::None)
}

/// Makes the connection's next commit back out.
pub fn doom(hconn: MQHCONN) {
    _ = guard(|| with(hconn, |state| state.client().map(|client| client.mqi().doom())));
}
