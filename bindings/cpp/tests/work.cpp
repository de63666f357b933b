// Who commits and who backs out.
#include "fixture.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <xa.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <thread>

namespace {

/// A connection that has put a message under syncpoint.
struct Worker {
    explicit Worker(const char* text) { put(queue, text, MQPMO_SYNCPOINT); }

    ImqQueueManager manager;
    ImqQueue queue = queueOf(manager, "DEV.QUEUE.1");
};

/// How programs older than this library tidy up.
struct Disconnector {
    ~Disconnector() { reason = reasonOfRefusal(manager.disconnect(), manager); }

    ImqQueueManager& manager;
    MQLONG& reason;
};

void putThenThrow(const char* text) {
    const Worker worker(text);
    throw std::runtime_error("midway");
}

/// Cuts this process's connections to the queue manager.
void cutConnections() {
    const std::string server = std::getenv("MQSERVER");
    const int port = std::stoi(server.substr(server.find('(') + 1));
    for (int fd = 0; fd < 100; ++fd) {
        sockaddr_in peer{};
        socklen_t length = sizeof peer;
        if (getpeername(fd, reinterpret_cast<sockaddr*>(&peer), &length) == 0 &&
            peer.sin_family == AF_INET && ntohs(peer.sin_port) == port) {
            shutdown(fd, SHUT_RDWR);
        }
    }
}

} // namespace

TEST(Work, EndsByCommitBackoutOrDisconnect) {
    Worker worker("a");
    EXPECT_REFUSED(worker.manager, begin(), MQRC_UOW_IN_PROGRESS);
    EXPECT_TRUE(worker.manager.backout() && worker.manager.begin());
    put(worker.queue, "b", MQPMO_SYNCPOINT);
    EXPECT_EQ(drain(), "");
    EXPECT_TRUE(worker.manager.commit());
    EXPECT_EQ(drain(), "b");
    put(worker.queue, "c", MQPMO_SYNCPOINT);
    EXPECT_TRUE(worker.manager.disconnect() && !worker.queue.openStatus());
    EXPECT_EQ(drain(), "c");
}

TEST(Work, IsBackedOutByADestructorOrAnAssignment) {
    { const Worker worker("dropped"); }
    Worker worker("replaced");
    worker.manager = ImqQueueManager();
    EXPECT_REFUSED(worker.manager, commit(), MQRC_NOT_CONNECTED);
    EXPECT_EQ(worker.queue.currentDepth(), 0);
}

TEST(Work, IsBackedOutByAnException) {
    EXPECT_TRUE(Worker("order").manager.commit());
    try {
        Worker worker("reply");
        ImqMessage order;
        ImqGetMessageOptions options;
        options.setSyncPointParticipation(true);
        ASSERT_TRUE(options.syncPointParticipation() && worker.queue.get(order, options));
        throw std::runtime_error("midway");
    } catch (const std::runtime_error&) {
        ImqQueueManager manager;
        ImqMessage order;
        EXPECT_TRUE(queueOf(manager, "DEV.QUEUE.1").get(order));
        EXPECT_TRUE(unread(order) == "order" && order.backoutCount() == 1);
    }
    EXPECT_EQ(drain(), "");
}

TEST(Work, IsBackedOutByADisconnectWhileUnwinding) {
    MQLONG reason = MQRC_NONE;
    try {
        Worker worker("half");
        const Disconnector tidy{worker.manager, reason};
        throw std::runtime_error("midway");
    } catch (const std::runtime_error&) {
        EXPECT_EQ(reason, MQRC_BACKED_OUT);
    }
    EXPECT_EQ(drain(), "");
}

TEST(Work, ThatBeginsWhileUnwindingCommits) {
    struct Reporter {
        ~Reporter() { EXPECT_TRUE(Worker("report").manager.disconnect()); }
    };
    try {
        const Reporter reporter;
        putThenThrow("half");
    } catch (const std::runtime_error&) {
        EXPECT_EQ(drain(), "report");
    }
}

TEST(Work, IsNotReportedDoneOnABrokenConnection) {
    Worker worker("lost");
    cutConnections();
    EXPECT_REFUSED(worker.manager, disconnect(), MQRC_CONNECTION_BROKEN);
    put(worker.queue, "anew", MQPMO_SYNCPOINT);
    EXPECT_TRUE(worker.manager.commit());
    EXPECT_EQ(drain(), "anew");

    put(worker.queue, "lost", MQPMO_SYNCPOINT);
    cutConnections();
    EXPECT_FALSE(worker.manager.commit() || worker.manager.commit());
}

