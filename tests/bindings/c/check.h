/* What the tests share. Expected codes are those of IBM's MQI reference. */
#ifndef CHECK_H
#define CHECK_H
#define _GNU_SOURCE
#include <cmqc.h>
#include <cmqxc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FIRST "DEV.QUEUE.1"
#define SECOND "DEV.QUEUE.2"
#define PATIENCE 60000

/* Each test starts with this thread connected, and both queues open and empty. */
extern MQHCONN conn;
extern MQHOBJ first, second;

void add_test(const char *name, void (*run)(void));
#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); }           \
    static void name(void)

void expect(long long found, long long wanted, const char *what, const char *file, int line);
#define EQUAL(found, wanted) expect(found, wanted, #found, __FILE__, __LINE__)
#define SAME(found, text) EQUAL(memcmp(found, text, sizeof(text) - 1), 0)

#define ENDS(completion, reason, verb, ...)                                                        \
    do {                                                                                           \
        MQLONG cc = -9, rc = -9;                                                                   \
        verb(__VA_ARGS__, &cc, &rc);                                                               \
        expect(rc, reason, #verb "'s reason", __FILE__, __LINE__);                                 \
        expect(cc, completion, #verb "'s completion code", __FILE__, __LINE__);                    \
    } while (0)
#define OK(...) ENDS(MQCC_OK, MQRC_NONE, __VA_ARGS__)
#define WARNS(...) ENDS(MQCC_WARNING, __VA_ARGS__)
#define FAILS(...) ENDS(MQCC_FAILED, __VA_ARGS__)

MQHCONN connect_with(MQLONG options);
/* Names a channel of the tests' queue manager. */
void aim(MQCD *cd, const char *channel);
MQHOBJ open_queue(MQHCONN hconn, const char *name);
void put_text(MQHCONN hconn, MQHOBJ queue, MQLONG options, const char *text);
/* Waits for the next message, which must be this one. */
void take_text(MQHCONN hconn, MQHOBJ queue, const char *text);
MQLONG depth(MQHOBJ queue);
void inhibit_gets(MQHOBJ queue, MQLONG value);
void on_another_thread(void *(*run)(void *), void *argument);
/* A bit for each descriptor that is a network socket. */
uint64_t sockets(void);

#endif
