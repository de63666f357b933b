#pragma once

#include "imqstr.hpp"

/// The MQTM, which tells a trigger monitor what to start, and for which queue.
class ImqTrigger : public ImqItem {
public:
    /// Replaces the message's data.
    ImqBoolean copyOut(ImqMessage& msg) override;
    ImqBoolean pasteIn(ImqMessage& msg) override;
    /// Writes the form in which a monitor hands it to a program. The queue manager's name is blank.
    ImqBoolean copyOut(MQTMC2* characters);

    ImqString applicationId() const { return ImqString::ofField(omqtm.ApplId); }
    ImqBoolean setApplicationId(const char* id = nullptr) {
        return setText(omqtm, omqtm.ApplId, id);
    }
    MQLONG applicationType() const { return omqtm.ApplType; }
    void setApplicationType(MQLONG type) { omqtm.ApplType = type; }
    ImqString environmentData() const { return ImqString::ofField(omqtm.EnvData); }
    ImqBoolean setEnvironmentData(const char* data = nullptr) {
        return setText(omqtm, omqtm.EnvData, data);
    }
    ImqString processName() const { return ImqString::ofField(omqtm.ProcessName); }
    ImqBoolean setProcessName(const char* name = nullptr) {
        return setText(omqtm, omqtm.ProcessName, name);
    }
    ImqString queueName() const { return ImqString::ofField(omqtm.QName); }
    ImqBoolean setQueueName(const char* name = nullptr) {
        return setText(omqtm, omqtm.QName, name);
    }
    ImqString triggerData() const { return ImqString::ofField(omqtm.TriggerData); }
    ImqBoolean setTriggerData(const char* data = nullptr) {
        return setText(omqtm, omqtm.TriggerData, data);
    }
    ImqString userData() const { return ImqString::ofField(omqtm.UserData); }
    ImqBoolean setUserData(const char* data = nullptr) {
        return setText(omqtm, omqtm.UserData, data);
    }

protected:
    MQTM omqtm = {MQTM_DEFAULT};
};
