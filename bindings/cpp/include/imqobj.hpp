#pragma once

#include "imqstr.hpp"

class ImqQueueManager;

// Each declares the two methods that inquire about an attribute. One says whether it succeeded.
// The other gives the value, which after a failure is negative or empty.
#define IMQ_NUMBER_ATTRIBUTE(method, selector)                                                     \
    ImqBoolean method(MQLONG& value) { return inquire(selector, value); }                          \
    MQLONG method() {                                                                              \
        MQLONG value = MQIAV_UNDEFINED;                                                            \
        method(value);                                                                             \
        return value;                                                                              \
    }
#define IMQ_TEXT_ATTRIBUTE(method, selector, length)                                               \
    ImqBoolean method(ImqString& text) { return inquire(selector, text, length); }                 \
    ImqString method() {                                                                           \
        ImqString text;                                                                            \
        method(text);                                                                              \
        return text;                                                                               \
    }

/// Something that a queue manager has. A method connects and opens it as far as it needs to.
class ImqObject : public virtual ImqError {
public:
    ImqObject() : ImqObject(MQOT_Q, nullptr) {}
    /// The copy is closed, and refers to the same connection.
    ImqObject(const ImqObject& other);
    ImqObject& operator=(const ImqObject& other);
    ~ImqObject() override;

    ImqBoolean open();
    /// Opens it, or opens it anew, with these options added. 0 stands for any kind of input.
    ImqBoolean openFor(MQLONG requiredOptions = 0);
    ImqBoolean openStatus() const { return ohobj != MQHO_UNUSABLE_HOBJ; }
    ImqBoolean close();

    // These can be set only while it is closed.
    virtual ImqBoolean name(ImqString& text);
    ImqString name();
    ImqBoolean setName(const char* name = nullptr);
    ImqString alternateUserId() const { return ImqString::ofField(omqod.AlternateUserId); }
    ImqBoolean setAlternateUserId(const char* id) {
        return setWhileClosed(omqod.AlternateUserId, id);
    }
    MQLONG openOptions() const { return openOptions_; }
    ImqBoolean setOpenOptions(MQLONG options);

    MQLONG closeOptions() const { return closeOptions_; }
    void setCloseOptions(MQLONG options) { closeOptions_ = options; }

    virtual ImqBoolean description(ImqString& text) = 0;
    ImqString description();

    /// Null again once that queue manager object is destroyed. Changing it closes this object.
    ImqQueueManager* connectionReference() const { return manager_; }
    void setConnectionReference(ImqQueueManager& manager) { setConnectionReference(&manager); }
    void setConnectionReference(ImqQueueManager* manager = nullptr);
    ImqObject* nextManagedObject() const { return next_; }
    ImqObject* previousManagedObject() const { return previous_; }

protected:
    ImqObject(MQLONG type, const char* name);

    MQHCONN connectionHandle() const;

    /// False also for an attribute that this type of queue lacks, which is a warning in the MQI.
    ImqBoolean inquire(MQLONG selector, MQLONG& value);
    ImqBoolean inquire(MQLONG selector, char* buffer, size_t length);
    ImqBoolean inquire(MQLONG selector, ImqString& text, size_t length);
    ImqBoolean set(MQLONG selector, MQLONG value);
    ImqBoolean set(MQLONG selector, const char* text, size_t length);

    /// These run before and after each MQOPEN, to fill in and to read `omqod`.
    virtual ImqBoolean openInformationPrepare() { return true; }
    virtual void openInformationDisperse() {}

    void setNextManagedObject(const ImqObject* object = nullptr) {
        next_ = const_cast<ImqObject*>(object);
    }
    void setPreviousManagedObject(const ImqObject* object = nullptr) {
        previous_ = const_cast<ImqObject*>(object);
    }

    template <size_t length>
    bool setWhileClosed(MQCHAR (&field)[length], const char* text) {
        return checkClosed() && setText(omqod, field, text);
    }
    /// Whether opening a model queue made this one.
    bool madeDynamicQueue() const { return madeDynamicQueue_; }

    MQHOBJ ohobj = MQHO_UNUSABLE_HOBJ;
    MQOD omqod = {MQOD_DEFAULT};

private:
    friend class ImqQueueManager;

    /// Whether the handle may be given up for one with other options. If not, it records why.
    virtual bool mayReopen() { return true; }
    /// Runs after each successful MQOPEN, while `openStatus` still tells whether it was open.
    virtual void handleChanged() {}

    bool isManager() const { return omqod.ObjectType == MQOT_Q_MGR; }
    bool checkClosed() { return !openStatus() || fail(MQRC_ATTRIBUTE_LOCKED); }
    void copySettings(const ImqObject& other);
    bool openWith(MQLONG options);
    bool reopenWith(MQLONG options);
    void release();

    MQLONG openOptions_ = MQOO_INQUIRE;
    MQLONG closeOptions_ = MQCO_NONE;
    bool madeDynamicQueue_ = false;
    ImqQueueManager* manager_ = nullptr;
    ImqObject* next_ = nullptr;
    ImqObject* previous_ = nullptr;
};
