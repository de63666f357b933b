//! Shows what libmqm-sys declares, as ours.c shows what our headers do.

include!(concat!(env!("THEIRS"), "/mqi.rs"));
include!(concat!(env!("THEIRS"), "/pcf.rs"));

trait Show {
    fn show(&self, name: &str);
}

macro_rules! numbers {
    ($($int:ty),*) => {$(
        impl Show for $int {
            fn show(&self, name: &str) {
                println!("{name} {self}");
            }
        }
    )*};
}

numbers!(u8, i32, u32, i64, usize);

impl Show for std::ffi::CStr {
    fn show(&self, name: &str) {
        hex(name, self.to_bytes_with_nul());
    }
}

impl Show for [u8] {
    fn show(&self, name: &str) {
        hex(name, self);
    }
}

fn hex(name: &str, bytes: &[u8]) {
    println!("{name} {}", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
}

fn size<T>(name: &str) {
    size_of::<T>().show(name);
}

fn width<S, T>(_: fn(&S) -> &T) -> usize {
    size_of::<T>()
}

macro_rules! member {
    ($type:ident, $name:ident) => {
        let (offset, size) = (std::mem::offset_of!($type, $name), width(|it: &$type| &it.$name));
        println!("{}.{} {offset} {size}", stringify!($type), stringify!($name));
    };
}

fn main() {
    include!("lines.rs");
}
