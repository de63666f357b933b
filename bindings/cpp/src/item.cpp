#include "imqitm.hpp"

#include "imqmsg.hpp"

#include <cstring>

ImqBoolean ImqItem::structureIdIs(const char* id, const ImqMessage& msg) {
    MQCHAR4 padded;
    return ImqString::copy(padded, sizeof padded, id, ' ') && msg.dataLength() >= sizeof padded &&
           std::memcmp(msg.dataPointer(), padded, sizeof padded) == 0;
}

bool ImqItem::checkFormat(const ImqMessage& msg, const char* format) {
    if (!msg.formatIs(format)) {
        return fail(MQRC_INCONSISTENT_FORMAT);
    }
    return msg.formatIs(MQFMT_NONE) || msg.encoding() == MQENC_NATIVE || fail(MQRC_ENCODING_ERROR);
}

bool ImqItem::peek(const ImqMessage& msg, const char* format, const char* id, void* into,
                   size_t length) {
    if (!checkFormat(msg, format)) {
        return false;
    }
    if (msg.dataLength() < length) {
        return fail(MQRC_INSUFFICIENT_DATA);
    }
    if (!structureIdIs(id, msg)) {
        return fail(MQRC_STRUC_ID_ERROR);
    }
    std::memcpy(into, msg.dataPointer(), length);
    forgetOverlongFields();
    return true;
}

bool ImqItem::replace(ImqMessage& msg, const char* format, const void* data, size_t length) {
    if (!checkFields()) {
        return false;
    }
    if (!msg.automaticBuffer() && msg.bufferLength() < length) {
        return fail(MQRC_INSUFFICIENT_BUFFER);
    }
    msg.clearMessage();
    if (!msg.write(length, static_cast<const char*>(data))) {
        return setCodes(msg);
    }
    return msg.setFormat(format);
}
