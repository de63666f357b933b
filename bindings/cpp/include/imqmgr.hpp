#pragma once

#include "imqobj.hpp"

/// A connection to a queue manager, and the queue manager's attributes.
///
/// Work under syncpoint is committed by `commit` or `disconnect`, and never by a destructor.
///
/// A connection belongs to the thread that made it, and that thread's objects for one queue manager
/// share it and its unit of work. With MQCNO_HANDLE_SHARE_BLOCK an object has one to itself, which
/// any thread may use.
class ImqQueueManager : public ImqObject {
public:
    ImqQueueManager(const char* name = nullptr);
    /// The copy is not connected.
    ImqQueueManager(const ImqQueueManager& other);
    /// Leaves the connection first, as the destructor does.
    ImqQueueManager& operator=(const ImqQueueManager& other);
    /// Backs out if it is the connection's last user, or if an exception is unwinding.
    ~ImqQueueManager() override;

    ImqBoolean connect();
    /// Closes its objects and commits. While an exception unwinds it backs out instead.
    ImqBoolean disconnect();
    ImqBoolean connectionStatus() const { return ohconn != MQHC_UNUSABLE_HCONN; }
    MQLONG connectOptions() const { return connectOptions_; }
    void setConnectOptions(MQLONG options = MQCNO_NONE) { connectOptions_ = options; }

    ImqBoolean begin();
    /// False, with MQRC_BACKED_OUT, if the work was backed out instead.
    ImqBoolean commit();
    ImqBoolean backout();
    MQLONG beginOptions() const { return beginOptions_; }
    void setBeginOptions(MQLONG options = MQBO_NONE) { beginOptions_ = options; }

    ImqObject* firstManagedObject() const { return firstObject_; }

    using ImqObject::description;
    using ImqObject::name;
    ImqBoolean description(ImqString& text) override {
        return inquire(MQCA_Q_MGR_DESC, text, MQ_Q_MGR_DESC_LENGTH);
    }
    /// The queue manager's own name, unless another was given and is not yet connected to.
    ImqBoolean name(ImqString& text) override;

    IMQ_TEXT_ATTRIBUTE(commandInputQueueName, MQCA_COMMAND_INPUT_Q_NAME, MQ_Q_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(deadLetterQueueName, MQCA_DEAD_LETTER_Q_NAME, MQ_Q_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(defaultTransmissionQueueName, MQCA_DEF_XMIT_Q_NAME, MQ_Q_NAME_LENGTH)
    IMQ_TEXT_ATTRIBUTE(repositoryName, MQCA_REPOSITORY_NAME, MQ_CLUSTER_NAME_LENGTH)

    IMQ_NUMBER_ATTRIBUTE(authorityEvent, MQIA_AUTHORITY_EVENT)
    IMQ_NUMBER_ATTRIBUTE(characterSet, MQIA_CODED_CHAR_SET_ID)
    IMQ_NUMBER_ATTRIBUTE(commandLevel, MQIA_COMMAND_LEVEL)
    IMQ_NUMBER_ATTRIBUTE(distributionLists, MQIA_DIST_LISTS)
    IMQ_NUMBER_ATTRIBUTE(inhibitEvent, MQIA_INHIBIT_EVENT)
    IMQ_NUMBER_ATTRIBUTE(localEvent, MQIA_LOCAL_EVENT)
    IMQ_NUMBER_ATTRIBUTE(maximumHandles, MQIA_MAX_HANDLES)
    IMQ_NUMBER_ATTRIBUTE(maximumMessageLength, MQIA_MAX_MSG_LENGTH)
    IMQ_NUMBER_ATTRIBUTE(maximumPriority, MQIA_MAX_PRIORITY)
    IMQ_NUMBER_ATTRIBUTE(maximumUncommittedMessages, MQIA_MAX_UNCOMMITTED_MSGS)
    IMQ_NUMBER_ATTRIBUTE(performanceEvent, MQIA_PERFORMANCE_EVENT)
    IMQ_NUMBER_ATTRIBUTE(platform, MQIA_PLATFORM)
    IMQ_NUMBER_ATTRIBUTE(remoteEvent, MQIA_REMOTE_EVENT)
    IMQ_NUMBER_ATTRIBUTE(startStopEvent, MQIA_START_STOP_EVENT)
    IMQ_NUMBER_ATTRIBUTE(syncPointAvailability, MQIA_SYNCPOINT)
    IMQ_NUMBER_ATTRIBUTE(triggerInterval, MQIA_TRIGGER_INTERVAL)

protected:
    ImqBoolean openInformationPrepare() override;
    void openInformationDisperse() override;
    void setFirstManagedObject(const ImqObject* object = nullptr) {
        firstObject_ = const_cast<ImqObject*>(object);
    }

    MQHCONN ohconn = MQHC_UNUSABLE_HCONN;

private:
    friend class ImqObject;
    friend class ImqQueue;

    /// This object's part in the unit of work. It is lost if another object backed it out.
    enum class Work { none, pending, lost };

    template <class Action>
    void forEachSharer(Action action) const;
    bool isLastUser() const;
    bool isOnlyWorker() const;
    bool isUnwinding() const;
    void noteWork();
    void endWork(Work ofSharers);
    bool backOut(Work ofSharers);
    bool leave(bool endsConnection);
    bool leaveFailing();
    void abandon();

    MQLONG connectOptions_ = MQCNO_NONE;
    MQLONG beginOptions_ = MQBO_NONE;
    ImqObject* firstObject_ = nullptr;
    ImqString givenName_;
    Work work_ = Work::none;
    /// Whether the program made the connection with MQCONN, and so will end it.
    bool isBorrowed_ = false;
    /// Whether that connection had work when this object came, which it has not seen the end of.
    bool hasJoinedWork_ = false;
    /// The fewest exceptions that were unwinding when it connected or worked.
    int exceptionsAtStart_ = 0;
};
