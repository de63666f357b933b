#include "imqhdr.hpp"

#include "imqdlh.hpp"
#include "imqmsg.hpp"

bool ImqHeader::describe(ImqMessage& msg, Link link) {
    if (!msg.checkFields()) {
        return setCodes(msg);
    }
    const bool isBlank = msg.contentLength() == 0 && msg.formatIs(MQFMT_NONE);
    const MQLONG ccsid = isBlank ? characterSet() : msg.characterSet();
    // In a header 0 means "undefined", not "the queue manager's".
    link.characterSet = ccsid == MQCCSI_Q_MGR ? MQCCSI_INHERIT : ccsid;
    link.encoding = isBlank ? encoding() : msg.encoding();
    ImqString::copy(link.format, sizeof link.format, isBlank ? format() : msg.format(), ' ');
    return checkFields();
}

bool ImqHeader::prepend(ImqMessage& msg, const char* format, const void* header, size_t length) {
    if (!msg.prependHeader(header, length)) {
        return setCodes(msg);
    }
    msg.setEncoding();
    msg.setCharacterSet();
    return msg.setFormat(format);
}

void ImqHeader::skip(ImqMessage& msg, Link link, size_t length) {
    const bool inherits =
        link.characterSet == MQCCSI_INHERIT || link.characterSet == MQCCSI_UNDEFINED;
    setCharacterSet(inherits ? msg.characterSet() : link.characterSet);
    setEncoding(link.encoding);
    setFormat(ImqString::ofField(link.format));
    msg.setCharacterSet(characterSet());
    msg.setEncoding(encoding());
    msg.setFormat(format());
    msg.skipHeader(length);
}

ImqBoolean ImqDeadLetterHeader::copyOut(ImqMessage& msg) {
    return describe(msg, linkOf(omqdlh)) &&
           prepend(msg, MQFMT_DEAD_LETTER_HEADER, &omqdlh, sizeof omqdlh);
}

ImqBoolean ImqDeadLetterHeader::pasteIn(ImqMessage& msg) {
    if (!peek(msg, MQFMT_DEAD_LETTER_HEADER, MQDLH_STRUC_ID, &omqdlh, sizeof omqdlh)) {
        return false;
    }
    skip(msg, linkOf(omqdlh), sizeof omqdlh);
    return true;
}
