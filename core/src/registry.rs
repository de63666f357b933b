//! Every constant and structure of the MQI in one list, for tools that check them or generate
//! declarations from them. The structures of the channel protocol are not part of it.

use crate::layout::{FieldInfo, Named, Shape, Structure};
use crate::message::{pcf, *};
use crate::mqi::*;
use crate::program::{self, *};

/// A set of codes or flags.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ConstantSet {
    /// The name of its Rust type.
    pub type_name: &'static str,
    /// What IBM's names start with. Several sets may share one.
    pub prefix: &'static str,
    /// Each name, without the prefix, and its value.
    pub names: &'static [(&'static str, i32)],
}

/// A structure.
#[derive(Clone, Copy, Debug)]
pub struct StructureInfo {
    /// IBM's name for it. In IBM's `MQXQH`, a version 1 `MQMD` follows the fields listed here.
    pub name: &'static str,
    /// Its fields in order.
    pub fields: &'static [FieldInfo],
    /// Its eyecatcher, and the length of each version.
    pub shape: &'static Shape,
    default: fn(Borrower<'_>),
}

type Borrower<'a> = &'a mut dyn FnMut(&[u8]);

impl StructureInfo {
    /// Lends the canonical bytes of its default value.
    pub fn with_default(&self, mut lend: impl FnMut(&[u8])) {
        (self.default)(&mut lend);
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for StructureInfo {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=str}", self.name);
    }
}

/// The constants that belong to no set, by their whole names. The names of formats are in
/// [`Format::NAMES`].
pub const SINGLE_CONSTANTS: &[(&str, i32)] = &[
    ("MQEI_UNLIMITED", UNLIMITED),
    ("MQWI_UNLIMITED", UNLIMITED),
    ("MQPRI_PRIORITY_AS_Q_DEF", PRIORITY_AS_Q_DEF),
    ("MQ_MAX_PROPERTY_NAME_LENGTH", rfh2::Name::MAX_LEN as i32),
];

/// The further numbers that programs in other languages know, by their whole names.
pub const PROGRAM_CONSTANTS: &[(&str, i32)] = program::constants::ALL;

/// The further numbers that such programs know for PCF.
pub const PROGRAM_PCF_CONSTANTS: &[(&str, i32)] = program::pcf_constants::ALL;

/// The constants that are text or bytes, but for formats and eyecatchers.
pub const STRING_CONSTANTS: &[(&str, &[u8])] = text_constants::STRINGS;

/// The constants that are one character or byte.
pub const CHARACTER_CONSTANTS: &[(&str, u8)] = text_constants::CHARACTERS;

macro_rules! constant_sets {
    ($($set:ty,)*) => {
        /// Every set of codes or flags.
        pub const CONSTANT_SETS: &[ConstantSet] = &[$(ConstantSet {
            type_name: stringify!($set),
            prefix: <$set as Named>::PREFIX,
            names: <$set as Named>::NAMES,
        },)*];
    };
}

macro_rules! structures {
    ($(#[$doc:meta])* $list:ident: $($structure:ty,)*) => {
        $(#[$doc])*
        pub const $list: &[StructureInfo] = &[$(StructureInfo {
            name: <$structure>::NAME,
            fields: <$structure>::FIELDS,
            shape: <$structure>::SHAPE,
            default: |lend| lend(<$structure>::new().as_bytes()),
        },)*];
    };
}

constant_sets! {
    ApplType, BackoutHardening, Ccsid, ChannelAutoDefinition, CloseOptions, CommandLevel,
    Completion, ConnectOptions, DefaultBind, DefinitionType, DeliverySequence, DistLists, Encoding,
    EventControl, Feedback, GetOptions, Handle, IndexType, InhibitGet, InhibitPut, MatchOptions,
    MessageFlags, MessageType, NamelistType, NoValue, NonPersistentClass, ObjectType, OpenOptions,
    Persistence, Platform, PmrFields, PropertyControl, PutOptions, PutResponse, QueueType,
    ReadAhead, Reason, Report, RmhFlags, Scope, Selector, ServiceIntervalEvent, Shareability,
    StatType, SyncpointSupport, TriggerControl, TriggerType, Usage, pcf::Command,
    pcf::CommandReason, pcf::Control, pcf::Operator, pcf::ParameterId, pcf::StructureType,
}

structures! {
    /// Every structure that Rust programs use.
    STRUCTURES:
    Bo, Dlh, Gmo, HeaderPrefix, Md, Mde, Od, Or, Pmo, Pmr, Rfh2, Rmh, Rr, Sts, Tm, Tmc2, Xqh,
    pcf::Cfh,
}

structures! {
    /// The further structures that programs in other languages know.
    PROGRAM_STRUCTURES:
    Air, Bmho, Bno, Cbc, Cbd, Cd, Cfbf, Cfbs, Cfgr, Cfif, Cfil, Cfil64, Cfin, Cfin64, Cfsf, Cfsl,
    Cfst, Charv, Cih, Cmho, Cno, Csp, Ctlo, Dh, Dmho, Dmpo, Eph, Iih, Impo, Mhbo, Pd, Sco, Sd, Smpo,
    Sro, Wih,
}
