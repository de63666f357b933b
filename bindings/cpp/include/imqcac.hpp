#pragma once

#include "imqerr.hpp"

#include <vector>

/// A buffer, the message at its start, and the offset in that at which to read or write.
///
/// An automatic buffer grows as needed, which moves it. One that the program lends stays as it is.
class ImqCache : public virtual ImqError {
public:
    ImqCache() = default;
    /// The copy has an automatic buffer.
    ImqCache(const ImqCache& cache);
    /// Copies into the present buffer. If that is too short, the message is left empty, and a put
    /// refuses it.
    ImqCache& operator=(const ImqCache& cache);
    ~ImqCache() override = default;

    ImqBoolean automaticBuffer() const { return lent_ == nullptr; }
    size_t bufferLength() const { return automaticBuffer() ? own_.size() : lentLength_; }
    char* bufferPointer() const { return automaticBuffer() ? own_.data() : lent_; }
    ImqBoolean resizeBuffer(size_t length);
    /// Lends a buffer, which must outlive its use. Null and 0 go back to an automatic one.
    ImqBoolean useEmptyBuffer(const char* buffer, size_t length);
    ImqBoolean useFullBuffer(const char* buffer, size_t length);

    size_t messageLength() const { return length_; }
    ImqBoolean setMessageLength(size_t length);
    void clearMessage() {
        length_ = offset_ = headersRead_ = 0;
        copyFailure_ = MQRC_NONE;
    }

    size_t dataOffset() const { return offset_; }
    /// An offset past the end lengthens the message.
    ImqBoolean setDataOffset(size_t offset);
    char* dataPointer() const { return bufferPointer() + offset_; }
    size_t dataLength() const { return length_ - offset_; }

    /// Makes sure of room for this many bytes at the data pointer.
    ImqBoolean moreBytes(size_t length);
    ImqBoolean read(size_t length, char* buffer);
    ImqBoolean write(size_t length, const char* buffer);

protected:
    /// Fails after a copy that had no room, until the message is cleared or replaced.
    bool checkCopy() { return copyFailure_ == MQRC_NONE || fail(copyFailure_); }
    /// The message, less the headers that have been read: what its descriptor now describes.
    char* contentPointer() const { return bufferPointer() + headersRead_; }
    size_t contentLength() const { return length_ - headersRead_; }
    void skipHeader(size_t length) { headersRead_ = offset_ += length; }
    /// Puts a header before the content, in place of any that have been read.
    bool prependHeader(const void* header, size_t length);

private:
    bool reserve(size_t offset, size_t length);
    void copyMessage(const ImqCache& cache);
    void moveTo(size_t offset);

    mutable std::vector<char> own_; // A const object, too, lends it for writing.
    char* lent_ = nullptr;
    size_t lentLength_ = 0;
    MQLONG copyFailure_ = MQRC_NONE;
    // headersRead_ <= offset_ <= length_ <= bufferLength()
    size_t headersRead_ = 0;
    size_t offset_ = 0;
    size_t length_ = 0;
};
