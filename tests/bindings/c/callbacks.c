/* MQCB and MQCTL. */
#include "check.h"
#include <semaphore.h>

/* A letter for each call: Register, Start, sTop, Deregister, Event, Left, or the message's first.
 */
static char calls[64];
static MQLONG last_reason;
static sem_t called;

static void note(MQHCONN hconn, PMQVOID md, PMQVOID gmo, PMQVOID data, PMQCBC context) {
    char letter = " STRDE L"[context->CallType];
    if (context->CallType == MQCBCT_MSG_REMOVED) {
        letter = *(char *)data;
        SAME(((MQMD *)md)->Format, MQFMT_STRING);
        SAME(((MQGMO *)gmo)->ResolvedQName, "DEV.QUEUE.");
        FAILS(MQRC_CALL_IN_PROGRESS, MQDISC, &hconn);
        OK(MQCMIT, hconn);
    }
    EQUAL(context->CallbackArea == calls, 1);
    calls[strlen(calls)] = letter;
    last_reason = context->Reason ? context->Reason : last_reason;
    if (context->Reason == MQRC_NO_MSG_AVAILABLE) {
        OK(MQCTL, hconn, MQOP_STOP, &(MQCTLO){MQCTLO_DEFAULT});
    }
    sem_post(&called);
}

static void consume(MQHOBJ queue, MQLONG options, MQLONG wait, MQLONG longest) {
    MQCBD cbd = {MQCBD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    memset(calls, 0, sizeof calls);
    EQUAL(sem_init(&called, 0, 0), 0);
    cbd.CallbackFunction = note;
    cbd.CallbackArea = calls;
    cbd.Options = options;
    cbd.MaxMsgLength = longest;
    gmo.Options = MQGMO_WAIT | MQGMO_SYNCPOINT;
    gmo.WaitInterval = wait;
    OK(MQCB, conn, MQOP_REGISTER, &cbd, queue, &(MQMD){MQMD_DEFAULT}, &gmo);
}

static MQCTLO ctlo = {MQCTLO_DEFAULT};

TEST(a_consumer_hears_of_every_step) {
    MQLONG all = MQCBDO_REGISTER_CALL | MQCBDO_START_CALL | MQCBDO_STOP_CALL;
    FAILS(MQRC_NO_CALLBACKS_ACTIVE, MQCTL, conn, MQOP_START, &ctlo);
    put_text(conn, first, MQPMO_NONE, "a");
    put_text(conn, first, MQPMO_NONE, "b");
    consume(first, all | MQCBDO_DEREGISTER_CALL, 30, MQCBD_FULL_MSG_LENGTH);
    OK(MQCTL, conn, MQOP_START_WAIT, &ctlo);
    EQUAL(depth(first), 0);
    OK(MQCLOSE, conn, &first, MQCO_NONE);
    SAME(calls, "RSabETD\0");
}

TEST(a_started_connection_is_the_consumers_until_it_is_suspended) {
    MQHCONN other = connect_with(MQCNO_HANDLE_SHARE_BLOCK);
    consume(first, MQCBDO_NONE, MQWI_UNLIMITED, MQCBD_FULL_MSG_LENGTH);
    OK(MQCTL, conn, MQOP_START, &ctlo);
    FAILS(MQRC_HCONN_ASYNC_ACTIVE, MQCMIT, conn);
    FAILS(MQRC_HCONN_ASYNC_ACTIVE, MQCTL, conn, MQOP_START, &ctlo);
    put_text(other, open_queue(other, FIRST), MQPMO_NONE, "a");
    sem_wait(&called);

    OK(MQCTL, conn, MQOP_SUSPEND, &ctlo);
    SAME(calls, "a\0");
    put_text(conn, first, MQPMO_NONE, "b");
    EQUAL(depth(first), 1);
    consume(second, MQCBDO_NONE, MQWI_UNLIMITED, MQCBD_FULL_MSG_LENGTH);
    OK(MQCTL, conn, MQOP_RESUME, &ctlo);
    sem_wait(&called);
    put_text(other, open_queue(other, SECOND), MQPMO_NONE, "c");
    sem_wait(&called);
    OK(MQCTL, conn, MQOP_STOP, &ctlo);
    SAME(calls, "bc\0");

    put_text(conn, first, MQPMO_NONE, "d");
    take_text(conn, first, "d");
    OK(MQDISC, &other);
    /* MQDISC stops them. */
    OK(MQCTL, conn, MQOP_START, &ctlo);
}

TEST(a_message_too_long_for_its_consumer_stays) {
    put_text(conn, first, MQPMO_NONE, "too long");
    consume(first, MQCBDO_NONE, MQWI_UNLIMITED, 3);
    FAILS(MQRC_NO_CALLBACKS_ACTIVE, MQCTL, conn, MQOP_START_WAIT, &ctlo);
    SAME(calls, "L\0");
    EQUAL(last_reason, MQRC_TRUNCATED_MSG_FAILED);
    EQUAL(depth(first), 1);
}

TEST(a_started_connection_outlasts_its_last_active_consumer) {
    put_text(conn, first, MQPMO_NONE, "too long");
    consume(first, MQCBDO_STOP_CALL, MQWI_UNLIMITED, 3);
    OK(MQCTL, conn, MQOP_START, &ctlo);
    sem_wait(&called);
    OK(MQCTL, conn, MQOP_SUSPEND, &ctlo);
    take_text(conn, first, "too long");
    put_text(conn, first, MQPMO_NONE, "a");
    OK(MQCB, conn, MQOP_RESUME, NULL, first, NULL, NULL);
    OK(MQCTL, conn, MQOP_RESUME, &ctlo);
    sem_wait(&called);
    OK(MQCTL, conn, MQOP_STOP, &ctlo);
    SAME(calls, "LaT\0");
}

TEST(a_consumer_goes_on_once_gets_are_allowed_again) {
    MQHCONN other = connect_with(MQCNO_HANDLE_SHARE_BLOCK);
    MQLONG selector = MQIA_INHIBIT_GET, allowed = MQQA_GET_ALLOWED;
    put_text(conn, first, MQPMO_NONE, "a");
    inhibit_gets(first, MQQA_GET_INHIBITED);
    consume(first, MQCBDO_NONE, MQWI_UNLIMITED, MQCBD_FULL_MSG_LENGTH);
    OK(MQCTL, conn, MQOP_START, &ctlo);
    sem_wait(&called);
    OK(MQSET, other, open_queue(other, FIRST), 1, &selector, 1, &allowed, 0, NULL);
    sem_wait(&called);
    OK(MQCTL, conn, MQOP_STOP, &ctlo);
    SAME(calls, "Ea\0");
    EQUAL(last_reason, MQRC_GET_INHIBITED);
    OK(MQDISC, &other);
}
