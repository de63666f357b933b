// Who commits and who backs out.
#include "fixture.hpp"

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

TEST(SharedWork, IsNotThatOfAnotherThread) {
    Worker own("a");
    std::thread([&] {
        EXPECT_REFUSED(own.manager, commit(), MQRC_HCONN_ERROR);
        EXPECT_TRUE(Worker("b").manager.commit());
    }).join();
    EXPECT_EQ(drain(), "b");
}
