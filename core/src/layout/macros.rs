//! The three ways to state a fact: a structure, a set of codes, a set of flags.

/// States a structure.
///
/// `id` adds the leading eyecatcher. `versions` adds the version word after it, and lists the
/// first field of version 2, 3 and so on. Each field names its getter and its setter. Without a
/// default, text is blank and all else is zero.
macro_rules! layout {
    (
        $(#[$meta:meta])*
        pub struct $name:ident($label:literal, id = $id:literal, versions = [$($first:ident),*])
        { $($fields:tt)* }
    ) => {
        layout! { @define $(#[$meta])* $name $label (*$id) [$($first,)* end] {
            /// The eyecatcher.
            struc_id set_struc_id: $crate::layout::Text<4>,
            /// Says which of the later fields are present.
            version set_version: i32 = 1,
            $($fields)*
        } }
    };
    (
        $(#[$meta:meta])*
        pub struct $name:ident($label:literal, id = $id:literal) { $($fields:tt)* }
    ) => {
        layout! { @define $(#[$meta])* $name $label (*$id) [] {
            /// The eyecatcher.
            struc_id set_struc_id: $crate::layout::Text<4>,
            $($fields)*
        } }
    };
    ($(#[$meta:meta])* pub struct $name:ident($label:literal) { $($fields:tt)* }) => {
        layout! { @define $(#[$meta])* $name $label ([0; 4]) [] { $($fields)* } }
    };
    (
        @define $(#[$meta:meta])* $name:ident $label:literal ($id:expr) [$($first:ident),*] {
            $($(#[$doc:meta])* $get:ident $set:ident: $type:ty $(= $default:expr)?,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, PartialEq, Eq)]
        #[repr(align(4))]
        pub struct $name([u8; 0 $(+ <$type as $crate::layout::Field>::SIZE)*]);

        const _: () = {
            use core::mem::offset_of;
            use $crate::layout::{Field, FieldInfo, Shape, Structure};

            #[repr(C)]
            struct Offsets {
                $($get: [u8; <$type as Field>::SIZE],)*
                end: (),
            }

            impl $name {
                /// The length of the newest version, in bytes.
                pub const LEN: usize = offset_of!(Offsets, end);

                /// Every field at its default.
                #[inline(always)]
                pub fn new() -> Self {
                    let mut this = Self::zeroed();
                    this.reset();
                    this
                }

                /// All zeros, to be [`reset`](Self::reset) or decoded into. The compiler may build
                /// [`new`](Self::new) twice over on the stack, and never does so with this.
                #[inline(always)]
                pub const fn zeroed() -> Self {
                    Self([0; Self::LEN])
                }

                /// Puts every field back to its default.
                #[inline(always)]
                pub fn reset(&mut self) -> &mut Self {
                    if $crate::layout::FAVOURS_SPEED {
                        self.0 = const { Self::SHAPE.cleared() };
                    } else {
                        Self::SHAPE.clear(&mut self.0);
                    }
                    $($(self.$set($default);)?)*
                    self
                }

                $(
                    $(#[$doc])*
                    #[inline(always)]
                    pub fn $get(&self) -> $type {
                        Field::load(self.0.get(offset_of!(Offsets, $get)..).unwrap_or_default())
                    }

                    #[doc = concat!("Sets [`", stringify!($get), "`](Self::", stringify!($get), ").")]
                    #[inline(always)]
                    pub fn $set(&mut self, value: $type) -> &mut Self {
                        let place = self.0.get_mut(offset_of!(Offsets, $get)..);
                        Field::store(value, place.unwrap_or_default());
                        self
                    }
                )*
            }

            impl Structure for $name {
                const NAME: &'static str = $label;
                const FIELDS: &'static [FieldInfo] =
                    &[$(FieldInfo::new::<$type>(stringify!($get), offset_of!(Offsets, $get)),)*];
                const SHAPE: &'static Shape = &Shape {
                    id: $id,
                    runs: &$crate::layout::runs::<{ $crate::layout::count_runs($name::FIELDS) }>(
                        $name::FIELDS,
                    ),
                    lengths: &[$(offset_of!(Offsets, $first) as u16),*],
                };

                #[inline(always)]
                fn as_bytes(&self) -> &[u8] {
                    &self.0
                }

                #[inline(always)]
                fn as_bytes_mut(&mut self) -> &mut [u8] {
                    &mut self.0
                }
            }

            impl Default for $name {
                fn default() -> Self {
                    Self::new()
                }
            }

            impl core::fmt::Debug for $name {
                fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    $crate::layout::debug_structure(self, f)
                }
            }

            #[cfg(feature = "defmt")]
            impl defmt::Format for $name {
                fn format(&self, f: defmt::Formatter<'_>) {
                    defmt::write!(f, "{=str} {{", $label);
                    $(defmt::write!(f, " {=str}: {},", stringify!($get), self.$get());)*
                    defmt::write!(f, " }}");
                }
            }
        };
    };
}

/// The bytes of one field, for where a copy of its value would cost flash.
macro_rules! place {
    ($value:ident as $structure:ident.$field:ident) => {{
        use $crate::layout::Structure;
        let span = const { $crate::layout::span($structure::FIELDS, stringify!($field)) };
        $structure::as_bytes_mut(&mut $value).get_mut(span).unwrap_or_default()
    }};
}

/// What codes and flags have in common.
macro_rules! named {
    ($name:ident($int:ty) $prefix:literal { $($entry:ident = $value:expr,)* }) => {
        impl $crate::layout::Named for $name {
            const PREFIX: &'static str = $prefix;
            const NAMES: &'static [(&'static str, i32)] =
                &[$((stringify!($entry), Self::$entry.0 as i32),)*];
        }

        impl $crate::layout::Field for $name {
            const SIZE: usize = <$int as $crate::layout::Field>::SIZE;
            const KIND: $crate::layout::Kind = <$int as $crate::layout::Field>::KIND;

            #[inline(always)]
            fn load(bytes: &[u8]) -> Self {
                Self($crate::layout::Field::load(bytes))
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                $crate::layout::Field::store(self.0, bytes);
            }
        }
    };
}

/// States an open set of codes: values without a name are kept.
macro_rules! codes {
    ($(
        $(#[$meta:meta])*
        pub struct $name:ident($int:ty): $prefix:literal {
            $($(#[$doc:meta])* $entry:ident = $value:expr,)*
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub struct $name(pub $int);

        impl $name {
            $(
                #[doc = concat!("`", $prefix, stringify!($entry), "`")]
                $(#[$doc])*
                pub const $entry: Self = Self($value);
            )*

            /// Its name without the prefix, if it has one.
            pub fn name(self) -> Option<&'static str> {
                $crate::layout::name_of::<Self>(self.0.into())
            }

            /// The code of this name, in any letter case, with or without the prefix.
            pub fn from_name(name: &str) -> Option<Self> {
                $crate::layout::value_of::<Self>(name).map(|value| Self(value as $int))
            }
        }

        named! { $name($int) $prefix { $($entry = $value,)* } }

        /// The number and the name, as in `2085 MQRC_UNKNOWN_OBJECT_NAME`.
        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                match self.name() {
                    Some(name) => write!(f, "{} {}{name}", self.0, $prefix),
                    None => write!(f, "{}", self.0),
                }
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                core::fmt::Display::fmt(self, f)
            }
        }
    )*};
}

/// States an open set of flags: bits without a name are kept.
macro_rules! flags {
    ($(
        $(#[$meta:meta])*
        pub struct $name:ident($int:ty): $prefix:literal {
            $($(#[doc = $doc:literal])* $entry:ident = $value:expr,)*
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub struct $name(pub $int);

        bitflags::bitflags! {
            impl $name: $int {
                $(
                    #[doc = concat!("`", $prefix, stringify!($entry), "`")]
                    $(#[doc = $doc])*
                    const $entry = $value;
                )*
                const _ = !0;
            }
        }

        named! { $name($int) $prefix { $($entry = $value,)* } }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{:#x}", self.0)?;
                if self.iter_names().next().is_some() {
                    f.write_str(" ")?;
                    bitflags::parser::to_writer_strict(self, f)?;
                }
                Ok(())
            }
        }
    )*};
}
