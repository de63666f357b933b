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

const FILES: [&str; 3] = ["lock", "store.redb", "journal"];
const TABLES: usize = 1;
const JOURNAL: usize = 2;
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
    // An orderly end moves the definitions from the journal to the tables.
    builder.mqsc(SCRIPT).start().unwrap().shut_down(Duration::ZERO).unwrap();
    let server = start(folder).unwrap();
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

/// A store as a kill leaves it, with records in its tables and in its journal.
fn fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/store-v3")
}

#[test]
fn a_store_of_version_3_opens_whole() {
    check(&start(&folder_of(&files(fixture()))).unwrap());
}

#[test]
#[ignore = "run once for each new format, and keep the older files"]
fn write_the_fixture() {
    let folder = TempDir::new().unwrap();
    let _server = fill(&folder);
    fs::create_dir(fixture()).unwrap();
    write(&fixture(), &files(&folder));
}

fn files(folder: impl AsRef<Path>) -> [Vec<u8>; 3] {
    FILES.map(|name| fs::read(folder.as_ref().join(name)).unwrap())
}

fn write(folder: &Path, files: &[Vec<u8>; 3]) {
    FILES.iter().zip(files).for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
}

fn folder_of(files: &[Vec<u8>; 3]) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), files);
    folder
}

#[test]
fn a_store_that_has_lost_its_file_or_its_last_commit_is_refused() {
    let folder = TempDir::new().unwrap();
    let server = fill(&folder);
    // As a crash leaves it, and then with a bit flipped in the message that was put last.
    let mut crashed = files(&folder);
    let without_journal = folder_of(&crashed);
    fs::remove_file(without_journal.path().join(FILES[JOURNAL])).unwrap();
    let place = crashed[JOURNAL].windows(5000).position(|bytes| bytes == large()).unwrap();
    crashed[JOURNAL][place] ^= 1;
    server.shut_down(Duration::ZERO).unwrap();
    fs::remove_file(folder.path().join(FILES[TABLES])).unwrap();
    for folder in [folder, without_journal, folder_of(&crashed)] {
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
    for (whole, file) in [(&crashed, JOURNAL), (&crashed, TABLES), (&files(&folder), TABLES)] {
        let used: Vec<_> = (0..whole[file].len()).filter(|&at| whole[file][at] != 0).collect();
        // The header is small, and matters most.
        let places = (0..320).step_by(8).chain((0..60).map(|_| used[random.usize(..used.len())]));
        let mut refusals = 0;
        for place in places.collect::<Vec<_>>() {
            let mut damaged = whole.clone();
            damaged[file][place] ^= 1 << random.u8(..8);
            let folder = folder_of(&damaged);
            match start(&folder) {
                Ok(server) => check(&server),
                Err(ServerError::Store(StoreError::Behind { .. })) => refusals += 1,
                Err(ServerError::Store(StoreError::Damaged(_))) => {
                    // redb marks its header as it opens the file.
                    let left = files(&folder);
                    assert!(left[JOURNAL] == damaged[JOURNAL], "byte {place}");
                    let is_same = left[TABLES][320..] == damaged[TABLES][320..];
                    assert!(is_same || file == JOURNAL, "byte {place}");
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
        assert_eq!(mode(folder), expected);
        assert_eq!(FILES.map(|name| mode(&folder.join(name))), [0o600; 3]);
    }
}
