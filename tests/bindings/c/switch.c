/* The XA switches. Expected codes are those of X/Open's specification. */
#include "check.h"
#include <xa.h>

static struct xa_switch_t *const rm = &MQRMIXASwitch;

static XID branch(char name) { return (XID){7, 1, 1, {name, 'q'}}; }

static void *work_under_a_transaction_manager(void *unused) {
    XID one = branch('1'), two = branch('2'), found[1];
    MQHCONN own = 0, again = 0;
    EQUAL(rm->xa_start_entry(&one, 1, TMNOFLAGS), XAER_PROTO);
    EQUAL(rm->xa_open_entry("colour=red", 1, TMNOFLAGS), XAER_INVAL);
    EQUAL(rm->xa_open_entry("QM1", 1, TMASYNC), XAER_ASYNC);
    EQUAL(rm->xa_open_entry("TPM=Tuxedo,QMNAME=QM1", 1, TMNOFLAGS), XA_OK);
    OK(MQCONN, "QM1", &own);
    WARNS(MQRC_ALREADY_CONNECTED, MQCONN, "QM1", &again);
    FAILS(MQRC_ENVIRONMENT_ERROR, MQBEGIN, own, NULL);
    FAILS(MQRC_ENVIRONMENT_ERROR, MQCMIT, own);
    FAILS(MQRC_ENVIRONMENT_ERROR, MQBACK, own);

    /* MQDISC inside a branch neither commits nor ends it. */
    XID *both[] = {&one, &two};
    for (int i = 0; i < 2; i++) {
        EQUAL(rm->xa_start_entry(both[i], 1, TMNOFLAGS), XA_OK);
        put_text(own, open_queue(own, FIRST), MQPMO_SYNCPOINT, i ? "two" : "one");
        OK(MQDISC, &own);
        EQUAL(rm->xa_end_entry(both[i], 1, TMSUCCESS), XA_OK);
        EQUAL(rm->xa_prepare_entry(both[i], 1, TMNOFLAGS), XA_OK);
        OK(MQCONN, "", &own);
    }
    EQUAL(rm->xa_recover_entry(found, 1, 1, TMNOFLAGS), XAER_INVAL);
    EQUAL(rm->xa_recover_entry(found, 1, 1, TMSTARTRSCAN), 1);
    EQUAL(memcmp(found, &one, sizeof one), 0);
    EQUAL(rm->xa_recover_entry(found, 1, 1, TMNOFLAGS), 1);
    EQUAL(rm->xa_recover_entry(found, 1, 1, TMENDRSCAN), 0);
    EQUAL(rm->xa_rollback_entry(&one, 1, TMNOFLAGS), XA_OK);
    EQUAL(rm->xa_commit_entry(&two, 1, TMNOFLAGS), XA_OK);
    EQUAL(rm->xa_commit_entry(&two, 1, TMNOFLAGS), XAER_NOTA);
    one.gtrid_length = 200;
    EQUAL(rm->xa_start_entry(&one, 1, TMNOFLAGS), XAER_INVAL);
    EQUAL(rm->xa_start_entry(NULL, 1, TMNOFLAGS), XAER_INVAL);
    OK(MQDISC, &own);
    EQUAL(rm->xa_close_entry("", 1, TMNOFLAGS), XA_OK);
    return unused;
}

TEST(a_transaction_manager_owns_the_threads_connection) {
    on_another_thread(work_under_a_transaction_manager, NULL);
    EQUAL(depth(first), 1);
    take_text(conn, first, "two");
}

TEST(an_earlier_connection_joins_the_transactions) {
    XID xid = branch('3');
    EQUAL(rm->xa_open_entry("QM1", 1, TMNOFLAGS), XA_OK);
    EQUAL(rm->xa_start_entry(&xid, 1, TMNOFLAGS), XA_OK);
    put_text(conn, first, MQPMO_SYNCPOINT, "joined");
    EQUAL(rm->xa_end_entry(&xid, 1, TMSUCCESS), XA_OK);
    EQUAL(rm->xa_commit_entry(&xid, 1, TMONEPHASE), XA_OK);
    EQUAL(rm->xa_close_entry("", 1, TMNOFLAGS), XA_OK);
    take_text(conn, first, "joined");
}

TEST(another_name_for_the_queue_manager_does_not_escape_the_transactions) {
    MQHCONN again = 0;
    EQUAL(rm->xa_open_entry("QM1", 1, TMNOFLAGS), XA_OK);
    WARNS(MQRC_ALREADY_CONNECTED, MQCONN, "*ANY", &again);
    EQUAL(again, conn);
    EQUAL(rm->xa_close_entry("", 1, TMNOFLAGS), XA_OK);
}

TEST(a_channel_without_a_queue_managers_name_is_followed) {
    MQCNO cno = {MQCNO_DEFAULT};
    MQCD cd = {MQCD_CLIENT_CONN_DEFAULT};
    MQHCONN again = 0;
    EQUAL(rm->xa_open_entry("channel=DEV.NOWHERE", 1, TMNOFLAGS), XAER_RMERR);
    EQUAL(rm->xa_open_entry("channel=DEV.APP.SVRCONN", 1, TMNOFLAGS), XA_OK);
    FAILS(MQRC_ENVIRONMENT_ERROR, MQCMIT, conn);

    cno.Version = MQCNO_VERSION_2;
    cno.ClientConnPtr = &cd;
    aim(&cd, "DEV.NOWHERE");
    FAILS(MQRC_UNKNOWN_CHANNEL_NAME, MQCONNX, "", &cno, &again);
    aim(&cd, "DEV.APP.SVRCONN");
    WARNS(MQRC_ALREADY_CONNECTED, MQCONNX, "", &cno, &again);
    EQUAL(again, conn);
    EQUAL(rm->xa_close_entry("", 1, TMNOFLAGS), XA_OK);
}

TEST(a_variable_keeps_the_tp1_switch_out_of_transactions) {
    XID xid = branch('4');
    EQUAL(setenv("DCMQCEXPTRN", "maybe", 1), 0);
    EQUAL(dc_xa_mqc_switch.xa_open_entry("", 2, TMNOFLAGS), XAER_INVAL);
    EQUAL(setenv("DCMQCEXPTRN", "N", 1), 0);
    EQUAL(dc_xa_mqc_switch.xa_open_entry("", 2, TMNOFLAGS), XA_OK);
    EQUAL(dc_xa_mqc_switch.xa_start_entry(&xid, 2, TMNOFLAGS), XA_OK);
    OK(MQCMIT, conn);
    EQUAL(dc_xa_mqc_switch.xa_end_entry(&xid, 2, TMSUCCESS), XA_OK);
    EQUAL(dc_xa_mqc_switch.xa_prepare_entry(&xid, 2, TMNOFLAGS), XA_RDONLY);
    EQUAL(dc_xa_mqc_switch.xa_close_entry("", 2, TMNOFLAGS), XA_OK);
    EQUAL(setenv("DCMQCEXPTRN", "Y", 1), 0);
    EQUAL(dc_xa_mqc_switch.xa_open_entry("", 2, TMNOFLAGS), XA_OK);
    FAILS(MQRC_ENVIRONMENT_ERROR, MQCMIT, conn);
    EQUAL(dc_xa_mqc_switch.xa_close_entry("", 2, TMNOFLAGS), XA_OK);
}
