#pragma once

#include "imqstr.hpp"

/// A header at the start of a message. Its character set, encoding and format describe what
/// follows.
///
/// Writing one moves those three from the message into the header, unless the message has neither
/// data nor a format. Reading one moves them back.
class ImqHeader : public ImqItem {
public:
    virtual MQLONG characterSet() const { return characterSet_; }
    virtual void setCharacterSet(MQLONG ccsid = MQCCSI_Q_MGR) { characterSet_ = ccsid; }
    virtual MQLONG encoding() const { return encoding_; }
    virtual void setEncoding(MQLONG encoding = MQENC_NATIVE) { encoding_ = encoding; }
    virtual ImqString format() const { return {format_, sizeof format_}; }
    virtual void setFormat(const char* name = nullptr) { setText(format_, format_, name); }
    virtual MQLONG headerFlags() const { return flags_; }
    virtual void setHeaderFlags(MQLONG flags = 0) { flags_ = flags; }

protected:
    /// The three fields in a structure.
    struct Link {
        MQLONG& encoding;
        MQLONG& characterSet;
        MQCHAR (&format)[MQ_FORMAT_LENGTH];
    };
    template <class Structure>
    static Link linkOf(Structure& structure) {
        return {structure.Encoding, structure.CodedCharSetId, structure.Format};
    }

    /// Makes a structure's link describe the message, before the structure is prepended to it.
    bool describe(ImqMessage& msg, Link link);
    bool prepend(ImqMessage& msg, const char* format, const void* header, size_t length);
    /// Steps over a header that has been read, and gives the message its link.
    void skip(ImqMessage& msg, Link link, size_t length);

private:
    MQLONG characterSet_ = MQCCSI_Q_MGR;
    MQLONG encoding_ = MQENC_NATIVE;
    MQCHAR format_[MQ_FORMAT_LENGTH] = {MQFMT_NONE_ARRAY};
    MQLONG flags_ = 0;
};
