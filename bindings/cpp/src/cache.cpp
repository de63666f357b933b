#include "imqcac.hpp"

#include "support.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

ImqCache::ImqCache(const ImqCache& cache) : ImqError(cache) { copyMessage(cache); }

ImqCache& ImqCache::operator=(const ImqCache& cache) {
    if (this != &cache) {
        ImqError::operator=(cache);
        copyMessage(cache);
    }
    return *this;
}

void ImqCache::copyMessage(const ImqCache& cache) {
    clearMessage();
    if (write(cache.length_, cache.bufferPointer())) {
        offset_ = cache.offset_;
        headersRead_ = cache.headersRead_;
        copyFailure_ = cache.copyFailure_;
    } else {
        copyFailure_ = reasonCode();
    }
}

ImqBoolean ImqCache::resizeBuffer(size_t length) {
    if (!automaticBuffer()) {
        return fail(MQRC_BUFFER_NOT_AUTOMATIC);
    }
    if (!imq::tryResize(own_, length)) {
        return fail(MQRC_STORAGE_NOT_AVAILABLE);
    }
    return setMessageLength(std::min(length_, length));
}

ImqBoolean ImqCache::useEmptyBuffer(const char* buffer, size_t length) {
    if (!checkReadPointer(buffer, length)) {
        return false;
    }
    if (length > imq::maxLength) {
        return fail(MQRC_BUFFER_LENGTH_ERROR);
    }
    lent_ = const_cast<char*>(buffer);
    lentLength_ = length;
    clearMessage();
    return true;
}

ImqBoolean ImqCache::useFullBuffer(const char* buffer, size_t length) {
    return useEmptyBuffer(buffer, length) && setMessageLength(length);
}

ImqBoolean ImqCache::setMessageLength(size_t length) {
    if (!reserve(0, length)) {
        return false;
    }
    length_ = length;
    moveTo(std::min(offset_, length));
    return true;
}

ImqBoolean ImqCache::setDataOffset(size_t offset) {
    if (!reserve(0, offset)) {
        return false;
    }
    moveTo(offset);
    return true;
}

void ImqCache::moveTo(size_t offset) {
    offset_ = offset;
    length_ = std::max(length_, offset);
    headersRead_ = std::min(headersRead_, offset);
}

ImqBoolean ImqCache::moreBytes(size_t length) { return reserve(offset_, length); }

bool ImqCache::reserve(size_t offset, size_t length) {
    if (length <= bufferLength() - offset) {
        return true;
    }
    if (!automaticBuffer()) {
        return fail(MQRC_INSUFFICIENT_BUFFER);
    }
    return (length <= imq::maxLength && imq::tryResize(own_, offset + length)) ||
           fail(MQRC_STORAGE_NOT_AVAILABLE);
}

ImqBoolean ImqCache::read(size_t length, char* buffer) {
    if (!checkWritePointer(buffer, length)) {
        return false;
    }
    if (length > dataLength()) {
        return fail(MQRC_INSUFFICIENT_DATA);
    }
    std::copy_n(dataPointer(), length, buffer);
    offset_ += length;
    return true;
}

ImqBoolean ImqCache::write(size_t length, const char* buffer) {
    if (length == 0) {
        return true;
    }
    // The bytes may lie in this very buffer, which moves as it grows.
    const std::less<> isBefore;
    const char* start = bufferPointer();
    const bool isOwn = !isBefore(buffer, start) && isBefore(buffer, start + bufferLength());
    const auto place = isOwn ? buffer - start : 0;
    if (!checkReadPointer(buffer, length) || !moreBytes(length)) {
        return false;
    }
    std::memmove(dataPointer(), isOwn ? bufferPointer() + place : buffer, length);
    moveTo(offset_ + length);
    return true;
}

bool ImqCache::prependHeader(const void* header, size_t length) {
    const size_t content = contentLength();
    if (!reserve(content, length)) {
        return false;
    }
    std::memmove(bufferPointer() + length, contentPointer(), content);
    std::memcpy(bufferPointer(), header, length);
    offset_ = offset_ - headersRead_ + length;
    length_ = content + length;
    headersRead_ = 0;
    return true;
}
