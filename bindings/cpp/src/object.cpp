#include "imqobj.hpp"

#include "imqmgr.hpp"
#include "support.hpp"

namespace {

constexpr MQLONG anyInput = MQOO_INPUT_AS_Q_DEF | MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE;

MQLONG withAdded(MQLONG options, MQLONG required) {
    if (required == 0) {
        return imq::hasAny(options, anyInput) ? options : options | MQOO_INPUT_AS_Q_DEF;
    }
    return (imq::hasAny(required, anyInput) ? options & ~anyInput : options) | required;
}

/// Closes a handle whose fate changes nothing for the caller.
void discard(MQHCONN connection, MQHOBJ handle) {
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQCLOSE(connection, &handle, MQCO_NONE, &completion, &reason);
}

} // namespace

ImqObject::ImqObject(MQLONG type, const char* name) {
    omqod.Version = MQOD_VERSION_3;
    omqod.ObjectType = type;
    setText(omqod, omqod.ObjectName, name);
}

ImqObject::ImqObject(const ImqObject& other) : ImqError(other) { copySettings(other); }

ImqObject& ImqObject::operator=(const ImqObject& other) {
    if (this != &other) {
        release();
        ImqError::operator=(other);
        copySettings(other);
    }
    return *this;
}

ImqObject::~ImqObject() {
    if (!isManager()) {
        setConnectionReference();
    }
}

void ImqObject::copySettings(const ImqObject& other) {
    omqod = other.omqod;
    openOptions_ = other.openOptions_;
    closeOptions_ = other.closeOptions_;
    if (!isManager()) {
        setConnectionReference(other.manager_);
    }
}

void ImqObject::setConnectionReference(ImqQueueManager* manager) {
    if (manager == manager_) {
        return;
    }
    if (isManager()) {
        fail(MQRC_ATTRIBUTE_LOCKED);
        return;
    }
    if (manager_ != nullptr) {
        release();
        imq::unlink(this, manager_->firstObject_, &ImqObject::next_, &ImqObject::previous_);
    }
    manager_ = manager;
    if (manager_ != nullptr) {
        imq::link(this, manager_->firstObject_, &ImqObject::next_, &ImqObject::previous_);
    }
}

MQHCONN ImqObject::connectionHandle() const {
    return manager_ != nullptr ? manager_->ohconn : MQHC_UNUSABLE_HCONN;
}

ImqBoolean ImqObject::name(ImqString& text) {
    text = ImqString::ofField(omqod.ObjectName);
    return true;
}

ImqString ImqObject::name() {
    ImqString text;
    name(text);
    return text;
}

ImqBoolean ImqObject::setName(const char* name) {
    if (isManager() && manager_->connectionStatus()) {
        return fail(MQRC_ATTRIBUTE_LOCKED);
    }
    return setWhileClosed(omqod.ObjectName, name);
}

ImqString ImqObject::description() {
    ImqString text;
    description(text);
    return text;
}

ImqBoolean ImqObject::setOpenOptions(MQLONG options) {
    if (options != openOptions_ && !checkClosed()) {
        return false;
    }
    openOptions_ = options;
    return true;
}

ImqBoolean ImqObject::open() {
    return openStatus() ? setCodes(MQCC_OK, MQRC_NONE) : openWith(openOptions_);
}

ImqBoolean ImqObject::openFor(MQLONG requiredOptions) {
    const MQLONG options = withAdded(openOptions_, requiredOptions);
    if (options == openOptions_) {
        return open();
    }
    return openStatus() ? reopenWith(options) : openWith(options);
}

bool ImqObject::openWith(MQLONG options) {
    if (manager_ == nullptr) {
        return fail(MQRC_NO_CONNECTION_REFERENCE);
    }
    if (!checkFields()) {
        return false;
    }
    if (!manager_->connectionStatus() && !manager_->connect()) {
        return setCodes(*manager_);
    }
    if (!openInformationPrepare()) {
        return false;
    }
    const ImqString asked = ImqString::ofField(omqod.ObjectName);
    MQHOBJ handle = MQHO_UNUSABLE_HOBJ;
    const bool isOpen = call(MQOPEN, connectionHandle(), &omqod, options, &handle);
    if (isOpen) {
        handleChanged();
        madeDynamicQueue_ = asked != ImqString::ofField(omqod.ObjectName);
        ohobj = handle;
        openOptions_ = options;
    }
    openInformationDisperse();
    return isOpen;
}

