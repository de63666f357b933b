#include "imqque.hpp"

#include "imqdst.hpp"
#include "imqmgr.hpp"
#include "support.hpp"

#include <algorithm>

using imq::hasAny;

namespace {

constexpr size_t leastRoom = 4096;
/// By how much conversion can lengthen text: a single byte may become three of UTF-8.
constexpr size_t conversionGrowth = 3;

constexpr MQLONG browsing = MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR;
constexpr MQLONG usingCursor =
    MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR | MQGMO_MSG_UNDER_CURSOR;

MQLONG openOptionsToPut(MQLONG options) {
    return MQOO_OUTPUT |
           (hasAny(options, MQPMO_PASS_IDENTITY_CONTEXT) ? MQOO_PASS_IDENTITY_CONTEXT : 0) |
           (hasAny(options, MQPMO_PASS_ALL_CONTEXT) ? MQOO_PASS_ALL_CONTEXT : 0) |
           (hasAny(options, MQPMO_SET_IDENTITY_CONTEXT) ? MQOO_SET_IDENTITY_CONTEXT : 0) |
           (hasAny(options, MQPMO_SET_ALL_CONTEXT) ? MQOO_SET_ALL_CONTEXT : 0);
}

/// Whether more messages of its group, or more segments, are to follow.
bool isUnfinished(MQLONG flags) {
    return (hasAny(flags, MQMF_MSG_IN_GROUP) && !hasAny(flags, MQMF_LAST_MSG_IN_GROUP)) ||
           (hasAny(flags, MQMF_SEGMENT) && !hasAny(flags, MQMF_LAST_SEGMENT));
}

size_t roomFor(size_t length, MQLONG options) {
    const size_t growth = hasAny(options, MQGMO_CONVERT) ? conversionGrowth : 1;
    return std::clamp(length * growth, leastRoom, imq::maxLength);
}

} // namespace

ImqQueue::ImqQueue(const ImqQueue& other)
    : ImqError(other), ImqObject(other), ImqMessageTracker(other) {}

ImqQueue& ImqQueue::operator=(const ImqQueue& other) {
    if (this != &other) {
        ImqObject::operator=(other);
        ImqMessageTracker::operator=(other);
    }
    return *this;
}

void ImqQueue::setDistributionListReference(ImqDistributionList* list) {
    if (list_ != nullptr) {
        imq::unlink(this, list_->firstQueue_, &ImqQueue::nextQueue_, &ImqQueue::previousQueue_);
    }
    list_ = list;
    if (list_ != nullptr) {
        imq::link(this, list_->firstQueue_, &ImqQueue::nextQueue_, &ImqQueue::previousQueue_);
    }
}

bool ImqQueue::readOnceOpen(const MQCHAR48& field, ImqString& name) {
    if (!open()) {
        return false;
    }
    name = ImqString::ofField(field);
    return true;
}

bool ImqQueue::mayReopen() {
    if (handle_.hasSavedContext) {
        return fail(MQRC_REOPEN_SAVED_CONTEXT_ERR);
    }
    if (handle_.isPuttingGroup || handle_.isGettingGroup) {
        return fail(MQRC_INCOMPLETE_GROUP);
    }
    if (!madeDynamicQueue()) {
        return true;
    }
    MQLONG type = MQQDT_TEMPORARY_DYNAMIC;
    if (!hasAny(openOptions(), MQOO_INQUIRE) || !definitionType(type)) {
        return fail(MQRC_REOPEN_INQUIRE_ERROR);
    }
    return type != MQQDT_TEMPORARY_DYNAMIC || fail(MQRC_REOPEN_TEMPORARY_Q_ERROR);
}

void ImqQueue::handleChanged() {
    const bool losesCursor = openStatus() && handle_.cursor != HandleState::Cursor::none;
    handle_ = {};
    if (losesCursor) {
        handle_.cursor = HandleState::Cursor::lost;
    }
}

ImqBoolean ImqQueue::put(ImqMessage& msg) {
    ImqPutMessageOptions options;
    return put(msg, options);
}

ImqBoolean ImqQueue::put(ImqMessage& msg, ImqPutMessageOptions& options) {
    MQPMO& pmo = options.omqpmo;
    if (!msg.checkFields() || !msg.checkCopy()) {
        return setCodes(msg);
    }
    if (!openToPut(openOptionsToPut(pmo.Options)) || !findContext(options)) {
        return false;
    }
    const bool isPut = send(msg, pmo);
    if (completionCode() != MQCC_FAILED) {
        handle_.isPuttingGroup =
            hasAny(pmo.Options, MQPMO_LOGICAL_ORDER) && isUnfinished(msg.messageFlags());
        if (hasAny(pmo.Options, MQPMO_SYNCPOINT)) {
            connectionReference()->noteWork();
        }
    }
    return isPut;
}

