//! The commands and parameters that each type of object has in PCF.

use mqlet_core::message::pcf::{Command, ParameterId};
use mqlet_core::mqi::ObjectType;

use crate::admin::Action;
use crate::objects::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Create,
    Copy,
    Change,
    Delete,
    Clear,
    Inquire,
    InquireNames,
}

pub(super) struct Family {
    /// For queues, any of their kinds.
    pub kind: Kind,
    commands: &'static [(Verb, Command)],
    /// The list of the attributes that an inquiry wants.
    pub wanted: ParameterId,
    /// The list of names that an inquiry returns, and the source and the target of a copy.
    pub names: Option<[ParameterId; 3]>,
}

macro_rules! families {
    ($($kind:ident { $($verb:ident: $command:ident),* } $wanted:ident $([$($name:ident),*])?;)*) => {
        pub(super) const FAMILIES: &[Family] = &[$(Family {
            kind: Kind::$kind,
            commands: &[$((Verb::$verb, Command::$command)),*],
            wanted: ParameterId::$wanted,
            names: [$(Some([$(ParameterId::$name),*]),)? None][0],
        }),*];
    };
}

families! {
    QueueManager { Change: CHANGE_Q_MGR, Inquire: INQUIRE_Q_MGR } IACF_Q_MGR_ATTRS;
    LocalQueue {
        Create: CREATE_Q, Copy: COPY_Q, Change: CHANGE_Q, Delete: DELETE_Q, Clear: CLEAR_Q,
        Inquire: INQUIRE_Q, InquireNames: INQUIRE_Q_NAMES
    } IACF_Q_ATTRS [CACF_Q_NAMES, CACF_FROM_Q_NAME, CACF_TO_Q_NAME];
    Process {
        Create: CREATE_PROCESS, Copy: COPY_PROCESS, Change: CHANGE_PROCESS, Delete: DELETE_PROCESS,
        Inquire: INQUIRE_PROCESS, InquireNames: INQUIRE_PROCESS_NAMES
    } IACF_PROCESS_ATTRS [CACF_PROCESS_NAMES, CACF_FROM_PROCESS_NAME, CACF_TO_PROCESS_NAME];
    Namelist {
        Create: CREATE_NAMELIST, Copy: COPY_NAMELIST, Change: CHANGE_NAMELIST,
        Delete: DELETE_NAMELIST, Inquire: INQUIRE_NAMELIST, InquireNames: INQUIRE_NAMELIST_NAMES
    } IACF_NAMELIST_ATTRS [CACF_NAMELIST_NAMES, CACF_FROM_NAMELIST_NAME, CACF_TO_NAMELIST_NAME];
    Channel {
        Create: CREATE_CHANNEL, Copy: COPY_CHANNEL, Change: CHANGE_CHANNEL, Delete: DELETE_CHANNEL,
        Inquire: INQUIRE_CHANNEL, InquireNames: INQUIRE_CHANNEL_NAMES
    } IACF_CHANNEL_ATTRS [CACH_CHANNEL_NAMES, CACF_FROM_CHANNEL_NAME, CACF_TO_CHANNEL_NAME];
}

impl Family {
    pub fn verb(&self, command: Command) -> Option<Verb> {
        self.commands.iter().find(|known| known.1 == command).map(|known| known.0)
    }
}

/// The command that does this to an object of this type. No action is an inquiry.
pub(crate) fn command_for(object_type: ObjectType, action: Option<&Action>) -> Command {
    let verb = match action {
        Some(Action::Define { .. }) => Verb::Create,
        Some(Action::Alter { .. }) => Verb::Change,
        Some(Action::Delete { .. }) => Verb::Delete,
        Some(Action::Clear) => Verb::Clear,
        None => Verb::Inquire,
    };
    let families = FAMILIES.iter().filter(|family| family.kind.object_type() == object_type);
    let mut commands = families.flat_map(|family| family.commands);
    commands.find(|known| known.0 == verb).map_or(Command::ESCAPE, |known| known.1)
}
