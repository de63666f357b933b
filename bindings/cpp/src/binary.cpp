#include "imqbin.hpp"

#include "imqmsg.hpp"
#include "support.hpp"

#include <algorithm>

ImqBoolean ImqBinary::copyOut(ImqMessage& msg) {
    return replace(msg, MQFMT_NONE, bytes_.data(), bytes_.size());
}

ImqBoolean ImqBinary::pasteIn(ImqMessage& msg) {
    return checkFormat(msg, MQFMT_NONE) && set(msg.dataPointer(), msg.dataLength()) &&
           msg.setDataOffset(msg.messageLength());
}

ImqBoolean ImqBinary::copyOut(void* buffer, size_t length, char pad) {
    if (!checkWritePointer(buffer, length)) {
        return false;
    }
    const size_t count = std::min(length, bytes_.size());
    MQBYTE* rest = std::copy_n(bytes_.data(), count, static_cast<MQBYTE*>(buffer));
    std::fill_n(rest, length - count, static_cast<MQBYTE>(pad));
    return count == bytes_.size() || fail(MQRC_DATA_TRUNCATED);
}

ImqBoolean ImqBinary::setDataLength(size_t length) {
    return imq::tryResize(bytes_, length) || fail(MQRC_STORAGE_NOT_AVAILABLE);
}

ImqBoolean ImqBinary::isNull() const {
    return std::all_of(bytes_.begin(), bytes_.end(), [](MQBYTE byte) { return byte == 0; });
}

ImqBoolean ImqBinary::set(const void* buffer, size_t length) {
    if (!checkReadPointer(buffer, length)) {
        return false;
    }
    std::vector<MQBYTE> bytes; // The buffer may be this object's own.
    if (!imq::tryResize(bytes, length)) {
        return fail(MQRC_STORAGE_NOT_AVAILABLE);
    }
    std::copy_n(static_cast<const MQBYTE*>(buffer), length, bytes.data());
    bytes_.swap(bytes);
    return true;
}

bool ImqBinary::copyToId(MQBYTE* field, size_t length) const {
    if (!bytes_.empty() && bytes_.size() != length) {
        return false;
    }
    copyId(field, length, bytes_.empty() ? nullptr : bytes_.data());
    return true;
}

void ImqBinary::copyId(MQBYTE* field, size_t length, const MQBYTE* id) {
    if (id == nullptr) {
        std::fill_n(field, length, MQBYTE{0});
    } else {
        std::copy_n(id, length, field);
    }
}