// The new handle comes first, so that a refusal leaves the object as it was.
bool ImqObject::reopenWith(MQLONG options) {
    if (imq::hasAny(openOptions_, MQOO_INPUT_EXCLUSIVE)) {
        return fail(MQRC_REOPEN_EXCL_INPUT_ERROR);
    }
    if (!mayReopen()) {
        return false;
    }
    const MQHOBJ old = ohobj;
    const bool hasInput = imq::hasAny(openOptions_, anyInput);
    if (hasInput && imq::hasAny(options, MQOO_INPUT_EXCLUSIVE)) {
        discard(connectionHandle(), old); // It would stand in the way of the new one.
        if (!openWith(options)) {
            ohobj = MQHO_UNUSABLE_HOBJ;
        }
        return openStatus();
    }
    if (!openWith(options)) {
        const bool isExclusiveByDefault = hasInput && reasonCode() == MQRC_OBJECT_IN_USE;
        return fail(isExclusiveByDefault ? MQRC_REOPEN_EXCL_INPUT_ERROR : reasonCode());
    }
    discard(connectionHandle(), old);
    return true;
}

ImqBoolean ImqObject::close() {
    if (!openStatus()) {
        return setCodes(MQCC_OK, MQRC_NONE);
    }
    const bool isClosed = call(MQCLOSE, connectionHandle(), &ohobj, closeOptions_);
    if (isClosed || reasonCode() == MQRC_CONNECTION_BROKEN) {
        ohobj = MQHO_UNUSABLE_HOBJ;
    }
    return isClosed;
}

/// Closes it, even if the queue manager refuses its close options.
void ImqObject::release() {
    if (openStatus() && !close()) {
        discard(connectionHandle(), ohobj);
        ohobj = MQHO_UNUSABLE_HOBJ;
    }
}

ImqBoolean ImqObject::inquire(MQLONG selector, MQLONG& value) {
    value = MQIAV_UNDEFINED;
    return openFor(MQOO_INQUIRE) &&
           call(MQINQ, connectionHandle(), ohobj, 1, &selector, 1, &value, 0, nullptr) &&
           completionCode() == MQCC_OK;
}

ImqBoolean ImqObject::inquire(MQLONG selector, char* buffer, size_t length) {
    if (length > imq::maxLength) {
        return fail(MQRC_CHAR_ATTR_LENGTH_ERROR);
    }
    return openFor(MQOO_INQUIRE) &&
           call(MQINQ, connectionHandle(), ohobj, 1, &selector, 0, nullptr,
                static_cast<MQLONG>(length), buffer) &&
           completionCode() == MQCC_OK;
}

ImqBoolean ImqObject::inquire(MQLONG selector, ImqString& text, size_t length) {
    std::string field(length, ' ');
    if (!inquire(selector, field.data(), length)) {
        return false;
    }
    text = ImqString::ofField(field.data(), length);
    return true;
}

ImqBoolean ImqObject::set(MQLONG selector, MQLONG value) {
    return openFor(MQOO_SET) &&
           call(MQSET, connectionHandle(), ohobj, 1, &selector, 1, &value, 0, nullptr);
}

ImqBoolean ImqObject::set(MQLONG selector, const char* text, size_t length) {
    std::string field(length, ' ');
    if (!ImqString::copy(field.data(), length, text, ' ')) {
        return fail(MQRC_DATA_TRUNCATED);
    }
    return openFor(MQOO_SET) && call(MQSET, connectionHandle(), ohobj, 1, &selector, 0, nullptr,
                                     static_cast<MQLONG>(length), field.data());
}
