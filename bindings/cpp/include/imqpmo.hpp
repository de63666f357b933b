#pragma once

#include "imqstr.hpp"

class ImqQueue;

/// The MQPMO.
class ImqPutMessageOptions : public ImqError {
public:
    MQLONG options() const { return omqpmo.Options; }
    void setOptions(MQLONG options) { omqpmo.Options = options; }
    ImqBoolean syncPointParticipation() const { return (omqpmo.Options & MQPMO_SYNCPOINT) != 0; }
    void setSyncPointParticipation(ImqBoolean sync) {
        omqpmo.Options &= ~(MQPMO_SYNCPOINT | MQPMO_NO_SYNCPOINT);
        omqpmo.Options |= sync ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT;
    }

    /// The queue whose last message gives its context to a put. It must outlive the put.
    ImqQueue* contextReference() const { return const_cast<ImqQueue*>(context_); }
    void setContextReference(const ImqQueue& queue) { context_ = &queue; }
    void setContextReference(const ImqQueue* queue = nullptr) { context_ = queue; }

    /// The fields that a put to a distribution list takes from each queue, as MQPMRF flags.
    MQLONG recordFields() const { return omqpmo.PutMsgRecFields; }
    void setRecordFields(MQLONG fields) { omqpmo.PutMsgRecFields = fields; }

    // What a put leaves here
    ImqString resolvedQueueName() const { return ImqString::ofField(omqpmo.ResolvedQName); }
    ImqString resolvedQueueManagerName() const {
        return ImqString::ofField(omqpmo.ResolvedQMgrName);
    }

protected:
    MQPMO omqpmo = {MQPMO_DEFAULT};

private:
    friend class ImqQueue;

    const ImqQueue* context_ = nullptr;
};
