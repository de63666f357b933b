#pragma once

#include <imqi.hpp>

#include <gtest/gtest.h>

#include <string>

/// A call on `object` must be false, and leave this reason.
#define EXPECT_REFUSED(object, call, reason)                                                       \
    EXPECT_EQ(reasonOfRefusal((object).call, object), reason)

inline MQLONG reasonOfRefusal(bool hasSucceeded, const ImqError& object) {
    return hasSucceeded ? MQRC_NONE : object.reasonCode();
}

inline ImqMessage textMessage(ImqString text) {
    ImqMessage message;
    EXPECT_TRUE(message.writeItem(text));
    return message;
}

inline std::string unread(const ImqCache& cache) {
    return {cache.dataPointer(), cache.dataLength()};
}

inline ImqQueue queueOf(ImqQueueManager& manager, const char* name, MQLONG options = MQOO_INQUIRE) {
    ImqQueue queue(name);
    queue.setConnectionReference(manager);
    queue.setOpenOptions(options);
    return queue;
}

inline void put(ImqQueue& queue, const char* text, MQLONG options = MQPMO_NONE) {
    ImqMessage message = textMessage(text);
    ImqPutMessageOptions pmo;
    pmo.setOptions(options);
    EXPECT_TRUE(queue.put(message, pmo)) << queue.reasonCode();
}

/// Takes every committed message, on a connection of its own, and gives their data run together.
inline std::string drain(const char* name = "DEV.QUEUE.1") {
    ImqQueueManager manager;
    manager.setConnectOptions(MQCNO_HANDLE_SHARE_BLOCK);
    ImqQueue queue = queueOf(manager, name);
    std::string all;
    for (ImqMessage message; queue.get(message); message = {}) {
        all += unread(message);
    }
    EXPECT_EQ(queue.reasonCode(), MQRC_NO_MSG_AVAILABLE);
    return all;
}

/// A queue on the queue manager that MQSERVER names. A test must leave it empty.
class WithQueue : public testing::Test {
protected:
    void TearDown() override {
        EXPECT_TRUE(manager.backout());
        EXPECT_EQ(drain(), "");
    }

    ImqQueueManager manager;
    ImqQueue queue = queueOf(manager, "DEV.QUEUE.1");
    ImqMessage message;
    ImqGetMessageOptions gmo;
    ImqPutMessageOptions pmo;
};
