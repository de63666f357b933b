#include "imqdst.hpp"

#include "support.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace {

/// A field of the descriptor that a put record may have, in the order that a record has them.
struct RecordField {
    MQLONG flag;
    size_t offset;
    size_t length;
};

constexpr RecordField recordFields[] = {
    {MQPMRF_MSG_ID, offsetof(MQMD, MsgId), sizeof(MQMD::MsgId)},
    {MQPMRF_CORREL_ID, offsetof(MQMD, CorrelId), sizeof(MQMD::CorrelId)},
    {MQPMRF_GROUP_ID, offsetof(MQMD, GroupId), sizeof(MQMD::GroupId)},
    {MQPMRF_FEEDBACK, offsetof(MQMD, Feedback), sizeof(MQMD::Feedback)},
    {MQPMRF_ACCOUNTING_TOKEN, offsetof(MQMD, AccountingToken), sizeof(MQMD::AccountingToken)},
};

bool isSameQueue(const MQOR& a, const MQOR& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

} // namespace

ImqDistributionList& ImqDistributionList::operator=(const ImqDistributionList& other) {
    if (this != &other) {
        removeQueues();
        ImqQueue::operator=(other);
    }
    return *this;
}

void ImqDistributionList::removeQueues() {
    while (firstQueue_ != nullptr) {
        firstQueue_->setDistributionListReference();
    }
}

/// The queues as an open takes them. There are none if a name is unfit, and the codes say why.
std::vector<MQOR> ImqDistributionList::names() {
    std::vector<MQOR> names;
    for (ImqQueue* queue = firstQueue_; queue != nullptr; queue = queue->nextQueue_) {
        if (!queue->checkFields()) {
            setCodes(*queue);
            return {};
        }
        MQOR& name = names.emplace_back();
        std::memcpy(name.ObjectName, queue->omqod.ObjectName, sizeof name.ObjectName);
        std::memcpy(name.ObjectQMgrName, queue->omqod.ObjectQMgrName, sizeof name.ObjectQMgrName);
    }
    if (names.empty()) {
        fail(MQRC_DISTRIBUTION_LIST_EMPTY);
    }
    return names;
}

ImqBoolean ImqDistributionList::openInformationPrepare() {
    opened_ = names();
    openResults_.assign(opened_.size(), {});
    omqod.RecsPresent = static_cast<MQLONG>(opened_.size());
    omqod.ObjectRecPtr = opened_.data();
    omqod.ResponseRecPtr = openResults_.data();
    return !opened_.empty();
}

void ImqDistributionList::openInformationDisperse() {
    omqod.RecsPresent = 0;
    omqod.ObjectRecPtr = omqod.ResponseRecPtr = nullptr;
    disperse(openResults_);
}

/// Gives each queue its result, and says whether none failed.
bool ImqDistributionList::disperse(const std::vector<MQRR>& results) {
    const bool differ = reasonCode() == MQRC_MULTIPLE_REASONS;
    bool noneFailed = true;
    ImqQueue* queue = firstQueue_;
    for (size_t i = 0; i < results.size(); ++i, queue = queue->nextQueue_) {
        const MQRR own = results[i].Reason == MQRC_OPEN_FAILED ? openResults_[i] : results[i];
        noneFailed &= differ ? queue->setCodes(own.CompCode, own.Reason) : queue->setCodes(*this);
    }
    return noneFailed;
}

bool ImqDistributionList::openToPut(MQLONG options) {
    // Queues may have joined, left or changed their names since the list was opened.
    const std::vector<MQOR> wanted = names();
    if (wanted.empty()) {
        return false;
    }
    const bool isCurrent =
        std::equal(wanted.begin(), wanted.end(), opened_.begin(), opened_.end(), isSameQueue);
    return (isCurrent || !openStatus() || (mayReopen() && close())) && openFor(options);
}

template <class Action>
void ImqDistributionList::forEachRecordField(MQLONG fields, Action action) {
    for (ImqQueue* queue = firstQueue_; queue != nullptr; queue = queue->nextQueue_) {
        for (const RecordField& field : recordFields) {
            if (imq::hasAny(fields, field.flag)) {
                action(reinterpret_cast<char*>(&queue->omqmd) + field.offset, field.length);
            }
        }
    }
}

bool ImqDistributionList::send(ImqMessage& msg, MQPMO& pmo) {
    std::string records;
    forEachRecordField(pmo.PutMsgRecFields,
                       [&](char* field, size_t length) { records.append(field, length); });

    std::vector<MQRR> results(opened_.size());
    MQPMO withRecords = pmo;
    withRecords.Version = MQPMO_VERSION_2;
    withRecords.RecsPresent = static_cast<MQLONG>(results.size());
    withRecords.PutMsgRecPtr = records.empty() ? nullptr : records.data();
    withRecords.ResponseRecPtr = results.data();
    ImqQueue::send(msg, withRecords);

    size_t offset = 0;
    forEachRecordField(pmo.PutMsgRecFields, [&](char* field, size_t length) {
        offset += records.copy(field, length, offset);
    });
    return disperse(results);
}
