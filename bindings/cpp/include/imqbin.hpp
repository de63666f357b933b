#pragma once

#include "imqitm.hpp"

#include <vector>

/// Bytes: an id, or the data of a message without a format.
class ImqBinary : public ImqItem {
public:
    ImqBinary() = default;
    ImqBinary(const void* data, size_t length) { set(data, length); }

    ImqBoolean operator==(const ImqBinary& other) const { return bytes_ == other.bytes_; }
    ImqBoolean operator!=(const ImqBinary& other) const { return bytes_ != other.bytes_; }

    /// Replaces the message's data.
    ImqBoolean copyOut(ImqMessage& msg) override;
    /// Takes all of the message's unread data.
    ImqBoolean pasteIn(ImqMessage& msg) override;
    /// Fills the buffer, with `pad` after the data. False if the data was cut.
    ImqBoolean copyOut(void* buffer, size_t length, char pad = 0);

    size_t dataLength() const { return bytes_.size(); }
    ImqBoolean setDataLength(size_t length);
    void* dataPointer() const { return bytes_.data(); }
    /// Whether there is no byte other than zero.
    ImqBoolean isNull() const;
    ImqBoolean set(const void* buffer, size_t length);

    /// Sets an id field. False, with the field unchanged, unless this is empty or of its length.
    template <size_t length>
    bool copyToId(MQBYTE (&field)[length]) const {
        return copyToId(field, length);
    }
    /// Sets an id field from as many bytes as it has, or to zeros if `id` is null.
    template <size_t length>
    static void copyId(MQBYTE (&field)[length], const MQBYTE* id) {
        copyId(field, length, id);
    }

protected:
    void clear() { bytes_.clear(); }

private:
    bool copyToId(MQBYTE* field, size_t length) const;
    static void copyId(MQBYTE* field, size_t length, const MQBYTE* id);

    mutable std::vector<MQBYTE> bytes_; // A const object, too, lends them for writing.
};
