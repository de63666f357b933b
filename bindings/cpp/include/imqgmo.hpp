#pragma once

#include "imqstr.hpp"

/// The MQGMO.
class ImqGetMessageOptions : public ImqError {
public:
    ImqGetMessageOptions() { gmo_.Version = olVersion; }
    ImqGetMessageOptions(const ImqGetMessageOptions& other) : ImqError(other), gmo_(other.gmo_) {}
    ImqGetMessageOptions& operator=(const ImqGetMessageOptions& other) {
        if (this != &other) {
            ImqError::operator=(other);
            gmo_ = other.gmo_;
        }
        return *this;
    }
    ~ImqGetMessageOptions() override = default;

    MQLONG options() const { return gmo_.Options; }
    void setOptions(MQLONG options) { gmo_.Options = options; }
    MQLONG matchOptions() const { return gmo_.MatchOptions; }
    void setMatchOptions(MQLONG options) { gmo_.MatchOptions = options; }
    /// It counts only with MQGMO_WAIT among the options.
    MQLONG waitInterval() const { return gmo_.WaitInterval; }
    void setWaitInterval(MQLONG milliseconds) { gmo_.WaitInterval = milliseconds; }
    ImqBoolean syncPointParticipation() const { return (gmo_.Options & MQGMO_SYNCPOINT) != 0; }
    void setSyncPointParticipation(ImqBoolean sync) {
        gmo_.Options &= ~(MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT | MQGMO_NO_SYNCPOINT);
        gmo_.Options |= sync ? MQGMO_SYNCPOINT : MQGMO_NO_SYNCPOINT;
    }

    // What a get leaves here
    ImqString resolvedQueueName() const { return ImqString::ofField(gmo_.ResolvedQName); }
    MQCHAR groupStatus() const { return gmo_.GroupStatus; }
    void setGroupStatus(MQCHAR status) { gmo_.GroupStatus = status; }
    MQCHAR segmentStatus() const { return gmo_.SegmentStatus; }
    void setSegmentStatus(MQCHAR status) { gmo_.SegmentStatus = status; }
    MQCHAR segmentation() const { return gmo_.Segmentation; }
    void setSegmentation(MQCHAR value) { gmo_.Segmentation = value; }

protected:
    MQGMO* const opgmo = &gmo_;
    const MQLONG olVersion = MQGMO_VERSION_2;

private:
    friend class ImqQueue;

    MQGMO gmo_ = {MQGMO_DEFAULT};
};
