#pragma once

#include "imqbin.hpp"
#include "imqhdr.hpp"

#include <array>

/// The MQRMH, by which a message refers to a file or another object outside it.
class ImqReferenceHeader : public ImqHeader {
public:
    ImqReferenceHeader() { ImqHeader::setHeaderFlags(MQRMHF_LAST); }

    ImqBoolean copyOut(ImqMessage& msg) override;
    ImqBoolean pasteIn(ImqMessage& msg) override;

    ImqString referenceType() const { return ImqString::ofField(omqrmh.ObjectType); }
    ImqBoolean setReferenceType(const char* name = nullptr) {
        return setText(omqrmh, omqrmh.ObjectType, name);
    }
    ImqBinary instanceId() const {
        return {omqrmh.ObjectInstanceId, sizeof omqrmh.ObjectInstanceId};
    }
    ImqBoolean setInstanceId(const ImqBinary& id) {
        return id.copyToId(omqrmh.ObjectInstanceId) || fail(MQRC_BINARY_DATA_LENGTH_ERROR);
    }
    void setInstanceId(const MQBYTE24 id = nullptr) {
        ImqBinary::copyId(omqrmh.ObjectInstanceId, id);
    }

    ImqString sourceEnvironment() const { return sourceEnvironment_; }
    void setSourceEnvironment(const char* environment = nullptr) {
        sourceEnvironment_ = environment;
    }
    ImqString sourceName() const { return sourceName_; }
    void setSourceName(const char* name = nullptr) { sourceName_ = name; }
    ImqString destinationEnvironment() const { return destinationEnvironment_; }
    void setDestinationEnvironment(const char* environment = nullptr) {
        destinationEnvironment_ = environment;
    }
    ImqString destinationName() const { return destinationName_; }
    void setDestinationName(const char* name = nullptr) { destinationName_ = name; }

    MQLONG logicalLength() const { return omqrmh.DataLogicalLength; }
    void setLogicalLength(MQLONG length) { omqrmh.DataLogicalLength = length; }
    MQLONG logicalOffset() const { return omqrmh.DataLogicalOffset; }
    void setLogicalOffset(MQLONG offset) { omqrmh.DataLogicalOffset = offset; }
    /// The offset's billions.
    MQLONG logicalOffset2() const { return omqrmh.DataLogicalOffset2; }
    void setLogicalOffset2(MQLONG offset) { omqrmh.DataLogicalOffset2 = offset; }

protected:
    MQRMH omqrmh = {MQRMH_DEFAULT};

private:
    /// In the order of their fields in the MQRMH.
    std::array<ImqString*, 4> strings() {
        return {&sourceEnvironment_, &sourceName_, &destinationEnvironment_, &destinationName_};
    }

    ImqString sourceEnvironment_;
    ImqString sourceName_;
    ImqString destinationEnvironment_;
    ImqString destinationName_;
};
