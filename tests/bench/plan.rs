//! The rows: what is measured beside what, and toward which target.

use anyhow::Result;

use crate::clients::{self, Kind};
use crate::commands;
use crate::contest::{self, Clock, Contender};
use crate::figures::{Figures, Unit};
use crate::job::Workload::{self, *};
use crate::lab::{Lab, Program, Route};
use crate::servers::Storage;
use crate::targets::*;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;
/// The size in IBM's own reports.
const USUAL: usize = 2 * KIB;
const SIZES: [usize; 4] = [64, USUAL, 64 * KIB, 4 * MIB];
const STORAGES: [(&str, Storage); 2] = [("memory", Storage::Memory), ("disk", Storage::Disk)];

const CONVERTING: &str = "every character is converted and checked";
const COMMITTING: &str = "outside a transaction it commits for itself, a second round trip";

type Measure = dyn Fn(&mut Lab) -> Result<Figures>;

pub struct Row {
    pub name: String,
    pub target: Option<&'static Target>,
    /// Why an interface may be slower than the blocking client.
    pub reason: Option<&'static str>,
    pub measure: Box<Measure>,
}

#[derive(Default)]
struct Plan(Vec<Row>);

pub fn rows(bindings: &[String]) -> Vec<Row> {
    let mut plan = Plan::default();
    plan.beside_bare_tcp();
    plan.beside_blocking(bindings);
    plan.cpp_beside_c();
    plan.beside_ibm();
    plan.java_beside_ibm();
    plan.requests();
    plan.command_line();
    plan.queue_manager();
    plan.beside_brokers();
    plan.0
}

/// The end of a row's name, such as `2KiB/tls`.
fn setting(size: usize, route: Route) -> String {
    let route = match route {
        Route::Tls => "/tls",
        Route::Delayed => "/20ms",
        _ => "",
    };
    match size {
        MIB.. => format!("{}MiB{route}", size / MIB),
        KIB.. => format!("{}KiB{route}", size / KIB),
        _ => format!("{size}B{route}"),
    }
}

/// Every size on a plain link, and the usual one on `others`.
fn settings(others: &[Route]) -> Vec<(usize, Route)> {
    let plain = SIZES.map(|size| (size, Route::Plain));
    plain.into_iter().chain(others.iter().map(|&route| (USUAL, route))).collect()
}

impl Plan {
    fn add(
        &mut self,
        name: impl Into<String>,
        target: impl Into<Option<&'static Target>>,
        measure: impl Fn(&mut Lab) -> Result<Figures> + 'static,
    ) -> &mut Row {
        let (name, target, measure) = (name.into(), target.into(), Box::new(measure));
        self.0.push_mut(Row { name, target, reason: None, measure })
    }

    fn contest<const N: usize>(
        &mut self,
        name: String,
        target: impl Into<Option<&'static Target>>,
        clock: Clock,
        contenders: [Contender; N],
    ) -> &mut Row {
        self.add(name, target, move |lab| contest::run(lab, clock, &contenders))
    }

    fn beside_bare_tcp(&mut self) {
        for size in [64, USUAL, 64 * KIB, MIB, 4 * MIB] {
            for (name, workload) in [("put", Put), ("get", Get), ("pass", Pass)] {
                let target = match workload {
                    _ if size == 4 * MIB => Some(&LARGE),
                    Put if size < MIB => Some(&ROUND_TRIP),
                    Pass => continue,
                    _ => None,
                };
                let ours = Contender::ours(Route::Plain, workload, size);
                self.add(format!("tcp/{name}/{}", setting(size, ours.route)), target, move |lab| {
                    let tcp = ours.bare_tcp(lab)?;
                    contest::run(lab, Clock::Wall, &[ours.clone(), tcp])
                });
            }
        }
        self.add("codec/time", &CODEC, |lab| {
            let tcp = Contender::ours(Route::Plain, Put, USUAL).bare_tcp(lab)?;
            let ours = Contender::ours(Route::Plain, Codec, USUAL);
            contest::run(lab, Clock::Wall, &[ours.instead("", Program::Own(Kind::Codec)), tcp])
        });
        self.add("codec/allocations", &ALLOCATIONS, |lab| {
            let count = clients::core_allocations(lab.address(Route::Plain)?, &SIZES)?;
            Ok(Figures::alone(Unit::Count, vec![count as f64]))
        });
    }

