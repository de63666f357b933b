/* Puts and gets: text, truncation, lists, and many queues. */
#include "check.h"

TEST(text_is_utf8_unless_the_program_says_otherwise) {
    MQMD md = {MQMD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    MQLONG length = 0;
    char data[8];
    put_text(conn, first, MQPMO_NONE, "K\xc3\xb6ln");
    md.CodedCharSetId = 819;
    gmo.Options = MQGMO_CONVERT;
    OK(MQGET, conn, first, &md, &gmo, sizeof data, data, &length);
    EQUAL(length, 4);
    SAME(data, "K\xf6ln");
}

TEST(a_message_that_does_not_fit_stays_unless_it_may_be_cut) {
    MQMD md = {MQMD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    MQLONG length = 0;
    char data[4];
    put_text(conn, first, MQPMO_NONE, "0123456789");
    WARNS(MQRC_TRUNCATED_MSG_FAILED, MQGET, conn, first, &md, &gmo, 4, data, &length);
    EQUAL(length, 10);
    SAME(md.Format, MQFMT_STRING);
    EQUAL(depth(first), 1);
    gmo.Options = MQGMO_ACCEPT_TRUNCATED_MSG;
    WARNS(MQRC_TRUNCATED_MSG_ACCEPTED, MQGET, conn, first, &md, &gmo, 4, data, &length);
    EQUAL(length, 10);
    SAME(data, "0123");
    FAILS(MQRC_NO_MSG_AVAILABLE, MQGET, conn, first, &md, &gmo, 4, data, &length);
}

TEST(a_close_warns_of_what_is_unfinished) {
    MQLONG flags[] = {MQMF_MSG_IN_GROUP, MQMF_SEGMENT};
    MQLONG reasons[] = {MQRC_INCOMPLETE_GROUP, MQRC_INCOMPLETE_MSG};
    for (int i = 0; i < 2; i++) {
        MQHOBJ queue = open_queue(conn, FIRST);
        MQMD md = {MQMD_DEFAULT};
        MQPMO pmo = {MQPMO_DEFAULT};
        md.Version = MQMD_VERSION_2;
        md.MsgFlags = flags[i];
        pmo.Options = MQPMO_LOGICAL_ORDER;
        OK(MQPUT, conn, queue, &md, &pmo, 1, "a");
        WARNS(reasons[i], MQCLOSE, conn, &queue, MQCO_NONE);
        EQUAL(queue, MQHO_UNUSABLE_HOBJ);
    }
}

TEST(attributes_and_status_come_back) {
    MQLONG selectors[] = {MQCA_Q_NAME, MQIA_Q_TYPE}, integers[] = {-7, -7};
    MQCHAR48 name;
    MQSTS status = {MQSTS_DEFAULT};
    OK(MQINQ, conn, first, 2, selectors, 2, integers, sizeof name, name);
    SAME(name, FIRST " ");
    EQUAL(integers[0], MQQT_LOCAL);
    EQUAL(integers[1], -7);
    put_text(conn, first, MQPMO_ASYNC_RESPONSE | MQPMO_SYNCPOINT, "one");
    FAILS(MQRC_UOW_IN_PROGRESS, MQBEGIN, conn, NULL);
    OK(MQSTAT, conn, MQSTAT_TYPE_ASYNC_ERROR, &status);
    EQUAL(status.PutSuccessCount, 1);
    OK(MQBACK, conn);
    EQUAL(depth(first), 0);
}

TEST(a_distribution_list_has_a_record_for_each_queue) {
    struct {
        MQOD od;
        MQOR queues[3];
    } list = {{MQOD_DEFAULT}, {{FIRST, ""}, {"DEV.NOWHERE", ""}, {SECOND, ""}}};
    MQRR results[3] = {{MQRR_DEFAULT}};
    MQBYTE24 correl_ids[3] = {"one", "two", "three"};
    MQHOBJ hobj = 0;
    list.od.Version = MQOD_VERSION_2;
    list.od.RecsPresent = 3;
    list.od.ObjectRecOffset = sizeof list.od;
    list.od.ResponseRecPtr = results;
    WARNS(MQRC_MULTIPLE_REASONS, MQOPEN, conn, &list.od, MQOO_OUTPUT, &hobj);
    EQUAL(results[1].Reason, MQRC_UNKNOWN_OBJECT_NAME);
    EQUAL(list.od.KnownDestCount, 2);
    EQUAL(list.od.ObjectRecOffset, sizeof list.od);

    MQMD md = {MQMD_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    pmo.Version = MQPMO_VERSION_2;
    pmo.RecsPresent = 3;
    pmo.PutMsgRecFields = MQPMRF_CORREL_ID;
    pmo.PutMsgRecPtr = correl_ids;
    pmo.ResponseRecPtr = results;
    WARNS(MQRC_MULTIPLE_REASONS, MQPUT, conn, hobj, &md, &pmo, 0, NULL);
    EQUAL(results[1].Reason, MQRC_OPEN_FAILED);
    WARNS(MQRC_MULTIPLE_REASONS, MQPUT1, conn, &list.od, &md, &pmo, 0, NULL);
    EQUAL(results[1].Reason, MQRC_UNKNOWN_OBJECT_NAME);
    EQUAL(depth(first), 2);

    MQMD got = {MQMD_DEFAULT};
    MQLONG length = 0;
    OK(MQGET, conn, second, &got, &(MQGMO){MQGMO_DEFAULT}, 0, NULL, &length);
    SAME(got.CorrelId, "three");
}

static MQHOBJ take_any(MQLONG stop_when, MQLONG wanted) {
    MQMD md = {MQMD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    MQHOBJ queues[] = {first, second}, source = 0;
    MQLONG length = 0;
    char data[8];
    ENDS(wanted ? MQCC_FAILED : MQCC_OK, wanted, MQGETANY, conn, 2, queues, stop_when, &md, &gmo,
         sizeof data, data, &length, &source);
    return source;
}

TEST(many_queues_take_turns) {
    put_text(conn, first, MQPMO_NONE, "a");
    put_text(conn, first, MQPMO_NONE, "b");
    put_text(conn, second, MQPMO_NONE, "c");
    EQUAL(take_any(MQSW_ANY_QUEUE, MQRC_NONE), first);
    EQUAL(take_any(MQSW_ANY_QUEUE, MQRC_NONE), second);
    EQUAL(take_any(MQSW_ANY_QUEUE, MQRC_NONE), first);
    EQUAL(take_any(MQSW_ANY_QUEUE, MQRC_NO_MSG_AVAILABLE), MQHO_UNUSABLE_HOBJ);
    EQUAL(take_any(0, MQRC_OPTIONS_ERROR), MQHO_UNUSABLE_HOBJ);
    inhibit_gets(first, MQQA_GET_INHIBITED);
    EQUAL(take_any(MQSW_ANY_QUEUE, MQRC_GET_INHIBITED), first);
    put_text(conn, second, MQPMO_NONE, "d");
    EQUAL(take_any(MQSW_ALL_QUEUES, MQRC_NONE), second);
    inhibit_gets(first, MQQA_GET_ALLOWED);
}
