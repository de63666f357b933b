//! XA from the Rust client, over TCP, to the local queue manager.

use std::time::Duration;

use mqlet::mqi::{Md, Pmo, PutOptions};
use mqlet::xa::{Vote, XaCode, XaFlags, Xid};
use mqlet::{Access, Client, Get, Put, Queue, QueueSet, Reason, Settings};
use mqlet_qmgr::Server;

const QUEUE: &str = "DEV.QUEUE.1";

fn settings(server: &Server) -> Settings {
    let address = server.address().to_string();
    Settings::builder().server(&address).channel("DEV.APP.SVRCONN").build().unwrap()
}

fn connect(server: &Server) -> (Client, Queue) {
    let mut client = Client::connect(&settings(server)).unwrap();
    let queue = client.open(QUEUE, Access::PUT | Access::GET).unwrap();
    client.xa().open().unwrap();
    (client, queue)
}

/// Lengths that need each amount of padding, up to the longest.
fn xid(number: u8) -> Xid {
    Xid::new(1, [number; 64], &[9; 64][usize::from(number)..]).unwrap()
}

fn put_in(client: &mut Client, queue: &Queue, xid: &Xid, text: &str) {
    client.xa().start(xid, XaFlags::NOFLAGS).unwrap();
    client.put(queue, text).unwrap();
    client.xa().end(xid, XaFlags::SUCCESS).unwrap();
}

fn drain(client: &mut Client, queue: &Queue) -> Vec<String> {
    let messages = std::iter::from_fn(|| client.get(queue).unwrap());
    messages.map(|message| message.text().unwrap().to_string()).collect()
}

#[test]
fn prepared_branches_are_recovered_after_a_restart() {
    for sharing in [0, 10] {
        let folder = tempfile::tempdir().unwrap();
        let builder = || Server::builder().data_folder(folder.path());
        let server = builder().sharing_conversations(sharing).start().unwrap();
        let (mut client, queue) = connect(&server);
        let mut xids: Vec<_> = (0..31).map(xid).collect();
        for (number, xid) in xids.iter().enumerate() {
            put_in(&mut client, &queue, xid, &number.to_string());
            assert_eq!(client.xa().prepare(xid).unwrap(), Vote::Prepared);
        }
        server.shut_down(Duration::ZERO).unwrap();
        assert_eq!(client.xa().commit(&xids[0]).unwrap_err().xa_code(), XaCode::XAER_RMFAIL);

        let server = builder().start().unwrap();
        let (mut client, queue) = connect(&server);
        assert_eq!(client.xa().recover().unwrap(), xids);
        assert!(drain(&mut client, &queue).is_empty());
        client.xa().commit(&xids.remove(7)).unwrap();
        xids.iter().for_each(|xid| client.xa().rollback(xid).unwrap());
        assert_eq!(drain(&mut client, &queue), ["7"]);
        assert_eq!(client.xa().recover().unwrap(), []);
    }
}

#[test]
fn a_transaction_manager_alone_ends_units_of_work() {
    let server = Server::in_memory().unwrap();
    let (mut client, queue) = connect(&server);
    let mut pmo = Pmo::new();
    let outside =
        client.mqi().put(&queue, &mut Md::new(), pmo.set_options(PutOptions::SYNCPOINT), b"");
    assert_eq!(outside.unwrap_err().reason(), Reason::SYNCPOINT_NOT_AVAILABLE);
    client.xa().start(&xid(1), XaFlags::NOFLAGS).unwrap();
    client.put(&queue, "kept").unwrap();
    let errors = [
        client.transaction().unwrap_err(),
        client.mqi().begin().unwrap_err(),
        client.mqi().commit().unwrap_err(),
        client.mqi().backout().unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.reason()), [Reason::ENVIRONMENT_ERROR; 4]);
    assert_eq!(client.xa().close().unwrap_err().xa_code(), XaCode::XAER_PROTO);
    client.xa().end(&xid(1), XaFlags::SUCCESS).unwrap();
    client.xa().commit_one_phase(&xid(1)).unwrap();

    client.xa().close().unwrap();
    let mut transaction = client.transaction().unwrap();
    assert_eq!(transaction.xa().open().unwrap_err().xa_code(), XaCode::XAER_PROTO);
    assert_eq!(drain(&mut transaction, &queue), ["kept"]);
    transaction.commit().unwrap();
}

#[test]
fn news_of_one_branch_leaves_another_alone() {
    let server = Server::in_memory().unwrap();
    let (mut client, queue) = connect(&server);
    client.xa().start(&xid(1), XaFlags::NOFLAGS).unwrap();
    client.put(&queue, "failed").unwrap();
    client.xa().end(&xid(1), XaFlags::SUSPEND).unwrap();
    client.xa().start(&xid(2), XaFlags::NOFLAGS).unwrap();
    client.xa().end(&xid(1), XaFlags::FAIL).unwrap();
    assert_eq!(client.xa().prepare(&xid(1)).unwrap_err().xa_code(), XaCode::XA_RBROLLBACK);
    assert_eq!(client.xa().forget(&xid(1)).unwrap_err().xa_code(), XaCode::XAER_NOTA);
    assert_eq!(client.xa().branch(), Some(xid(2)));
    client.put(&queue, "kept").unwrap();
    client.xa().end(&xid(2), XaFlags::SUCCESS).unwrap();
    client.xa().commit_one_phase(&xid(2)).unwrap();
    assert_eq!(drain(&mut client, &queue), ["kept"]);
}

#[test]
fn a_disconnect_in_a_branch_backs_out() {
    let server = Server::in_memory().unwrap();
    let (mut client, queue) = connect(&server);
    client.put(&queue, "stays").unwrap();
    client.xa().start(&xid(1), XaFlags::NOFLAGS).unwrap();
    assert_eq!(drain(&mut client, &queue), ["stays"]);
    assert_eq!(client.disconnect().unwrap_err().reason(), Reason::BACKED_OUT);
    let (mut client, queue) = connect(&server);
    let message = client.get_wait(&queue, Duration::from_secs(60)).unwrap().unwrap();
    assert_eq!(message.descriptor().backout_count(), 1);
}

#[test]
fn a_set_keeps_to_a_group_only_if_the_branch_that_began_it_commits() {
    for commits in [true, false] {
        let server = Server::in_memory().unwrap();
        let (mut client, queue) = connect(&server);
        let other = client.open("DEV.QUEUE.2", Access::PUT | Access::GET).unwrap();
        client.put_with(&queue, "first", Put::new().in_group()).unwrap();
        client.put(&other, "other").unwrap();
        let set = QueueSet::new([&queue, &other]);
        client.xa().start(&xid(1), XaFlags::NOFLAGS).unwrap();
        assert_eq!(client.get_any(&set, &Get::new()).unwrap().unwrap().0, 0);
        client.xa().end(&xid(1), XaFlags::SUCCESS).unwrap();
        assert_eq!(client.xa().prepare(&xid(1)).unwrap(), Vote::Prepared);
        if commits {
            client.xa().commit(&xid(1)).unwrap();
        } else {
            client.xa().rollback(&xid(1)).unwrap();
            let (mut rival, queue) = connect(&server);
            assert_eq!(drain(&mut rival, &queue), ["first"]);
        }
        client.xa().start(&xid(2), XaFlags::NOFLAGS).unwrap();
        assert_eq!(client.get_any(&set, &Get::new()).unwrap().is_none(), commits);
    }
}
