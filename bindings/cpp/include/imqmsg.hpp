#pragma once

#include "imqcac.hpp"
#include "imqmtr.hpp"
#include "imqstr.hpp"

/// A message's data and its descriptor, the MQMD.
class ImqMessage : public ImqCache, public ImqMessageTracker {
public:
    ImqMessage() = default;
    ImqMessage(const ImqMessage&) = default;
    /// The data comes last, since each base assigns the codes that both share.
    ImqMessage& operator=(const ImqMessage& other) {
        if (this != &other) {
            ImqMessageTracker::operator=(other);
            ImqCache::operator=(other);
            totalLength_ = other.totalLength_;
        }
        return *this;
    }
    ~ImqMessage() override = default;

    /// A failure leaves its codes in both the item and the message.
    ImqBoolean readItem(ImqItem& item) { return item.pasteIn(*this) || failAs(item); }
    ImqBoolean writeItem(ImqItem& item) { return item.copyOut(*this) || failAs(item); }

    /// The length of the message last found by a get, even if the buffer was too short for it.
    size_t totalMessageLength() const { return totalLength_; }

    /// With its trailing blanks, as the MQFMT constants have them.
    ImqString format() const { return {omqmd.Format, sizeof omqmd.Format}; }
    ImqBoolean formatIs(const char* name) const {
        return ImqString::ofField(omqmd.Format) ==
               ImqString::ofField(name, sizeof omqmd.Format + 1);
    }
    ImqBoolean setFormat(const char* name = nullptr) { return setText(omqmd, omqmd.Format, name); }
    MQLONG characterSet() const { return omqmd.CodedCharSetId; }
    void setCharacterSet(MQLONG ccsid = MQCCSI_Q_MGR) { omqmd.CodedCharSetId = ccsid; }
    MQLONG encoding() const { return omqmd.Encoding; }
    void setEncoding(MQLONG encoding = MQENC_NATIVE) { omqmd.Encoding = encoding; }

    // Delivery
    MQLONG backoutCount() const { return omqmd.BackoutCount; }
    MQLONG expiry() const { return omqmd.Expiry; }
    void setExpiry(MQLONG tenthsOfSeconds) { omqmd.Expiry = tenthsOfSeconds; }
    MQLONG messageType() const { return omqmd.MsgType; }
    void setMessageType(MQLONG type) { omqmd.MsgType = type; }
    MQLONG persistence() const { return omqmd.Persistence; }
    void setPersistence(MQLONG persistence) { omqmd.Persistence = persistence; }
    MQLONG priority() const { return omqmd.Priority; }
    void setPriority(MQLONG priority) { omqmd.Priority = priority; }
    MQLONG report() const { return omqmd.Report; }
    void setReport(MQLONG report) { omqmd.Report = report; }
    ImqString replyToQueueName() const { return ImqString::ofField(omqmd.ReplyToQ); }
    ImqBoolean setReplyToQueueName(const char* name = nullptr) {
        return setText(omqmd, omqmd.ReplyToQ, name);
    }
    ImqString replyToQueueManagerName() const { return ImqString::ofField(omqmd.ReplyToQMgr); }
    ImqBoolean setReplyToQueueManagerName(const char* name = nullptr) {
        return setText(omqmd, omqmd.ReplyToQMgr, name);
    }

    // Groups and segments
    MQLONG messageFlags() const { return omqmd.MsgFlags; }
    void setMessageFlags(MQLONG flags) { omqmd.MsgFlags = flags; }
    MQLONG offset() const { return omqmd.Offset; }
    void setOffset(MQLONG offset) { omqmd.Offset = offset; }
    MQLONG originalLength() const { return omqmd.OriginalLength; }
    void setOriginalLength(MQLONG length) { omqmd.OriginalLength = length; }
    MQLONG sequenceNumber() const { return omqmd.MsgSeqNumber; }
    void setSequenceNumber(MQLONG number) { omqmd.MsgSeqNumber = number; }

    // Context
    ImqString applicationIdData() const { return ImqString::ofField(omqmd.ApplIdentityData); }
    ImqBoolean setApplicationIdData(const char* data = nullptr) {
        return setText(omqmd, omqmd.ApplIdentityData, data);
    }
    ImqString applicationOriginData() const { return ImqString::ofField(omqmd.ApplOriginData); }
    ImqBoolean setApplicationOriginData(const char* data = nullptr) {
        return setText(omqmd, omqmd.ApplOriginData, data);
    }
    ImqString putApplicationName() const { return ImqString::ofField(omqmd.PutApplName); }
    ImqBoolean setPutApplicationName(const char* name = nullptr) {
        return setText(omqmd, omqmd.PutApplName, name);
    }
    MQLONG putApplicationType() const { return omqmd.PutApplType; }
    void setPutApplicationType(MQLONG type = MQAT_NO_CONTEXT) { omqmd.PutApplType = type; }
    ImqString putDate() const { return ImqString::ofField(omqmd.PutDate); }
    ImqBoolean setPutDate(const char* date = nullptr) {
        return setText(omqmd, omqmd.PutDate, date);
    }
    ImqString putTime() const { return ImqString::ofField(omqmd.PutTime); }
    ImqBoolean setPutTime(const char* time = nullptr) {
        return setText(omqmd, omqmd.PutTime, time);
    }
    ImqString userId() const { return ImqString::ofField(omqmd.UserIdentifier); }
    ImqBoolean setUserId(const char* id = nullptr) {
        return setText(omqmd, omqmd.UserIdentifier, id);
    }

private:
    friend class ImqHeader;
    friend class ImqQueue;

    bool failAs(const ImqItem& item) { return fail(item.reasonCode()); }

    size_t totalLength_ = 0;
};
