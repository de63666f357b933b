#pragma once

#include "imqbin.hpp"

/// The fields that tell messages apart: of a message, or of one queue in a distribution list.
class ImqMessageTracker : public virtual ImqError {
public:
    ImqMessageTracker() { omqmd.Version = MQMD_VERSION_2; }

    ImqBinary accountingToken() const {
        return {omqmd.AccountingToken, sizeof omqmd.AccountingToken};
    }
    ImqBoolean setAccountingToken(const ImqBinary& id) {
        return id.copyToId(omqmd.AccountingToken) || fail(MQRC_BINARY_DATA_LENGTH_ERROR);
    }
    void setAccountingToken(const MQBYTE32 id = nullptr) {
        ImqBinary::copyId(omqmd.AccountingToken, id);
    }

    ImqBinary correlationId() const { return {omqmd.CorrelId, sizeof omqmd.CorrelId}; }
    ImqBoolean setCorrelationId(const ImqBinary& id) {
        return id.copyToId(omqmd.CorrelId) || fail(MQRC_BINARY_DATA_LENGTH_ERROR);
    }
    void setCorrelationId(const MQBYTE24 id = nullptr) { ImqBinary::copyId(omqmd.CorrelId, id); }

    ImqBinary groupId() const { return {omqmd.GroupId, sizeof omqmd.GroupId}; }
    ImqBoolean setGroupId(const ImqBinary& id) {
        return id.copyToId(omqmd.GroupId) || fail(MQRC_BINARY_DATA_LENGTH_ERROR);
    }
    void setGroupId(const MQBYTE24 id = nullptr) { ImqBinary::copyId(omqmd.GroupId, id); }

    ImqBinary messageId() const { return {omqmd.MsgId, sizeof omqmd.MsgId}; }
    ImqBoolean setMessageId(const ImqBinary& id) {
        return id.copyToId(omqmd.MsgId) || fail(MQRC_BINARY_DATA_LENGTH_ERROR);
    }
    void setMessageId(const MQBYTE24 id = nullptr) { ImqBinary::copyId(omqmd.MsgId, id); }

    MQLONG feedback() const { return omqmd.Feedback; }
    void setFeedback(MQLONG feedback) { omqmd.Feedback = feedback; }

protected:
    MQMD omqmd = {MQMD_DEFAULT};
};
