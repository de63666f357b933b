#pragma once

#include "imqgmo.hpp"
#include "imqmsg.hpp"
#include "imqobj.hpp"
#include "imqpmo.hpp"

class ImqDistributionList;

/// A queue. As a tracker, it has the ids of its own copy of a message put to a distribution list.
class ImqQueue : public ImqObject, public ImqMessageTracker {
public:
    ImqQueue(const char* name = nullptr) : ImqObject(MQOT_Q, name) {}
    /// The copy is closed, and in no distribution list.
    ImqQueue(const ImqQueue& other);
    ImqQueue& operator=(const ImqQueue& other);
    ~ImqQueue() override { setDistributionListReference(); }

    ImqBoolean put(ImqMessage& msg);
    ImqBoolean put(ImqMessage& msg, ImqPutMessageOptions& options);

    /// Gets a message that has the ids in `msg`. An automatic buffer grows to hold all of it.
    ImqBoolean get(ImqMessage& msg);
    ImqBoolean get(ImqMessage& msg, ImqGetMessageOptions& options);
    /// Gets at most this many bytes. A longer message stays, unless the options accept truncation.
    ImqBoolean get(ImqMessage& msg, size_t bufferSize);
    ImqBoolean get(ImqMessage& msg, ImqGetMessageOptions& options, size_t bufferSize);

    // What to open
    ImqString queueManagerName() const { return ImqString::ofField(omqod.ObjectQMgrName); }
    ImqBoolean setQueueManagerName(const char* name) {
        return setWhileClosed(omqod.ObjectQMgrName, name);
    }
    ImqString dynamicQueueName() const { return ImqString::ofField(omqod.DynamicQName); }
    ImqBoolean setDynamicQueueName(const char* name) {
        return setWhileClosed(omqod.DynamicQName, name);
    }

    // What the open found
    ImqString resolvedQueueName() const { return ImqString::ofField(omqod.ResolvedQName); }
    ImqBoolean resolvedQueueName(ImqString& name) {
        return readOnceOpen(omqod.ResolvedQName, name);
    }
    ImqString resolvedQueueManagerName() const {
        return ImqString::ofField(omqod.ResolvedQMgrName);
    }
    ImqBoolean resolvedQueueManagerName(ImqString& name) {
        return readOnceOpen(omqod.ResolvedQMgrName, name);
    }

    ImqDistributionList* distributionListReference() const { return list_; }
    void setDistributionListReference(ImqDistributionList& list) {
        setDistributionListReference(&list);
    }
    void setDistributionListReference(ImqDistributionList* list = nullptr);
    ImqQueue* nextDistributedQueue() const { return nextQueue_; }
    ImqQueue* previousDistributedQueue() const { return previousQueue_; }

    using ImqObject::description;
    ImqBoolean description(ImqString& text) override {
        return inquire(MQCA_Q_DESC, text, MQ_Q_DESC_LENGTH);
    }

