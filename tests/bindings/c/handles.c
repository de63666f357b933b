/* Who may use a handle, and what becomes of work that nobody commits. */
#include "check.h"
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <valgrind/valgrind.h>

TEST(a_second_connect_warns_and_gives_the_same_handle) {
    MQHCONN again = 0;
    WARNS(MQRC_ALREADY_CONNECTED, MQCONN, "QM1", &again);
    EQUAL(again, conn);
    FAILS(MQRC_Q_MGR_NAME_ERROR, MQCONN, "OTHER", &again);
    EQUAL(again, MQHC_UNUSABLE_HCONN);
}

static void *commit_is_refused(void *hconn) {
    FAILS(MQRC_HCONN_ERROR, MQCMIT, *(MQHCONN *)hconn);
    return NULL;
}

static void *commit(void *hconn) {
    OK(MQCMIT, *(MQHCONN *)hconn);
    return NULL;
}

TEST(only_a_shared_handle_serves_other_threads) {
    MQHCONN one = connect_with(MQCNO_HANDLE_SHARE_BLOCK);
    MQHCONN two = connect_with(MQCNO_HANDLE_SHARE_BLOCK);
    EQUAL(one != two && one != conn, 1);
    on_another_thread(commit_is_refused, &conn);
    put_text(one, open_queue(one, FIRST), MQPMO_SYNCPOINT, "kept");
    OK(MQBACK, two);
    on_another_thread(commit, &one);
    take_text(conn, first, "kept");
    OK(MQDISC, &one);
    OK(MQDISC, &two);
}

TEST(stale_and_foreign_handles_are_refused) {
    MQHCONN other = connect_with(MQCNO_HANDLE_SHARE_BLOCK), stale = other;
    MQHOBJ foreign = open_queue(other, FIRST), closed = first;
    FAILS(MQRC_HOBJ_ERROR, MQCLOSE, conn, &foreign, MQCO_NONE);
    FAILS(MQRC_HCONN_ERROR, MQCMIT, foreign);
    OK(MQCLOSE, conn, &first, MQCO_NONE);
    EQUAL(first, MQHO_UNUSABLE_HOBJ);
    open_queue(conn, FIRST);
    FAILS(MQRC_HOBJ_ERROR, MQCLOSE, conn, &closed, MQCO_NONE);
    OK(MQDISC, &other);
    EQUAL(other, MQHC_UNUSABLE_HCONN);
    FAILS(MQRC_HCONN_ERROR, MQCMIT, stale);
    FAILS(MQRC_HCONN_ERROR, MQDISC, &stale);
    FAILS(MQRC_HCONN_ERROR, MQBACK, MQHC_DEF_HCONN);
}

static MQHCONN busy;
static MQHOBJ awaited;

static void *wait_for_release(void *unused) {
    MQLONG completion = 0, reason = MQRC_CALL_IN_PROGRESS, length = 0;
    while (reason == MQRC_CALL_IN_PROGRESS) {
        MQMD md = {MQMD_DEFAULT};
        MQGMO gmo = {MQGMO_DEFAULT};
        gmo.Options = MQGMO_WAIT;
        gmo.WaitInterval = PATIENCE;
        MQGET(busy, awaited, &md, &gmo, 0, NULL, &length, &completion, &reason);
    }
    EQUAL(reason, MQRC_NONE);
    return unused;
}

TEST(a_call_during_a_call_is_refused) {
    pthread_t waiter = 0;
    MQLONG completion = 0, reason = MQRC_NONE;
    busy = connect_with(MQCNO_HANDLE_SHARE_NO_BLOCK);
    awaited = open_queue(busy, FIRST);
    EQUAL(pthread_create(&waiter, NULL, wait_for_release, NULL), 0);
    while (reason == MQRC_NONE) {
        usleep(10000);
        MQBACK(busy, &completion, &reason);
    }
    EQUAL(reason, MQRC_CALL_IN_PROGRESS);
    FAILS(MQRC_CALL_IN_PROGRESS, MQDISC, &busy);
    put_text(conn, first, MQPMO_NONE, "");
    EQUAL(pthread_join(waiter, NULL), 0);
    OK(MQDISC, &busy);
}

static void *get_and_leave(void *unused) {
    MQHCONN own = connect_with(MQCNO_NONE);
    MQMD md = {MQMD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    MQLONG length = 0;
    char data[10];
    gmo.Options = MQGMO_SYNCPOINT;
    put_text(own, open_queue(own, SECOND), MQPMO_SYNCPOINT, "never");
    OK(MQGET, own, open_queue(own, FIRST), &md, &gmo, sizeof data, data, &length);
    return unused;
}

TEST(a_thread_that_ends_without_disconnecting_backs_out) {
    put_text(conn, first, MQPMO_NONE, "order");
    on_another_thread(get_and_leave, NULL);
    take_text(conn, first, "order");
    EQUAL(depth(second), 0);
}

static void *get_though_cancelled(void *has_got) {
    MQHCONN own = connect_with(MQCNO_NONE);
    EQUAL(pthread_cancel(pthread_self()), 0);
    take_text(own, open_queue(own, FIRST), "order");
    *(int *)has_got = 1;
    pthread_testcancel();
    abort();
}

TEST(a_thread_is_cancelled_only_between_calls) {
    int has_got = 0;
    put_text(conn, first, MQPMO_NONE, "order");
    on_another_thread(get_though_cancelled, &has_got);
    EQUAL(has_got, 1);
}

static void in_a_child(void (*run)(void)) {
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        /* What the parent's other threads held is out of a child's reach. */
        VALGRIND_CLO_CHANGE("--leak-check=no");
        run();
        exit(EXIT_SUCCESS);
    }
    EQUAL(waitpid(child, &status, 0), child);
    EQUAL(status, 0);
}

