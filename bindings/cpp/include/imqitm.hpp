#pragma once

#include "imqerr.hpp"

class ImqMessage;

/// A part of a message that can write and read itself. Derive from it for a format of your own.
class ImqItem : public ImqError {
public:
    /// Whether the message's unread data starts with these four characters.
    static ImqBoolean structureIdIs(const char* id, const ImqMessage& msg);

    virtual ImqBoolean copyOut(ImqMessage& msg) = 0;
    virtual ImqBoolean pasteIn(ImqMessage& msg) = 0;

protected:
    /// Whether the message has this format, and this machine's encoding.
    bool checkFormat(const ImqMessage& msg, const char* format);
    /// Copies the structure that the unread data starts with, and leaves it unread.
    bool peek(const ImqMessage& msg, const char* format, const char* id, void* into, size_t length);
    /// Makes these bytes the whole of the message.
    bool replace(ImqMessage& msg, const char* format, const void* data, size_t length);
};
