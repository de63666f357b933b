#pragma once

#include <cmqc.h>

#include <bitset>
#include <cstddef>

using ImqBoolean = bool;

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

/// The result of an object's last MQI call, or of a method that has failed since.
class ImqError {
public:
    ImqError() = default;
    ImqError(const ImqError&) = default;
    ImqError& operator=(const ImqError&) = default;
    virtual ~ImqError() = default;

    MQLONG completionCode() const { return completion_; }
    MQLONG reasonCode() const { return reason_; }
    void clearErrorCodes() { setCodes(MQCC_OK, MQRC_NONE); }

protected:
    ImqBoolean checkReadPointer(const void* pointer, size_t length) {
        return pointer != nullptr || length == 0 || fail(MQRC_NULL_POINTER);
    }
    ImqBoolean checkWritePointer(const void* pointer, size_t length) {
        return checkReadPointer(pointer, length);
    }
    void setCompletionCode(MQLONG code = MQCC_OK) { completion_ = code; }
    void setReasonCode(MQLONG code = MQRC_NONE) { reason_ = code; }

    /// Each of these records a result, and is false if that is a failure.
    bool setCodes(MQLONG completion, MQLONG reason) {
        completion_ = completion;
        reason_ = reason;
        return completion != MQCC_FAILED;
    }
    bool setCodes(const ImqError& other) { return setCodes(other.completion_, other.reason_); }
    bool fail(MQLONG reason) { return setCodes(MQCC_FAILED, reason); }

    /// Makes an MQI call, with this object's codes as its last two arguments.
    template <class Verb, class... Arguments>
    bool call(Verb verb, Arguments... arguments) {
        verb(arguments..., &completion_, &reason_);
        return completion_ != MQCC_FAILED;
    }

    /// Sets a field of the object's MQI structure. Programs seldom check a setter, so text that is
    /// too long also makes `checkFields` fail until the field is set again.
    template <class Structure, size_t length>
    bool setText(const Structure& structure, MQCHAR (&field)[length], const char* text) {
        static_assert(sizeof structure <= wordsOfLongestStructure * sizeof(MQLONG));
        const auto offset = field - reinterpret_cast<const MQCHAR*>(&structure);
        return setField(static_cast<size_t>(offset) / sizeof(MQLONG), field, length, text);
    }
    bool checkFields() { return overlongFields_.none() || fail(MQRC_DATA_TRUNCATED); }
    void forgetOverlongFields() { overlongFields_.reset(); }

private:
    static constexpr size_t wordsOfLongestStructure = sizeof(MQTM) / sizeof(MQLONG);

    bool setField(size_t word, MQCHAR* field, size_t length, const char* text);

    MQLONG completion_ = MQCC_OK;
    MQLONG reason_ = MQRC_NONE;
    std::bitset<wordsOfLongestStructure> overlongFields_;
};
