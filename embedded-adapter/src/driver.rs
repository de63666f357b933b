//! What the clients that own a transport have in common.

/// The methods of a client that has `connection`, `transport` and `run`. The arguments are `async`
/// and `.await`, or nothing.
///
/// Each is inlined, so that a call borrows its caller's structures and unused ones cost nothing.
macro_rules! client_methods {
    ($($async:ident)?, $($await:tt)*) => {
        /// The state of the connection and its unit of work.
        pub fn connection(&mut self) -> &mut $crate::client::Connection<&'b mut [u8]> {
            &mut self.connection
        }

        /// Whether calls can be made. Once this turns false, close the transport.
        pub fn is_connected(&self) -> bool {
            self.connection.is_connected()
        }

        /// Gives the transport back, to be closed. It sends nothing, so the queue manager backs
        /// out any unit of work.
        pub fn into_transport(self) -> T {
            self.transport
        }

        /// MQCONN, and the negotiation before it.
        #[inline(always)]
        pub $($async)? fn connect(
            &mut self,
            config: &$crate::Config<'_>,
        ) -> Result<$crate::client::Peer, Error> {
            let mut call = $crate::client::Connect::new(config);
            self.run(&mut call)$($await)*?;
            Ok(call.peer)
        }

        /// MQOPEN of the queue called `name`, into `queue`.
        #[inline(always)]
        pub $($async)? fn open_queue(
            &mut self,
            name: &$crate::mqi::Name,
            options: $crate::mqi::OpenOptions,
            queue: &mut $crate::Object,
        ) -> Result<Reply, Error> {
            let mut od = $crate::mqi::Od::zeroed();
            self.open(od.reset().set_object_name(*name), options, queue)$($await)*
        }

        /// MQPUT of `value` in postcard's encoding: see [`Encoded`](crate::postcard::Encoded).
        #[cfg(feature = "postcard")]
        pub $($async)? fn put_value<V: serde::Serialize + ?Sized>(
            &mut self,
            queue: &$crate::Object,
            md: &mut $crate::mqi::Md,
            pmo: &mut $crate::mqi::Pmo,
            value: &V,
        ) -> Result<Reply, $crate::postcard::Error> {
            let data = $crate::postcard::Encoded::<V>::new(value)?;
            Ok(self.run(&mut $crate::client::Put::new(queue, md, pmo, data))$($await)*?)
        }

        /// MQGET of a value in postcard's encoding. The message arrives in `data`, which the value
        /// may borrow from. One that is no such value has been got all the same, and is in `data`.
        #[cfg(feature = "postcard")]
        pub $($async)? fn get_value<'d, V: serde::Deserialize<'d>>(
            &mut self,
            queue: &mut $crate::Object,
            md: &mut $crate::mqi::Md,
            gmo: &mut $crate::mqi::Gmo,
            data: &'d mut [u8],
        ) -> Result<V, $crate::postcard::Error> {
            let reply = self.get(queue, md, gmo, data)$($await)*?;
            $crate::postcard::decode(data, reply)
        }

        client_methods! { @calls [$($async)?] [$($await)*]
            /// MQOPEN of whatever `od` names, into `object`.
            open(
                od: &mut $crate::mqi::Od,
                options: $crate::mqi::OpenOptions,
                object: &mut $crate::Object
            ) = Open::new;
            /// MQCLOSE.
            close(object: &mut $crate::Object, options: $crate::mqi::CloseOptions) = Close::new;
            /// MQPUT. The queue manager fills in `md`, so clear its `msg_id` before the next put.
            put(
                queue: &$crate::Object,
                md: &mut $crate::mqi::Md,
                pmo: &mut $crate::mqi::Pmo,
                data: &[u8]
            ) = Put::new;
            /// MQPUT1. It needs a buffer of 1,024 bytes.
            put1(
                od: &mut $crate::mqi::Od,
                md: &mut $crate::mqi::Md,
                pmo: &mut $crate::mqi::Pmo,
                data: &[u8]
            ) = Put1::new;
            /// MQGET. The message is the first [`Reply::length`] bytes of `data`. The ids in `md`
            /// select it and are then filled in, so clear them before the next get.
            get(
                queue: &mut $crate::Object,
                md: &mut $crate::mqi::Md,
                gmo: &mut $crate::mqi::Gmo,
                data: &mut [u8]
            ) = Get::new;
            /// MQINQ.
            inquire(
                object: &$crate::Object,
                selectors: &[$crate::mqi::Selector],
                integers: &mut [i32],
                characters: &mut [u8]
            ) = Inquire::new;
            /// MQSET.
            set(
                object: &$crate::Object,
                selectors: &[$crate::mqi::Selector],
                integers: &[i32],
                characters: &[u8]
            ) = Set::new;
            /// MQSTAT: how the asynchronous puts went.
            stat(status: &mut $crate::mqi::Sts) = Stat::new;
            /// MQCMIT.
            commit() = Commit;
            /// MQBACK.
            backout() = Backout;
            /// MQDISC, which **commits** an open unit of work.
            disconnect() = Disconnect;
        }
    };
    (@calls $async:tt $await:tt $(
        $(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) = $call:ident $(::$new:ident)?;
    )*) => {
        $(client_methods! {
            @call $async $await $(#[$doc])* $name($($argument: $type),*) = $call $(::$new)?
        })*
    };
    (
        @call [$($async:ident)?] [$($await:tt)*]
        $(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) = $call:ident::new
    ) => {
        $(#[$doc])*
        #[inline(always)]
        pub $($async)? fn $name(&mut self, $($argument: $type),*) -> Result<Reply, Error> {
            self.run(&mut $crate::client::$call::new($($argument),*))$($await)*
        }
    };
    (@call [$($async:ident)?] [$($await:tt)*] $(#[$doc:meta])* $name:ident() = $call:ident) => {
        $(#[$doc])*
        #[inline(always)]
        pub $($async)? fn $name(&mut self) -> Result<Reply, Error> {
            self.run(&mut $crate::client::$call)$($await)*
        }
    };
}

/// Shows a type as its connection, since transports and clocks seldom show themselves.
macro_rules! show_connection {
    ($type:ty, $($field:ident).+) => {
        impl<T, C> core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.$($field).+.fmt(f)
            }
        }

        #[cfg(feature = "defmt")]
        impl<T, C> defmt::Format for $type {
            fn format(&self, f: defmt::Formatter<'_>) {
                self.$($field).+.format(f);
            }
        }
    };
}