    fn beside_blocking(&mut self, bindings: &[String]) {
        let mut interface = |name: &str, ours: Contender, plain: Workload, reason| {
            let contenders = [ours, Contender::ours(Route::Plain, plain, USUAL)];
            let name = format!("interface/{name}");
            self.contest(name, &INTERFACES, Clock::Wall, contenders).reason = reason;
        };
        let own = [
            ("tokio", Kind::Tokio, [None, Some(COMMITTING)]),
            ("embedded-io", Kind::EmbeddedIo, [None; 2]),
            ("embedded-io-async", Kind::EmbeddedIoAsync, [None; 2]),
            ("smoltcp", Kind::Smoltcp, [Some("the bench adds both ends of a second TCP link"); 2]),
            ("trace", Kind::Traced, [Some("each call formats two records and writes them"); 2]),
        ];
        let own = own.map(|(name, kind, reasons)| (name, Program::Own(kind), reasons));
        let bindings = bindings.iter().map(|it| (&**it, Program::Outside(it.clone()), [None; 2]));
        let through = |program, workload| Contender {
            program,
            ..Contender::ours(Route::Plain, workload, USUAL)
        };
        for (name, program, [for_put, for_get]) in own.into_iter().chain(bindings) {
            interface(&format!("{name}/put"), through(program.clone(), Put), Put, for_put);
            interface(&format!("{name}/get"), through(program.clone(), Get), Get, for_get);
            if program == Program::Own(Kind::Tokio) {
                let drain = Drain { batch: 10 };
                interface("tokio/transaction", through(program, drain), drain, None);
            }
        }
        for (name, workload, reason) in [
            ("queues/all-busy", GetAny { busy: 3 }, None),
            (
                "queues/one-busy",
                GetAny { busy: 1 },
                Some("each empty queue has its turn, a round trip"),
            ),
            ("conversion/client", GetText, Some(CONVERTING)),
            ("conversion/server", GetConverted, Some(CONVERTING)),
        ] {
            interface(name, Contender::ours(Route::Plain, workload, USUAL), Get, reason);
        }
    }

    fn cpp_beside_c(&mut self) {
        for (call, workload) in [("put", Put), ("get", Get)] {
            let usual = Contender::ours(Route::Plain, workload, USUAL);
            let contenders = [("C++", "cpp"), ("C", "c")]
                .map(|(name, script)| usual.instead(name, Program::Outside(script.into())));
            self.contest(format!("cpp/{call}"), &CPP, Clock::Wall, contenders);
        }
    }

    fn beside_ibm(&mut self) {
        let with_ibm = |ours: Contender| [ours.clone(), ours.instead("IBM", Program::ibm())];
        for (size, route) in settings(&[Route::Tls]) {
            for (name, workload) in [("put", Put), ("get", Get), ("commit", Commit)] {
                let contenders = with_ibm(Contender::ours(route, workload, size));
                let name = format!("cpu/{name}/{}", setting(size, route));
                self.contest(name, &CLIENT_CPU, Clock::ClientCpu, contenders);
            }
        }
        for (size, route) in settings(&[Route::Tls, Route::Delayed]) {
            let batch = (16 * MIB / size).min(100);
            let contenders = with_ibm(Contender::ours(route, Stream { batch }, size));
            let name = format!("stream/{}", setting(size, route));
            self.contest(name, &STREAMING, Clock::Wall, contenders);
        }
        let [ours, ibm] = with_ibm(Contender::ours(Route::Delayed, Drain { batch: 10 }, USUAL));
        let jms = Contender { name: "IBM's JMS", workload: Listen { batch: 10 }, ..ibm.clone() };
        let name = format!("drain/{}", setting(USUAL, Route::Delayed));
        self.contest(name, &DRAINING, Clock::Wall, [ours, ibm, jms]);
    }