static void leave(void) {
    FAILS(MQRC_HCONN_ERROR, MQCMIT, conn);
    get_and_leave(NULL);
}

TEST(a_process_that_exits_without_disconnecting_backs_out) {
    put_text(conn, first, MQPMO_NONE, "order");
    in_a_child(leave);
    take_text(conn, first, "order");
    EQUAL(depth(second), 0);
}

static int orphan[2];

static void leave_an_orphan(void) {
    get_and_leave(NULL);
    if (fork() == 0) {
        char none = 0;
        close(orphan[1]);
        _exit((int)read(orphan[0], &none, 1));
    }
}

TEST(a_child_that_lives_on_does_not_delay_its_parents_backout) {
    put_text(conn, first, MQPMO_NONE, "order");
    EQUAL(pipe(orphan), 0);
    in_a_child(leave_an_orphan);
    take_text(conn, first, "order");
    close(orphan[0]);
    close(orphan[1]);
}

static int file;

static void find_the_file_open(void) { EQUAL(fcntl(file, F_GETFD), 0); }

static void reuse_a_sockets_number(void) {
    EQUAL(sockets(), 0);
    EQUAL(dup2(STDERR_FILENO, file), file);
    in_a_child(find_the_file_open);
}

TEST(a_child_closes_its_parents_sockets_only_once) {
    file = __builtin_ctzll(sockets());
    in_a_child(reuse_a_sockets_number);
}

static pid_t worker;
static MQLONG ending;

static void fork_for_a_message(MQHCONN hconn, PMQVOID md, PMQVOID gmo, PMQVOID data,
                               PMQCBC context) {
    int status = -1;
    (void)md, (void)gmo, (void)data;
    ending = context->Reason;
    if (context->CallType != MQCBCT_MSG_REMOVED) {
        return;
    }
    worker = fork();
    if (worker == 0) {
        VALGRIND_CLO_CHANGE("--leak-check=no");
        FAILS(MQRC_HCONN_ERROR, MQCMIT, hconn);
        return;
    }
    EQUAL(waitpid(worker, &status, 0), worker);
    EQUAL(status, 0);
    OK(MQCTL, hconn, MQOP_STOP, &(MQCTLO){MQCTLO_DEFAULT});
}

TEST(a_child_of_a_callback_neither_commits_nor_gets) {
    MQCBD cbd = {MQCBD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    MQLONG completion = 0, reason = 0;
    put_text(conn, first, MQPMO_NONE, "one");
    put_text(conn, first, MQPMO_NONE, "two");
    cbd.CallbackFunction = fork_for_a_message;
    gmo.Options = MQGMO_SYNCPOINT;
    OK(MQCB, conn, MQOP_REGISTER, &cbd, first, &(MQMD){MQMD_DEFAULT}, &gmo);
    MQCTL(conn, MQOP_START_WAIT, &(MQCTLO){MQCTLO_DEFAULT}, &completion, &reason);
    if (worker == 0) {
        exit(reason != MQRC_HCONN_ERROR || ending != MQRC_HCONN_ERROR);
    }
    EQUAL(reason, MQRC_NONE);
    OK(MQBACK, conn);
    take_text(conn, first, "one");
    take_text(conn, first, "two");
}

static void hold_a_signal_back(void) {
    MQHCONN own = connect_with(MQCNO_NONE);
    sigset_t held;
    int found = 0;
    sigemptyset(&held);
    sigaddset(&held, SIGTERM);
    EQUAL(pthread_sigmask(SIG_BLOCK, &held, NULL), 0);
    EQUAL(kill(getpid(), SIGTERM), 0);
    put_text(own, open_queue(own, FIRST), MQPMO_SYNCPOINT, "finished");
    OK(MQDISC, &own);
    EQUAL(sigwait(&held, &found), 0);
}

TEST(a_signal_that_the_program_blocks_waits_for_it) {
    in_a_child(hold_a_signal_back);
    take_text(conn, first, "finished");
}

static void disconnect(void) { OK(MQDISC, &conn); }

static void leave_it_to_the_exit_handler(void) {
    conn = connect_with(MQCNO_NONE);
    EQUAL(atexit(disconnect), 0);
    put_text(conn, open_queue(conn, FIRST), MQPMO_SYNCPOINT, "late");
}

TEST(an_exit_handler_can_still_commit) {
    in_a_child(leave_it_to_the_exit_handler);
    take_text(conn, first, "late");
}
