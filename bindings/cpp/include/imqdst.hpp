#pragma once

#include "imqque.hpp"

#include <vector>

/// Puts a message to every queue that refers to it, in one call.
///
/// An open or a put leaves each queue's own result in that queue. A put is true only if all got it.
class ImqDistributionList : public ImqQueue {
public:
    ImqDistributionList() { setOpenOptions(MQOO_OUTPUT); }
    /// The copy has no queues.
    ImqDistributionList(const ImqDistributionList& other) : ImqError(other), ImqQueue(other) {}
    ImqDistributionList& operator=(const ImqDistributionList& other);
    ~ImqDistributionList() override { removeQueues(); }

    ImqQueue* firstDistributedQueue() const { return firstQueue_; }

protected:
    ImqBoolean openInformationPrepare() override;
    void openInformationDisperse() override;
    void setFirstDistributedQueue(ImqQueue* queue = nullptr) { firstQueue_ = queue; }

private:
    friend class ImqQueue;

    bool openToPut(MQLONG options) override;
    bool send(ImqMessage& msg, MQPMO& pmo) override;

    std::vector<MQOR> names();
    template <class Action>
    void forEachRecordField(MQLONG fields, Action action);
    bool disperse(const std::vector<MQRR>& results);
    void removeQueues();

    ImqQueue* firstQueue_ = nullptr;
    /// The queues of the last open, and its result for each.
    std::vector<MQOR> opened_;
    std::vector<MQRR> openResults_;
};
