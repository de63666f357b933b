/* A connection that breaks, with and without MQCNO_RECONNECT. */
#include "check.h"
#include <semaphore.h>
#include <sys/socket.h>

static uint64_t others;

static MQHCONN connect_to_be_cut(MQLONG options) {
    others = sockets();
    return connect_with(MQCNO_HANDLE_SHARE_BLOCK | options);
}

static void cut(void) {
    uint64_t own = sockets() & ~others;
    EQUAL(__builtin_popcountll(own), 1);
    EQUAL(shutdown(__builtin_ctzll(own), SHUT_RDWR), 0);
    /* After such a pause a call looks for a break first, and so is never in doubt. */
    usleep(50000);
}

TEST(a_break_is_final_unless_the_program_asked_to_reconnect) {
    MQHCONN hconn = connect_to_be_cut(MQCNO_NONE);
    MQHOBJ queue = open_queue(hconn, FIRST);
    put_text(hconn, queue, MQPMO_SYNCPOINT, "never");
    cut();
    FAILS(MQRC_CONNECTION_BROKEN, MQPUT, hconn, queue, &(MQMD){MQMD_DEFAULT},
          &(MQPMO){MQPMO_DEFAULT}, 0, NULL);
    FAILS(MQRC_CONNECTION_BROKEN, MQCMIT, hconn);
    FAILS(MQRC_CONNECTION_BROKEN, MQDISC, &hconn);
    EQUAL(hconn, MQHC_UNUSABLE_HCONN);
}

TEST(handles_outlast_a_break) {
    MQHCONN hconn = connect_to_be_cut(MQCNO_RECONNECT);
    MQHOBJ queue = open_queue(hconn, FIRST);
    put_text(hconn, queue, MQPMO_NONE, "before");
    cut();
    put_text(hconn, queue, MQPMO_NONE, "after");
    take_text(hconn, queue, "before");
    take_text(hconn, queue, "after");
    EQUAL(depth(first), 0);
    OK(MQDISC, &hconn);
}

TEST(no_part_of_a_broken_unit_of_work_commits) {
    MQHCONN hconn = connect_to_be_cut(MQCNO_RECONNECT_Q_MGR);
    MQHOBJ from = open_queue(hconn, FIRST), to = open_queue(hconn, SECOND);
    MQGMO gmo = {MQGMO_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    MQLONG length = 0;
    gmo.Options = MQGMO_SYNCPOINT;
    pmo.Options = MQPMO_SYNCPOINT;
    put_text(conn, first, MQPMO_NONE, "");
    OK(MQGET, hconn, from, &(MQMD){MQMD_DEFAULT}, &gmo, 0, NULL, &length);
    cut();
    FAILS(MQRC_BACKED_OUT, MQPUT, hconn, to, &(MQMD){MQMD_DEFAULT}, &pmo, 0, NULL);
    WARNS(MQRC_BACKED_OUT, MQCMIT, hconn);
    take_text(hconn, from, "");
    put_text(hconn, to, MQPMO_SYNCPOINT, "next");
    OK(MQDISC, &hconn);
    take_text(conn, second, "next");
    EQUAL(depth(second), 0);
}

static sem_t delivered;

static void commit_each(MQHCONN hconn, PMQVOID md, PMQVOID gmo, PMQVOID data, PMQCBC context) {
    (void)md, (void)gmo, (void)data;
    if (context->CallType == MQCBCT_MSG_REMOVED) {
        OK(MQCMIT, hconn);
        sem_post(&delivered);
    }
}

TEST(a_consumer_outlasts_a_break) {
    MQHCONN hconn = connect_to_be_cut(MQCNO_RECONNECT);
    MQCBD cbd = {MQCBD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    cbd.CallbackFunction = commit_each;
    gmo.Options = MQGMO_SYNCPOINT | MQGMO_WAIT;
    gmo.WaitInterval = MQWI_UNLIMITED;
    EQUAL(sem_init(&delivered, 0, 0), 0);
    OK(MQCB, hconn, MQOP_REGISTER, &cbd, open_queue(hconn, FIRST), &(MQMD){MQMD_DEFAULT}, &gmo);
    OK(MQCTL, hconn, MQOP_START, &(MQCTLO){MQCTLO_DEFAULT});
    put_text(conn, first, MQPMO_NONE, "before");
    sem_wait(&delivered);
    cut();
    put_text(conn, first, MQPMO_NONE, "after");
    sem_wait(&delivered);
    OK(MQDISC, &hconn);
    EQUAL(sem_trywait(&delivered), -1);
    EQUAL(depth(first), 0);
}

static void take_slowly(MQHCONN hconn, PMQVOID md, PMQVOID gmo, PMQVOID data, PMQCBC context) {
    (void)hconn, (void)md, (void)gmo, (void)data, (void)context;
    sem_post(&delivered);
    usleep(100000);
}

TEST(a_stop_that_is_over_does_not_cut_a_later_reconnect_short) {
    MQHCONN hconn = connect_to_be_cut(MQCNO_RECONNECT);
    MQHOBJ queue = open_queue(hconn, FIRST);
    MQCBD cbd = {MQCBD_DEFAULT};
    cbd.CallbackFunction = take_slowly;
    EQUAL(sem_init(&delivered, 0, 0), 0);
    put_text(conn, first, MQPMO_NONE, "before");
    OK(MQCB, hconn, MQOP_REGISTER, &cbd, queue, &(MQMD){MQMD_DEFAULT}, &(MQGMO){MQGMO_DEFAULT});
    OK(MQCTL, hconn, MQOP_START, &(MQCTLO){MQCTLO_DEFAULT});
    sem_wait(&delivered);
    OK(MQCTL, hconn, MQOP_STOP, &(MQCTLO){MQCTLO_DEFAULT});
    cut();
    put_text(hconn, queue, MQPMO_NONE, "after");
    take_text(conn, first, "after");
    OK(MQDISC, &hconn);
}
