//! A store outlives the version that wrote it, and a damaged one is never taken for a whole one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mqlet::mqi::{Name, ObjectType, Selector};
use mqlet::xa::{Vote, XaFlags, Xid};
use mqlet::{Access, Client, Id, Message, Reason, Settings};
use mqlet_qmgr::store::StoreError;
use mqlet_qmgr::{Server, ServerError};
use tempfile::TempDir;

const FILE: &str = "store.redb";
const SCRIPT: &str = "\
DEFINE QLOCAL(ORDERS) DESCR('New orders') MAXDEPTH(77)
DEFINE QALIAS(ORDERS.ALIAS) TARGET(ORDERS)
DEFINE NAMELIST(ROUTES) NAMES(A,B)
DEFINE PROCESS(WORKER) APPLICID('worker')
DEFINE CHANNEL(ORDERS.SVRCONN) CHLTYPE(SVRCONN) MCAUSER('app')
SET AUTHREC PROFILE('ORDERS.**') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(PUT,GET,INQ)";

fn start(folder: &TempDir) -> Result<Server, ServerError> {
    Server::builder().data_folder(folder.path()).start()
}

fn connect(server: &Server) -> Client {
    let settings = Settings::builder().server(server.address()).channel("ORDERS.SVRCONN");
    Client::connect(&settings.build().unwrap()).unwrap()
}

fn xid() -> Xid {
    Xid::new(1, "global", "branch").unwrap()
}

fn large() -> Vec<u8> {
    (0..5000_u32).map(|index| index as u8).collect()
}

/// Writes a record of every kind. The server is still running.
fn fill(folder: &TempDir) -> Server {
    let builder = Server::builder().name("QM.STORED").data_folder(folder.path());
    let server = builder.mqsc(SCRIPT).start().unwrap();
    let mut client = connect(&server);
    let queue = client.open("ORDERS", Access::PUT | Access::GET).unwrap();
    let urgent =
        Message::from_text("urgent").with_priority(7).with_correl_id(Id::new(b"7").unwrap());
    client.put(&queue, "got in a branch").unwrap();
    client.xa().open().unwrap();
    client.xa().start(&xid(), XaFlags::NOFLAGS).unwrap();
    client.get(&queue).unwrap().unwrap();
    client.put(&queue, "put in a branch").unwrap();
    client.xa().end(&xid(), XaFlags::SUCCESS).unwrap();
    assert_eq!(client.xa().prepare(&xid()).unwrap(), Vote::Prepared);
    client.xa().close().unwrap();
    client.put(&queue, urgent.with_property("region", "EU").unwrap()).unwrap();
    let mut unit = client.transaction().unwrap();
    unit.get(&queue).unwrap().unwrap();
    unit.backout().unwrap();
    client.put(&queue, Message::new(large())).unwrap();
    server
}

/// Checks all that [`fill`] wrote.
fn check(server: &Server) {
    let mut client = connect(server);
    assert_eq!(client.peer().name, Name::literal("QM.STORED"));
    let denied = client.open("ORDERS", Access::BROWSE).unwrap_err();
    assert_eq!(denied.reason(), Reason::NOT_AUTHORIZED);
    let orders = client.open("ORDERS", Access::INQUIRE).unwrap();
    let found = client.inquire(&orders, &[Selector::CA_Q_DESC, Selector::IA_MAX_Q_DEPTH]).unwrap();
    assert_eq!((found[0].as_text(), found[1].as_integer()), (Some("New orders"), Some(77)));
    for (kind, name, text) in
        [(ObjectType::NAMELIST, "ROUTES", "NAMES(A,B)"), (ObjectType::PROCESS, "WORKER", "worker")]
    {
        let display = format!("DISPLAY {}({name}) ALL", kind.name().unwrap());
        let report = server.with_engine(move |it| mqlet_qmgr::mqsc::run(it, display.as_bytes()));
        let shown = &report.unwrap().unwrap().displayed[0].text;
        assert!(shown.contains(text), "{shown}");
    }

    let queue = client.open("ORDERS.ALIAS", Access::GET).unwrap();
    let drain = |client: &mut Client| -> Vec<_> {
        std::iter::from_fn(|| client.get(&queue).unwrap()).collect()
    };
    let [urgent, second] = &drain(&mut client)[..] else { panic!("two messages are available") };
    assert_eq!((urgent.body(), urgent.descriptor().priority()), (&b"urgent"[..], 7));
    assert_eq!((urgent.correl_id(), urgent.backout_count()), (Id::new(b"7").unwrap(), 1));
    assert_eq!(urgent.property("region").unwrap(), Some("EU".into()));
    assert_eq!(second.body(), large());

    client.xa().open().unwrap();
    assert_eq!(client.xa().recover().unwrap(), [xid()]);
    client.xa().commit(&xid()).unwrap();
    client.xa().close().unwrap();
    assert!(drain(&mut client).iter().map(Message::body).eq([b"put in a branch"]));
}

