//! Attributes, and messages that travel with their descriptors.

use serde_json::{Value, json};

use crate::support::{Served, Shell, numbers};

#[test]
fn attributes_are_read_and_changed_by_their_mqsc_names() {
    let Served { shell, server: _server, .. } = Served::defining(
        "DEFINE QLOCAL(ORDERS) DESCR('New orders')\nDEFINE QALIAS(IN) TARGET(ORDERS)\n\
         DEFINE NAMELIST(ROUTES) NAMES(A, B)\nDEFINE PROCESS(START) APPLICID('/bin/start')",
    );
    shell.output("mqlet put IN a b");
    assert_eq!(shell.output("mqlet inquire ORDERS curdepth"), "2\n");
    assert_eq!(
        shell.output("mqlet inquire ORDERS MQIA_MAX_Q_DEPTH DESCR"),
        "MAXDEPTH  5000\nDESCR     New orders\n"
    );
    assert_eq!(shell.json("mqlet inquire IN --json")[0]["TARGET"], "ORDERS");
    assert_eq!(shell.json("mqlet inquire --json")[0]["QMNAME"], "QM1");
    assert_eq!(
        shell.json("mqlet inquire --type namelist ROUTES --json")[0]["NAMES"],
        json!(["A", "B"])
    );
    assert_eq!(shell.output("mqlet inquire --type process START APPLICID"), "/bin/start\n");

    shell.output("mqlet set ORDERS put=disabled 'TRIGDPTH(4)' TRIGGER TRIGDATA=x");
    let changed = shell.json("mqlet inquire ORDERS PUT TRIGDPTH TRIGGER TRIGDATA --json");
    assert_eq!(
        changed,
        [json!({"PUT": "DISABLED", "TRIGDPTH": 4, "TRIGGER": "TRIGGER", "TRIGDATA": "x"})]
    );
    shell.run("mqlet put ORDERS c").expect(1, &["2051"]);
    shell.run("mqlet move IN ORDERS").expect(1, &["the same queue"]);
}

#[test]
fn save_load_and_move_keep_the_descriptors() {
    let mut shell = Shell::new();
    shell.variables.push(("MQAPPLNAME", "first sender".into()));
    shell.output(
        "mqlet put --local a DEV.QUEUE.1 one '' --priority 3 --correl-id 07 --property k=v",
    );
    shell.feed("mqlet put --local a DEV.QUEUE.1 --file -", b"\0\xff\n").expect(0, &[]);
    shell.variables.clear();
    let browse = |place: &str| {
        let mut messages = shell.json(&format!("mqlet browse --json --local {place}"));
        messages.iter_mut().for_each(|message| message["queue"] = Value::Null);
        messages
    };
    let original = browse("a DEV.QUEUE.1");
    assert_eq!((original.len(), &original[0]["put_appl_name"]), (3, &json!("first sender")));

    shell.run("mqlet save --local a DEV.QUEUE.1 saved").expect(0, &["3 messages were saved"]);
    shell.run("mqlet save --local a DEV.QUEUE.1 saved --remove").expect(1, &["saved", "exists"]);
    assert_eq!(browse("a DEV.QUEUE.1"), original);
    shell.run("mqlet load --local b DEV.QUEUE.2 saved").expect(0, &["3 messages were loaded"]);
    assert_eq!(browse("b DEV.QUEUE.2"), original);
    shell.run("mqlet move --local b DEV.QUEUE.2 DEV.QUEUE.3").expect(0, &["3 messages were moved"]);
    assert_eq!((browse("b DEV.QUEUE.2"), browse("b DEV.QUEUE.3")), (vec![], original.clone()));
    shell.output("mqlet load --local b DEV.QUEUE.1 - --skip 2 < saved");
    assert_eq!(browse("b DEV.QUEUE.1"), original[2..]);
}

#[test]
fn a_file_with_a_bad_line_loads_nothing() {
    let Served { shell, server: _server, .. } = Served::new();
    shell.write("saved", "A VER 2\nX 41\n".repeat(2500) + "X 4");
    shell.run("mqlet load DEV.QUEUE.1 saved --new-context").expect(1, &["saved", "line 5001"]);
    assert_eq!(shell.output("mqlet browse DEV.QUEUE.1"), "");
}

#[test]
fn a_move_to_a_queue_that_fills_up_leaves_each_message_on_one_queue() {
    let Served { shell, server: _server, .. } =
        Served::defining("DEFINE QLOCAL(SMALL) MAXDEPTH(25)");
    shell.feed("mqlet put DEV.QUEUE.1", numbers(0..40)).expect(0, &[]);
    shell.run("mqlet move DEV.QUEUE.1 SMALL").expect(1, &["2053", "25 messages were moved"]);
    assert_eq!(shell.output("mqlet browse SMALL"), numbers(0..25));
    assert_eq!(shell.output("mqlet browse DEV.QUEUE.1"), numbers(25..40));
}

#[test]
fn a_move_that_leads_back_to_its_source_is_refused() {
    let Served { shell, server: _server, .. } = Served::defining(
        "DEFINE QLOCAL(QM2) USAGE(XMITQ)\nDEFINE QREMOTE(FAR) RNAME(IN) RQMNAME(QM2)\n\
         DEFINE QALIAS(BLIND) TARGET(DEV.QUEUE.1)\n\
         SET AUTHREC PROFILE(BLIND) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(PUT)",
    );
    shell.output("mqlet put DEV.QUEUE.1 a b");
    let as_app = "--new-context --channel DEV.APP.SVRCONN";
    shell.run(&format!("mqlet move DEV.QUEUE.1 BLIND -n 9 {as_app}")).expect(1, &["same queue"]);
    shell.run("mqlet move DEV.QUEUE.1 FAR").expect(0, &["2 messages"]);
    shell.run("mqlet move QM2 FAR -n 9").expect(1, &["same queue"]);
}

#[test]
fn a_load_that_fails_says_where_in_the_file_to_go_on() {
    let Served { shell, server: _server, .. } =
        Served::defining("DEFINE QLOCAL(SMALL) MAXDEPTH(2)");
    shell.feed("mqlet put DEV.QUEUE.1", numbers(0..6)).expect(0, &[]);
    shell.output("mqlet save DEV.QUEUE.1 saved");
    shell.run("mqlet load SMALL saved --skip 1").expect(1, &["2053", "--skip 3"]);
    assert_eq!(shell.output("mqlet get SMALL --all"), numbers(1..3));
    shell.run("mqlet load SMALL saved --skip 6").expect(0, &["0 messages were loaded"]);
    shell.run("mqlet load SMALL saved --skip 7").expect(1, &["--skip is 7", "holds only 6"]);
}

#[test]
fn a_model_is_not_mistaken_for_the_queue_that_opening_it_makes() {
    let Served { shell, server: _server, .. } =
        Served::defining("DEFINE QMODEL(MODEL) DEFTYPE(PERMDYN)");
    shell.run("mqlet set MODEL PUT=DISABLED").expect(1, &["MODEL is a model queue"]);
    shell.run("mqlet inquire MODEL").expect(1, &["MODEL is a model queue"]);
}
