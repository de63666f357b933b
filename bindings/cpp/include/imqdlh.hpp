#pragma once

#include "imqhdr.hpp"

/// The MQDLH, which says why a message is on the dead-letter queue and where it was bound.
class ImqDeadLetterHeader : public ImqHeader {
public:
    ImqBoolean copyOut(ImqMessage& msg) override;
    ImqBoolean pasteIn(ImqMessage& msg) override;

    MQLONG deadLetterReasonCode() const { return omqdlh.Reason; }
    void setDeadLetterReasonCode(MQLONG reason) { omqdlh.Reason = reason; }
    ImqString destinationQueueName() const { return ImqString::ofField(omqdlh.DestQName); }
    ImqBoolean setDestinationQueueName(const char* name = nullptr) {
        return setText(omqdlh, omqdlh.DestQName, name);
    }
    ImqString destinationQueueManagerName() const {
        return ImqString::ofField(omqdlh.DestQMgrName);
    }
    ImqBoolean setDestinationQueueManagerName(const char* name = nullptr) {
        return setText(omqdlh, omqdlh.DestQMgrName, name);
    }
    ImqString putApplicationName() const { return ImqString::ofField(omqdlh.PutApplName); }
    ImqBoolean setPutApplicationName(const char* name = nullptr) {
        return setText(omqdlh, omqdlh.PutApplName, name);
    }
    MQLONG putApplicationType() const { return omqdlh.PutApplType; }
    void setPutApplicationType(MQLONG type = MQAT_NO_CONTEXT) { omqdlh.PutApplType = type; }
    ImqString putDate() const { return ImqString::ofField(omqdlh.PutDate); }
    ImqBoolean setPutDate(const char* date = nullptr) {
        return setText(omqdlh, omqdlh.PutDate, date);
    }
    ImqString putTime() const { return ImqString::ofField(omqdlh.PutTime); }
    ImqBoolean setPutTime(const char* time = nullptr) {
        return setText(omqdlh, omqdlh.PutTime, time);
    }

protected:
    MQDLH omqdlh = {MQDLH_DEFAULT};
};
