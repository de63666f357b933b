//! Rows about whole runs of the `mqlet` command.

use std::fs::{self, File};
use std::process::Command;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use mqlet::{Access, Client, Settings};

use crate::contest::{Clock, Contender};
use crate::figures::{Figures, Unit};
use crate::job::{Job, QUEUE, Workload};
use crate::lab::{Lab, Program, Route};
use crate::process::{PATIENCE, Process};
use crate::servers::{self, Server, Storage};

const LINE: usize = 64;
const LINES: usize = 1_000_000;
/// As the command's own.
const LINES_IN_BATCH: usize = 2000;
const WAITERS: usize = 1000;
const QUICK_JVM: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData";

fn mqlet(lab: &mut Lab, arguments: &[&str]) -> Result<Command> {
    let mut command = servers::mqlet()?;
    lab.direct(command.args(arguments), Route::Plain)?;
    Ok(command)
}

/// The time, or else the peak memory, of a program that starts, connects, puts once and exits.
pub fn start(lab: &mut Lab, unit: Unit) -> Result<Figures> {
    let mut ours = mqlet(lab, &["put", QUEUE, "--non-persistent"])?;
    let mut ibm = lab.command(&Program::ibm(), Route::Plain)?;
    ibm.env("JDK_JAVA_OPTIONS", QUICK_JVM);
    let job = Job { workload: Workload::Put, size: LINE, count: 1 };
    let rounds = lab.effort.rounds.min(5);
    let mut measure = |command: &mut Command, input: String| -> Result<f64> {
        let began = Instant::now();
        let mut process = Process::start(command, lab.folder())?;
        process.write_line(input)?;
        if let Unit::Seconds = unit {
            process.finish()?;
            let took = began.elapsed();
            return lab.empty(1).map(|()| took.as_secs_f64());
        }
        let (client, queue) = lab.janitor()?;
        client.get_wait(queue, PATIENCE)?.context("no message came")?;
        let peak = process.peak_memory()?;
        process.finish().map(|()| peak)
    };
    let round =
        |_| Ok((measure(&mut ours, "x".repeat(LINE))?, measure(&mut ibm, job.to_string())?));
    let (ours, ibm) = (0..rounds).map(round).collect::<Result<_>>()?;
    Ok(Figures { unit, ours, peers: vec![("IBM".into(), ibm)] })
}

/// The time from starting a Java program to the answer to its first put.
pub fn first_put(lab: &mut Lab, program: &Program) -> Result<Figures> {
    let rounds = lab.effort.rounds.div_ceil(2);
    let mut measure = |program: &Program| -> Result<f64> {
        let mut command = lab.command(program, Route::Plain)?;
        let began = Instant::now();
        let mut process = Process::start(command.env("JDK_JAVA_OPTIONS", QUICK_JVM), lab.folder())?;
        process.run(Job { workload: Workload::Put, size: LINE, count: 1 })?;
        let took = began.elapsed();
        process.finish()?;
        lab.empty(1).map(|()| took.as_secs_f64())
    };
    let round = |_| Ok((measure(program)?, measure(&Program::ibm())?));
    let (ours, ibm) = (0..rounds).map(round).collect::<Result<_>>()?;
    Ok(Figures { unit: Unit::Seconds, ours, peers: vec![("IBM".into(), ibm)] })
}

/// A million lines through `put`, or else `get --all`.
pub fn lines(lab: &mut Lab, puts: bool) -> Result<Figures> {
    let (count, batch) = (LINES / lab.effort.shrink, LINES_IN_BATCH);
    let workload = if puts { Workload::Stream { batch } } else { Workload::Drain { batch } };
    let blocking = Contender::ours(Route::Plain, workload, LINE);
    // Much of a put's time is the queue manager's fresh memory, so the peer must take as much. A
    // million gets take half a minute.
    let (rounds, peers_count) = if puts { (5, count) } else { (3, count / 10) };
    let rounds = lab.effort.rounds.min(rounds);
    let round = |_| {
        // The machine may change its pace during so long a run, so the peer goes on both sides.
        let peer = |lab: &mut Lab| {
            lab.reset();
            blocking.time(lab, 1, Clock::Wall)?;
            blocking.time(lab, peers_count, Clock::Wall)
        };
        let before = peer(lab)?;
        let ours = run_lines(lab, Job { workload, size: LINE, count }, puts)?;
        Ok((ours, before.midpoint(peer(lab)?)))
    };
    let (ours, peer) = (0..rounds).map(round).collect::<Result<_>>()?;
    lab.reset();
    Ok(Figures { unit: Unit::Seconds, ours, peers: vec![("blocking".into(), peer)] })
}

/// The command's time for each line.
fn run_lines(lab: &mut Lab, job @ Job { count, .. }: Job, puts: bool) -> Result<f64> {
    lab.reset();
    let path = lab.folder().join("lines.txt");
    let text = ("x".repeat(LINE) + "\n").repeat(count);
    let mut command;
    if puts {
        fs::write(&path, &text)?;
        command = mqlet(lab, &["put", QUEUE, "--non-persistent"])?;
        command.stdin(File::open(&path)?);
    } else {
        lab.fill(job)?;
        command = mqlet(lab, &["get", QUEUE, "--all"])?;
        command.stdout(File::create(&path)?);
    }
    let began = Instant::now();
    let output = command.output()?;
    let each = began.elapsed().as_secs_f64() / count as f64;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    ensure!(fs::read_to_string(&path)? == text, "other lines came out than went in");
    lab.check_depth(if puts { count } else { 0 })?;
    lab.reset();
    Ok(each)
}

/// The time until a new queue manager listens, or else its memory then.
pub fn serve(lab: &mut Lab, storage: Storage, unit: Unit) -> Result<Figures> {
    let measure = |_| {
        let began = Instant::now();
        let server = Server::queue_manager(lab.folder(), storage, &[])?;
        let took = began.elapsed().as_secs_f64();
        connect(&server)?.disconnect()?;
        if let Unit::Seconds = unit { Ok(took) } else { server.process.memory() }
    };
    Ok(Figures::alone(unit, (0..lab.effort.rounds).map(measure).collect::<Result<_>>()?))
}

/// What each waiting get adds to the queue manager's memory, or else the CPU that all of them take.
pub fn waiting(lab: &mut Lab, unit: Unit) -> Result<Figures> {
    let (count, pause) = (WAITERS / lab.effort.shrink, lab.effort.turn * 10);
    let server = Server::queue_manager(lab.folder(), Storage::Memory, &[])?;
    let mut sender = connect(&server)?;
    let before = server.process.memory()?;
    let mut waiters = Vec::new();
    for _ in 0..count {
        let mut client = connect(&server)?;
        let queue = client.open(QUEUE, Access::GET)?;
        waiters.push(thread::spawn(move || client.get_wait(&queue, PATIENCE)));
    }
    thread::sleep(pause);
    let measure = |_| {
        let (cpu, began) = (server.process.cpu()?, Instant::now());
        thread::sleep(pause);
        Ok((server.process.cpu()? - cpu).div_duration_f64(began.elapsed()))
    };
    let samples = match unit {
        Unit::Cores => (0..3).map(measure).collect::<Result<_>>()?,
        _ => vec![(server.process.memory()? - before) / count as f64],
    };
    for _ in 0..count {
        sender.put1(QUEUE, "wake")?;
    }
    for waiter in waiters {
        waiter.join().expect("a waiter panicked")?.context("a waiter got no message")?;
    }
    Ok(Figures::alone(unit, samples))
}

fn connect(server: &Server) -> Result<Client> {
    Ok(Client::connect(&Settings::builder().server(server.address).build()?)?)
}
