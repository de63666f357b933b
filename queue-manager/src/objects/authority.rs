//! Users, their passwords, and what each may do.

use std::fmt;

use mqlet_core::layout::Text;
use mqlet_core::mqi::{Name, ObjectType};
use subtle::ConstantTimeEq;

/// The name of a user.
pub type UserName = Text<64>;

/// The user who may use the `DEV.**` queues.
pub const APP_USER: UserName = UserName::literal("app");

/// The user who may do everything.
pub const ADMIN_USER: UserName = UserName::literal("admin");

/// The user that a channel's `MCAUSER` stands for, unless it is blank.
pub(crate) fn user_named(name: &str) -> Option<UserName> {
    match name.trim_end() {
        "" => None,
        // IBM's name for the administrator.
        "mqm" => Some(ADMIN_USER),
        name => Some(UserName::from_field(name.as_bytes())),
    }
}

/// A password. No formatter shows it.
#[derive(Clone)]
pub struct Password(Vec<u8>);

impl Password {
    /// Takes the password's bytes.
    pub fn new(password: impl Into<Vec<u8>>) -> Self {
        Self(password.into())
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Compares in a time that depends only on the length of `offered`.
    pub(crate) fn matches(&self, offered: &[u8]) -> bool {
        let same_length = self.0.len().ct_eq(&offered.len());
        let pairs = offered.iter().zip(self.0.iter().cycle());
        pairs.fold(same_length, |same, (offered, own)| same & offered.ct_eq(own)).into()
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(hidden)")
    }
}

bitflags::bitflags! {
    /// What a user may do with an object, named as in MQSC and numbered as IBM's `MQZAO_*`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Authority: u32 {
        /// Connect to the queue manager.
        const CONNECT = 0x1;
        /// Browse.
        const BROWSE = 0x2;
        /// Get.
        const GET = 0x4;
        /// Put.
        const PUT = 0x8;
        /// Inquire.
        const INQ = 0x10;
        /// Set.
        const SET = 0x20;
        /// Pass identity context on.
        const PASSID = 0x40;
        /// Pass all context on.
        const PASSALL = 0x80;
        /// Set identity context.
        const SETID = 0x100;
        /// Set all context.
        const SETALL = 0x200;
        /// Act with another user's authority.
        const ALTUSR = 0x400;
        /// Create objects of the type.
        const CRT = 0x1_0000;
        /// Delete, by a command or by closing a permanent dynamic queue.
        const DLT = 0x2_0000;
        /// Display by a command.
        const DSP = 0x4_0000;
        /// Change by a command.
        const CHG = 0x8_0000;
        /// Clear.
        const CLR = 0x10_0000;
    }
}

/// What one user may do with the objects whose names fit a profile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AuthorityRecord {
    /// The user.
    pub user: UserName,
    /// The type of the objects.
    pub object_type: ObjectType,
    /// A name, in which `?` stands for a character, `*` for any within a qualifier, and `**` for
    /// any qualifiers. It does not count for the queue manager.
    pub profile: Name,
    /// What is allowed.
    pub authority: Authority,
}

impl AuthorityRecord {
    pub(crate) fn covers(&self, user: &UserName, object_type: ObjectType, name: &Name) -> bool {
        let fits = || {
            let same = |profile: &&[u8], name: &&[u8]| {
                wildcard(profile, name, |&c| c == b'*', |&p, &n| p == b'?' || p == n)
            };
            wildcard(&qualifiers(&self.profile), &qualifiers(name), |part| part == b"**", same)
        };
        self.user == *user
            && self.object_type == object_type
            && (object_type == ObjectType::Q_MGR || fits())
    }

    /// Of the records that cover an object, the one with the greatest value here decides.
    pub(crate) fn specificity(&self) -> Vec<u8> {
        let rank = |part: &[u8]| match part {
            b"**" => vec![0],
            _ => part
                .iter()
                .map(|&c| [(b'*', 1), (b'?', 2)].iter().find(|w| w.0 == c).map_or(4, |w| w.1))
                .collect(),
        };
        let ranks: Vec<_> = qualifiers(&self.profile).into_iter().map(rank).collect();
        // The end of a profile is more exact than a wildcard that could stand for nothing.
        [ranks.join(&4), vec![3]].concat()
    }
}

fn qualifiers(name: &Name) -> Vec<&[u8]> {
    name.as_bytes().split(|&byte| byte == b'.').collect()
}

/// Whether `items` fit `pattern`, in which a star stands for any number of them.
pub(crate) fn wildcard<T>(
    pattern: &[T],
    items: &[T],
    is_star: impl Fn(&T) -> bool,
    same: impl Fn(&T, &T) -> bool,
) -> bool {
    // `fits[n]`: the pattern so far fits the first `n` items.
    let mut fits = vec![false; items.len() + 1];
    fits[0] = true;
    for part in pattern {
        if is_star(part) {
            (1..fits.len()).for_each(|n| fits[n] |= fits[n - 1]);
        } else {
            (1..fits.len()).rev().for_each(|n| fits[n] = fits[n - 1] && same(part, &items[n - 1]));
            fits[0] = false;
        }
    }
    fits[items.len()]
}
