/* The benchmarks' workloads, as tests/suites/bench.sh describes them. */
#include <cmqc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static MQHCONN connection;
static MQHOBJ queue;
static MQLONG completion, reason;

static void check(int has_succeeded, const char *what) {
    if (!has_succeeded || completion != MQCC_OK) {
        fprintf(stderr, "%s failed, with reason %d. %s\n", what, reason, mqlet_last_error());
        exit(EXIT_FAILURE);
    }
}

static void put(MQLONG options, MQLONG size, char *data) {
    MQMD md = {MQMD_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    md.Persistence = MQPER_NOT_PERSISTENT;
    pmo.Options = options | MQPMO_NEW_MSG_ID;
    MQPUT(connection, queue, &md, &pmo, size, data, &completion, &reason);
    check(1, "MQPUT");
}

static void run(const char *workload, MQLONG size, char *data) {
    if (strcmp(workload, "put") == 0) {
        put(MQPMO_NO_SYNCPOINT, size, data);
    } else if (strcmp(workload, "get") == 0) {
        MQMD md = {MQMD_DEFAULT};
        MQGMO gmo = {MQGMO_DEFAULT};
        MQLONG length = -1;
        MQGET(connection, queue, &md, &gmo, size, data, &length, &completion, &reason);
        check(length == size, "MQGET");
    } else {
        check(strcmp(workload, "commit") == 0, workload);
        put(MQPMO_SYNCPOINT, size, data);
        MQCMIT(connection, &completion, &reason);
        check(1, "MQCMIT");
    }
}

int main(void) {
    MQOD od = {MQOD_DEFAULT};
    strncpy(od.ObjectName, "DEV.QUEUE.1", sizeof od.ObjectName);
    MQCONN("", &connection, &completion, &reason);
    check(1, "MQCONN");
    MQOPEN(connection, &od, MQOO_OUTPUT | MQOO_INPUT_AS_Q_DEF, &queue, &completion, &reason);
    check(1, "MQOPEN");
    for (char line[100]; fgets(line, sizeof line, stdin);) {
        char *rest = line + strcspn(line, " ");
        *rest++ = 0;
        MQLONG size = (MQLONG)strtol(rest, &rest, 10);
        char *data = calloc(size + 1, 1);
        check(data != NULL, "calloc");
        for (long count = strtol(rest, NULL, 10); count > 0; count--) {
            run(line, size, data);
        }
        free(data);
        puts("done");
        fflush(stdout);
    }
    MQDISC(&connection, &completion, &reason);
    check(1, "MQDISC");
    return EXIT_SUCCESS;
}
