//! What mqlet aims for.

#[derive(Debug, PartialEq)]
pub struct Target {
    pub title: &'static str,
    pub goal: Goal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The best peer's cost is at least this many times ours.
    Ratio(f64),
    /// Our cost is less than this, in the row's unit.
    Under(f64),
}

const KIB: f64 = 1024.0;

const fn target(title: &'static str, goal: Goal) -> Target {
    Target { title, goal }
}

pub const CLIENT_CPU: Target = target("Client CPU, beside IBM's Java client", Goal::Ratio(3.0));
pub const STREAMING: Target = target("Streaming puts, beside IBM's client", Goal::Ratio(2.0));
pub const DRAINING: Target = target("Draining over 20 ms, beside IBM's client", Goal::Ratio(1.0));
pub const ROUND_TRIP: Target = target("One put, beside bare TCP", Goal::Ratio(1.0 / 1.25));
pub const LARGE: Target = target("4 MiB messages, beside bare TCP", Goal::Ratio(0.7));
pub const START_TIME: Target = target("Start to exit, beside IBM's client", Goal::Ratio(50.0));
pub const START_MEMORY: Target = target("Memory, beside IBM's client", Goal::Ratio(20.0));
pub const JAVA_CPU: Target = target("Java classes' CPU, beside IBM's", Goal::Ratio(2.0));
pub const JAVA_START: Target = target("Java classes' first put, beside IBM's", Goal::Ratio(2.0));
pub const CODEC: Target = target("Codec, beside a bare TCP exchange", Goal::Ratio(100.0));
pub const ALLOCATIONS: Target = target("No allocation in the core", Goal::Under(1.0));
pub const BROKERS: Target = target("Queue manager, beside the better broker", Goal::Ratio(2.0));
pub const READY: Target = target("Queue manager, ready to serve", Goal::Under(0.020));
pub const IDLE_MEMORY: Target = target("Queue manager, idle memory", Goal::Under(10.0 * KIB * KIB));
pub const WAITING_MEMORY: Target =
    target("Memory of a waiting connection", Goal::Under(32.0 * KIB));
pub const WAITING_CPU: Target = target("No CPU for 1,000 waiting connections", Goal::Under(1e-4));
pub const INTERFACES: Target =
    target("Interfaces, beside the blocking client", Goal::Ratio(1.0 / 1.2));
pub const CPP: Target = target("The C++ classes, beside C", Goal::Ratio(1.0 / 1.05));
