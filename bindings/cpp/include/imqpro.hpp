#pragma once

#include "imqobj.hpp"

/// A process definition: the program that a trigger monitor starts.
class ImqProcess : public ImqObject {
public:
    ImqProcess(const char* name = nullptr) : ImqObject(MQOT_PROCESS, name) {}

    using ImqObject::description;
    ImqBoolean description(ImqString& text) override {
        return inquire(MQCA_PROCESS_DESC, text, MQ_PROCESS_DESC_LENGTH);
    }

    IMQ_NUMBER_ATTRIBUTE(applicationType, MQIA_APPL_TYPE)
    IMQ_TEXT_ATTRIBUTE(applicationId, MQCA_APPL_ID, MQ_PROCESS_APPL_ID_LENGTH)
    IMQ_TEXT_ATTRIBUTE(environmentData, MQCA_ENV_DATA, MQ_PROCESS_ENV_DATA_LENGTH)
    IMQ_TEXT_ATTRIBUTE(userData, MQCA_USER_DATA, MQ_PROCESS_USER_DATA_LENGTH)
};
