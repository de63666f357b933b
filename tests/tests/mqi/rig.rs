//! A queue manager with one connection, and short ways to call it.

use mqlet_core::layout::Text;
use mqlet_core::mqi::*;
use mqlet_qmgr::engine::{Config, ConnectionId, Engine, Timestamp};
use mqlet_qmgr::objects::ADMIN_USER;
use mqlet_qmgr::store::NoStore;

const START: Timestamp = Timestamp(1_700_000_000_000);

const OBJECTS: &str = "DEFINE QLOCAL(Q)\nDEFINE QLOCAL(OTHER)\nDEFINE QLOCAL(FAR) USAGE(XMITQ)\n\
    DEFINE QALIAS(ALIAS) TARGET(Q)\nDEFINE QREMOTE(REMOTE) RNAME(THERE) RQMNAME(FAR)\n\
    DEFINE QMODEL(MODEL) DEFTYPE(PERMDYN)\nDEFINE PROCESS(P)\nDEFINE NAMELIST(N)";

pub struct Rig {
    pub engine: Engine,
    pub id: ConnectionId,
    /// `Q`, open for everything, and for setting and saving context.
    pub queue: Handle,
}

#[derive(Debug)]
pub struct Got {
    pub md: Md,
    pub gmo: Gmo,
    pub data: Vec<u8>,
    pub warning: Reason,
}

pub fn md() -> Md {
    Md::new().set_version(2).clone()
}

pub fn od(name: &str) -> Od {
    Od::new().set_version(4).set_object_name(Name::literal(name)).clone()
}

pub fn pmo(options: PutOptions) -> Pmo {
    Pmo::new().set_version(2).set_options(options).clone()
}

pub fn gmo(options: GetOptions) -> Gmo {
    Gmo::new().set_version(3).set_options(options).set_wait_interval(UNLIMITED).clone()
}

pub fn id(byte: u8) -> Id {
    Id::new(&[byte]).unwrap()
}

impl Rig {
    pub fn new() -> Self {
        let mut engine = Engine::start(Config::new(1), NoStore, START).unwrap();
        let id = engine.connect_as(ADMIN_USER, Text::literal("trial"), ApplType::UNIX);
        let mut rig = Self { engine, id, queue: Handle::NONE };
        rig.mqsc(OBJECTS);
        let messaging = OpenOptions::INPUT_SHARED | OpenOptions::BROWSE | OpenOptions::OUTPUT;
        let context = OpenOptions::SAVE_ALL_CONTEXT | OpenOptions::SET_ALL_CONTEXT;
        rig.queue =
            rig.open("Q", messaging | context | OpenOptions::INQUIRE | OpenOptions::SET).unwrap();
        rig
    }

    pub fn mqsc(&mut self, script: &str) -> &mut Self {
        mqlet_qmgr::mqsc::run(&mut self.engine, script.as_bytes()).unwrap();
        self
    }

    pub fn wait_seconds(&mut self, seconds: u64) {
        self.engine.advance(Timestamp(START.0 + seconds * 1000));
    }

    pub fn open(&mut self, name: &str, options: OpenOptions) -> Result<Handle, Reason> {
        self.open_od(&mut od(name), options)
    }

    pub fn open_od(&mut self, od: &mut Od, options: OpenOptions) -> Result<Handle, Reason> {
        Ok(self.engine.open(self.id, od, options)?.value)
    }

    /// Returns the warning.
    pub fn put_to(
        &mut self,
        to: Handle,
        md: &mut Md,
        pmo: &mut Pmo,
        data: &[u8],
    ) -> Result<Reason, Reason> {
        Ok(self.engine.put(self.id, to, md, pmo, data.to_vec().into())?.warning)
    }

    pub fn put(&mut self, md: &mut Md, data: &[u8]) -> Result<Reason, Reason> {
        self.put_to(self.queue, md, &mut Pmo::new(), data)
    }

    pub fn put1(&mut self, name: &str, md: &mut Md, data: &[u8]) -> Result<Reason, Reason> {
        let data = data.to_vec().into();
        Ok(self.engine.put1(self.id, &mut od(name), md, &mut Pmo::new(), data)?.warning)
    }

    /// Puts a message of one byte for each byte.
    pub fn fill(&mut self, bytes: &[u8]) -> &mut Self {
        bytes.iter().for_each(|&byte| _ = self.put(&mut md(), &[byte]).unwrap());
        self
    }

    pub fn get_from(
        &mut self,
        from: Handle,
        mut md: Md,
        mut gmo: Gmo,
        room: usize,
    ) -> Result<Got, Reason> {
        let reply = self.engine.get(self.id, from, &mut md, &mut gmo, room)?;
        Ok(Got { md, gmo, data: reply.value.data.to_vec(), warning: reply.warning })
    }

    pub fn get(&mut self, options: GetOptions) -> Result<Got, Reason> {
        self.get_from(self.queue, md(), gmo(options), usize::MAX)
    }

    /// Gets from a queue by a handle of its own.
    pub fn take(&mut self, name: &str) -> Result<Got, Reason> {
        let handle = self.open(name, OpenOptions::INPUT_SHARED)?;
        self.get_from(handle, md(), gmo(GetOptions::NONE), usize::MAX)
    }

    /// The descriptor as it comes back.
    pub fn round_trip(&mut self, md: &mut Md, pmo: &mut Pmo) -> Result<Md, Reason> {
        self.put_to(self.queue, md, pmo, b"x")?;
        Ok(self.get(GetOptions::NONE)?.md)
    }

    pub fn inquire(&mut self, handle: Handle, selector: Selector) -> Result<i32, Reason> {
        Ok(self.engine.inquire(self.id, handle, &[selector], 1, 0)?.value.ints[0])
    }

    pub fn depth(&mut self) -> i32 {
        self.inquire(self.queue, Selector::IA_CURRENT_Q_DEPTH).unwrap()
    }

    /// The depth of `Q` once the unit of work is backed out.
    pub fn depth_after_backout(&mut self) -> i32 {
        self.engine.back_out(self.id).unwrap();
        self.depth()
    }

    /// Whether `call` works without its option while the queue manager ends, and fails with it.
    pub fn fails_if_quiescing<T>(
        &mut self,
        call: impl Fn(&mut Self, bool) -> Result<T, Reason>,
    ) -> bool {
        self.engine.quiesce();
        call(self, false).is_ok() && call(self, true).err() == Some(Reason::Q_MGR_QUIESCING)
    }
}
