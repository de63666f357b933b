//! The names, flags and return codes of X/Open's XA interface, by which a transaction manager
//! commits work on a queue manager and on a database as one.

use core::fmt;

use crate::layout::copy;

/// Names a transaction branch: one resource manager's share of a global transaction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Xid {
    format_id: i32,
    global: Part,
    branch: Part,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Part {
    length: u8,
    bytes: [u8; Xid::MAX_PART_LEN],
}

impl Part {
    const EMPTY: Self = Self { length: 0, bytes: [0; Xid::MAX_PART_LEN] };

    fn new(bytes: &[u8]) -> Option<Self> {
        let mut part = Self { length: bytes.len() as u8, ..Self::EMPTY };
        (copy(&mut part.bytes, bytes) == bytes.len()).then_some(part)
    }

    fn as_bytes(&self) -> &[u8] {
        self.bytes.get(..self.length.into()).unwrap_or_default()
    }
}

impl Xid {
    /// The longest global id, and the longest branch qualifier.
    pub const MAX_PART_LEN: usize = 64;

    /// Names no branch, and fills a list that is yet to be recovered into.
    pub const NULL: Self = Self { format_id: -1, global: Part::EMPTY, branch: Part::EMPTY };

    /// Joins the three parts. The qualifier may be empty, as Java's transaction managers allow.
    pub fn new(
        format_id: i32,
        global_id: impl AsRef<[u8]>,
        branch_qualifier: impl AsRef<[u8]>,
    ) -> Result<Self, XidError> {
        let global = Part::new(global_id.as_ref()).filter(|part| part.length > 0);
        match (global, Part::new(branch_qualifier.as_ref())) {
            _ if format_id == Self::NULL.format_id => Err(XidError::FormatId),
            (None, _) => Err(XidError::GlobalId),
            (_, None) => Err(XidError::BranchQualifier),
            (Some(global), Some(branch)) => Ok(Self { format_id, global, branch }),
        }
    }

    /// Says whose scheme the other two parts follow.
    pub fn format_id(&self) -> i32 {
        self.format_id
    }

    /// Names the global transaction.
    #[doc(alias = "gtrid")]
    pub fn global_id(&self) -> &[u8] {
        self.global.as_bytes()
    }

    /// Tells this branch from the transaction's others.
    #[doc(alias = "bqual")]
    pub fn branch_qualifier(&self) -> &[u8] {
        self.branch.as_bytes()
    }
}

/// The format id, then both other parts in hex, as in `1:6f72646572:01`.
impl fmt::Display for Xid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.format_id)?;
        [self.global_id(), self.branch_qualifier()].into_iter().try_for_each(|part| {
            f.write_str(":")?;
            part.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
        })
    }
}

impl fmt::Debug for Xid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The part that no [`Xid`] can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum XidError {
    /// It is -1.
    FormatId,
    /// It is empty, or too long.
    GlobalId,
    /// It is too long.
    BranchQualifier,
}

impl fmt::Display for XidError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FormatId => "the format id -1 names no transaction",
            Self::GlobalId => "a global transaction id has 1 to 64 bytes",
            Self::BranchQualifier => "a branch qualifier has at most 64 bytes",
        })
    }
}

impl core::error::Error for XidError {}

/// How a branch answers the first phase of a commit, if it does not roll back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "a prepared branch holds its messages until it is committed or rolled back"]
pub enum Vote {
    /// It is on disk, and waits for a commit or a rollback.
    Prepared,
    /// It changed nothing and is over. There is no second phase.
    ReadOnly,
}

flags! {
    /// The flags of an XA call.
    pub struct XaFlags(i32): "TM" {
        NOFLAGS = 0,
        /// With `SUSPEND`: another connection may resume.
        MIGRATE = 0x0010_0000,
        /// Start: add to a branch that exists.
        JOIN = 0x0020_0000,
        MULTIPLE = 0x0040_0000,
        /// Recover: end the scan after this call.
        ENDRSCAN = 0x0080_0000,
        /// Recover: begin with the first branch.
        STARTRSCAN = 0x0100_0000,
        /// End: the work will be resumed.
        SUSPEND = 0x0200_0000,
        /// End: the work is complete.
        SUCCESS = 0x0400_0000,
        /// Start: go on with work that was suspended.
        RESUME = 0x0800_0000,
        NOWAIT = 0x1000_0000,
        /// End: the branch must roll back.
        FAIL = 0x2000_0000,
        /// Commit: the branch was not prepared.
        ONEPHASE = 0x4000_0000,
        ASYNC = i32::MIN,
    }
}

codes! {
    /// How an XA call ended.
    pub struct XaCode(i32): "" {
        XA_OK = 0,
        /// The branch changed nothing, and is over.
        XA_RDONLY = 3,
        /// Nothing was done, and the call may be made again.
        XA_RETRY = 4,
        /// An operator committed part of the branch and rolled back the rest.
        XA_HEURMIX = 5,
        /// An operator rolled the branch back.
        XA_HEURRB = 6,
        /// An operator committed the branch.
        XA_HEURCOM = 7,
        /// An operator may have ended the branch.
        XA_HEURHAZ = 8,
        /// The work is suspended, but only this connection can resume it.
        XA_NOMIGRATE = 9,
        XA_RBROLLBACK = 100,
        XA_RBCOMMFAIL = 101,
        XA_RBDEADLOCK = 102,
        XA_RBINTEGRITY = 103,
        XA_RBOTHER = 104,
        XA_RBPROTO = 105,
        XA_RBTIMEOUT = 106,
        XA_RBTRANSIENT = 107,
        XAER_ASYNC = -2,
        /// The queue manager failed at this branch.
        XAER_RMERR = -3,
        /// The queue manager knows no such branch.
        XAER_NOTA = -4,
        XAER_INVAL = -5,
        /// The call is out of turn.
        XAER_PROTO = -6,
        /// The queue manager cannot be reached. Connect again, and recover.
        XAER_RMFAIL = -7,
        /// The branch exists already.
        XAER_DUPID = -8,
        /// The connection has a unit of work of its own.
        XAER_OUTSIDE = -9,
    }
}

impl XaCode {
    /// Whether the branch has rolled back, or after a start or an end can only roll back.
    pub fn is_rollback(self) -> bool {
        (Self::XA_RBROLLBACK..=Self::XA_RBTRANSIENT).contains(&self)
    }
}
