#include "imqmgr.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <vector>

// The C library has these two for this file alone.
extern "C" MQLONG mqlet_has_work(MQHCONN connection);
extern "C" void mqlet_doom(MQHCONN connection);

namespace {

/// What is connected, in all threads.
struct Connected {
    std::mutex mutex;
    std::vector<ImqQueueManager*> managers;
    /// Connections that their last user could not end, having been on the wrong thread.
    std::vector<MQHCONN> orphans;
};

template <class T>
bool take(std::vector<T>& from, T value) {
    const auto rest = std::remove(from.begin(), from.end(), value);
    const bool wasThere = rest != from.end();
    from.erase(rest, from.end());
    return wasThere;
}

Connected& connected() {
    static auto* const all = new Connected; // Never destroyed, since a manager may be static.
    return *all;
}

/// Whether MQDISC can commit nothing after an MQBACK that gave this reason.
bool leavesNothingToCommit(MQLONG reason) {
    switch (reason) {
    case MQRC_NONE:
    case MQRC_BACKED_OUT:
    case MQRC_OUTCOME_PENDING:
    // The connection has ended.
    case MQRC_CONNECTION_BROKEN:
    case MQRC_CONNECTION_STOPPING:
    case MQRC_Q_MGR_STOPPING:
    case MQRC_RECONNECT_FAILED:
    // The work is a transaction manager's.
    case MQRC_ENVIRONMENT_ERROR:
        return true;
    default:
        return false;
    }
}

} // namespace

ImqQueueManager::ImqQueueManager(const char* name) : ImqObject(MQOT_Q_MGR, name) {
    manager_ = this;
}

ImqQueueManager::ImqQueueManager(const ImqQueueManager& other)
    : ImqError(other), ImqObject(other), connectOptions_(other.connectOptions_),
      beginOptions_(other.beginOptions_) {
    manager_ = this;
}

ImqQueueManager& ImqQueueManager::operator=(const ImqQueueManager& other) {
    if (this != &other) {
        abandon();
        ImqObject::operator=(other);
        connectOptions_ = other.connectOptions_;
        beginOptions_ = other.beginOptions_;
    }
    return *this;
}

ImqQueueManager::~ImqQueueManager() {
    abandon();
    while (firstObject_ != nullptr) {
        firstObject_->setConnectionReference();
    }
}

template <class Action>
void ImqQueueManager::forEachSharer(Action action) const {
    const std::lock_guard lock(connected().mutex);
    for (ImqQueueManager* other : connected().managers) {
        if (other != this && other->ohconn == ohconn) {
            action(*other);
        }
    }
}

bool ImqQueueManager::isLastUser() const {
    bool isLast = !isBorrowed_;
    forEachSharer([&](const ImqQueueManager&) { isLast = false; });
    return isLast;
}

bool ImqQueueManager::isOnlyWorker() const {
    bool isOnly = work_ == Work::pending && !isBorrowed_;
    forEachSharer([&](const ImqQueueManager& other) { isOnly &= other.work_ == Work::none; });
    return isOnly;
}

bool ImqQueueManager::isUnwinding() const {
    return std::uncaught_exceptions() > exceptionsAtStart_;
}

ImqBoolean ImqQueueManager::connect() {
    if (connectionStatus()) {
        return setCodes(MQCC_OK, MQRC_NONE);
    }
    MQCNO options = {MQCNO_DEFAULT};
    options.Options = connectOptions_;
    MQHCONN handle = MQHC_UNUSABLE_HCONN;
    if (!checkFields() || !call(MQCONNX, omqod.ObjectName, &options, &handle)) {
        return false;
    }
    bool isOrphan = false;
    {
        const std::lock_guard lock(connected().mutex);
        connected().managers.push_back(this);
        isOrphan = take(connected().orphans, handle);
        ohconn = handle;
    }
    exceptionsAtStart_ = std::uncaught_exceptions();
    isBorrowed_ = reasonCode() == MQRC_ALREADY_CONNECTED && !isOrphan;
    forEachSharer([&](const ImqQueueManager& other) { isBorrowed_ = other.isBorrowed_; });
    hasJoinedWork_ = isBorrowed_ && mqlet_has_work(ohconn) != 0;
    if (isOrphan && !backOut(Work::none)) {
        return leaveFailing();
    }
    if (reasonCode() == MQRC_ALREADY_CONNECTED) {
        clearErrorCodes();
    }
    return true;
}

