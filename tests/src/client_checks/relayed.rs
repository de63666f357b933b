//! The local queue manager, behind a relay that damages some requests.

use std::time::Duration;

use mqlet_core::layout::Text;
use mqlet_core::mqi::{ApplType, Md, Name, Od, Pmo};
use mqlet_qmgr::channel::ChannelId;
use mqlet_qmgr::objects::ADMIN_USER;
use mqlet_qmgr::store::StoreError;

use super::{Segments, Server};
use crate::recipe::Recipe;
use crate::server_checks::{Bench, CHANGES, split};

const OBJECTS: &str = "\
DEFINE QALIAS(DEV.ALIAS) TARGET(DEV.QUEUE.1)
DEFINE QLOCAL(OUT) USAGE(XMITQ)
DEFINE QREMOTE(DEV.REMOTE) RNAME(Q) RQMNAME(QM2) XMITQ(OUT)
SET AUTHREC PROFILE('DEV.**') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(ALL)";

pub struct Relayed {
    bench: Bench,
    id: ChannelId,
}

impl Relayed {
    pub fn new(recipe: &mut Recipe<'_>) -> Self {
        let mut bench = Bench::new(recipe.one_in(4).then_some("secret"));
        bench.mqsc(OBJECTS);
        Self { id: bench.accept(), bench }
    }

    fn output(&mut self) -> Segments {
        let bytes = self.bench.read(self.id);
        self.bench.store.fail_writes(None);
        split(&bytes).map(<[u8]>::to_vec).collect()
    }

    /// Another program puts a message.
    fn put(&mut self, queue: &str) {
        let (engine, mut od) = (self.bench.channels.engine_mut(self.bench.now), Od::new());
        let id = engine.connect_as(ADMIN_USER, Text::BLANK, ApplType::UNIX);
        od.set_object_name(Name::literal(queue));
        _ = engine.put1(id, &mut od, &mut Md::new(), &mut Pmo::new(), "news".into());
        engine.abort(id);
    }
}

impl Server for Relayed {
    fn accept(&mut self) {
        self.bench.cut(self.id);
        self.id = self.bench.accept();
    }

    fn answer(&mut self, recipe: &mut Recipe<'_>, segment: &[u8]) -> Segments {
        let mut segment = segment.to_vec();
        recipe.damage(&mut segment);
        self.bench.store.fail_writes(recipe.fault().map(|_| StoreError::Full));
        self.bench.send(self.id, &segment);
        self.output()
    }

    fn wait(&mut self, recipe: &mut Recipe<'_>, most: u64) -> (u64, Segments) {
        let Bench { channels, now, .. } = &mut self.bench;
        let timer = channels.poll_timeout().map(|at| (at - now.instant).as_millis() as u64);
        let passed = if recipe.one_in(2) { 0 } else { timer.unwrap_or(most).clamp(1, most) };
        *now = *now + Duration::from_millis(passed);
        channels.handle_timeout(*now);
        match recipe.below(32) {
            16..25 => self.put(recipe.pick(&["DEV.QUEUE.1", "DEV.QUEUE.2"])),
            25..31 => self.bench.mqsc(recipe.pick(&CHANGES)),
            31 => channels.quiesce(*now, Duration::from_secs(60)),
            _ => {}
        }
        (passed, self.output())
    }
}