fn fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/store-v2.redb")
}

#[test]
fn a_store_of_version_2_opens_whole() {
    let folder = TempDir::new().unwrap();
    fs::copy(fixture(), folder.path().join(FILE)).unwrap();
    check(&start(&folder).unwrap());
}

#[test]
#[ignore = "run once for each new format, and keep the older files"]
fn write_the_fixture() {
    let folder = TempDir::new().unwrap();
    fill(&folder).shut_down(Duration::ZERO).unwrap();
    assert!(!fixture().exists());
    fs::copy(folder.path().join(FILE), fixture()).unwrap();
}

/// The files of a store: its lock, and its database.
fn files(folder: &TempDir) -> [Vec<u8>; 2] {
    ["lock", FILE].map(|name| fs::read(folder.path().join(name)).unwrap())
}

fn folder_of([lock, database]: &[Vec<u8>; 2]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("lock"), lock).unwrap();
    fs::write(folder.path().join(FILE), database).unwrap();
    folder
}

#[test]
fn a_store_that_has_lost_its_file_or_its_last_commit_is_refused() {
    let folder = TempDir::new().unwrap();
    let server = fill(&folder);
    // As a crash leaves it, and then with a bit flipped in the message that was put last.
    let mut crashed = files(&folder);
    let place = crashed[1].windows(5000).position(|bytes| bytes == large()).unwrap();
    crashed[1][place] ^= 1;
    server.shut_down(Duration::ZERO).unwrap();
    fs::remove_file(folder.path().join(FILE)).unwrap();
    for folder in [folder, folder_of(&crashed)] {
        for _ in 0..2 {
            let refusal = start(&folder).unwrap_err();
            assert!(matches!(refusal, ServerError::Store(StoreError::Behind { .. })), "{refusal}");
        }
        fs::remove_file(folder.path().join("lock")).unwrap();
        start(&folder).unwrap();
    }
}

#[test]
#[ignore = "tests/run crash"]
fn a_flipped_bit_is_refused_or_harmless() {
    let folder = TempDir::new().unwrap();
    let server = fill(&folder);
    let crashed = files(&folder);
    server.shut_down(Duration::ZERO).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for whole in [crashed, files(&folder)] {
        let used: Vec<_> = (0..whole[1].len()).filter(|&place| whole[1][place] != 0).collect();
        // The header is small, and matters most.
        let places = (0..320).step_by(8).chain((0..60).map(|_| used[random.usize(..used.len())]));
        let mut refusals = 0;
        for place in places.collect::<Vec<_>>() {
            let mut damaged = whole.clone();
            damaged[1][place] ^= 1 << random.u8(..8);
            let folder = folder_of(&damaged);
            match start(&folder) {
                Ok(server) => check(&server),
                Err(ServerError::Store(StoreError::Behind { .. })) => refusals += 1,
                Err(ServerError::Store(StoreError::Damaged(_))) => {
                    // redb marks its header as it opens the file.
                    assert!(files(&folder)[1][320..] == damaged[1][320..], "byte {place}");
                    refusals += 1;
                }
                Err(error) => panic!("byte {place}: {error}"),
            }
        }
        assert!(refusals > 0);
    }
}

#[test]
fn a_plain_file_is_not_taken_for_the_folder() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = Server::builder().data_folder(file.path()).start().unwrap_err();
    assert!(error.to_string().contains("is not a folder"), "{error}");
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_a_store_even_in_an_open_folder() {
    use std::os::unix::fs::PermissionsExt;
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    let open = TempDir::new().unwrap();
    fs::set_permissions(&open, fs::Permissions::from_mode(0o755)).unwrap();
    for (folder, expected) in [(open.path(), 0o755), (&open.path().join("new"), 0o700)] {
        drop(Server::builder().data_folder(folder).start().unwrap());
        assert_eq!((mode(folder), mode(&folder.join(FILE))), (expected, 0o600));
    }
}
