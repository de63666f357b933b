#include "imqstr.hpp"

#include "imqmsg.hpp"
#include "support.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

ImqString ImqString::ofField(const MQCHAR* field, size_t length) {
    ImqString text;
    text.set(field, length);
    text.stripTrailing();
    return text;
}

ImqBoolean ImqString::copy(char* destination, size_t length, const char* source, char pad) {
    if (destination == nullptr && length != 0) {
        return false;
    }
    const std::string_view text = source != nullptr ? source : "";
    const size_t count = std::min(length, text.size());
    std::fill_n(std::copy_n(text.data(), count, destination), length - count, pad);
    return count == text.size();
}

ImqBoolean ImqString::copyOut(ImqMessage& msg) {
    return replace(msg, MQFMT_STRING, storage_.data(), length());
}

ImqBoolean ImqString::pasteIn(ImqMessage& msg) {
    return checkFormat(msg, MQFMT_STRING) && set(msg.dataPointer(), msg.dataLength()) &&
           msg.setDataOffset(msg.dataOffset() + std::min(length() + 1, msg.dataLength()));
}

ImqString ImqString::operator()(size_t offset, size_t length) const {
    const std::string_view text = view();
    const std::string_view part =
        text.substr(std::min(offset, text.size()), length != 0 ? length : text.size());
    return {part.data(), part.size()};
}

ImqString& ImqString::append(std::string_view text) {
    const size_t end = length();
    text = text.substr(0, text.find('\0'));
    // Storage that moves leaves no pointer to it behind.
    const bool isFull = isFull_.value || end + text.size() > storage_.capacity();
    storage_.replace(end, text.size(), text); // What storage there is stays.
    storage_[end + text.size()] = '\0';
    isFull_.value = isFull;
    return *this;
}

size_t ImqString::removeFirst(size_t count) {
    char* text = writable().data();
    std::memmove(text, text + count, length() - count + 1);
    return count;
}

short ImqString::compare(const ImqString& string) const {
    return static_cast<short>(std::clamp(view().compare(string.view()), -1, 1));
}

ImqBoolean ImqString::copyOut(char* buffer, size_t length, char pad) {
    return checkWritePointer(buffer, length) &&
           (copy(buffer, length, storage_.c_str(), pad) || fail(MQRC_DATA_TRUNCATED));
}

size_t ImqString::copyOut(long& number) const {
    char* end = nullptr;
    errno = 0;
    const long value = std::strtol(storage_.c_str(), &end, 10);
    if (errno != 0 || end == storage_.c_str()) {
        return 0;
    }
    number = value;
    return static_cast<size_t>(end - storage_.c_str());
}

size_t ImqString::copyOut(ImqString& token, char separator) const {
    const std::string_view text = view();
    const size_t start = text.find_first_not_of(separator);
    if (start == std::string_view::npos) {
        return 0;
    }
    const size_t end = std::min(text.find(separator, start), text.size());
    token.set(text.data() + start, end - start);
    return end;
}

size_t ImqString::cutOut(ImqString& token, char separator) {
    const size_t count = copyOut(token, separator);
    return &token == this ? count : removeFirst(count);
}

ImqBoolean ImqString::find(const ImqString& string) const {
    size_t offset = 0;
    return find(string, offset);
}

ImqBoolean ImqString::find(const ImqString& string, size_t& offset) const {
    const size_t place = view().find(string.view(), offset);
    if (place == std::string_view::npos) {
        return false;
    }
    offset = place;
    return true;
}

ImqBoolean ImqString::pasteIn(double number, const char* format) {
    if (format == nullptr) {
        return fail(MQRC_NULL_POINTER);
    }
    const int length = std::snprintf(nullptr, 0, format, number);
    std::string text(static_cast<size_t>(std::max(length, 0)), '\0');
    if (std::snprintf(text.data(), text.size() + 1, format, number) < 0) {
        return fail(MQRC_FORMAT_ERROR);
    }
    append(text);
    return true;
}

ImqBoolean ImqString::pasteIn(long number) {
    *this += number;
    return true;
}

ImqBoolean ImqString::pasteIn(const void* buffer, size_t length) {
    if (!checkReadPointer(buffer, length)) {
        return false;
    }
    std::string text;
    if (!imq::tryResize(text, length)) {
        return fail(MQRC_STORAGE_NOT_AVAILABLE);
    }
    const auto* bytes = static_cast<const char*>(buffer);
    std::replace_copy(bytes, bytes + length, text.begin(), '\0', '.');
    append(text);
    return true;
}

ImqBoolean ImqString::set(const char* buffer, size_t length) {
    if (!checkReadPointer(buffer, length)) {
        return false;
    }
    writable() = length != 0 ? std::string_view(buffer, strnlen(buffer, length)) : "";
    return true;
}

ImqBoolean ImqString::setStorage(size_t length) {
    const size_t characters = std::max<size_t>(length, 1) - 1;
    if (characters < this->length()) {
        return fail(MQRC_DATA_TRUNCATED);
    }
    return imq::tryResize(writable(), characters) || fail(MQRC_STORAGE_NOT_AVAILABLE);
}

size_t ImqString::stripLeading(char c) {
    return removeFirst(std::min(view().find_first_not_of(c), length()));
}

size_t ImqString::stripTrailing(char c) {
    const std::string_view text = view();
    const size_t kept = text.find_last_not_of(c) + 1; // 0 if there is none
    writable()[kept] = '\0';
    return text.size() - kept;
}

ImqString ImqString::upperCase() const {
    ImqString upper = *this;
    for (char& c : upper.storage_) {
        if (c >= 'a' && c <= 'z') {
            c = static_cast<char>(c - 'a' + 'A');
        }
    }
    return upper;
}
