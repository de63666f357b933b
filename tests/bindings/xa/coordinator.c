/* A transaction manager for one queue manager and one PostgreSQL.
 *
 *   coordinator LOG STEP   moves an order from one queue to another and records it in a table, but
 *                          is killed after that many steps
 *   coordinator LOG        recovers: commits what LOG says was decided, and rolls back the rest
 */
#include <cmqc.h>
#include <fcntl.h>
#include <libpq-fe.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xa.h>

static struct xa_switch_t *const mq = &MQRMIXASwitch;
static PGconn *database;
static long steps_left = -1;

static void step(int has_succeeded, const char *name) {
    if (!has_succeeded) {
        fprintf(stderr, "cannot %s: %s %s\n", name, mqlet_last_error(), PQerrorMessage(database));
        exit(EXIT_FAILURE);
    }
    if (--steps_left == 0) {
        puts(name);
        fflush(stdout);
        raise(SIGKILL);
    }
}

/* Gives the number of rows, or -1. */
static int sql(const char *statement, const char *value) {
    PGresult *result =
        PQexecParams(database, statement, value != NULL, NULL, &value, NULL, NULL, 0);
    ExecStatusType status = PQresultStatus(result);
    int rows = status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK ? PQntuples(result) : -1;
    PQclear(result);
    return rows;
}

static void work(const char *log) {
    XID xid = {1, 5, 2, "ordermq"};
    MQHCONN hconn = 0;
    MQHOBJ in = 0;
    MQLONG completion = 0, reason = 0, length = 0;
    MQOD od = {MQOD_DEFAULT};
    MQMD md = {MQMD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    char order[100] = "";
    gmo.Options = MQGMO_SYNCPOINT | MQGMO_WAIT;
    gmo.WaitInterval = 60000;
    pmo.Options = MQPMO_SYNCPOINT;

    step(mq->xa_start_entry(&xid, 1, TMNOFLAGS) == XA_OK && sql("BEGIN", NULL) == 0, "begin");
    MQCONN("QM1", &hconn, &completion, &reason);
    strncpy(od.ObjectName, "DEV.QUEUE.1", sizeof od.ObjectName);
    MQOPEN(hconn, &od, MQOO_INPUT_SHARED, &in, &completion, &reason);
    MQGET(hconn, in, &md, &gmo, sizeof order - 1, order, &length, &completion, &reason);
    step(reason == MQRC_NONE, "get");
    step(sql("INSERT INTO orders VALUES ($1)", order) == 0, "insert");
    strncpy(od.ObjectName, "DEV.QUEUE.2", sizeof od.ObjectName);
    MQPUT1(hconn, &od, &md, &pmo, length, order, &completion, &reason);
    step(reason == MQRC_NONE, "put");
    step(mq->xa_end_entry(&xid, 1, TMSUCCESS) == XA_OK, "end");
    step(mq->xa_prepare_entry(&xid, 1, TMNOFLAGS) == XA_OK, "prepare the queues");
    step(sql("PREPARE TRANSACTION 'order'", NULL) == 0, "prepare the table");
    int decision = open(log, O_CREAT | O_WRONLY, 0600);
    step(decision >= 0 && fsync(decision) == 0 && close(decision) == 0, "decide");
    step(mq->xa_commit_entry(&xid, 1, TMNOFLAGS) == XA_OK, "commit the queues");
    step(sql("COMMIT PREPARED 'order'", NULL) == 0, "commit the table");
}

static void recover(const char *log) {
    int is_decided = access(log, F_OK) == 0;
    XID found[4];
    int count = mq->xa_recover_entry(found, 4, 1, TMSTARTRSCAN | TMENDRSCAN);
    step(count >= 0, "recover");
    for (int i = 0; i < count; i++) {
        int code = (is_decided ? mq->xa_commit_entry : mq->xa_rollback_entry)(&found[i], 1, 0);
        step(code == XA_OK, "finish the queues");
    }
    if (sql("SELECT FROM pg_prepared_xacts WHERE gid = $1", "order") != 0) {
        const char *finish = is_decided ? "COMMIT PREPARED 'order'" : "ROLLBACK PREPARED 'order'";
        step(sql(finish, NULL) == 0, "finish the table");
    }
    unlink(log);
}

int main(int argc, char **argv) {
    database = PQconnectdb("");
    step(argc > 1 && PQstatus(database) == CONNECTION_OK, "reach the database");
    step(mq->xa_open_entry("QM1", 1, TMNOFLAGS) == XA_OK, "reach the queue manager");
    if (argc > 2) {
        steps_left = strtol(argv[2], NULL, 10);
        work(argv[1]);
    } else {
        recover(argv[1]);
    }
    step(mq->xa_close_entry("", 1, TMNOFLAGS) == XA_OK, "close");
    PQfinish(database);
    return EXIT_SUCCESS;
}