    fn java_beside_ibm(&mut self) {
        let java = Program::Outside("java".into());
        for (name, workload) in [("put", Put), ("get", Get), ("commit", Commit)] {
            let ours = Contender::ours(Route::Plain, workload, USUAL).instead("", java.clone());
            let contenders = [ours.clone(), ours.instead("IBM", Program::ibm())];
            self.contest(format!("java/cpu/{name}"), &JAVA_CPU, Clock::ClientCpu, contenders);
        }
        self.add("java/start", &JAVA_START, move |lab| commands::first_put(lab, &java));
    }

    fn requests(&mut self) {
        let alone = settings(&[Route::Tls, Route::Delayed]).into_iter().map(|it| (1, it));
        let crowds =
            [(16, Route::Plain), (16, Route::Tls), (16, Route::Delayed), (1000, Route::Plain)];
        let crowds = crowds.map(|(connections, route)| (connections, (USUAL, route)));
        for (connections, (size, route)) in alone.chain(crowds) {
            let name = format!("request/{connections}/{}", setting(size, route));
            self.add(name, None, move |lab| {
                let connections =
                    usize::div_ceil(connections, lab.effort.shrink).max(connections.min(2));
                let ours = Contender::ours(route, Request { connections }, size);
                let ibm = ours.instead("IBM", Program::ibm());
                contest::run(lab, Clock::Wall, &[ours, ibm])
            });
        }
    }

    fn command_line(&mut self) {
        self.add("interface/command/put", &INTERFACES, |lab| commands::lines(lab, true));
        self.add("interface/command/get", &INTERFACES, |lab| commands::lines(lab, false));
        self.add("start/time", &START_TIME, |lab| commands::start(lab, Unit::Seconds));
        self.add("start/memory", &START_MEMORY, |lab| commands::start(lab, Unit::Bytes));
    }

    fn queue_manager(&mut self) {
        for (what, target, unit) in
            [("ready", &READY, Unit::Seconds), ("idle", &IDLE_MEMORY, Unit::Bytes)]
        {
            for (name, storage) in STORAGES {
                let measure = move |lab: &mut Lab| commands::serve(lab, storage, unit);
                self.add(format!("serve/{what}/{name}"), target, measure);
            }
        }
        self.add("waiting/memory", &WAITING_MEMORY, |lab| commands::waiting(lab, Unit::Bytes));
        self.add("waiting/cpu", &WAITING_CPU, |lab| commands::waiting(lab, Unit::Cores));
    }

    fn beside_brokers(&mut self) {
        for (name, storage) in STORAGES {
            let (route, amqp) = match storage {
                Storage::Memory => (Route::Plain, Kind::AmqpTransient),
                Storage::Disk => (Route::Disk, Kind::AmqpDurable),
            };
            for (producers, pace, window) in
                [(1, "single", 1), (1, "batched", 100), (16, "single", 1), (16, "batched", 100)]
            {
                let ours = Contender::ours(route, Pairs { producers, window }, USUAL);
                let peer = |name, kind, route| Contender {
                    route,
                    ..ours.instead(name, Program::Own(kind))
                };
                let rabbitmq = peer("RabbitMQ", amqp, Route::RabbitMq);
                let mosquitto = peer("Mosquitto", Kind::Mqtt, Route::Mosquitto(storage));
                let name = format!("broker/{name}/{producers}/{pace}");
                self.contest(name, &BROKERS, Clock::Wall, [ours, rabbitmq, mosquitto]);
            }
        }
    }
}
