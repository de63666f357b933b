/* Puts a message in one unit of work and gets it in another: sample [QUEUE [QUEUE_MANAGER]] */
#include <cmqc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static MQLONG completion, reason;

/* Ending without MQDISC backs out whatever is not committed. */
static void check(const char *verb) {
    if (completion != MQCC_OK) {
        fprintf(stderr, "%s ended with reason %d. %s\n", verb, reason, mqlet_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    MQHCONN connection = MQHC_UNUSABLE_HCONN;
    MQCONN(argc > 2 ? argv[2] : "", &connection, &completion, &reason);
    check("MQCONN");

    MQOD od = {MQOD_DEFAULT};
    MQHOBJ queue = MQHO_UNUSABLE_HOBJ;
    strncpy(od.ObjectName, argc > 1 ? argv[1] : "DEV.QUEUE.1", sizeof od.ObjectName);
    MQOPEN(connection, &od, MQOO_OUTPUT | MQOO_INPUT_AS_Q_DEF, &queue, &completion, &reason);
    check("MQOPEN");

    MQBO bo = {MQBO_DEFAULT};
    MQMD md = {MQMD_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    char order[] = "order 17";
    memcpy(md.Format, MQFMT_STRING, sizeof md.Format);
    md.Persistence = MQPER_PERSISTENT;
    pmo.Options = MQPMO_SYNCPOINT | MQPMO_NEW_MSG_ID;
    MQBEGIN(connection, &bo, &completion, &reason);
    check("MQBEGIN");
    MQPUT(connection, queue, &md, &pmo, (MQLONG)strlen(order), order, &completion, &reason);
    check("MQPUT");
    MQCMIT(connection, &completion, &reason);
    check("MQCMIT");

    /* The descriptor now holds the message's id, so the get takes that very message. */
    MQGMO gmo = {MQGMO_DEFAULT};
    char buffer[200];
    MQLONG length = 0;
    gmo.Options = MQGMO_SYNCPOINT;
    MQBEGIN(connection, &bo, &completion, &reason);
    check("MQBEGIN");
    MQGET(connection, queue, &md, &gmo, sizeof buffer, buffer, &length, &completion, &reason);
    check("MQGET");
    printf("got %.*s\n", length, buffer);
    MQCMIT(connection, &completion, &reason);
    check("MQCMIT");

    MQCLOSE(connection, &queue, MQCO_NONE, &completion, &reason);
    check("MQCLOSE");
    MQDISC(&connection, &completion, &reason);
    check("MQDISC");
    return EXIT_SUCCESS;
}
