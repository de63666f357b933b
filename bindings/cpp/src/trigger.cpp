#include "imqtrg.hpp"

#include "imqmsg.hpp"

namespace {

template <size_t length>
void copyPadded(MQCHAR (&to)[length], const MQCHAR (&from)[length]) {
    ImqString::copy(to, length, ImqString::ofField(from), ' ');
}

} // namespace

ImqBoolean ImqTrigger::copyOut(ImqMessage& msg) {
    if (!replace(msg, MQFMT_TRIGGER, &omqtm, sizeof omqtm)) {
        return false;
    }
    msg.setEncoding();
    msg.setCharacterSet();
    return true;
}

ImqBoolean ImqTrigger::pasteIn(ImqMessage& msg) {
    return peek(msg, MQFMT_TRIGGER, MQTM_STRUC_ID, &omqtm, sizeof omqtm) &&
           msg.setDataOffset(msg.dataOffset() + sizeof omqtm);
}

ImqBoolean ImqTrigger::copyOut(MQTMC2* characters) {
    if (characters == nullptr) {
        return fail(MQRC_NULL_POINTER);
    }
    // It is one argument on a command line, so it must hold no null.
    *characters = {MQTMC2_DEFAULT};
    copyPadded(characters->QName, omqtm.QName);
    copyPadded(characters->ProcessName, omqtm.ProcessName);
    copyPadded(characters->TriggerData, omqtm.TriggerData);
    copyPadded(characters->ApplId, omqtm.ApplId);
    copyPadded(characters->EnvData, omqtm.EnvData);
    copyPadded(characters->UserData, omqtm.UserData);
    ImqString::copy(characters->ApplType, sizeof characters->ApplType, "", ' ');
    ImqString::copy(characters->QMgrName, sizeof characters->QMgrName, "", ' ');
    return checkFields();
}