    IMQ_TEXT_ATTRIBUTE(baseQueueName, MQCA_BASE_Q_NAME, MQ_Q_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(clusterName, MQCA_CLUSTER_NAME, MQ_CLUSTER_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(creationDate, MQCA_CREATION_DATE, MQ_CREATION_DATE_LENGTH)
    IMQ_TEXT_ATTRIBUTE(creationTime, MQCA_CREATION_TIME, MQ_CREATION_TIME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(initiationQueueName, MQCA_INITIATION_Q_NAME, MQ_Q_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(processName, MQCA_PROCESS_NAME, MQ_PROCESS_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(remoteQueueManagerName, MQCA_REMOTE_Q_MGR_NAME, MQ_Q_MGR_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(remoteQueueName, MQCA_REMOTE_Q_NAME, MQ_Q_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(transmissionQueueName, MQCA_XMIT_Q_NAME, MQ_Q_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(triggerData, MQCA_TRIGGER_DATA, MQ_TRIGGER_DATA_LENGTH)

    IMQ_NUMBER_ATTRIBUTE(currentDepth, MQIA_CURRENT_Q_DEPTH)
    IMQ_NUMBER_ATTRIBUTE(defaultBind, MQIA_DEF_BIND)
    IMQ_NUMBER_ATTRIBUTE(defaultInputOpenOption, MQIA_DEF_INPUT_OPEN_OPTION)
    IMQ_NUMBER_ATTRIBUTE(defaultPersistence, MQIA_DEF_PERSISTENCE)
    IMQ_NUMBER_ATTRIBUTE(defaultPriority, MQIA_DEF_PRIORITY)
    IMQ_NUMBER_ATTRIBUTE(definitionType, MQIA_DEFINITION_TYPE)
    IMQ_NUMBER_ATTRIBUTE(distributionLists, MQIA_DIST_LISTS)
    IMQ_NUMBER_ATTRIBUTE(hardenGetBackout, MQIA_HARDEN_GET_BACKOUT)
    IMQ_NUMBER_ATTRIBUTE(inhibitGet, MQIA_INHIBIT_GET)
    IMQ_NUMBER_ATTRIBUTE(inhibitPut, MQIA_INHIBIT_PUT)
    IMQ_NUMBER_ATTRIBUTE(maximumDepth, MQIA_MAX_Q_DEPTH)
    IMQ_NUMBER_ATTRIBUTE(maximumMessageLength, MQIA_MAX_MSG_LENGTH)
    IMQ_NUMBER_ATTRIBUTE(messageDeliverySequence, MQIA_MSG_DELIVERY_SEQUENCE)
    IMQ_NUMBER_ATTRIBUTE(openInputCount, MQIA_OPEN_INPUT_COUNT)
    IMQ_NUMBER_ATTRIBUTE(openOutputCount, MQIA_OPEN_OUTPUT_COUNT)
    IMQ_NUMBER_ATTRIBUTE(queueType, MQIA_Q_TYPE)
    IMQ_NUMBER_ATTRIBUTE(scope, MQIA_SCOPE)
    IMQ_NUMBER_ATTRIBUTE(shareability, MQIA_SHAREABILITY)
    IMQ_NUMBER_ATTRIBUTE(triggerControl, MQIA_TRIGGER_CONTROL)
    IMQ_NUMBER_ATTRIBUTE(triggerDepth, MQIA_TRIGGER_DEPTH)
    IMQ_NUMBER_ATTRIBUTE(triggerMessagePriority, MQIA_TRIGGER_MSG_PRIORITY)
    IMQ_NUMBER_ATTRIBUTE(triggerType, MQIA_TRIGGER_TYPE)
    IMQ_NUMBER_ATTRIBUTE(usage, MQIA_USAGE)

    ImqBoolean setDistributionLists(MQLONG value) { return set(MQIA_DIST_LISTS, value); }
    ImqBoolean setInhibitGet(MQLONG value) { return set(MQIA_INHIBIT_GET, value); }
    ImqBoolean setInhibitPut(MQLONG value) { return set(MQIA_INHIBIT_PUT, value); }
    ImqBoolean setTriggerControl(MQLONG value) { return set(MQIA_TRIGGER_CONTROL, value); }
    ImqBoolean setTriggerDepth(MQLONG value) { return set(MQIA_TRIGGER_DEPTH, value); }
    ImqBoolean setTriggerMessagePriority(MQLONG value) {
        return set(MQIA_TRIGGER_MSG_PRIORITY, value);
    }
    ImqBoolean setTriggerType(MQLONG value) { return set(MQIA_TRIGGER_TYPE, value); }
    ImqBoolean setTriggerData(const char* data) {
        return set(MQCA_TRIGGER_DATA, data, MQ_TRIGGER_DATA_LENGTH);
    }

protected:
    void setNextDistributedQueue(ImqQueue* queue = nullptr) { nextQueue_ = queue; }
    void setPreviousDistributedQueue(ImqQueue* queue = nullptr) { previousQueue_ = queue; }

private:
    friend class ImqDistributionList;

    /// What the queue manager keeps with the handle, and a new handle would lack.
    struct HandleState {
        enum class Cursor { none, placed, lost } cursor = Cursor::none;
        bool hasSavedContext = false;
        bool isPuttingGroup = false;
        bool isGettingGroup = false;
    };

    bool mayReopen() override;
    void handleChanged() override;

    virtual bool openToPut(MQLONG options) { return openFor(options); }
    virtual bool send(ImqMessage& msg, MQPMO& pmo);
    bool findContext(ImqPutMessageOptions& options);

    bool openToGet(ImqMessage& msg, MQLONG options);
    bool receive(ImqMessage& msg, MQGMO& gmo, size_t room);
    void noteGot(const ImqMessage& msg, MQLONG options);
    bool readOnceOpen(const MQCHAR48& field, ImqString& name);

    HandleState handle_;
    /// How much room a get starts with: enough for the last message, as the next may be like it.
    size_t expectedLength_ = 0;
    ImqDistributionList* list_ = nullptr;
    ImqQueue* nextQueue_ = nullptr;
    ImqQueue* previousQueue_ = nullptr;
};
