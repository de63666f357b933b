//! The options of TLS, on both sides.

use mqlet_tls::testing::{Authority, PASSWORD};

use crate::support::{Served, Shell};

#[test]
fn both_sides_take_pem_or_pkcs12_and_ping_names_the_fault() {
    let mut shell = Shell::new();
    let authority = Authority::new(shell.folder.path(), "ca");
    Authority::new(shell.folder.path(), "other");
    authority.issue("QM1", &["127.0.0.1"]);
    authority.issue("pay", &[]);
    shell.write("pay.mqsc", "ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) SSLPEER('CN=pay')");
    shell.variables.push(("MQKEYRPWD", PASSWORD.into()));
    let Served { shell, address, server: _server } =
        Served::start(shell, "--in-memory --key-store QM1.p12 --mqsc pay.mqsc");

    shell.output("mqlet put DEV.QUEUE.1 hello --key-store pay.p12 --peer-name CN=QM1");
    let pem = "--ca-file ca.pem --key-store pay.crt --key-file pay.key --cipher-spec ANY_TLS12";
    assert_eq!(shell.output(&format!("mqlet get DEV.QUEUE.1 {pem}")), "hello\n");
    assert!(shell.output(&format!("mqlet ping {pem}")).contains("ok      TLS      verified"));

    // The system's roots vouch for a host's name, so a peer name cannot stand in for it.
    let by_roots = "SSL_CERT_FILE=ca.pem mqlet ping --key-store pay.crt --key-file pay.key";
    shell.output(by_roots);
    let by_name = format!(
        "{by_roots} --server {} --peer-name CN=QM1",
        address.replace("127.0.0.1", "localhost")
    );
    shell.run(&by_name).expect(1, &["for another host"]);

    for (options, step, words) in [
        ("--ca-file other.pem", "TLS", "not signed by an authority"),
        ("--ca-file ca.pem --server-name elsewhere", "TLS", "for another host"),
        ("--ca-file ca.pem", "channel", "needs a client certificate"),
        ("", "channel", "needs TLS"),
    ] {
        let ended = shell.run(&format!("mqlet ping {options}")).expect(1, &[words]);
        assert!(ended.text().contains(&format!("FAILED  {step}")), "{}", ended.text());
    }
}