ImqBoolean ImqQueueManager::disconnect() {
    if (!connectionStatus()) {
        return setCodes(MQCC_OK, MQRC_NONE);
    }
    if (isUnwinding() || work_ == Work::lost) {
        const bool hadWork = work_ != Work::none;
        backOut(Work::lost);
        const MQLONG reason = reasonCode();
        const bool hasLeft = leave(isLastUser() && leavesNothingToCommit(reason));
        return hadWork ? fail(reason != MQRC_NONE ? reason : MQRC_BACKED_OUT) : hasLeft;
    }
    if (isLastUser()) {
        return leave(true);
    }
    // The connection stays, and whoever has other work in it is the one to commit.
    if (isOnlyWorker() && !commit() && reasonCode() != MQRC_ENVIRONMENT_ERROR) {
        return leaveFailing();
    }
    return leave(false);
}

/// Leaves the connection and commits nothing.
void ImqQueueManager::abandon() {
    if (!connectionStatus()) {
        return;
    }
    const bool isLast = isLastUser();
    if (isLast || isUnwinding() || work_ == Work::lost) {
        backOut(Work::lost);
    }
    leave(isLast && leavesNothingToCommit(reasonCode()));
}

bool ImqQueueManager::leave(bool endsConnection) {
    for (ImqObject* object = firstObject_; object != nullptr; object = object->next_) {
        object->release();
    }
    release();
    // Work that stays in the connection is now the others' to finish.
    if (work_ == Work::pending) {
        forEachSharer([](ImqQueueManager& other) { other.noteWork(); });
    }
    const bool isLast = isLastUser();
    clearErrorCodes();
    MQHCONN handle = ohconn;
    const bool isDone =
        !endsConnection || (call(MQDISC, &handle) && reasonCode() != MQRC_BACKED_OUT);

    const std::lock_guard lock(connected().mutex);
    take(connected().managers, this);
    if (isLast && handle != MQHC_UNUSABLE_HCONN) {
        connected().orphans.push_back(handle);
    }
    ohconn = MQHC_UNUSABLE_HCONN;
    work_ = Work::none;
    return isDone;
}

/// Leaves, and keeps the codes of the call that failed.
bool ImqQueueManager::leaveFailing() {
    const ImqError failure = *this;
    leave(false);
    setCodes(failure);
    return false;
}

ImqBoolean ImqQueueManager::begin() {
    MQBO options = {MQBO_DEFAULT};
    options.Options = beginOptions_;
    return connect() && call(MQBEGIN, ohconn, &options);
}

ImqBoolean ImqQueueManager::commit() {
    // To connect now would report as committed what an earlier connection took with it.
    if (!connectionStatus()) {
        return fail(MQRC_NOT_CONNECTED);
    }
    bool isLost = work_ == Work::lost;
    forEachSharer([&](const ImqQueueManager& other) { isLost |= other.work_ == Work::lost; });
    if (isLost) {
        return backOut(Work::none) && fail(MQRC_BACKED_OUT);
    }
    const bool isDone = call(MQCMIT, ohconn) && reasonCode() != MQRC_BACKED_OUT;
    if (isDone || reasonCode() == MQRC_BACKED_OUT) {
        endWork(Work::none);
    }
    return isDone;
}

ImqBoolean ImqQueueManager::backout() { return connect() && backOut(Work::none); }

bool ImqQueueManager::backOut(Work ofSharers) {
    if (!call(MQBACK, ohconn)) {
        return false;
    }
    // The C program would otherwise be told that its next commit had kept that work.
    if (ofSharers == Work::lost && hasJoinedWork_) {
        mqlet_doom(ohconn);
    }
    endWork(ofSharers);
    return true;
}

void ImqQueueManager::noteWork() {
    exceptionsAtStart_ = std::min(exceptionsAtStart_, std::uncaught_exceptions());
    if (work_ == Work::none) {
        work_ = Work::pending;
    }
}

void ImqQueueManager::endWork(Work ofSharers) {
    work_ = Work::none;
    hasJoinedWork_ &= ofSharers == Work::lost;
    forEachSharer([&](ImqQueueManager& other) {
        other.hasJoinedWork_ &= ofSharers == Work::lost;
        if (other.work_ != Work::none) {
            other.work_ = ofSharers;
        }
    });
}

ImqBoolean ImqQueueManager::name(ImqString& text) {
    ImqObject::name(text);
    const bool isKnown = !connectionStatus() && text.length() != 0;
    return isKnown || inquire(MQCA_Q_MGR_NAME, text, MQ_Q_MGR_NAME_LENGTH);
}

// The name given may be that of a group, while a blank one always opens the queue manager at hand.
ImqBoolean ImqQueueManager::openInformationPrepare() {
    ImqObject::name(givenName_);
    return setText(omqod, omqod.ObjectName, "");
}

void ImqQueueManager::openInformationDisperse() { setText(omqod, omqod.ObjectName, givenName_); }
