/* Runs every test but those whose names contain the argument. The first failure ends the program.
 */
#include "check.h"
#include <sys/socket.h>

MQHCONN conn;
MQHOBJ first, second;

static struct {
    const char *name;
    void (*run)(void);
} tests[100];
static int count;

void add_test(const char *name, void (*run)(void)) {
    tests[count].name = name;
    tests[count++].run = run;
}

void expect(long long found, long long wanted, const char *what, const char *file, int line) {
    if (found != wanted) {
        fprintf(stderr, "%s:%d: %s is %lld, not %lld. Last error: %s\n", file, line, what, found,
                wanted, mqlet_last_error());
        exit(EXIT_FAILURE);
    }
}

MQHCONN connect_with(MQLONG options) {
    MQCNO cno = {MQCNO_DEFAULT};
    MQHCONN hconn = MQHC_UNUSABLE_HCONN;
    cno.Options = options;
    OK(MQCONNX, "QM1", &cno, &hconn);
    return hconn;
}

MQHOBJ open_queue(MQHCONN hconn, const char *name) {
    MQOD od = {MQOD_DEFAULT};
    MQHOBJ queue = MQHO_NONE;
    MQLONG access = MQOO_OUTPUT | MQOO_INPUT_SHARED | MQOO_BROWSE | MQOO_INQUIRE | MQOO_SET;
    strncpy(od.ObjectName, name, sizeof od.ObjectName - 1);
    OK(MQOPEN, hconn, &od, access | MQOO_SAVE_ALL_CONTEXT, &queue);
    return queue;
}

void put_text(MQHCONN hconn, MQHOBJ queue, MQLONG options, const char *text) {
    MQMD md = {MQMD_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    pmo.Options = options;
    memcpy(md.Format, MQFMT_STRING, sizeof md.Format);
    OK(MQPUT, hconn, queue, &md, &pmo, (MQLONG)strlen(text), (void *)text);
}

void take_text(MQHCONN hconn, MQHOBJ queue, const char *text) {
    MQMD md = {MQMD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    char data[100] = "";
    MQLONG length = 0;
    gmo.Options = MQGMO_WAIT | MQGMO_CONVERT;
    gmo.WaitInterval = PATIENCE;
    OK(MQGET, hconn, queue, &md, &gmo, sizeof data - 1, data, &length);
    EQUAL(strcmp(data, text), 0);
}

MQLONG depth(MQHOBJ queue) {
    MQLONG selector = MQIA_CURRENT_Q_DEPTH, value = -1;
    OK(MQINQ, conn, queue, 1, &selector, 1, &value, 0, NULL);
    return value;
}

void inhibit_gets(MQHOBJ queue, MQLONG value) {
    MQLONG selector = MQIA_INHIBIT_GET;
    OK(MQSET, conn, queue, 1, &selector, 1, &value, 0, NULL);
}

void on_another_thread(void *(*run)(void *), void *argument) {
    pthread_t thread = 0;
    EQUAL(pthread_create(&thread, NULL, run, argument), 0);
    EQUAL(pthread_join(thread, NULL), 0);
}

uint64_t sockets(void) {
    uint64_t all = 0;
    for (int descriptor = STDERR_FILENO + 1; descriptor < 64; descriptor++) {
        int domain = AF_UNSPEC;
        getsockopt(descriptor, SOL_SOCKET, SO_DOMAIN, &domain, &(socklen_t){sizeof domain});
        all |= (uint64_t)(domain == AF_INET) << descriptor;
    }
    return all;
}

static void empty(MQHOBJ queue) {
    while (depth(queue) > 0) {
        MQMD md = {MQMD_DEFAULT};
        MQGMO gmo = {MQGMO_DEFAULT};
        MQLONG length = 0, completion = 0, reason = 0;
        gmo.Options = MQGMO_ACCEPT_TRUNCATED_MSG;
        MQGET(conn, queue, &md, &gmo, 0, NULL, &length, &completion, &reason);
    }
}

int main(int argc, char **argv) {
    int passed = 0;
    alarm(600);
    for (int i = 0; i < count; i++) {
        if (argc > 1 && strstr(tests[i].name, argv[1])) {
            continue;
        }
        OK(MQCONN, "", &conn);
        first = open_queue(conn, FIRST);
        second = open_queue(conn, SECOND);
        empty(first);
        empty(second);
        tests[i].run();
        OK(MQDISC, &conn);
        passed++;
    }
    printf("%d passed, 0 failed\n", passed);
    return passed == 0;
}