TEST(Work, OfAnObjectDestroyedOnAnotherThreadIsNeverCommitted) {
    auto dropped = std::make_unique<Worker>("half");
    std::thread([&] { dropped.reset(); }).join();
    EXPECT_TRUE(Worker("whole").manager.disconnect());
    EXPECT_EQ(drain(), "whole");
}

TEST(Work, IsLeftToATransactionManager) {
    std::thread([] {
        const xa_switch_t& xa = MQRMIXASwitch;
        char name[] = "QM1";
        XID branch = {7, 1, 1, {'t', 'b'}};
        ASSERT_EQ(xa.xa_open_entry(name, 1, TMNOFLAGS), XA_OK);
        ASSERT_EQ(xa.xa_start_entry(&branch, 1, TMNOFLAGS), XA_OK);
        { const Worker dropped("a"); }
        EXPECT_TRUE(Worker("b").manager.disconnect());
        EXPECT_EQ(drain(), "");
        EXPECT_EQ(xa.xa_end_entry(&branch, 1, TMSUCCESS), XA_OK);
        EXPECT_EQ(xa.xa_commit_entry(&branch, 1, TMONEPHASE), XA_OK);
        EXPECT_EQ(xa.xa_close_entry(name, 1, TMNOFLAGS), XA_OK);
    }).join();
    EXPECT_EQ(drain(), "ab");
}

TEST(SharedWork, IsLeftToTheObjectThatStays) {
    Worker outer("a");
    { const Worker inner("b"); }
    EXPECT_TRUE(Worker("c").manager.disconnect());
    EXPECT_EQ(drain(), "");
    EXPECT_TRUE(outer.manager.commit());
    EXPECT_EQ(drain(), "abc");
}

TEST(SharedWork, IsCommittedByItsOnlyWorkersDisconnect) {
    ImqQueueManager idle;
    ASSERT_TRUE(idle.connect());
    EXPECT_TRUE(Worker("a").manager.disconnect());
    EXPECT_EQ(drain(), "a");
}

TEST(SharedWork, NeverCommitsInPartAfterAnException) {
    Worker outer("debit");
    EXPECT_THROW(putThenThrow("note"), std::runtime_error);
    put(outer.queue, "credit", MQPMO_SYNCPOINT);
    EXPECT_REFUSED(outer.manager, commit(), MQRC_BACKED_OUT);

    put(outer.queue, "debit", MQPMO_SYNCPOINT);
    EXPECT_THROW(putThenThrow("note"), std::runtime_error);
    put(outer.queue, "credit", MQPMO_SYNCPOINT);
    EXPECT_REFUSED(outer.manager, disconnect(), MQRC_BACKED_OUT);
    EXPECT_EQ(drain(), "");
}

TEST(SharedWork, LeavesAConnectionMadeInCToItsMaker) {
    MQHCONN connection = MQHC_UNUSABLE_HCONN;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQCHAR48 anyName = "";
    MQCONN(anyName, &connection, &completion, &reason);
    EXPECT_THROW(putThenThrow("a"), std::runtime_error);
    EXPECT_TRUE(Worker("b").manager.disconnect());
    EXPECT_EQ(drain(), "");
    MQDISC(&connection, &completion, &reason);
    EXPECT_EQ(drain(), "b");
}

TEST(SharedWork, BegunInCIsNotReportedCommittedAfterAnException) {
    MQHCONN connection = MQHC_UNUSABLE_HCONN;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQCHAR48 anyName = "";
    MQOD od = {MQOD_DEFAULT};
    MQMD md = {MQMD_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    ImqString::copy(od.ObjectName, sizeof od.ObjectName, "DEV.QUEUE.1");
    pmo.Options = MQPMO_SYNCPOINT;
    MQCONN(anyName, &connection, &completion, &reason);
    MQPUT1(connection, &od, &md, &pmo, 1, anyName, &completion, &reason);
    ASSERT_EQ(reason, MQRC_NONE);
    EXPECT_THROW(putThenThrow("note"), std::runtime_error);
    MQCMIT(connection, &completion, &reason);
    EXPECT_EQ(reason, MQRC_BACKED_OUT);
    EXPECT_TRUE(Worker("next").manager.commit());
    MQDISC(&connection, &completion, &reason);
    EXPECT_EQ(drain(), "next");
}

TEST(SharedWork, IsNotThatOfAnotherThread) {
    Worker own("a");
    std::thread([&] {
        EXPECT_REFUSED(own.manager, commit(), MQRC_HCONN_ERROR);
        EXPECT_TRUE(Worker("b").manager.commit());
    }).join();
    EXPECT_EQ(drain(), "b");
}