bool ImqQueue::findContext(ImqPutMessageOptions& options) {
    if (!hasAny(options.options(), MQPMO_PASS_IDENTITY_CONTEXT | MQPMO_PASS_ALL_CONTEXT)) {
        return true;
    }
    const ImqQueue* source = options.context_;
    if (source == nullptr || source->connectionHandle() != connectionHandle()) {
        return fail(MQRC_CONTEXT_OBJECT_NOT_VALID);
    }
    if (!source->openStatus() || !hasAny(source->openOptions(), MQOO_SAVE_ALL_CONTEXT)) {
        return fail(MQRC_CONTEXT_OPEN_ERROR);
    }
    options.omqpmo.Context = source->ohobj;
    return true;
}

bool ImqQueue::send(ImqMessage& msg, MQPMO& pmo) {
    return call(MQPUT, connectionHandle(), ohobj, &msg.omqmd, &pmo,
                static_cast<MQLONG>(msg.contentLength()), msg.contentPointer());
}

ImqBoolean ImqQueue::get(ImqMessage& msg) {
    ImqGetMessageOptions options;
    return get(msg, options);
}

ImqBoolean ImqQueue::get(ImqMessage& msg, size_t bufferSize) {
    ImqGetMessageOptions options;
    return get(msg, options, bufferSize);
}

ImqBoolean ImqQueue::get(ImqMessage& msg, ImqGetMessageOptions& options, size_t bufferSize) {
    return openToGet(msg, options.options()) && receive(msg, options.gmo_, bufferSize);
}

ImqBoolean ImqQueue::get(ImqMessage& msg, ImqGetMessageOptions& options) {
    if (!msg.automaticBuffer()) {
        return get(msg, options, msg.bufferLength());
    }
    const MQLONG asked = options.options();
    if (!openToGet(msg, asked)) {
        return false;
    }
    // The program chose no length, so there is none at which it accepts to lose the rest.
    options.setOptions(asked & ~MQGMO_ACCEPT_TRUNCATED_MSG);
    const MQMD wanted = msg.omqmd;
    size_t room = std::max(msg.bufferLength(), roomFor(expectedLength_, asked));
    bool isGot = false;
    // Another program may take the message between two tries, and leave a longer one first.
    while (!(isGot = receive(msg, options.gmo_, room)) &&
           reasonCode() == MQRC_TRUNCATED_MSG_FAILED && msg.totalLength_ > room) {
        msg.omqmd = wanted;
        room = roomFor(msg.totalLength_, asked);
    }
    options.setOptions(asked);
    return isGot;
}

bool ImqQueue::openToGet(ImqMessage& msg, MQLONG options) {
    msg.clearMessage();
    msg.totalLength_ = 0;
    if (!openFor(hasAny(options, browsing | MQGMO_UNLOCK) ? MQOO_BROWSE : 0)) {
        return false;
    }
    const bool lacksCursor =
        handle_.cursor == HandleState::Cursor::lost && hasAny(options, usingCursor);
    return !lacksCursor || fail(MQRC_CURSOR_NOT_VALID);
}

bool ImqQueue::receive(ImqMessage& msg, MQGMO& gmo, size_t room) {
    if (msg.automaticBuffer() && !msg.resizeBuffer(room)) {
        return setCodes(msg);
    }
    room = std::min(room, msg.bufferLength());
    MQLONG length = 0;
    if (!call(MQGET, connectionHandle(), ohobj, &msg.omqmd, &gmo, static_cast<MQLONG>(room),
              msg.bufferPointer(), &length)) {
        return false;
    }
    msg.totalLength_ = static_cast<size_t>(length);
    if (reasonCode() == MQRC_TRUNCATED_MSG_FAILED) {
        return false; // Only a warning to the MQI, but the message is still on the queue.
    }
    if (!hasAny(gmo.Options, MQGMO_UNLOCK)) {
        msg.setMessageLength(std::min(room, msg.totalLength_));
        msg.forgetOverlongFields();
        noteGot(msg, gmo.Options);
    }
    return true;
}

void ImqQueue::noteGot(const ImqMessage& msg, MQLONG options) {
    expectedLength_ = msg.totalLength_;
    if (hasAny(options, browsing)) {
        handle_.cursor = HandleState::Cursor::placed;
        return;
    }
    handle_.hasSavedContext = hasAny(openOptions(), MQOO_SAVE_ALL_CONTEXT);
    handle_.isGettingGroup =
        hasAny(options, MQGMO_LOGICAL_ORDER) && isUnfinished(msg.messageFlags());
    if (hasAny(options, MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT)) {
        connectionReference()->noteWork();
    }
}
