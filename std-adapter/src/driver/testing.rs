//! Checks that each kind of socket must pass.

use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use super::{ConnectStep, Driver, Socket};
use crate::Settings;

pub async fn dial_past_a_hung_resolver<S: Socket>() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let settings = Settings::builder().server(format!("stuck,{}", silent.local_addr().unwrap()));
    let settings = settings.connect_timeout(Duration::from_millis(100)).build().unwrap();
    let mut driver = Driver::<S>::new();
    driver.resolver = |_, _| loop {
        thread::park();
    };
    let error = driver.dial(&settings, None).await.unwrap_err();
    let [stuck, next] = error.attempts() else { panic!("{error}") };
    assert_eq!((stuck.step, stuck.error.reason().0), (ConnectStep::Name, 2538));
    assert!(stuck.to_string().contains("looking up the host's name timed out"), "{stuck}");
    assert!(next.step > ConnectStep::Name, "{next}");
}
