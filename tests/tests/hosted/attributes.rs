//! Typed inquire and set.

use mqlet::Attribute;
use mqlet::mqi::{InhibitPut, Name, ObjectType, Selector};

use super::*;

#[test]
fn attributes_come_typed_and_in_the_order_asked() {
    let server = start(
        "ALTER QLOCAL(DEV.QUEUE.1) DESCR('orders') MAXDEPTH(7)\n\
         DEFINE QALIAS(ALIAS) TARGET(DEV.QUEUE.1)",
    );
    let (mut client, queue) = open(at(server.address()), Q1);
    let selectors = [Selector::CA_Q_DESC, Selector::IA_MAX_Q_DEPTH, Selector::CA_BASE_Q_NAME];
    let values = client.inquire(&queue, &selectors).unwrap();
    assert_eq!(values, ["orders".into(), 7.into(), Attribute::NotApplicable]);
    assert_eq!(client.inquire(&queue, &[]).unwrap(), []);

    let alias = client.open("ALIAS", Access::INQUIRE).unwrap();
    let values = client.inquire(&alias, &selectors).unwrap();
    assert_eq!(values, ["".into(), Attribute::NotApplicable, Q1.into()]);
    assert_eq!(reason(client.depth(&alias)), Reason::SELECTOR_NOT_FOR_TYPE);
}

#[test]
fn a_namelist_and_the_queue_manager_answer_too() {
    let server = start("DEFINE NAMELIST(BOTH) NAMES(A,B) DESCR('two')");
    let mut client = connect(&server);
    let list = client.open_object(ObjectType::NAMELIST, "BOTH", Access::INQUIRE).unwrap();
    let values = client.inquire(&list, &[Selector::CA_NAMES, Selector::CA_NAMELIST_DESC]).unwrap();
    assert_eq!(values, [Attribute::Names(["A", "B"].map(Name::literal).into()), "two".into()]);
    let manager = client.open_object(ObjectType::Q_MGR, "", Access::INQUIRE).unwrap();
    assert_eq!(client.inquire(&manager, &[Selector::CA_Q_MGR_NAME]).unwrap(), ["QM1".into()]);
}

#[test]
fn the_most_selectors_get_an_answer_longer_than_a_segment() {
    let server = start("DEFINE PROCESS(START) APPLICID('/bin/start')");
    let mut client = connect(&server);
    let process = client.open_object(ObjectType::PROCESS, "START", Access::INQUIRE).unwrap();
    let values = client.inquire(&process, &[Selector::CA_APPL_ID; 256]).unwrap();
    assert_eq!(values, vec![Attribute::from("/bin/start"); 256]);
    let too_many = client.inquire(&process, &[Selector::CA_APPL_ID; 257]);
    assert_eq!(reason(too_many), Reason::SELECTOR_LIMIT_EXCEEDED);
}

#[test]
fn a_set_takes_effect_and_a_misfit_is_refused() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    let inhibit = (Selector::IA_INHIBIT_PUT, InhibitPut::PUT_INHIBITED.0.into());
    client.set(&queue, &[(Selector::CA_TRIGGER_DATA, "data".into()), inhibit]).unwrap();
    assert_eq!(reason(client.put(&queue, "x")), Reason::PUT_INHIBITED);
    assert_eq!(client.inquire(&queue, &[Selector::CA_TRIGGER_DATA]).unwrap(), ["data".into()]);

    let too_long = [(Selector::CA_TRIGGER_DATA, Attribute::Text("x".repeat(65)))];
    assert_eq!(reason(client.set(&queue, &too_long)), Reason::CHAR_ATTR_LENGTH_ERROR);
    let wrong_kind = [(Selector::IA_INHIBIT_PUT, "1".into())];
    assert_eq!(reason(client.set(&queue, &wrong_kind)), Reason::SELECTOR_ERROR);
}
