/* Message handles and properties. */
#include "check.h"

#define NAME(text) (&(MQCHARV){(void *)(text), 0, 0, MQVS_NULL_TERMINATED, MQCCSI_APPL})

static MQHMSG new_handle(void) {
    MQHMSG hmsg = MQHM_NONE;
    OK(MQCRTMH, conn, &(MQCMHO){MQCMHO_DEFAULT}, &hmsg);
    return hmsg;
}

static void set(MQHMSG hmsg, const char *name, MQLONG type, MQLONG length, void *value) {
    OK(MQSETMP, conn, hmsg, &(MQSMPO){MQSMPO_DEFAULT}, NAME(name), &(MQPD){MQPD_DEFAULT}, type,
       length, value);
}

static struct {
    MQLONG type, length;
    char name[32];
    union {
        char text[32];
        MQINT64 wide;
        MQLONG number;
        double real;
    };
} found;

static MQLONG inquire(MQHMSG hmsg, const char *name, MQLONG options, MQLONG type) {
    MQIMPO impo = {MQIMPO_DEFAULT};
    MQLONG completion = 0, reason = 0;
    memset(&found, 0, sizeof found);
    found.type = type;
    impo.Options = options;
    impo.ReturnedName.VSPtr = found.name;
    impo.ReturnedName.VSBufSize = sizeof found.name;
    MQINQMP(conn, hmsg, &impo, NAME(name), &(MQPD){MQPD_DEFAULT}, &found.type, sizeof found.text,
            found.text, &found.length, &completion, &reason);
    return reason;
}

static void put_with(MQHMSG hmsg, const char *text) {
    MQMD md = {MQMD_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    memcpy(md.Format, MQFMT_STRING, sizeof md.Format);
    pmo.Version = MQPMO_VERSION_3;
    pmo.NewMsgHandle = hmsg;
    OK(MQPUT, conn, first, &md, &pmo, (MQLONG)strlen(text), (void *)text);
    SAME(md.Format, MQFMT_STRING);
}

/* Gets into a buffer of exactly this size. */
static void get_into(MQHMSG hmsg, MQLONG options, MQLONG room, MQLONG wanted, const char *text) {
    MQMD md = {MQMD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    MQLONG length = -1;
    char *data = room ? malloc(room) : NULL;
    gmo.Version = MQGMO_VERSION_4;
    gmo.Options = options;
    gmo.MsgHandle = hmsg;
    ENDS(wanted ? MQCC_WARNING : MQCC_OK, wanted, MQGET, conn, first, &md, &gmo, room, data,
         &length);
    EQUAL(length, (MQLONG)strlen(text));
    SAME(md.Format, MQFMT_STRING);
    EQUAL(data ? memcmp(data, text, length < room ? length : room) : 0, 0);
    free(data);
}

TEST(properties_travel_with_their_types) {
    MQHMSG out = new_handle(), in = new_handle();
    set(out, "colour", MQTYPE_STRING, MQVL_NULL_TERMINATED, "<r&d>");
    set(out, "count", MQTYPE_INT32, 4, &(MQLONG){-17});
    set(out, "weight", MQTYPE_FLOAT64, 8, &(double){2.5});
    set(out, "raw", MQTYPE_BYTE_STRING, 2, "\0\377");
    set(out, "JMSType", MQTYPE_STRING, 5, "order");
    set(in, "stale", MQTYPE_NULL, 0, NULL);
    put_with(out, "body");
    get_into(in, MQGMO_PROPERTIES_IN_HANDLE, 1000, MQRC_NONE, "body");
    EQUAL(inquire(in, "stale", 0, 0), MQRC_PROPERTY_NOT_AVAILABLE);
    EQUAL(inquire(in, "usr.colour", 0, 0), MQRC_NONE);
    SAME(found.text, "<r&d>\0");
    EQUAL(inquire(in, "mcd.Type", 0, 0), MQRC_NONE);
    SAME(found.name, "JMSType");
    EQUAL(inquire(in, "raw", 0, 0), MQRC_NONE);
    SAME(found.text, "\0\377");
    EQUAL(inquire(in, "weight", 0, 0), MQRC_NONE);
    EQUAL(found.real == 2.5 && found.type == MQTYPE_FLOAT64, 1);
    EQUAL(inquire(in, "count", MQIMPO_CONVERT_TYPE, MQTYPE_INT64), MQRC_NONE);
    EQUAL(found.wide, -17);
    EQUAL(inquire(in, "count", MQIMPO_CONVERT_TYPE, MQTYPE_STRING), MQRC_NONE);
    SAME(found.text, "-17\0");
    EQUAL(inquire(in, "count", MQIMPO_CONVERT_TYPE, MQTYPE_INT8), MQRC_PROP_CONV_NOT_SUPPORTED);
    EQUAL(inquire(in, "colour", MQIMPO_CONVERT_TYPE, MQTYPE_INT8), MQRC_PROP_NUMBER_FORMAT_ERROR);
}

TEST(properties_take_no_room_in_the_buffer) {
    MQHMSG out = new_handle(), in = new_handle();
    const char *text = "a body that is longer than the fixed part of an MQRFH2, and than all of it";
    MQLONG length = (MQLONG)strlen(text), rooms[] = {0, 20, 40, length - 1};
    set(out, "a", MQTYPE_STRING, 2, "12");
    put_with(out, text);
    put_with(out, text);
    put_with(out, "");
    for (int i = 0; i < 4; i++) {
        get_into(in, MQGMO_NONE, rooms[i], MQRC_TRUNCATED_MSG_FAILED, text);
    }
    get_into(in, MQGMO_BROWSE_FIRST, length, MQRC_NONE, text);
    get_into(in, MQGMO_BROWSE_NEXT, length, MQRC_NONE, text);
    get_into(in, MQGMO_BROWSE_NEXT, 0, MQRC_NONE, "");
    EQUAL(depth(first), 3);
    get_into(in, MQGMO_CONVERT, length, MQRC_NONE, text);
    get_into(in, MQGMO_ACCEPT_TRUNCATED_MSG, 3, MQRC_TRUNCATED_MSG_ACCEPTED, text);
    get_into(in, MQGMO_NONE, 0, MQRC_NONE, "");
    EQUAL(inquire(in, "a", 0, 0), MQRC_NONE);
    EQUAL(depth(first), 0);
}

TEST(the_cursor_walks_and_survives_a_deletion) {
    MQHMSG hmsg = new_handle(), stale = hmsg;
    MQDMPO dmpo = {MQDMPO_DEFAULT};
    set(hmsg, "a", MQTYPE_BOOLEAN, 4, &(MQBOOL){1});
    set(hmsg, "jms.Cid", MQTYPE_STRING, 1, "x");
    set(hmsg, "b", MQTYPE_STRING, MQVL_NULL_TERMINATED, "too long for thirty-two bytes of room");
    EQUAL(inquire(hmsg, "usr.%", MQIMPO_INQ_NEXT, 0), MQRC_NONE);
    EQUAL(found.number, 1);
    dmpo.Options = MQDMPO_DEL_PROP_UNDER_CURSOR;
    OK(MQDLTMP, conn, hmsg, &dmpo, NAME(""));
    EQUAL(inquire(hmsg, "usr.%", MQIMPO_INQ_NEXT, 0), MQRC_PROPERTY_VALUE_TOO_BIG);
    EQUAL(inquire(hmsg, "", MQIMPO_INQ_PROP_UNDER_CURSOR | MQIMPO_QUERY_LENGTH, 0), MQRC_NONE);
    EQUAL(found.length, 37);
    EQUAL(inquire(hmsg, "usr.%", MQIMPO_INQ_NEXT, 0), MQRC_PROPERTY_NOT_AVAILABLE);
    WARNS(MQRC_PROPERTY_NOT_AVAILABLE, MQDLTMP, conn, hmsg, &(MQDMPO){MQDMPO_DEFAULT}, NAME("a"));
    EQUAL(inquire(hmsg, "no name", 0, 0), MQRC_PROPERTY_NAME_ERROR);
    OK(MQDLTMH, conn, &hmsg, &(MQDMHO){MQDMHO_DEFAULT});
    EQUAL(inquire(stale, "b", 0, 0), MQRC_HMSG_ERROR);
}

TEST(a_walk_that_is_repeated_with_more_room_skips_nothing) {
    MQHMSG hmsg = new_handle();
    MQIMPO impo = {MQIMPO_DEFAULT};
    set(hmsg, "a", MQTYPE_STRING, 5, "first");
    set(hmsg, "b", MQTYPE_STRING, 6, "second");
    impo.Options = MQIMPO_INQ_NEXT;
    FAILS(MQRC_PROPERTY_VALUE_TOO_BIG, MQINQMP, conn, hmsg, &impo, NAME("%"), &(MQPD){MQPD_DEFAULT},
          &found.type, 0, NULL, &found.length);
    EQUAL(inquire(hmsg, "%", MQIMPO_INQ_NEXT, 0), MQRC_NONE);
    SAME(found.text, "first");
    EQUAL(inquire(hmsg, "%", MQIMPO_INQ_NEXT, 0), MQRC_NONE);
    SAME(found.text, "second");
}

TEST(a_handle_becomes_a_header_and_back) {
    MQHMSG out = new_handle(), in = new_handle();
    MQMD md = {MQMD_DEFAULT};
    MQCHARV all = {MQPROP_INQUIRE_ALL};
    MQLONG length = 0;
    char data[100];
    set(out, "a", MQTYPE_STRING, 1, "1");
    memcpy(md.Format, MQFMT_STRING, sizeof md.Format);
    OK(MQMHBUF, conn, out, &(MQMHBO){MQMHBO_DEFAULT}, &all, &md, sizeof data, data, &length);
    EQUAL(length, 60);
    SAME(md.Format, MQFMT_RF_HEADER_2);
    SAME(data + MQRFH_STRUC_LENGTH_FIXED_2 + 4, "<usr><a>1</a></usr> ");
    memcpy(data + length, "body", 5);
    OK(MQBUFMH, conn, in, &(MQBMHO){MQBMHO_DEFAULT}, &md, length + 4, data, &length);
    EQUAL(length, 4);
    SAME(data, "body");
    SAME(md.Format, MQFMT_STRING);
    EQUAL(inquire(in, "a", 0, 0), MQRC_NONE);
}
